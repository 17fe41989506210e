//! Moves in people's notation, and positions as the moves that led to them.

use kinrow::{Error, MoveStyle, Notation, RowsFrom};

use crate::support::*;

#[test]
fn a_move_is_read_in_every_form() {
    let (plain, start) = (Notation::default(), game("3x4k3").start());
    let forms = ["6", "6.0", "6.000e+00", "cell 6", "c2", " **C2**.", "(1,2)", "[1, 2]", "1 2"];
    let in_words = ["row 1, col 2", "Column 2, Row 1", "r1c2", r#"{"row": 1, "col": 2}"#];
    for text in forms.into_iter().chain(in_words) {
        assert_eq!(plain.read_move(start, text).unwrap(), 6, "{text}");
    }
    for (notation, text) in [
        (plain.first_cell(1), "4"),
        (plain.first_cell(1), "(1,4)"),
        (plain.first_cell(1), "d3"),
        (plain.rows_from(RowsFrom::Top), "d1"),
        (plain.style(MoveStyle::Coordinate), "03"),
    ] {
        assert_eq!(notation.read_move(start, text).unwrap(), 3, "{text}");
    }
    for text in ["12", "-1", "e1", "a4", "a0", "(3,0)", "column 2", "99999999999999999999"] {
        assert!(matches!(plain.read_move(start, text), Err(Error::IllegalMove(_))), "{text}");
    }
    for text in ["", "?", "4.5", "I play c2", "c2 c3", "1 2 3", "1. c2", "é", "nan"] {
        assert!(matches!(plain.read_move(start, text), Err(Error::InvalidMove(_))), "{text}");
    }
}

#[test]
fn under_gravity_a_column_is_a_move() {
    let (plain, position) = (Notation::default(), game("connect4").position("44").unwrap());
    let columns = plain.style(MoveStyle::Column);
    for (notation, text) in [
        (plain, "24"),
        (plain, "d"),
        (plain, "d3"),
        (plain, "column 4"),
        (columns, "4"),
        (columns.first_cell(0), "3"),
    ] {
        assert_eq!(notation.read_move(position, text).unwrap(), 24, "{text}");
    }
    let refusal = columns.read_move(game("connect4").position("444444").unwrap(), "4").unwrap_err();
    assert!(refusal.to_string().ends_with("counted from 1, are 1 2 3 5 6 7"), "{refusal}");
}

#[test]
fn a_position_may_be_its_moves() {
    for text in ["b2 a1 c3", "b2a1c3", "4 6 2", "4-6-2", "[4. 6. 2.]", "(1,1) (2,0) (0,2)"] {
        assert_eq!(game("3x3").position(text).unwrap().to_string(), "..x/.x./o..", "{text}");
    }
    for text in ["4453", "4 4 5 3", "d1 d2 e1 c1", "38 31 39 37"] {
        let position = game("connect4").position(text).unwrap().to_string();
        assert_eq!(position, "......./......./......./......./...o.../..oxx..", "{text}");
    }
    for (name, text, spelt) in [
        ("3x3", "1. b2 a1 2. c3 1-0", "b2 a1 c3"),
        ("3x3", "[Event \"a\"] [Round \"1\"] 1. b2 a1", "b2 a1"),
        ("3x3", "1.0 2.0", "1 2"),
        ("connect4", "1. 4 4 2. 5 3", "4453"),
        ("connect4", "1.4 4 2.5 3", "4453"),
        ("connect4", "４４５３", "4453"),
        ("5x12k4-gravity", "c1a9", "12 1 10 9"),
        ("5x12k4-gravity", "12", "column 12"),
        ("5x12k4-gravity", "a1b1", "1 2"),
    ] {
        assert_eq!(game(name).position(text).unwrap(), game(name).position(spelt).unwrap());
    }
    for (name, text, reason) in [
        ("3x3", "b2 b2", "move 2 cannot be played"),
        ("3x3", "0 3 1 4 2 5", "the game is over"),
        ("3x3", "x0.......", "`0` is not x, o"),
        ("3x3", "1. b2 3. a1", "is not x, o"),
        ("3x3", "1. 2. 3.", "is not x, o"),
        ("3x3", "", "0 cells"),
        ("connect4", "4408", "move 3 cannot be played"),
        ("connect4", "4453 1", "move 1 cannot be played"),
    ] {
        let error = game(name).position(text).unwrap_err();
        assert!(matches!(&error, Error::InvalidPosition(why) if why.contains(reason)), "{error}");
    }
}

#[test]
fn spelt_moves_are_read_back() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in ["3x3", "2x30k4", "2x3x4k3", "connect4", "4x12k4-gravity"] {
        for notation in [Notation::default(), Notation::default().rows_from(RowsFrom::Top)] {
            let (mut position, mut cells) = (game(name).start(), Vec::new());
            while let Some(cell) = random.choice(Vec::from_iter(position.moves())) {
                let coordinate = notation.coordinate(game(name), cell);
                assert_eq!(notation.read_move(position, &coordinate).unwrap(), cell);
                position = position.play(*cells.push_mut(cell)).unwrap();
                let text = notation.spell_moves(game(name), &cells);
                assert_eq!(notation.read_position(game(name), &text).unwrap(), position, "{text}");
            }
        }
    }
}

