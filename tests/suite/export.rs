//! `kinrow export`, against the naive solver.

use std::collections::{HashMap, HashSet};

use kinrow::{Analyzer, Engine};

use crate::naive::{self, Grid, Naive, played, turned};
use crate::support::*;

fn export(args: &str) -> Vec<Row> {
    rows(&kinrow(".", &format!("export {args}")).ok())
}

fn grid(position: &str) -> Grid {
    position.replace('/', "").into_bytes()
}

fn cells(field: &str) -> Vec<usize> {
    field.split_whitespace().map(|cell| cell.parse().unwrap()).collect()
}

fn count_by(rows: &[Row], column: &str) -> HashMap<String, usize> {
    rows.iter().fold(HashMap::new(), |mut counts, row| {
        *counts.entry(row[column].clone()).or_default() += 1;
        counts
    })
}

fn check_row(naive: &Naive, row: &Row) {
    let node = &naive.nodes[&grid(&row["position"])];
    let spelt = |(value, distance): (i8, usize)| {
        [naive::value_name(value).to_owned(), distance.to_string()]
    };
    assert_eq!([row["value"].clone(), row["distance"].clone()], spelt(node.verdict), "{row:?}");
    let best = node.moves.iter().filter(|(_, verdict)| verdict.0 == node.verdict.0);
    assert!(best.map(|&(cell, _)| cell).eq(cells(&row["best_moves"])), "{row:?}");
    assert_eq!(row["status"] == "ongoing", !node.moves.is_empty(), "{row:?}");
    for (cell, mark) in grid(&row["position"]).into_iter().enumerate() {
        let expected = node
            .moves
            .iter()
            .find(|&&(legal, _)| legal == cell)
            .map(|&(_, verdict)| spelt(verdict));
        let found = ["value", "distance"].map(|name| row[&format!("{name}_{cell}")].clone());
        assert_eq!(found, expected.unwrap_or_default(), "{row:?}");
        assert_eq!(
            row[&format!("cell_{cell}")],
            ["-1", "0", "1"][b"o.x".iter().position(|&m| m == mark).unwrap()]
        );
    }
}

#[test]
fn every_position_comes_once_with_the_naive_answers() {
    for name in [
        "3x3k3",
        "2x5k3",
        "3x3k2",
        "3x3k3-misere",
        "3x3k3-maker",
        "3x4k3-gravity",
        "1x9k2-exact",
        "2x2x2k2",
    ] {
        let (naive, all) = (Naive::solve(name), export(&format!("{name} --moves --cells")));
        assert_eq!(
            (all.len(), count_by(&all, "position").len()),
            (naive.nodes.len(), all.len()),
            "{name}"
        );
        let (sizes, symmetries) = (count_by(&all, "canonical"), naive.symmetries());
        for row in &all {
            check_row(&naive, row);
            assert_eq!(row["class_size"], sizes[&row["canonical"]].to_string());
            assert!(
                symmetries
                    .iter()
                    .any(|map| turned(&grid(&row["position"]), map) == grid(&row["canonical"]))
            );
        }
        let classes = export(&format!("{name} --canonical"));
        assert!(
            classes.len() == sizes.len()
                && classes.iter().all(|row| row["position"] == row["canonical"])
        );

        // A sample takes another route to the same rows.
        let sample = export(&format!("{name} --moves --cells --sample {}", all.len() / 3));
        assert_eq!(count_by(&sample, "position").len(), all.len() / 3);
        sample.iter().for_each(|row| check_row(&naive, row));
    }
}

#[test]
fn a_book_with_a_start_exports_what_can_follow_it() {
    for (name, start) in [("3x4k3", "x..x/o..o/...."), ("3x4k3-gravity", "..../o.../x...")] {
        let results = Results::of(Analyzer::starting_from(game(name).position(start).unwrap()));
        let (naive, all) = (
            Naive::solve_from(name, Some(start)),
            rows(&kinrow(&results.0, "export . --moves --cells").ok()),
        );
        assert_eq!(all.len(), naive.nodes.len(), "{name}");
        all.iter().for_each(|row| check_row(&naive, row));
    }
}

