//! `compare` is fair: it says who proved what, and no position keeps a strategy from the others.

use std::time::Duration;

use kinrow::{Comparison, Limits};
use tempfile::TempDir;

use crate::support::*;

fn column(table: &[Row], name: &str) -> Vec<String> {
    table.iter().map(|row| row[name].clone()).collect()
}

#[test]
fn strategies_that_proved_only_values_are_marked() {
    let here = TempDir::new().unwrap();
    let compare = |flags: &str| {
        let args = format!("compare 3x3 --strategies outcomes,dfpn,auto --out c.csv {flags}");
        let shown = kinrow(&here, &args).ok();
        let [table, chart] = ["c.csv", "c.svg"].map(|name| read(here.path().join(name)));
        assert!(table.starts_with(
            "game,strategy,status,positions,solved,nodes,probes,hits,memory_bytes,seconds,repeats,"
        ));
        (shown, column(&rows(&table), "proved"), chart)
    };
    let (shown, proved, chart) = compare("--ply 4 --sample 20");
    assert_eq!(proved, ["values", "values", "distances"]);
    assert!(shown.contains("only values had less to do"), "{shown}");
    assert!(chart.contains("dfpn (values)") && !chart.contains("auto (values)"));
    assert!(chart.contains("positions solved within it"));

    let (shown, proved, chart) = compare("--value-only");
    assert_eq!(proved, ["values"; 3]);
    assert!(!shown.contains("less to do") && !chart.contains("positions solved within it"));
    assert_eq!(compare("--ply 4 --position-timeout 0.000000001").1, ["nothing"; 3]);
}

#[test]
fn the_rows_agree_with_solve_and_add_up_to_the_table() {
    let here = TempDir::new().unwrap();
    let args = "compare 3x4k3 --strategies dfpn,auto --ply 5 --sample 30 --out c.csv --rows r.csv";
    for _ in ["written", "replaced"] {
        kinrow(&here, args).ok();
    }
    let [table, each] = ["c.csv", "r.csv"].map(|name| rows(&read(here.path().join(name))));
    assert_eq!(each.len(), 60);
    for (total, each) in table.iter().zip(each.chunks(30)) {
        let nodes: u64 = each.iter().map(|row| row["nodes"].parse::<u64>().unwrap()).sum();
        assert_eq!(nodes.to_string(), total["nodes"]);
        let positions = column(each, "position").join("\n");
        let solved = kinrow_with_input(".", "solve 3x4k3 - --strategy memo --json", positions);
        for (row, truth) in each.iter().zip(json_lines(&solved.ok())) {
            assert_eq!([&row["strategy"], &*row["status"]], [&total["strategy"], "ok"]);
            assert_eq!(truth["value"], row["value"]);
            let distance = (row["strategy"] == "auto").then(|| truth["distance"].to_string());
            assert_eq!(row["distance"], distance.unwrap_or_default());
        }
    }
}

#[test]
fn the_rows_replace_nothing_else() {
    let here = TempDir::new().unwrap();
    std::fs::write(here.path().join("mine.csv"), "game,strategy\n").unwrap();
    let before = snapshot(here.path());
    let compare = |rows| kinrow(&here, &format!("compare 3x3 --out c.csv --rows {rows}"));
    compare("mine.csv").fails(1, "not replaced; choose another file with --rows");
    compare("./c.csv").fails(2, "a file of their own");
    compare("c.svg").fails(2, "a file of their own");
    assert_eq!(snapshot(here.path()), before);
}

#[test]
fn only_a_limit_of_the_whole_run_ends_it() {
    const HARD: &str = "...../...../...../...../.....";
    const EASY: &str = "xoxox/xoxox/oxoxo/oxoxo/x....";
    let here = TempDir::new().unwrap();
    std::fs::write(here.path().join("mine.txt"), [HARD, EASY].join("\n")).unwrap();
    let statuses = |limits: &str| {
        let common = "--strategies negamax,memo --positions mine.txt --rows r.csv";
        kinrow(&here, &format!("compare 5x5k5 {common} {limits}")).ok();
        column(&rows(&read(here.path().join("r.csv"))), "status")
    };
    assert_eq!(statuses("--position-timeout 0.3"), ["timeout", "ok", "refused", "refused"]);
    assert_eq!(statuses("--timeout 0.05")[..2], ["timeout", "skipped"]);
    assert_eq!(statuses("--timeout 0.05 --position-timeout 1h")[..2], ["timeout", "skipped"]);

    let game = game("5x5k5");
    let comparison = Comparison::new(game)
        .positions([HARD, EASY].map(|text| game.position(text).unwrap()))
        .limits(Limits::default().max_nodes(500))
        .position_timeout(Duration::from_secs(3600));
    let run = comparison.built_in("negamax").run().unwrap().remove(0);
    assert_eq!((run.solutions.len(), run.nodes, run.status()), (1, 500, "timeout"));
}