#[test]
fn the_commands_take_moves_and_show_them() {
    let probed = kinrow_with_input(".", "probe connect4 --first-cell 0", "3\n").ok();
    assert!(probed.contains("/...x...  O to move") && probed.contains("d2 31: loss"), "{probed}");
    assert!(kinrow(".", "probe connect4 4455").ok().contains("cell 37 (column 3) or"));
    let solved = kinrow(".", "solve 3x3 a1,a2,b1,b2 --rows-from top").ok();
    assert!(solved.starts_with("xx./oo./...") && solved.contains("cell 2 (c1)"), "{solved}");
    let folder = tempfile::tempdir().unwrap();
    kinrow(&folder, "analyze 3x3 --from b2,a1 --out .").ok();
    assert_eq!(
        kinrow::Book::open(folder.path().join("book.kinrow")).unwrap().start().to_string(),
        ".../.x./o.."
    );
}

/// Each position of a sample with its first best move, as `spell` writes it.
fn perfect_table(name: &str, header: &str, spell: impl Fn([usize; 2]) -> String) -> String {
    let line = |row: &Row| {
        let cell = row["best_moves"].split(' ').next().unwrap().parse().unwrap();
        let [_, from_top, column] = game(name).coordinates(cell);
        format!("{};{}\n", row["position"], spell([from_top, column]))
    };
    let positions =
        rows(&kinrow(".", &format!("export {name} --ply 4-7 --status ongoing --sample 300")).ok());
    format!("board;{header}\n{}", String::from_iter(positions.iter().map(line)))
}

#[test]
fn the_notation_of_a_table_is_inferred() {
    fn letter(column: usize) -> char {
        char::from(b'a' + column as u8)
    }
    type Spell = fn([usize; 2]) -> String;
    let cases: [(&str, &str, Spell); 10] = [
        ("3x3", "move", |[row, column]| format!("{}{}", letter(column), 3 - row)),
        ("3x3", "move", |[row, column]| format!("{}{}", letter(column), row + 1)),
        ("3x3", "reply", |[row, column]| format!("({row}, {column})")),
        ("3x3", "move", |[row, column]| format!("{row},{column}")),
        ("3x3", "move", |[row, column]| format!("{},0", 3 * row + column)),
        ("3x3", "move", |[row, column]| format!("row {}, col {}", row + 1, column + 1)),
        ("3x3", "my_col;my_row", |[row, column]| format!("{column};{row}")),
        ("3x4k3-gravity", "move", |[_, column]| format!("{column}")),
        ("3x4k3-gravity", "reply", |[_, column]| format!("{}", column + 1)),
        ("3x4k3-gravity", "move", |[row, column]| format!("{}", 4 * row + column)),
    ];
    for (name, header, spell) in cases {
        let table = perfect_table(name, header, spell);
        let ran = kinrow_with_input(".", &format!("score - --game {name}"), table);
        assert!(ran.out.contains("300 of 300 moves"), "{}: {ran:?}", spell([0, 1]));
    }
}

#[test]
fn a_doubtful_notation_is_refused_until_a_flag_settles_it() {
    let score =
        |flags: &str, table: &str| kinrow_with_input(".", &format!("score - {flags}"), table);
    let central = "board,move\n..../..../..../x...,2\n";
    score("--game 4x4k3-gravity", central)
        .fails(1, "columns counted from 0 or columns counted from 1");
    score("--game 4x4k3-gravity --first-cell 1", central).ok();
    let taken = "board,move\nxo./.../...,a3\nxo./.../...,z9\nxo./.../...,z9\n";
    score("", taken).fails(1, "most moves in column 2 (`move`) are illegal");
    assert!(score("--rows-from bottom", taken).ok().contains("illegal 3"));
    score("--move-style column", taken).fails(2, "no gravity");
    score("--move note", "board,note\nxo./.../...,hello\n").fails(1, "the first is `hello`");
}

#[test]
fn answers_that_cannot_be_read_are_mistakes() {
    let table = "board,move,prediction\nxx./oo./...,c3,win\nxx./oo./...,pass,1\nxx./oo./...,,?\n";
    let report =
        &json_lines(&kinrow_with_input(".", "score - --json --rows-from bottom", table).ok())[0];
    for (card, right, unreadable) in [(&report["moves"], 1, 2), (&report["values"], 2, 1)] {
        assert!(card["answers"] == 3 && card["right"] == right, "{card}");
        assert_eq!(card["mistakes"]["unreadable"], unreadable);
    }
    assert_eq!(report["skipped"], 0);
}