#[test]
fn filters_and_tags() {
    let finished = export("3x3 --status x_won,o_won,drawn");
    assert_eq!(
        ["x_won", "o_won", "drawn"].map(|status| count_by(&finished, "status")[status]),
        [626, 316, 16]
    );
    let is_wanted = |row: &Row| ["1", "4", "5"].contains(&&*row["ply"]) && row["value"] == "draw";
    assert_eq!(
        export("3x3 --ply 1,4-5 --value draw"),
        Vec::from_iter(export("3x3").into_iter().filter(is_wanted))
    );
    assert_eq!(export("8x8k1").len(), 65);
    let tagged = export("3x3 --tags");
    for (position, tags) in [
        ("xx./oo./...", ["2", "", ""]),
        ("x.x/.o./...", ["", "1", ""]),
        ("x.o/.o./..x", ["", "6", "6"]),
    ] {
        let row = tagged.iter().find(|row| row["position"] == position).unwrap();
        assert_eq!(["winning_moves", "blocking_moves", "forking_moves"].map(|tag| &row[tag]), tags);
    }
}

#[test]
fn samples_are_uniform_repeatable_and_balanced() {
    for name in ["3x4k3", "4x4k3-gravity"] {
        let (all, sample) = (export(name), export(&format!("{name} --sample 4000 --seed 5")));
        let key = |row: &Row| format!("{} {}", row["ply"], &row["position"][10..12]);
        let count = |rows: &[Row], wanted: &str| {
            rows.iter().filter(|row| key(row) == wanted).count() as f64
        };
        for wanted in sample[..30].iter().map(key).collect::<HashSet<_>>() {
            let expected = count(&all, &wanted) * 4000.0 / all.len() as f64;
            assert!(
                (count(&sample, &wanted) - expected).abs() < 4.0 * expected.sqrt() + 1.0,
                "{name} {wanted}"
            );
        }
    }
    let args = "5x5k4 --sample 300 --ply 15-25 --seed 1";
    assert_eq!(export(&format!("{args} --threads 1")), export(&format!("{args} --threads 5")));
    assert_ne!(export(args), export(&args.replace("seed 1", "seed 2")));
    assert!(
        count_by(&export("3x3 --sample 900 --balance value"), "value")
            .values()
            .all(|&rows| rows == 300)
    );
    let by_ply = count_by(&export("3x3 --sample 410 --balance ply"), "ply");
    assert_eq!(["0", "1", "2", "9"].map(|ply| by_ply[ply]), [1, 9, 50, 50]);
    assert_eq!(count_by(&export("3x3 --sample 765 --canonical"), "canonical").len(), 765);
    kinrow(".", "export 3x3 --sample 5479").fails(2, "only 5,478 positions match");
}

#[test]
fn no_class_crosses_splits_even_between_exports() {
    let (all, mut sets) = (export("3x3 --split 80,10,10 --seed 7"), HashMap::new());
    for row in
        all.iter().chain(&export("3x3 --sample 999 --split 80,10,10 --seed 1 --split-seed 7"))
    {
        assert_eq!(
            sets.entry(row["canonical"].clone()).or_insert(row["split"].clone()),
            &row["split"]
        );
    }
    // Pinned, since users' splits must outlast an upgrade.
    assert_eq!(
        ["train", "validation", "test"]
            .map(|set| sets.values().filter(|&known| known == set).count()),
        [615, 74, 76]
    );
}