#[test]
fn counts_are_the_same_in_every_run_unless_threads_are_asked_for() {
    let here = TempDir::new().unwrap();
    for which in ["4x4k4 --strategies parallel", "5x6k4-gravity --strategies auto"] {
        let nodes = |flags: &str| {
            let args = format!("compare {which} --repeats 1 --timeout 5m --out c.csv {flags}");
            kinrow(&here, &args).ok();
            column(&rows(&read(here.path().join("c.csv"))), "nodes")
        };
        let alone = nodes("");
        assert_eq!(alone, nodes("--threads 1"), "{which}");
        assert!((0..5).any(|_| nodes("--threads 3") != alone), "{which}");
    }
}

#[test]
fn the_name_of_a_game_is_neither_a_path_nor_a_formula_nor_markup() {
    let here = TempDir::new().unwrap();
    let game = r#"{"name": "=A1/../<b>", "board": "2x3", "k": 3}"#;
    std::fs::write(here.path().join("mine.json"), game).unwrap();
    kinrow(&here, "compare mine.json --strategies auto --rows r.csv").ok();
    for table in ["results/compare-_A1_____b_.csv", "r.csv"] {
        assert_eq!(column(&rows(&read(here.path().join(table))), "game"), ["_A1_____b_"]);
    }
    assert!(read(here.path().join("results/compare-_A1_____b_.svg")).contains("=A1/../&lt;b&gt;"));
}

/// Runs `compare` with a solver that is this shell script.
fn with_program(script: &str, args: &str) -> crate::support::Ran {
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join("solver.sh"), script).unwrap();
    let mut command = assert_cmd::Command::new(crate::support::KINROW);
    command.current_dir(&folder).arg("compare").args(args.split(' '));
    command.args(["--repeats", "1", "--program", "mine=sh solver.sh"]).output().unwrap().into()
}

#[test]
fn another_program_is_timed_and_checked() {
    // It asks kinrow about the moves, and so shows that they lead to the position.
    let honest = format!(
        r#"while read position moves; do
             "{}" solve 3x3 "$moves" | sed -n "s|^$position .*: \(.*\)|\1 nodes 7|p"
           done"#,
        crate::support::KINROW
    );
    let table = with_program(&honest, "3x3 --ply 3 --sample 6").ok();
    let row = table.lines().find(|line| line.contains("mine")).unwrap();
    assert_eq!(
        Vec::from_iter(row.split_whitespace().take(4)),
        ["mine", "ok", "6", "42"],
        "{table}"
    );
    assert!(table.contains("auto") && row.ends_with("distances"));

    let saying = |reply| format!("while read line; do echo {reply}; done");
    with_program(&saying("win"), "3x3").fails(1, "auto says draw in 9, but mine says win");
    with_program(&saying("draw 8"), "3x3").fails(1, "mine says draw in 8");
    with_program(&saying("hello"), "3x3").fails(1, "print only win, draw or loss");
    with_program("exit 3", "3x3").fails(1, "instead of answering");
    with_program(&saying("0"), "3x3 --protocol pons").fails(2, "is for Connect Four");
}

#[test]
fn a_program_that_runs_out_of_time_is_started_again() {
    // Its late and wrong answer would be taken for that to the next position.
    let slow = "read first; echo draw; while read line; do sleep 1; echo loss 1; done";
    let table = with_program(slow, "3x3 --ply 1 --sample 8 --position-timeout 0.2").ok();
    assert!(
        table.lines().any(|row| row.split_whitespace().take(3).eq(["mine", "timeout", "0"])),
        "{table}"
    );
}

#[test]
fn scores_in_the_manner_of_pons_give_the_distances() {
    // One more than the winner's stones to spare, from the ply on which kinrow says that the game ends.
    let script = format!(
        r#"while read moves; do
             set -- $("{}" solve 4x5k4-gravity "$moves" | sed -n 's/.*to move: //p')
             spare=$(( (22 - ${{#moves}} - $3) / 2 ))
             case $1 in win) echo $moves $spare 5 ;; loss) echo -$spare ;; draw) echo $moves 0 ;; esac
           done"#,
        crate::support::KINROW
    );
    for ply in [7, 8] {
        let table = with_program(
            &script,
            &format!("4x5k4-gravity --protocol pons --ply {ply} --sample 25"),
        )
        .ok();
        assert!(
            table.lines().any(|row| row.contains("mine")
                && row.contains("ok")
                && row.ends_with("distances"))
        );
    }
}
