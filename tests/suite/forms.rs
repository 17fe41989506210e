//! The forms that people's files take. `tests/fixtures/forms` has a made-up file of each.

mod records;

use std::io::Write;

use crate::support::*;

const BOARDS: [&str; 4] = ["xo./.x./...", "xxx/oo./...", "x../.../...", "xx./oo./..."];

fn of_file(args: &str) -> Ran {
    kinrow(in_project("tests/fixtures/forms"), args)
}

fn of_text(args: &str, text: impl Into<Vec<u8>>) -> Ran {
    kinrow_with_input(".", args, text)
}

fn column(csv: &str, name: &str) -> Vec<String> {
    rows(csv).iter().map(|row| row[name].clone()).collect()
}

/// The four boards, each as `write` makes it of its nine marks.
fn written(marks: [&str; 3], write: impl Fn(&[&str]) -> String) -> String {
    let mark = |letter| Some(marks["xo.".find(letter)?]);
    BOARDS.map(|board| write(&Vec::from_iter(board.chars().filter_map(mark)))).concat()
}

#[test]
fn each_file_gives_its_expected_boards() {
    const CONNECT_4: &str = "--game connect4";
    for (file, flags) in [
        ("a1-g6-header.tsv", "--game connect4 --marks=2,1,0"),
        ("column-major.data", CONNECT_4),
        ("column-moves.csv", CONNECT_4),
        ("column-string.txt", CONNECT_4),
        ("numpy-print.txt", CONNECT_4),
        ("drawn-log.txt", ""),
        ("gzip.tsv.gz", ""),
        ("move-columns.csv", ""),
        #[cfg(feature = "numpy")]
        ("numpy.npz", ""),
        ("one-hot.csv", ""),
        ("row-col-moves.json", ""),
        ("row-per-line.txt", ""),
        ("row-strings.jsonl", ""),
        #[cfg(feature = "excel")]
        ("workbook.xlsx", ""),
        ("zero-for-o.txt", ""),
        ("bars-no-rules.txt", ""),
        ("blank-cells-log.txt", ""),
        ("blank-cells-log.txt", r"--board-pattern now:\n((?:.*\n){3})"),
        ("chat.jsonl", r"--board-pattern from.0\.\n(?s)(.*)"),
        ("either-starts.csv", "--game connect4 --marks=1,-1,0"),
        ("escaped-newlines.csv", ""),
        ("escaped-newlines.csv", "--columns board"),
        ("escaped-newlines-c4.csv", "--game connect4 --columns board"),
        ("games.sgf", "--game 8x8k5 --timeout 0.05"),
        ("glued-label.txt", r"--game connect4 --board-pattern ^([xo.]{42})"),
        ("glued-label.txt", r"--game connect4 --board-pattern ^(.{42})(?<label>\d)$"),
        ("letter-columns.txt", "--game 5x12k4-gravity --timeout 0.01"),
        ("mover-view.csv", "--game connect4 --marks=1,-1,0 --to-move x"),
        ("numbered-moves.csv", ""),
        ("record.psq", "--game 8x8k5"),
        ("tagged-games.pgn", CONNECT_4),
        ("zero-for-o.txt", "--marks=X,0,."),
    ] {
        let name = file.split('.').next().unwrap();
        let expected = read(in_project(&format!("tests/fixtures/forms/{name}.expected.csv")));
        let labelled = of_file(&format!("label {file} {flags}")).ok();
        assert_eq!(column(&labelled, "position"), column(&expected, "position"), "{file}");
    }
}

#[test]
fn both_files_of_perfect_moves_score_in_full() {
    for args in ["column-moves.csv --game connect4", "row-col-moves.json"] {
        let report = of_file(&format!("score {args}")).ok();
        assert!(report.contains("36 of 36 moves are optimal"), "{report}");
    }
}