#[test]
fn games_edges_and_strategies() {
    let (naive, perfect) =
        (Naive::solve("3x3k3"), export("3x3 --games --x-plays perfect --o-plays perfect"));
    assert_eq!(
        perfect.len().to_string(),
        published("3x3k3", "games in which every move keeps the draw")
    );
    let all = export("3x3 --games");
    assert_eq!(count_by(&all, "winner")["o"].to_string(), published("3x3k3", "games won by o"));
    assert_eq!(count_by(&all, "moves").len(), 255_168);
    let sample = export("3x3 --games --sample 300 --x-plays perfect --o-plays mistakes:0.2");
    assert_eq!(
        count_by(&sample, "winner").into_keys().collect::<HashSet<_>>(),
        ["x", "draw"].map(String::from).into()
    );
    for row in &sample {
        let mut board = naive.start.clone();
        for (cell, value) in cells(&row["moves"]).into_iter().zip(row["values"].split(' ')) {
            board = played(&board, cell);
            assert_eq!(naive::value_name(naive.nodes[&board].verdict.0), value);
        }
        assert!(
            board == grid(&row["position"]) && row["perfect_winners"].ends_with(&row["winner"])
        );
    }
    let edges = export("3x3 --edges");
    assert_eq!(edges.len(), 16_167);
    assert!(
        edges.iter().all(|row| played(&grid(&row["position"]), row["cell"].parse().unwrap())
            == grid(&row["child"]))
    );

    for (name, side, worst) in [("3x3k3", 0, 0), ("3x3k3", 1, 0), ("3x3k3-maker", 0, 1)] {
        let (naive, table) =
            (Naive::solve(name), export(&format!("{name} --strategy {}", ["x", "o"][side])));
        let moves: HashMap<Grid, usize> = table
            .iter()
            .map(|row| (grid(&row["position"]), row["move"].parse().unwrap()))
            .collect();
        let mut waiting = vec![naive.start.clone()];
        while let Some(board) = waiting.pop() {
            let (node, has_turn) = (&naive.nodes[&board], naive::ply(&board) % 2 == side);
            assert!(if has_turn { node.verdict.0 } else { -node.verdict.0 } >= worst);
            let allowed =
                node.moves.iter().filter(|&&(cell, _)| !has_turn || moves[&board] == cell);
            waiting.extend(allowed.map(|&(cell, _)| played(&board, cell)));
        }
    }
    assert!(
        kinrow(".", "export 3x3 --strategy x --canonical --format dot").ok().starts_with("digraph")
    );
    kinrow(".", "export 3x4k3 --strategy o").fails(2, "O loses");
}

#[test]
fn a_file_is_complete_or_absent() {
    let results = Results::whole("3x3", Engine::Auto);
    let before = snapshot(results.0.path());
    kinrow(&results.0, "export 6x6k5 --out all.csv").fails(1, "--sample");
    kinrow(&results.0, "export 4x5k4 --games --out all.csv").fails(1, "--sample");
    kinrow(&results.0, "export 3x3 --out all.xlsx").fails(2, "--format");
    kinrow(&results.0, "export . --out book.kinrow --format csv").fails(2, "would replace");
    #[cfg(unix)]
    crate::folders::with_small_disk(&results.0, 16, "export . --out plies.csv")
        .fails(1, "free some space");
    assert_eq!(snapshot(results.0.path()), before);
    kinrow(&results.0, "export . --moves --out all.jsonl").ok();
    let first = &json_lines(&results.text("all.jsonl"))[1];
    assert_eq!((&first["position"], &first["distance_1"]), (&"x../.../...".into(), &6.into()));
    assert!(first["value_0"].is_null());
}

#[test]
fn a_class_of_thousands_has_its_whole_size() {
    let args = "export affine-plane-4.json --sample 200";
    let exported = rows(&kinrow(in_project("data/games"), args).ok());
    let sizes =
        Vec::from_iter(exported.iter().map(|row| row["class_size"].parse::<u32>().unwrap()));
    assert!(sizes.contains(&5760) && sizes.iter().all(|size| 5760 % size == 0), "{sizes:?}");
}
