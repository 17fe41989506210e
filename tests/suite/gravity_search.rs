//! `auto` under `gravity` and `misere`, against whole books, the naive solver and the general search.

use std::collections::HashSet;
use std::sync::Mutex;
use std::thread::ThreadId;

use kinrow::{Engine, Error, Game, Limits, Position, Progress, Solver, Value};

use crate::engines::verdict;
use crate::naive::{self, Naive};
use crate::strategies::{check_sample, random_positions};
use crate::support::*;

/// The ends of seeded games in which nobody wins, or allows a win at once.
fn hard_positions(game: Game, empty: usize, count: usize) -> Vec<Position> {
    let is_over = |position: Position| position.final_outcome().is_some();
    let is_open = |position: &Position| {
        !is_over(*position) && !position.children().any(|(_, child)| is_over(child))
    };
    let mut random = fastrand::Rng::with_seed(8);
    let mut one = |_| {
        let mut position = game.start();
        while position.ply() + empty < game.cells() {
            let open = position.children().map(|(_, child)| child).filter(is_open);
            position = random.choice(Vec::from_iter(open)).unwrap_or(game.start());
        }
        position
    };
    (0..count).map(&mut one).collect()
}

#[test]
fn it_agrees_with_whole_books() {
    for name in ["4x5k4", "5x4k4", "3x6k4", "6x3k4", "3x6k3", "5x4k3", "2x9k3", "3x5k5", "1x9k3"] {
        let book = Results::whole(&format!("{name}-gravity"), Engine::Auto).book();
        let (game, mut positions) = (book.game(), random_positions(book.game(), 64, 500));
        for empty in 6..game.cells() {
            positions.extend(hard_positions(game, empty, 15));
        }
        check_sample(&book, "auto", &positions);
    }
}

/// 1x64, whose key is too wide, and 3x3k4, which has no line, go by lists of lines.
#[test]
fn it_agrees_with_the_naive_solver_on_boards_of_every_width() {
    let mut values = HashSet::new();
    for (name, empty) in [
        ("6x7k4", 12),
        ("7x8k4", 11),
        ("9x7k5", 11),
        ("2x32k4", 8),
        ("32x2k3", 14),
        ("1x55k4", 7),
        ("1x64k4", 7),
        ("63x1k2", 63),
        ("64x1k3", 64),
        ("3x3k1", 9),
        ("3x3k2", 9),
        ("3x3k4", 9),
        ("6x7k4-cylinder", 11),
        ("6x7k4-misere", 11),
        ("4x4x4k4", 9),
        ("4x4x4k4-misere", 9),
        ("5x3x5k4", 7),
        ("9x8k4-exact", 8),
        ("9x8k4-misere", 8),
    ] {
        let name = format!("{name}-gravity");
        let (game, mut solver) = (game(&name), Solver::named(game(&name), "auto").unwrap());
        for root in hard_positions(game, empty, 3) {
            let naive = Naive::solve_from(&name, Some(&root.to_string()));
            let early = naive.nodes.iter().filter(|(grid, _)| naive::ply(grid) <= root.ply() + 2);
            for (grid, node) in early {
                let position = game.position(naive::text(grid)).unwrap();
                let found = solver.solve(position, Limits::default()).unwrap().outcome().unwrap();
                assert_eq!(verdict(found), node.verdict, "{position:?}");
                values.insert(found.value());
            }
        }
    }
    assert_eq!(values.len(), 3);
}

#[test]
fn it_agrees_with_whole_books_under_other_rules() {
    let mut values = HashSet::new();
    for name in [
        "4x5k4-gravity-cylinder",
        "4x4k4-gravity-torus",
        "4x5k4-gravity-maker",
        "4x4k3-gravity-exact",
        "4x5k4-gravity-misere",
        "5x4k3-gravity-misere",
        "2x4x2k3-gravity",
        "4x4k3-misere",
        "4x4k4-misere-torus",
        "3x5k3-misere-exact",
        "2x2x4k3-misere",
    ] {
        let book = Results::whole(name, Engine::Auto).book();
        let positions = random_positions(book.game(), 64, 150);
        values.extend(positions.iter().map(|&it| book.outcome(it).unwrap().value()));
        check_sample(&book, "auto", &positions);
    }
    assert_eq!(values.len(), 3);
}