#[test]
fn the_same_table_comes_whole_from_each_format() {
    let path = in_project("tests/fixtures/forms/dict-of-lists.json");
    let table: serde_json::Value = serde_json::from_str(&read(path)).unwrap();
    let texts = |name: &str| {
        let text = |value: &serde_json::Value| value.to_string().replace('"', "");
        Vec::from_iter(table[name].as_array().unwrap().iter().map(text))
    };
    // The labels, and how many columns the file has.
    let label = |file: &str| {
        let labelled = of_file(&format!("label {file}")).ok();
        assert_eq!(column(&labelled, "position"), texts("position"), "{file}");
        (rows(&labelled)[0].len() - 9, labelled)
    };
    for file in ["dict-of-lists.json", "pandas-default.json", "pandas-split.json"] {
        let (width, labelled) = label(file);
        assert_eq!((width, column(&labelled, "move")), (2, texts("move")), "{file}");
    }
    assert_eq!(column(&label("indented-with-nan.json").1, "move")[3], "NaN");
    for (file, note) in
        [("arff-escaped-quote.arff", "X's turn, b"), ("arff-space-before-quote.arff", "a, b")]
    {
        let (width, labelled) = label(file);
        assert_eq!((width, column(&labelled, "move")), (11, texts("move")), "{file}");
        assert_eq!(column(&labelled, "note"), [note; 200]);
    }
    assert_eq!([label("arff-sparse.arff").0, label("arff-trailing-comment.arff").0], [9, 9]);
    if cfg!(feature = "parquet") {
        assert_eq!(label("brotli.parquet").0, 1);
        let observed = &column(&label("board-in-struct.parquet").1, "obs")[0];
        assert_eq!(observed, r#"{"board":"x../..o/xo.","n":1}"#);
        assert!(column(&label("with-images.parquet").1, "image")[0].contains("7e7f8081"));
    }
}

#[test]
fn a_number_with_a_decimal_comma_stays_a_number() {
    assert_eq!(column(&of_file("label decimal-comma.csv").ok(), "prediction"), ["-0,9", "0,95"]);
}

#[test]
#[cfg(feature = "numpy")]
fn arrays_of_any_type_and_order_are_read() {
    for file in ["fortran.npy", "letters.npy", "planes.npz"] {
        assert_eq!(column(&of_file(&format!("label {file}")).ok(), "position"), BOARDS, "{file}");
    }
    assert!(of_file("score planes.npz").ok().starts_with("4 of 4 values are right"));
    of_file("label unequal.npz").fails(1, "`train` has 3 rows but `test` has 1");
    of_file("label objects.npy").fails(1, "it holds objects");
}

#[test]
fn a_packed_file_that_is_cut_short_is_an_error() {
    for file in ["gzip.tsv.gz", "fortran.npy", "letters.npy", "numpy.npz", "workbook.xlsx"] {
        let bytes = std::fs::read(in_project(&format!("tests/fixtures/forms/{file}"))).unwrap();
        of_text("label -", &bytes[..bytes.len() - 12]).fails(1, "standard input");
    }
}

#[test]
fn drawings_are_read_with_or_without_rules() {
    let drawn = |marks, [left, gap, right]: [&str; 3], rule: &str, between: &str| {
        written(marks, |cells| {
            let rows = cells.chunks(3).map(|row| format!("{left}{}{right}\n", row.join(gap)));
            Vec::from_iter(rows).join(rule) + between
        })
    };
    let (dots, dashes, blanks) = (["X", "O", "."], ["X", "O", "-"], ["X", "O", " "]);
    let texts = [
        drawn(dots, ["", " | ", ""], "---------\n", "\n"),
        drawn(dashes, ["", " | ", ""], "---------\n", "---------\n"),
        drawn(blanks, [" ", " | ", " "], "---+---+---\n", "Your move: 4\n"),
        drawn(blanks, ["│ ", " │ ", " │"], "├───┼───┼───┤\n", "└───┴───┴───┘\n"),
        drawn(blanks, ["", "|", ""], "-|-|-\n", "\n"),
        drawn(dashes, ["", "", ""], "", ""),
        drawn(dots, ["1 ", " ", ""], "", "  0 1 2\n"),
        drawn(blanks, ["3 | ", " | ", ""], "", "    a   b   c\n"),
        drawn(blanks, ["", "", ""], "", "\n"),
        drawn(["1.", "-1.", "0."], [" [", " ", "]"], "", "\n"),
        drawn(["'X'", "'O'", "' '"], ["[", ", ", "]"], "", "\n"),
        drawn(["❌", "⭕", "⬜"], ["", "", ""], "", "\n"),
        "X|O|3\n4|X|6\n7|8|9\n\nX|X|X\nO|O|6\n7|8|9\n\nX|2|3\n4|5|6\n7|8|9\n\nX|X|3\nO|O|6\n7|8|9"
            .into(),
        written(dots, |cells| {
            let rows = Vec::from_iter(cells.chunks(3).map(|row| row.join(" | ")));
            format!("\"{}\",a\n", rows.join("\n---------\n"))
        }),
    ];
    for text in &texts {
        let ran = of_text("label -", &**text);
        assert_eq!(column(&ran.out, "position"), BOARDS, "{text}{}", ran.err);
    }
    let answers = json_lines(&of_text("solve 3x3 - --json", &*texts[0]).ok());
    assert_eq!(Vec::from_iter(answers.iter().map(|answer| &answer["position"])), BOARDS);

    let slips =
        of_text("label -", texts[0].clone() + "X | ? | .\n. | . | .\n. | . | .\n\nX | . | .\n");
    assert_eq!(column(&slips.ok(), "status")[3..], ["ongoing", "invalid", "invalid"]);
    of_text("label -", &texts[5][4..]).fails(1, "not whole boards of 3 rows");
}

#[test]
fn marks_bits_and_json_take_many_forms() {
    let planes = |cells: &[&str]| {
        let plane = |mark| cells.iter().map(move |cell| if *cell == mark { "1" } else { "0" });
        Vec::from_iter(["x", "o", "."].into_iter().flat_map(plane)).join(",") + "\n"
    };
    let quoted = BOARDS.map(|board| format!("\"{board}\""));
    let keyed = |keys: [&str; 4], values: &[String; 4]| {
        Vec::from_iter(keys.iter().zip(values).map(|(key, it)| format!("\"{key}\":{it}"))).join(",")
    };
    let (names, records) =
        (["p", "q", "r", "s"], quoted.clone().map(|it| format!("{{\"board\":{it},\"n\":1}}")));
    let texts = [
        written(["red", "yellow", "free"], |cells| cells.join(";") + "\n"),
        written(["B", "A", "C"], |cells| cells.concat() + "\n"),
        written(["7", "5", "3"], |cells| cells.join(" ") + "\n"),
        written(["1,0", "0,1", "0,0"], |cells| cells.join(",") + "\n"),
        written(["[0,0,1]", "[1,0,0]", "[0,1,0]"], |cells| {
            format!("{{\"obs\":[{}]}}\n", cells.join(","))
        }),
        written(["x", "o", "."], planes),
        written(["1", "-1", "0"], |cells| {
            let rows = Vec::from_iter(cells.chunks(3).map(|row| row.join(",")));
            format!("[[{}]]\n", rows.join("],["))
        }),
        written(["x", "o", "."], |cells| {
            format!("{{\"obs\":{{\"board\":\"{}\"}}}}\n", cells.concat())
        }),
        format!("{{{}}}", keyed(names, &records)),
        format!(
            "{{\"board\":{{{}}},\"n\":{{{}}}}}",
            keyed(names, &quoted),
            keyed(names, &[1; 4].map(|n| n.to_string()))
        ),
        format!("{{\"train\":[{}],\"test\":[{}]}}", quoted[..2].join(","), quoted[2..].join(",")),
        format!(
            "{{\"schema\":{{\"fields\":[],\"primaryKey\":[]}},\"data\":[{}]}}",
            records.join(",")
        ),
    ];
    for text in texts {
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packed.write_all(text.as_bytes()).unwrap();
        let ran = of_text("label -", packed.finish().unwrap());
        assert_eq!(column(&ran.out, "position"), BOARDS, "{text}{}", ran.err);
    }
}

#[test]
fn planes_of_the_mover_are_not_taken_for_those_of_o() {
    let of_mover = written(["x", "o", "."], |cells| {
        let stones = cells.iter().filter(|cell| **cell != ".").count();
        let plane = |mark| cells.iter().map(move |cell| if *cell == mark { "1" } else { "0" });
        let sides = if stones % 2 == 0 { ["x", "o"] } else { ["o", "x"] };
        Vec::from_iter(sides.into_iter().flat_map(plane)).join(",") + "\n"
    });
    of_text("label -", &*of_mover).fails(1, "--marks 10,01,00 --to-move x");
    let labelled = of_text("label - --marks 10,01,00 --to-move x", of_mover).ok();
    assert_eq!(column(&labelled, "value"), ["loss", "loss", "draw", "win"]);
}

#[test]
fn cells_come_in_any_order() {
    let expected = rows(&kinrow(".", "export 3x4k3-gravity --sample 60").ok());
    let expected = Vec::from_iter(expected.iter().map(|row| row["position"].clone()));
    for (order, cells) in [
        ("rows-up", [8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3]),
        ("columns", [0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11]),
        ("columns-up", [8, 4, 0, 9, 5, 1, 10, 6, 2, 11, 7, 3]),
    ] {
        let line = |board: &String| {
            cells.map(|cell| board[cell + cell / 4..][..1].to_owned()).join(",") + "\n"
        };
        let table = String::from_iter(expected.iter().map(line));
        for args in ["--game 3x4k3-gravity".into(), format!("--game 3x4k3 --cell-order {order}")] {
            let labelled = of_text(&format!("label - {args}"), &*table).ok();
            assert_eq!(column(&labelled, "position"), expected, "{order} {args}");
        }
    }
    let named = "a1,a2,a3,b1,b2,b3,c1,c2,c3,d1,d2,d3\nx,o,b,b,b,b,b,b,b,b,b,b\n";
    assert_eq!(
        column(&of_text("label - --game 3x4k3", named).ok(), "position"),
        ["..../o.../x..."]
    );
}

#[test]
fn a_table_of_moves_gives_the_boards_after_them() {
    for (text, flags) in [
        ("0 1 4\n0 3 1 4 2\n0\n0 3 1 4\n", ""),
        ("id,moves\n1,a3 b3 b2\n2,a3 a2 b3 b2 c3\n3,a3\n4,a3 a2 b3 b2\n", ""),
        ("125\n14253\n1\n1425\n", "--first-cell 1"),
        ("no,m1,m2,m3,m4,m5\n11,1,2,5,0,0\n12,1,4,2,5,3\n13,1,0,0,0,0\n14,1,4,2,5,0\n", ""),
        (
            "{\"moves\":[0,1,4]}\n{\"moves\":[0,3,1,4,2]}\n{\"moves\":[0]}\n{\"moves\":[0,3,1,4]}",
            "",
        ),
    ] {
        let ran = of_text(&format!("label - {flags}"), text);
        assert_eq!(column(&ran.out, "position"), BOARDS, "{text}{}", ran.err);
    }
    of_text("label -", "125\n14253\n").fails(1, "--first-cell");
    // Neither the moves after a first that is unreadable, nor the marks of a smaller board.
    of_text("label -", "m1,m2,m3,m4,m5\nfour,0,1,2,3\nsix,0,1,2,3\n").fails(1, "found no boards");
    of_text("label - --game connect4", "board\n120010020\n").fails(1, "found no boards");
    // Lists of cells beside the boards of another game are not taken for a history.
    let exported = kinrow(".", "export 3x3 --ply 0-2 --history").ok();
    of_text("label - --game 4x4k3", &*exported).fails(1, "found no boards");
    for name in ["3x3", "3x4k3-gravity"] {
        let exported = kinrow(".", &format!("export {name} --ply 0-3 --history")).ok();
        let labelled = of_text(&format!("label - --game {name} --columns history"), &*exported);
        assert_eq!(column(&labelled.ok(), "position"), column(&exported, "position"));
    }
}

#[test]
fn mostly_bad_rows_are_an_error_unless_the_reading_is_forced() {
    let o_first = written(["o", "x", "."], |cells| cells.concat() + "\n");
    for (text, cause, forcing) in [
        (&*o_first, "the marks may be o,x,empty", "--marks x,o,. --to-move counts"),
        ("xxx......\nxx.x.....\nx........\n", "the numbers of stones fit no game", "--columns 1"),
        ("xxxooo...\nooo...xxx\n", "another game", "--marks x,o,."),
        ("board\nx........\nxo\nxox\n", "line 3 has no readable board", "--columns board"),
    ] {
        of_text("label -", text).fails(1, cause);
        of_text("score -", text).fails(1, cause);
        assert!(of_text(&format!("label - {forcing}"), text).ok().contains(",,,"), "{text}");
    }
    assert_eq!(column(&of_text("label - --marks o,x,empty", o_first).ok(), "position"), BOARDS);
}

#[test]
#[cfg(feature = "parquet")]
fn labels_follow_the_extension() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.csv"), "board,note\nxo..x....,\"a,\n\"\"b\"\"\"\n")
        .unwrap();
    for (file, start) in
        [("a.parquet", "PAR1"), ("a.jsonl", "{\"position\""), ("a.txt", "position,")]
    {
        kinrow(&folder, &format!("label in.csv --out {file}")).ok();
        assert!(std::fs::read(folder.path().join(file)).unwrap().starts_with(start.as_bytes()));
        assert_eq!(column(&kinrow(&folder, &format!("label {file}")).ok(), "note"), ["a,\n\"b\""]);
    }
    kinrow(&folder, "label in.csv --out a.xlsx").fails(2, "cannot be written as .xlsx");
    assert!(kinrow(&folder, "label in.csv --format jsonl").ok().starts_with('{'));
}

