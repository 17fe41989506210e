//! The search and the footprints, against whole books.

use fastrand::Rng;

use super::{Threats, Win};
use crate::game::{Board, Cells, Game, Player, Position, Score, Wide};
use crate::proof::{LineIndex, Tally};
use crate::strategies::auto::fixtures::{Reached, WholeBook, positions};
use crate::strategies::search::{Budget, Search};

const GAMES: [&str; 8] = [
    "4x5k4",
    "4x4k3",
    "4x4k4-torus",
    "4x5k4-maker",
    "4x4k3-exact",
    "2x8k3-exact",
    "2x7k3-exact-torus",
    r#"{"board": "4x4", "shapes": ["xxx/x.."], "o_sets": [[0, 3, 12]]}"#,
];

fn find(threats: &Threats, board: Board, attacker: Player, nodes: u64) -> Option<Win> {
    let budget = Budget::new(None, None, &());
    threats.find(board.resized(), attacker, nodes, &mut Search::new(&budget, true)).unwrap()
}

fn tally<'a>(index: &'a LineIndex, board: Board, attacker: Player) -> Tally<'a> {
    Tally::new(index, [attacker, attacker.opponent()].map(|side| board.of(side).resized::<Wide>()))
}

fn wins_within(book: &WholeBook, game: Game, board: Board, attacker: Player, plies: usize) -> bool {
    let score = if game.mover(board) == attacker { book.score(board) } else { -book.score(board) };
    score >= Score::win_on(board.ply() + plies)
}

/// One with the same side to move: some of the defender's stones lie elsewhere, and each side may
/// have more.
fn nearby(game: Game, board: Board, attacker: Player, random: &mut Rng) -> Option<Board> {
    let (defender, mut other) = (attacker.opponent(), board);
    let moved = board.of(defender).iter().filter(|_| random.u8(..3) == 0).collect::<Cells>();
    (other.x, other.o) = (other.x - moved, other.o - moved);
    let more = random.usize(..2);
    for side in [vec![defender; moved.len() + more], vec![attacker; more]].concat() {
        other = other.with(side, game.empty(other).pick(random)?);
    }
    let is_open = Position::new(game, other).is_ok_and(|it| it.final_outcome().is_none());
    is_open.then_some(other)
}

#[test]
fn each_win_is_true_and_so_is_each_that_its_footprint_claims() {
    let (mut reached, mut random) = (Reached::default(), Rng::with_seed(25));
    for name in GAMES {
        let game: Game = name.parse().unwrap();
        let (book, threats) = (WholeBook::of(game), Threats::new(game, 1 << 24));
        let (mut won, mut found) = (0, 0);
        for attacker in Player::BOTH.into_iter().filter(|&it| !game.lines_of(it).is_empty()) {
            let index = LineIndex::new(game, attacker);
            for position in positions(game, 60) {
                let board = position.board();
                won += usize::from(book.winner(position) == Some(attacker));
                let Some(win) = find(&threats, board, attacker, 3000) else { continue };
                let footprint = win.footprint(&mut tally(&index, board, attacker), None).unwrap();
                found += 1;
                assert!(wins_within(&book, game, board, attacker, footprint.plies), "{position:?}");
                let is_quiet = win.then.is_some();
                reached.note("a quiet move", is_quiet && !win.cells.is_empty());
                reached.note("the defender to move", win.cells.is_empty());
                for other in (0..30).filter_map(|_| nearby(game, board, attacker, &mut random)) {
                    let Some(moved) = footprint.moved_to(&tally(&index, other, attacker)) else {
                        continue;
                    };
                    assert!(
                        wins_within(&book, game, other, attacker, footprint.plies),
                        "{position:?} {other:?}"
                    );
                    let uses_slack = is_quiet && moved.has_less_slack_than(&footprint);
                    reached.note("slack", uses_slack);
                    reached.note("slack under exact", uses_slack && game.rules().exact);
                    reached.note("a stone that helps", other.of(attacker) != board.of(attacker));
                }
            }
        }
        assert!(10 * found > 8 * won, "{name}: {found} of {won}");
    }
    reached.assert_each(5, 100);
}

#[test]
fn a_run_of_the_defender_that_is_too_long_must_stay_so() {
    // O would have three on cells 0 to 2, but for its stone on 3.
    let game: Game = "2x9k3-exact".parse().unwrap();
    let [board, freed] = ["o.oo.x..x/.....x..x", "o.o..x..x/o....x..x"]
        .map(|text| game.parse_board(text).unwrap().resized::<u64>());
    let board = board.with(Player::O, 9);
    let (threats, index) = (Threats::new(game, 1 << 20), LineIndex::new(game, Player::X));
    let win = find(&threats, board, Player::X, 10_000).unwrap();
    let footprint = win.footprint(&mut tally(&index, board, Player::X), None).unwrap();
    assert!(footprint.moved_to(&tally(&index, board, Player::X)).is_some());
    assert!(footprint.moved_to(&tally(&index, freed, Player::X)).is_none());
}

#[test]
fn tables_that_forget_and_threads_that_share_find_the_same_wins() {
    let game: Game = "5x5k4".parse().unwrap();
    let (ample, scant) = (Threats::new(game, 1 << 26), Threats::new(game, 60_000));
    let budget = Budget::new(None, None, &());
    let mut quiet_wins = 0;
    for position in positions(game, 20) {
        let (board, mover) = (position.board(), position.to_move());
        if let Some(win) = find(&ample, board, mover, 2000) {
            let search = &mut Search::new(&budget, true).on_threads(3);
            assert!(
                scant.find(position.wide(), mover, 1 << 22, search).unwrap().is_some(),
                "{position}"
            );
            quiet_wins += usize::from(win.then.is_some());
        }
    }
    assert!(quiet_wins > 20 && scant.memory() < 120_000, "{quiet_wins} {}", scant.memory());
}
