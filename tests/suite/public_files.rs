//! Other people's data files. They are not ours to ship, so KINROW_PUBLIC_FILES names their folder.

use std::collections::HashSet;

use kinrow::datasets::{Hints, PositionTable};
use kinrow::{Limits, Notation, Solver, Value};
use rayon::prelude::*;

use crate::support::*;

fn run(args: &str) -> Ran {
    kinrow(std::env::var("KINROW_PUBLIC_FILES").expect("KINROW_PUBLIC_FILES names a folder"), args)
}

#[test]
#[ignore = "needs KINROW_PUBLIC_FILES"]
fn the_uci_files_label_alike() {
    let csv = ["header", "numbered-header", "numeric", "crlf-extra-rows"]
        .map(|kind| format!("uci-{kind}.csv"));
    for file in csv.iter().map(String::as_str).chain(["uci.data", "uci.arff"]) {
        let labelled = rows(&run(&format!("label {file}")).ok());
        let count = |status| labelled.iter().filter(|row| row["status"] == status).count();
        let classes: HashSet<_> = labelled[..958].iter().map(|row| &row["canonical"]).collect();
        assert_eq!(
            (["x_won", "o_won", "drawn"].map(count), classes.len()),
            ([626, 316, 16], 138),
            "{file}"
        );
        assert_eq!(labelled.len(), if file.contains("extra") { 962 } else { 958 });
    }
}

#[test]
#[ignore = "needs KINROW_PUBLIC_FILES"]
fn the_move_files_are_perfect() {
    assert!(
        run("score moves-space-is-empty.csv").ok().contains("10,020 of 10,020 moves are optimal")
    );
    run("label moves-o-to-move.txt").fails(1, "--to-move o");
    assert!(
        run("score moves-o-to-move.txt --to-move o")
            .ok()
            .contains("6,551 of 6,551 moves are optimal")
    );
}

#[test]
#[ignore = "needs KINROW_PUBLIC_FILES"]
fn every_published_move_value_agrees() {
    let mut agreed = 0;
    for row in rows(&run("label every-move.json --moves").ok()) {
        for score in serde_json::from_str::<Vec<serde_json::Value>>(&row["scores"]).unwrap() {
            let Some(cell) = score["move"].as_u64().map(|number| number - 1) else { continue };
            let value = crate::naive::value_name(score["value"].as_i64().unwrap() as _);
            let distance = score["depth"].as_u64().unwrap() - row["ply"].parse::<u64>().unwrap();
            assert_eq!(
                (&*row[&format!("value_{cell}")], &row[&format!("distance_{cell}")]),
                (value, &distance.to_string())
            );
            agreed += 1;
        }
    }
    assert_eq!(agreed, 16_167);
}

/// Each line has the columns played, from 1, and a score: how many stones the winner has left after
/// winning, plus one, with the sign of the mover's value.
#[test]
#[ignore = "needs KINROW_PUBLIC_FILES"]
fn the_quick_connect_four_sets_of_pascal_pons_are_right() {
    let folder = std::env::var("KINROW_PUBLIC_FILES").expect("KINROW_PUBLIC_FILES names a folder");
    let game = game("6x7k4-gravity");
    for set in ["Test_L3_R1", "Test_L2_R1", "Test_L1_R1"] {
        let mut solver = kinrow::Solver::named(game, "auto").unwrap();
        let text = read(format!("{folder}/connect4/{set}"));
        assert_eq!(text.lines().count(), 1000);
        for (columns, score) in text.lines().map(|line| line.split_once(' ').unwrap()) {
            let position = columns.bytes().fold(game.start(), |position, column| {
                let in_column = |cell: &usize| cell % 7 == usize::from(column - b'1');
                position.play(position.moves().find(in_column).unwrap()).unwrap()
            });
            let outcome = solver.solve(position, Default::default()).unwrap().outcome().unwrap();
            let left = (44 - position.ply() - outcome.distance()) as i8 / 2;
            assert_eq!(Ok(outcome.value().sign() * left), score.parse(), "{set}: {columns}");
        }
    }
}

#[test]
#[ignore = "needs KINROW_PUBLIC_FILES"]
fn the_pg_benchmarks_have_their_answers() {
    let folder = std::path::Path::new(&std::env::var("KINROW_PUBLIC_FILES").unwrap()).join("pg");
    let answers = rows(&read(folder.join("answers.csv")));
    assert_eq!(answers.len(), 19);
    for row in answers {
        let printed = kinrow_with_input(".", "judge pg", read(folder.join(&row["file"]))).ok();
        assert_eq!(printed.trim_end(), row["black_wins"], "{}", row["file"]);
    }
}

