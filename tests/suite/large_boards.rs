//! Boards of more than 64 cells, under every rule.

use std::collections::HashSet;

use fastrand::Rng;
use kinrow::{
    Analyzer, Book, BookPlies, Coverage, Engine, Limits, Oracle, Outcome, Position, ProofFile,
    Solver,
};
use rayon::prelude::*;
use serde_json::json;
use tempfile::TempDir;

use crate::naive::{self, Naive};
use crate::support::*;

const GAMES: [&str; 12] = [
    "9x9k5",
    "8x9k4-exact",
    "9x9k5-misere",
    "9x9k5-torus",
    "9x9k5-maker",
    "5x5x5k5",
    "16x32k6",
    "8x9k4-gravity",
    "10x10k5-gravity",
    "12x13k5-gravity",
    "9x9k5-gravity-misere",
    "9x9k4-exact-gravity",
];

/// From a game in which each side makes no line, and blocks what it can.
fn endgame(name: &str, empty_cells: usize, random: &mut Rng) -> Position {
    let (game, mut cells) = (game(name), Vec::new());
    let rules = Naive::solve_from(name, Some(&"#".repeat(game.cells())));
    let mut grid = vec![b'.'; game.cells()];
    while cells.len() + empty_cells < game.cells() {
        let mut open = rules.open_cells(&grid);
        random.shuffle(&mut open);
        let makes_line = |cell: usize, side: usize| {
            rules.ends_game(&[&grid[..cell], &[b"xo"[side % 2]], &grid[cell + 1..]].concat(), cell)
        };
        let mut quiet = open.iter().copied().filter(|&cell| !makes_line(cell, cells.len()));
        let block = quiet.clone().take(40).find(|&cell| makes_line(cell, cells.len() + 1));
        match block.or(quiet.next()) {
            Some(cell) => {
                (grid, cells) = (naive::played(&grid, cell), [cells, vec![cell]].concat())
            }
            None => (grid, cells) = (vec![b'.'; game.cells()], Vec::new()),
        }
    }
    cells.into_iter().fold(game.start(), |position, cell| position.play(cell).unwrap())
}

fn verdict(outcome: Outcome) -> naive::Verdict {
    (outcome.value().sign(), outcome.distance())
}

fn naive_from(name: &str, start: Position) -> Naive {
    Naive::solve_from(name, Some(&start.to_string().replace('/', "")))
}

#[test]
fn searches_and_proofs_agree_with_the_naive_solver() {
    let names = Vec::from_iter(Solver::NAMES.iter().filter(|&&name| name != "memo"));
    let verdicts = GAMES.par_iter().flat_map_iter(|&name| {
        let (game, mut random, folder) = (game(name), Rng::with_seed(25), TempDir::new().unwrap());
        let start = endgame(name, 8, &mut random);
        let naive = naive_from(name, start);
        let mut nodes = Vec::from_iter(&naive.nodes);
        nodes.sort_by_key(|&(grid, _)| (naive::ply(grid), grid));
        let mut solvers =
            Vec::from_iter(names.iter().map(|it| Solver::named_within(game, it, 1 << 24).unwrap()));
        let late = nodes.iter().filter(|(grid, _)| naive::ply(grid) + 3 == game.cells()).take(3);
        Vec::from_iter(nodes.iter().take(10).chain(late).map(|(grid, node)| {
            let position = game.position(naive::text(grid)).unwrap();
            for (solver, strategy) in solvers.iter_mut().zip(&names) {
                // The plainest would take long, so they settle only the last plies.
                let is_plain =
                    ["negamax", "outcomes", "alphabeta", "tuned-no-cache", "pns", "mcts"]
                        .contains(strategy);
                let limits = Limits::default().max_nodes(is_plain.then_some(200));
                let found = solver.solve(position, limits).unwrap();
                assert!(
                    found.outcome().is_none_or(|it| verdict(it) == node.verdict),
                    "{strategy} {position:?}"
                );
                assert!(
                    found.value().is_none_or(|it| it.sign() == node.verdict.0),
                    "{strategy} {position:?}"
                );
                assert!(
                    found.value().is_some() || is_plain && position.ply() + 4 < game.cells(),
                    "{strategy}"
                );
            }
            let (auto, path) = (solvers.last_mut().unwrap(), folder.path().join("proof"));
            auto.write_proof(position, ProofFile::create(&path).unwrap(), Limits::default(), &())
                .unwrap();
            let winner = kinrow::verify_proof(&path).unwrap().winner();
            assert_eq!(
                winner.map_or(0, |it| if it == position.to_move() { 1 } else { -1 }),
                node.verdict.0
            );
            node.verdict
        }))
    });
    let verdicts: HashSet<_> = verdicts.collect();
    assert!(
        [(1, 1), (1, 3), (-1, 2), (-1, 4), (0, 7)].iter().all(|it| verdicts.contains(it)),
        "{verdicts:?}"
    );
}

