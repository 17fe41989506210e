//! `kinrow label` and `kinrow score`, on tables as people save them.

mod doubts;

use crate::support::*;

const BOARDS: [&str; 4] = ["xo./.x./...", "xxx/oo./...", "x../.../...", "xx./oo./..."];

fn run(args: &str, input: impl Into<Vec<u8>>) -> Ran {
    kinrow_with_input(".", args, input)
}

fn column(rows: &[Row], name: &str) -> Vec<String> {
    rows.iter().map(|row| row[name].clone()).collect()
}

/// The boards with other marks, parted by `gap`, each put into `form` in place of `@`.
fn table([x, o, empty]: [&str; 3], gap: &str, form: &str) -> String {
    let mark = |letter| Some([x, o, empty]["xo.".find(letter)?]);
    BOARDS
        .map(|board| form.replace('@', &Vec::from_iter(board.chars().filter_map(mark)).join(gap)))
        .concat()
}

#[test]
fn tables_are_read_as_they_are_saved() {
    let (letters, signs) = (["x", "o", "b"], ["1", "-1", "0"]);
    let utf16 = |text: String| {
        ("\u{feff}".to_owned() + &text).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let texts = [
        BOARDS.join("\n"),
        BOARDS.join("\r"),
        format!("board\r{}", BOARDS.join("\r")),
        format!("board\r\n{}", BOARDS.join("\r\n")),
        format!(
            "\u{feff}My boards\r\n\r\n# by me\r\nid,Board\r\n{}",
            table(["X", "O", " "], "", "7,@\r\n\r\n")
        ),
        format!(
            "sep=;\nResults;;\nA;B;C;D;E;F;G;H;I;note\n{}",
            table(letters, ";", "@;\"a;\nb\"\n")
        ),
        table(["X", "O", ""], ",", "@,yes\n"),
        table(["\"x\"", "\"o\"", "\"-\""], ",", "@,,\n"),
        table(signs, "  ", "  @ \n"),
        table(["1.0", "-1.0", "0.0"], "\t", "@\n"),
        table(["1,0", "2,0", "0,0"], ";", "@\n"),
        format!(",0,1,2,3,4,5,6,7,8,label\n{}", table(["1", "2", "0"], ",", "1,@,1\n")),
        table(["1", "2", "0"], "", "@\n"),
        format!(
            "```\n{}```",
            table(["x", "o", "."], "", "{\"p\": NaN, \"q\": -Infinity, \"board\": \"@\"},\n")
        ),
        table(signs, ", ", "\"[@]\",a\n"),
        table(signs, ",", "{\"n\": 1, \"cells\": [@]}\n"),
        format!(
            "{{\"about\": \"me\", \"data\": [\n{} {{}}]}}",
            table(["x", "o", "."], "", "{\"board\": \"@\"},\n")
        ),
        format!(
            "% it's \"mine\n@RELATION t\n{}@data\n{}",
            "@attribute 'a b' {x,o,b}\n".repeat(9),
            table(letters, ", ", "@\n%\n")
        ),
    ];
    for bytes in texts.iter().flat_map(|text| [text.clone().into_bytes(), utf16(text.clone())]) {
        let ran = run("label -", bytes.clone());
        assert_eq!(ran.status, Some(0), "{ran:?} {}", String::from_utf8_lossy(&bytes));
        assert_eq!(column(&rows(&ran.out), "position"), BOARDS, "{ran:?}");
        assert_eq!(column(&rows(&ran.out), "value"), ["loss", "loss", "draw", "win"]);
    }
}

#[test]
fn names_give_the_order_of_the_cells() {
    for header in ["c8,c7,c6,c5,c4,c3,c2,c1,c0", "BR,BM,BL,MR,MM,ML,TR,TM,TL"] {
        let labelled = rows(&run("label -", format!("{header}\nb,b,b,b,x,b,b,o,x\n")).ok());
        assert_eq!(labelled[0]["position"], BOARDS[0]);
    }
}

#[test]
fn every_row_and_column_stays() {
    let ran = run(
        "label -",
        &b"value,board\n=1+1,xo..x....\n-1,xxxoo...o\ncaf\xe9,xo?.x....,more\n@a,--x------\n"[..],
    );
    assert!(
        ran.err.contains("in windows-1252")
            && ran.err.contains("1 unreachable; the first is line 3")
            && ran.err.contains("1 invalid")
            && ran.err.contains("2 field(s) that a spreadsheet would run"),
        "{ran:?}"
    );
    let labelled = rows(&ran.ok());
    assert_eq!(column(&labelled, "status"), ["ongoing", "unreachable", "invalid", "ongoing"]);
    assert_eq!(column(&labelled, "input_value"), ["'=1+1", "-1", "café", "'@a"]);
    assert_eq!((&*labelled[2]["column_3"], &*labelled[3]["board"]), ("more", "--x------"));
    let mostly_bad = rows(
        &run("label - --columns board", "name,board\n#1,xo..x....\n#2,xo\n# note\n3,?\n4,\n").ok(),
    );
    assert_eq!(column(&mostly_bad, "name"), ["#1", "#2", "3", "4"]);
    let shifted =
        table(["1", "-1", "0"], ",", "@,0\n") + "1,-1,0,0,0,0,0,0,0\n0,1,-1,0,0,0,0,0,0,0,1\n";
    assert_eq!(
        column(&rows(&run("label - --columns 1-9", shifted).ok()), "status")[3..],
        ["ongoing", "invalid", "invalid"]
    );
}

#[test]
fn a_doubt_is_named_with_the_flag_that_settles_it() {
    let sixteen = "x,o,b,b,b,b,b,b,b,b,b,b,b,b,b,b\n";
    for (input, flag, settled, position) in [
        ("1,-1,0,0,0,0,0,0,0\n", "--marks", "--marks -1,1,0", "ox./.../..."),
        ("x........,....x....\n", "--columns", "--columns 2", ".../.x./..."),
        (sixteen, "--game", "--game 4x4k3", "xo../..../..../...."),
        ("xo../..../....\n", "--game", "--game 3x4k3", "xo../..../...."),
        ("a,b\nPQ_______,1\n", "--marks", "--marks q,p,_ --columns a", "ox./.../..."),
    ] {
        run("label -", input).fails(1, flag);
        assert_eq!(rows(&run(&format!("label - {settled}"), input).ok())[0]["position"], position);
    }
    let o_first =
        rows(&run("label -", "board,turn\nxx./oo./...,o\nooo/xx./...,x\nxx./o../...,x\n").ok());
    assert_eq!(column(&o_first, "status"), ["ongoing", "o_won", "unreachable"]);
    assert_eq!((&*o_first[0]["to_move"], &*o_first[0]["best_moves"]), ("o", "2 5"));
}

#[test]
fn limits_and_broken_files_are_refused() {
    run("label -", "x".repeat(3 << 20)).fails(1, "1 MiB");
    run("label -", format!("x........{}\n", ",a".repeat(5000))).fails(1, "4,096 columns");
    run("label -", "board,note\nx........,\"open\n....x....,b\n").fails(1, "never closed");
    run("label -", "").fails(1, "no boards");
    run("label -", "PAR1 but nothing more").fails(1, "arquet");
    run("label -", "{\"data\": [\n\"x........\"").fails(1, "not valid JSON");
}

#[test]
#[cfg(feature = "parquet")]
fn our_own_exports_label_to_themselves() {
    let folder = tempfile::tempdir().unwrap();
    let expected = rows(&kinrow(&folder, "export 3x3 --sample 500").ok());
    for file in ["a.csv", "a.jsonl", "a.parquet"] {
        kinrow(&folder, &format!("export 3x3 --sample 500 --cells --out {file}")).ok();
        let labelled = rows(&kinrow(&folder, &format!("label {file}")).ok());
        for name in expected[0].keys() {
            assert_eq!(column(&labelled, name), column(&expected, name), "{file} {name}");
            assert_eq!(
                column(&labelled, &format!("input_{name}")),
                column(&expected, name),
                "{file} {name}"
            );
        }
    }
}

#[test]
fn moves_and_values_are_scored_by_kind() {
    let table = "board,move,prediction\nxx./oo./...,3,0.9\nxx./oo./...,6,win\nxx./oo./...,9,-1\nxx./.o./...,9,draw\nxx./.o./...,1,?\n";
    let report = &json_lines(&run("score - --json --first-cell 1", table).ok())[0];
    let kinds =
        serde_json::json!({"draw_to_loss": 1, "illegal": 1, "win_to_draw": 1, "win_to_loss": 1});
    assert_eq!((&report["moves"]["right"], &report["moves"]["mistakes"]), (&1.into(), &kinds));
    let random = report["moves"]["random_share"].as_f64().unwrap();
    assert!((random - (3.0 / 5.0 + 2.0 / 6.0) / 5.0).abs() < 1e-9);
    assert_eq!(
        (&report["values"]["right"], &report["values"]["mistakes"]["win_as_loss"]),
        (&3.into(), &1.into())
    );
    assert!(run("score - --first-cell 1", table).ok().contains("1 of 5 moves are optimal: 20.0%"));
    run("score -", "board,move\nx........,4\n").fails(1, "--first-cell");
    run("score -", BOARDS.join("\n")).fails(1, "--move or --value");
}

#[test]
#[cfg(unix)]
fn agents_are_played_and_their_faults_reported() {
    let folder = tempfile::tempdir().unwrap();
    kinrow(&folder, "export 3x3 --out table.csv").ok();
    let score = |script: &str, timeout| {
        std::fs::write(folder.path().join("agent.sh"), script).unwrap();
        let args =
            ["score", "--agent", "sh agent.sh", "--games", "5", "--json", "--timeout", timeout];
        Ran::from(
            std::process::Command::new(KINROW).args(args).current_dir(&folder).output().unwrap(),
        )
    };
    let perfect =
        "while read -r p; do awk -F'[, ]' -v p=$p '$1 == p { print $7; exit }' table.csv; done";
    let report = &json_lines(&score(perfect, "1h").ok())[0];
    assert!(
        report["x"]["beatable"] == false
            && report["o"]["beatable"] == false
            && report["moves"]["share"] == 1.0
    );

    let first_empty = "while read -r p; do p=$(echo $p | tr -d /); p=${p%%.*}; echo ${#p}; done";
    let report = &json_lines(&score(first_empty, "1h").ok())[0];
    let cells = report["o"]["losing_game"]
        .as_array()
        .unwrap()
        .iter()
        .map(|cell| cell.as_u64().unwrap() as usize);
    let end = cells.fold(game("3x3").start(), |position, cell| position.play(cell).unwrap());
    assert_eq!(
        (end.to_move(), end.final_outcome().unwrap().value()),
        (kinrow::Player::O, kinrow::Value::Loss)
    );

    score("sleep 600", "0.1").fails(1, "did not answer .../.../... within");
    score("exit 3", "1h").fails(1, "exit status: 3");
    score("yes 0", "1h").fails(1, "which is illegal");
    score("echo hello", "1h").fails(1, "`hello`");
    kinrow(&folder, "score --agent ./none").fails(1, "cannot start the agent");
}

#[test]
fn no_output_may_replace_an_input() {
    let (folder, table) = (tempfile::tempdir().unwrap(), BOARDS.join("\n"));
    let path = folder.path().join("a.csv");
    std::fs::write(&path, &table).unwrap();
    std::fs::hard_link(&path, folder.path().join("twin.csv")).unwrap();
    let redirected = |args: &str, appends: bool| {
        let mut command = std::process::Command::new(KINROW);
        command
            .args(args.split(' '))
            .current_dir(&folder)
            .stdin(std::fs::File::open(&path).unwrap());
        if appends {
            command.stdout(std::fs::File::options().append(true).open(&path).unwrap());
        }
        Ran::from(command.output().unwrap())
    };
    redirected("label - --out a.csv", false).fails(2, "would replace a.csv");
    redirected("label a.csv --out ./a.csv", false).fails(2, "would replace");
    redirected("label twin.csv --out a.csv", false).fails(2, "would replace");
    redirected("label a.csv", true).fails(2, "standard output");
    #[cfg(unix)]
    redirected("label /dev/stdin --out a.csv", false).fails(2, "would replace");
    assert_eq!(read(&path), table);
    redirected("label - --out b.csv", false).ok();
    assert_eq!(column(&rows(&read(folder.path().join("b.csv"))), "position"), BOARDS);
}

#[test]
fn an_argument_is_taken_for_a_position_only_where_it_could_be_one() {
    for args in
        ["export 3x3 -o a.csv", "label a.csv -o b.csv", "analyze 3x3 -o a", "solve 3x3 -o a"]
    {
        kinrow(".", args).fails(2, "'-o'");
    }
    kinrow(".", "export 3x3 -x").fails(2, "'-x'");
    let labelled = rows(&run("label - --marks -,x,o", "-,x,o,o,o,o,o,o,o\n").ok());
    assert_eq!(labelled[0]["position"], "xo./.../...");
}

#[test]
fn a_single_game_under_a_heading_keeps_its_first_move() {
    let labelled =
        kinrow_with_input(".", "label - --game 4x4k4", "moves\nb2 a1 c3 a2 d4 a3\n").ok();
    assert_eq!(rows(&labelled)[0]["position"], "...x/o.x./ox../o...");
}