/// O's win is published, in arXiv 2410.05551.
#[test]
fn following_up_wins_misere_connect_four_at_a_glance() {
    let game = game("connect4-misere");
    let limits = Limits::default().value_only(true).max_nodes(1);
    let found = Solver::named(game, "auto").unwrap().solve(game.start(), limits).unwrap();
    assert_eq!(found.value(), Some(Value::Loss));
}

/// These are too early for the naive solver.
#[test]
fn it_agrees_with_mtdf_on_large_boards() {
    for (name, empty) in
        [("6x7k4", 20), ("7x7k4", 18), ("7x8k4", 17), ("6x9k5", 16), ("8x8k5", 16), ("9x7k5", 16)]
    {
        let game = game(&format!("{name}-gravity"));
        let mut solvers = ["auto", "mtdf"].map(|name| Solver::named(game, name).unwrap());
        let mut nodes = [0; 2];
        for position in hard_positions(game, empty, 5) {
            let [auto, mtdf] =
                solvers.each_mut().map(|solver| solver.solve(position, searching()).unwrap());
            assert_eq!(auto.outcome().unwrap(), mtdf.outcome().unwrap(), "{position:?}");
            nodes = [nodes[0] + auto.nodes(), nodes[1] + mtdf.nodes()];
        }
        assert!(2 * nodes[0] < nodes[1], "`auto` may be MTD(f) itself on {name}: {nodes:?}");
    }
}

/// The atlas has its results from the sweep, and not from a search.
#[test]
fn threads_and_memory_change_no_answer() {
    struct SeenThreads(Mutex<HashSet<ThreadId>>, usize);
    impl Progress for SeenThreads {
        fn should_stop(&self) -> bool {
            self.0.lock().unwrap().insert(std::thread::current().id());
            // On a busy machine the first threads could finish before the last has run.
            if self.0.lock().unwrap().len() < self.1 {
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
            false
        }
    }
    let atlas = rows(&read(in_project("data/atlas/summary.csv")));
    for name in ["4x6k4-gravity", "5x5k4-gravity"] {
        let (game, truth) = (game(name), atlas.iter().find(|row| row["game"] == name).unwrap());
        for (threads, memory) in [(1, 100_000), (3, 100_000), (5, 1 << 26)] {
            let mut solver = Solver::named_within(game, "auto", memory).unwrap();
            let (limits, seen) =
                (searching().threads(threads), SeenThreads(Mutex::default(), threads));
            let found = solver.solve_with(game.start(), limits, &seen).unwrap();
            let winner = ["o", "draw", "x"][found.value().unwrap() as usize];
            assert_eq!(winner, truth["winner"], "{name} on {threads}");
            assert_eq!(found.distance(), truth["length"].parse().ok(), "{name} on {threads}");
            assert!(found.memory() as u64 <= memory);
            assert!(seen.0.into_inner().unwrap().len() >= threads, "{name} on {threads}");
        }
    }
}

#[test]
fn threads_stop_at_a_limit_and_when_cancelled() {
    struct StopOnOtherThreads(ThreadId);
    impl Progress for StopOnOtherThreads {
        fn should_stop(&self) -> bool {
            std::thread::current().id() != self.0
        }
    }
    let game = game("8x8k4-gravity");
    let (mut solver, limits) = (Solver::named(game, "auto").unwrap(), Limits::default().threads(3));
    let spent = solver.solve(game.start(), limits.max_nodes(100_000)).unwrap();
    assert!(spent.value().is_none() && (90_000..=100_000).contains(&spent.nodes()), "{spent:?}");
    let stop = StopOnOtherThreads(std::thread::current().id());
    assert!(matches!(solver.solve_with(game.start(), limits, &stop), Err(Error::Stopped)));
    let two_open = game.position(&format!("{}...oo.../...xx...", "......../".repeat(6))).unwrap();
    let found = solver.solve(two_open, limits).unwrap();
    assert_eq!((found.value(), found.distance()), (Some(Value::Win), Some(3)));
}