#[test]
fn a_board_that_begins_with_a_blocked_cell_is_no_comment() {
    let folder = tempfile::tempdir().unwrap();
    let game = r##"{"board": "3x3", "k": 3, "setup": "#../.x./...", "first": "o"}"##;
    std::fs::write(folder.path().join("g.json"), game).unwrap();
    let run = |args: &str, text: &str| kinrow_with_input(&folder, args, text);
    let exported = run("export g.json --ply 0-2 --cells --history", "").ok();
    let boards = column(&exported, "position");
    let each = |write: &dyn Fn(&String) -> String| {
        "# a comment\n".to_owned() + &String::from_iter(boards.iter().map(write))
    };
    let lines = each(&|board| format!("{board}\n"));
    let drawn = each(&|board| board.replace('/', "\n") + "\n\n");
    let fields = each(&|board| {
        Vec::from_iter(board.replace('/', "").chars().map(String::from)).join(",") + "\n"
    });
    for (text, flags) in [
        (&lines, ""),
        (&drawn, ""),
        (&fields, ""),
        (&exported, ""),
        (&exported, "--columns cell_0-cell_8"),
        (&exported, "--columns history --first-cell 0"),
    ] {
        let labelled = run(&format!("label - --game g.json {flags}"), text).ok();
        for name in ["position", "to_move", "value"] {
            assert_eq!(column(&labelled, name), column(&exported, name), "{text}");
        }
    }
    for text in [&lines, &drawn] {
        assert_eq!(json_lines(&run("solve g.json - --json", text).ok()).len(), boards.len());
    }
    let answer = |row: &Row| format!("{},{}\n", row["position"], &row["best_moves"][..1]);
    let answers = String::from_iter(rows(&exported).iter().map(answer));
    let report = run("score - --game g.json", &answers).ok();
    assert!(report.contains(&format!("{0} of {0} moves", boards.len())), "{report}");
}