/// Oren Patashnik's positions of Qubic with his moves. In `xo1x8x8o41o 41` a number is that many
/// empty cells. The early ones take seconds each, and `scripts/check-large.sh` asks for them too.
#[test]
#[ignore = "needs KINROW_PUBLIC_FILES"]
fn patashniks_positions_of_qubic_are_wins_by_his_moves() {
    let folder = std::env::var("KINROW_PUBLIC_FILES").expect("KINROW_PUBLIC_FILES names a folder");
    let (game, text) = (game("4x4x4"), read(format!("{folder}/qubic.dictionary")));
    let entries = text.lines().filter_map(|line| {
        let (stones, cell) = line.split_once(' ')?;
        let mut board = String::new();
        for run in stones.split_inclusive(['x', 'o']) {
            let gap = run.trim_end_matches(['x', 'o']);
            board += &".".repeat(if gap.is_empty() { 0 } else { gap.parse().ok()? });
            board += &run[gap.len()..];
        }
        Some((game.position(&format!("{board:.<64}")).ok()?, cell.parse().ok()?))
    });
    let mut entries: Vec<(kinrow::Position, usize)> = entries.collect();
    assert_eq!(entries.len(), 2929);
    if std::env::var_os("KINROW_ALL_OF_QUBIC").is_none() {
        entries =
            entries.into_iter().filter(|(position, _)| position.ply() >= 6).step_by(25).collect();
    }
    let mut solver = kinrow::Solver::named(game, "auto").unwrap();
    let limits = kinrow::Limits::default().value_only(true);
    for (position, cell) in entries {
        for position in [position, position.play(cell).unwrap()] {
            let value = solver.solve(position, limits).unwrap().value().unwrap();
            assert_eq!(value.winner(position.to_move()), Some(kinrow::Player::X), "{position:?}");
        }
    }
}

/// Labels need every move solved, which takes too long in the sets of earlier positions. Those are
/// only opened.
#[test]
#[ignore = "needs KINROW_PUBLIC_FILES"]
fn the_files_of_pascal_pons_label_as_they_are_saved() {
    let folder = std::env::var("KINROW_PUBLIC_FILES").unwrap();
    for set in ["L1_R1", "L1_R2", "L1_R3", "L2_R1", "L2_R2"] {
        let (path, hints) =
            (format!("{folder}/connect4/Test_{set}"), Hints::default().game(game("connect4")));
        let how = PositionTable::open(path, &hints, &()).unwrap().to_string();
        assert!(how.contains("in column 1, as their moves in columns counted from 1"), "{how}");
    }
    let labelled = rows(&run("label connect4/Test_L3_R1 --game connect4").ok());
    assert_eq!(labelled.len(), 1000);
    for row in labelled {
        let number = |name: &str| row[name].parse::<i32>().unwrap();
        let sign = ["loss", "draw", "win"].iter().position(|name| row["value"] == *name).unwrap();
        let left = (44 - number("ply") - number("distance")) / 2;
        assert_eq!((sign as i32 - 1) * left, number("column_2"), "{row:?}");
    }
}

/// The target is 0 for a draw, 1 for X's loss and 2 for X's win, and X is to move.
#[test]
#[ignore = "needs KINROW_PUBLIC_FILES"]
fn the_connect_four_set_of_john_tromp_labels_as_it_is_saved() {
    let labelled = run("label connect4/pmlb_connect_4.tsv.gz --game connect4").ok();
    let mut table = csv::Reader::from_reader(labelled.as_bytes());
    let agrees = |row: &csv::StringRecord| {
        row[4] == *["draw", "loss", "win"][row[row.len() - 1].parse::<usize>().unwrap()]
    };
    let agreed = Vec::from_iter(table.records().map(|row| agrees(&row.unwrap())));
    assert!(agreed == [true; 67_557]);
}

#[test]
#[ignore = "needs KINROW_PUBLIC_FILES"]
fn the_endgames_of_wide_boards_agree() {
    let folder = std::env::var("KINROW_PUBLIC_FILES").unwrap();
    let endgames = rows(&read(format!("{folder}/connect4/wide-boards.csv")));
    for row in &endgames {
        let position = game(&row["game"]).position(&row["position"]).unwrap();
        let mut solver = Solver::named_within(position.game(), "auto", 1 << 26).unwrap();
        let found = solver.solve(position, Limits::default()).unwrap().outcome().unwrap();
        let found = [found.value().to_string(), found.distance().to_string()];
        assert_eq!(found, [&*row["value"], &row["distance"]], "{position:?}");
    }
    assert_eq!(endgames.len(), 651);
}

#[test]
#[ignore = "needs KINROW_PUBLIC_FILES"]
fn the_gomoku_puzzles_are_won() {
    let folder = std::env::var("KINROW_PUBLIC_FILES").unwrap();
    let puzzles = rows(&read(format!("{folder}/gomoku/puzzles.csv")));
    let (game, limits) = (game("gomoku"), Limits::default().value_only(true).max_nodes(100_000));
    let is_won = |row: &&Row| {
        let position = Notation::default().read_position(game, &row["moves"]).unwrap();
        let found = Solver::named_within(game, "auto", 1 << 28).unwrap().solve(position, limits);
        found.unwrap().value() == Some(Value::Win)
    };
    let won = puzzles.par_iter().filter(is_won).count();
    assert!(won >= 330, "{won}");
}