#[test]
fn an_analysis_of_an_endgame_agrees_with_the_naive_solver() {
    GAMES.par_iter().for_each(|&name| {
        let start = endgame(name, 7, &mut Rng::with_seed(7));
        let naive = naive_from(name, start);
        for engine in [Engine::Auto, Engine::Enumerate] {
            let analyzer = Analyzer::starting_from(start).engine(engine);
            let results = Results::of(analyzer.book_plies(BookPlies::All));
            let (book, plies) = (results.book(), rows(&results.text("plies.csv")));
            assert_eq!((book.start(), &plies[0]["ply"]), (start, &start.ply().to_string()));
            let counted: usize =
                plies.iter().map(|row| row["positions"].parse::<usize>().unwrap()).sum();
            assert_eq!(counted, naive.nodes.len(), "{start:?}");
            let mut nodes = Vec::from_iter(&naive.nodes);
            nodes.sort_by_key(|&(grid, _)| grid);
            for (grid, node) in nodes.into_iter().step_by(7) {
                let answer = book.probe(start.game().position(naive::text(grid)).unwrap()).unwrap();
                let moves = Vec::from_iter(answer.moves().map(|(cell, it)| (cell, verdict(it))));
                assert_eq!((verdict(answer.outcome()), &moves), (node.verdict, &node.moves));
            }
            Oracle::new(&book).verify(Coverage::Sample(20), 1).unwrap();
        }
    });
}

#[test]
fn a_stored_book_of_an_endgame_opens() {
    let book = Book::open(in_project("tests/fixtures/v4-endgame.kinrow")).unwrap();
    for (grid, node) in naive_from("9x9k5", book.start()).nodes {
        let position = book.game().position(naive::text(&grid)).unwrap();
        assert_eq!(verdict(book.outcome(position).unwrap()), node.verdict);
    }
}

#[test]
fn a_game_file_may_be_large() {
    let folder = TempDir::new().unwrap();
    let far_sets = r#"{"cells": 512, "sets": [[3, 511], [300, 511]]}"#;
    std::fs::write(folder.path().join("far.json"), far_sets).unwrap();
    let found = json_lines(&kinrow(&folder, "solve far.json --json --proof far.proof").ok());
    assert_eq!([&found[0]["distance"], &found[0]["best_move"]], [3, 511]);
    assert!(kinrow(&folder, "verify far.proof").ok().contains("X wins"));
}

#[test]
fn what_cannot_work_is_refused_with_the_reason() {
    let folder = TempDir::new().unwrap();
    kinrow(&folder, "solve 23x23k5").fails(2, "at most 512 cells");
    kinrow(&folder, "solve gomoku h8p9").fails(2, "move 2 cannot be played");
    for command in ["analyze", "plan"] {
        kinrow(&folder, &format!("{command} gomoku")).fails(1, "225 open cells");
    }
    for command in ["export gomoku", "export gomoku --sample 5", "count gomoku"] {
        kinrow(&folder, command).fails(2, "over 64");
    }
    assert_eq!(snapshot(folder.path()), []);
}

/// The searches that start only after thousands of nodes get their turn here, on two words of cells.
#[test]
fn a_small_board_within_a_large_one_has_the_same_answers() {
    for (side, k, rules, plies) in
        [(5, 4, vec![], 2), (6, 4, vec![], 4), (5, 4, vec!["maker"], 2), (4, 3, vec!["misere"], 3)]
    {
        let within = |cell: usize| (9 - side + cell / side) * 9 + 9 - side + cell % side;
        let mut setup = ['#'; 81];
        (0..side * side).for_each(|cell| setup[within(cell)] = '.');
        let [small, large] = [
            json!({"board": format!("{side}x{side}"), "k": k, "rules": rules}),
            json!({"board": "9x9", "k": k, "rules": rules, "setup": String::from_iter(setup)}),
        ]
        .map(|file| game(&file.to_string()));
        let mut solvers =
            [small, large].map(|it| Solver::named_within(it, "auto", 1 << 26).unwrap());
        for seed in 0..4 {
            let cells = Rng::with_seed(seed).choose_multiple(0..side * side, plies);
            let positions = [
                cells.iter().copied().try_fold(small.start(), Position::play),
                cells.iter().copied().map(within).try_fold(large.start(), Position::play),
            ];
            let [narrow, wide] = [0, 1].map(|it| {
                solvers[it].solve(*positions[it].as_ref().unwrap(), Limits::default()).unwrap()
            });
            assert_eq!(wide.known(), narrow.known(), "{positions:?}");
        }
    }
}
