//! Values without distances, and the players, against naive solvers and whole books.

use std::time::Duration;

use kinrow::datasets::Play;
use kinrow::{Book, Engine, Game, Known, Oracle, Outcome, Position, Solver, Value};

use crate::naive::value_name;
use crate::random_games::RandomGame;
use crate::support::{Results, game, searching};

/// The unfinished positions of seeded random games.
fn positions(game: Game, games: u64) -> Vec<Position> {
    let play = |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        std::iter::successors(Some(game.start()), move |it: &Position| {
            it.play(random.choice(Vec::from_iter(it.moves()))?).ok()
        })
    };
    (0..games).flat_map(play).filter(|it| it.final_outcome().is_none()).collect()
}

fn signs(position: Position) -> Vec<i8> {
    let text = position.to_string().replace('/', "");
    text.chars().map(|mark| i8::from(mark == 'x') - i8::from(mark == 'o')).collect()
}

#[test]
fn values_agree_with_the_naive_solver_under_every_rule() {
    for seed in 0..150 {
        let random = RandomGame::of_seed(seed);
        let books = [(); 2].map(|()| Book::empty(random.game));
        let [oracle, other] =
            books.each_ref().map(|book| Oracle::new(book).only_searching().value_only(true));
        for (position, node) in random.sample(40) {
            let answer = oracle.probe(position).unwrap();
            assert!(answer.is_complete() && answer.outcome().is_none());
            assert_eq!(
                answer.known().value_name(),
                value_name(node.verdict.0),
                "{}: {position}",
                random.file
            );
            let moves = answer.known_moves().map(|(cell, known)| (cell, known.value_name()));
            let truth = node.moves.iter().map(|&(cell, (value, _))| (cell, value_name(value)));
            assert!(moves.eq(truth), "{}: {answer:?}", random.file);
            let alone = other.probe_batch(&signs(position), false).unwrap().results;
            assert_eq!(alone, [Some(answer.known())], "{}: {position}", random.file);
        }
    }
}

#[test]
fn values_and_distances_agree_with_whole_books_within_any_memory() {
    for (name, bytes) in [
        ("4x5k4", 1 << 28),
        ("4x5k4", 1 << 16),
        ("4x4k3-torus", 1 << 28),
        ("4x4k4-exact", 1 << 28),
        ("4x5k4-gravity", 1 << 28),
    ] {
        let (whole, empty) =
            (Results::whole(name, Engine::Auto).book(), Book::empty(game(name)).with_memory(bytes));
        let search = || Oracle::new(&empty).only_searching();
        for position in positions(game(name), 12).into_iter().filter(|it| it.ply() > 2) {
            let (truth, values) = (
                whole.probe(position).unwrap(),
                search().value_only(true).probe(position).unwrap(),
            );
            let wanted = truth.moves().map(|(cell, outcome)| (cell, Known::Value(outcome.value())));
            assert!(values.known_moves().eq(wanted), "{name}: {position}");
            assert_eq!(search().probe(position).unwrap(), *truth, "{name}");
        }
    }
}

/// These have draws that take counter-threats or Breaker, and wins by quiet moves.
#[test]
fn values_on_larger_boards_agree_with_a_search_of_each_move() {
    for (name, plies, games) in [
        ("6x6k4", 8..10, 25),
        ("7x7k5", 14..15, 8),
        ("8x8k5", 31..33, 25),
        ("connect4", 20..22, 20),
    ] {
        let (book, mut solver) =
            (Book::empty(game(name)), Solver::named(game(name), "auto").unwrap());
        let (oracle, mut seen) = (Oracle::new(&book).only_searching().value_only(true), [0; 3]);
        for position in
            positions(game(name), games).into_iter().filter(|it| plies.contains(&it.ply()))
        {
            for (cell, known) in oracle.probe(position).unwrap().known_moves() {
                let reply = solver
                    .solve(position.play(cell).unwrap(), searching().value_only(true))
                    .unwrap();
                assert_eq!(known.value(), reply.value().map(|it| -it), "{name}: {position} {cell}");
                seen[known.value().unwrap() as usize] += 1;
            }
        }
        assert!(seen.iter().all(|&moves| moves > 0), "{name}: {seen:?}");
    }
}

#[test]
fn a_time_limit_leaves_the_hard_moves_open_and_marks_them() {
    let book = Book::empty(game("8x8k5"));
    let oracle = Oracle::new(&book).value_only(true).timeout(Duration::from_millis(50));
    // Only two moves stop the open three.
    let answer = oracle.probe(book.game().position("d4 a1 e4 a8 f4").unwrap()).unwrap();
    let lost = answer.known_moves().filter(|(_, known)| *known == Known::Value(Value::Loss));
    assert!(lost.count() > 50);
    assert!(!oracle.probe(book.game().start()).unwrap().is_complete());
}

#[test]
fn players_choose_as_their_names_say() {
    for name in ["3x4k3", "4x4k3-gravity", "3x3k3-misere", "3x4k3-maker", "3x4k3-exact"] {
        let (whole, empty) = (Results::whole(name, Engine::Auto).book(), Book::empty(game(name)));
        for position in positions(game(name), 15) {
            let truth = whole.probe(position).unwrap();
            let best_by = |rank: &dyn Fn(Outcome) -> Option<Outcome>| {
                let key = |outcome| {
                    rank(outcome).map_or((Value::Draw, None), |it| (it.value(), Some(it)))
                };
                let best = truth.moves().map(|(_, outcome)| key(outcome)).max();
                Vec::from_iter(
                    truth.moves().filter(|&(_, it)| Some(key(it)) == best).map(|(cell, _)| cell),
                )
            };
            for book in [&whole, &empty] {
                let oracle = Oracle::new(book).only_searching().value_only(true);
                let choices = |text: &str| {
                    text.parse::<Play>().unwrap().choices(position, &oracle, 0.5).unwrap()
                };
                assert_eq!(choices("fastest"), best_by(&Some), "{name}: {position}");
                for depth in [0, 1, 2, 3, 4, 7, 99] {
                    let seen = |it: Outcome| {
                        Some(it).filter(|it| it.value() != Value::Draw && it.distance() <= depth)
                    };
                    assert_eq!(
                        choices(&format!("depth:{depth}")),
                        best_by(&seen),
                        "{name}: {position} {depth}"
                    );
                }
            }
        }
    }
}
