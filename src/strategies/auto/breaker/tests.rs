//! Maker against Breaker by itself, against whole books and plain play.

use std::collections::HashMap;

use super::bundles::Reduced;
use super::guide::weigh_with_pair;
use super::walker::{BreakerWalker, Manner};
use super::{Breadth, Breaker};
use crate::game::{Board, Cells, Game, Player, Position};
use crate::strategies::auto::fixtures::{Reached, WholeBook, alone, positions, together};

const GAMES: [&str; 4] = ["4x5k4-maker", "4x4k4-maker-torus", "2x9k3-maker", "3x6k4-maker"];

/// Larger zones take too long to play out.
const MOST_ZONE_CELLS: usize = 12;

/// Plays every move, but for a forced one. Unlike a book, it takes any numbers of stones.
fn x_makes_a_line(
    game: Game,
    board: Board,
    mover: Player,
    known: &mut HashMap<Board, bool>,
) -> bool {
    let open =
        game.lines_of(Player::X).iter().map(|line| line.cells).filter(|line| !line.meets(board.o));
    if open.clone().any(|line| board.x.covers(line)) {
        return true;
    } else if let Some(&makes) = known.get(&board) {
        return makes;
    }
    let lacking = open.map(|line| line - board.x);
    let threat = lacking.clone().find(|cells| cells.len() == 1);
    let cells = threat.unwrap_or_else(|| lacking.fold(Cells::NONE, |all, cells| all | cells));
    let after = |cell| x_makes_a_line(game, board.with(mover, cell), mover.opponent(), known);
    let makes = match mover {
        Player::X => cells.iter().any(after),
        Player::O => !cells.is_empty() && cells.iter().all(after),
    };
    known.insert(board, makes);
    makes
}

/// O is Breaker, and to move. It also says whether that took more than a pairing.
fn zone_of(breaker: &Breaker<u64>, position: Position) -> Option<(Cells, bool)> {
    let needs = breaker.needs(position.board(), Player::X);
    if needs.0.is_empty() {
        return Some((Cells::NONE, false));
    }
    let manner = Manner { breadth: Breadth::Full, symmetries: &[] };
    alone(|turn| {
        let reply = BreakerWalker::new(breaker, turn).reply(&needs, manner)?;
        Ok(reply.map(|(cell, zone)| (zone.with(cell), turn.search.counts.probes > 0)))
    })
}

/// The cuts that Breaker makes at the root of a position with X to move, each with whether it
/// alone shows that Breaker holds.
fn first_cuts(breaker: &Breaker<u64>, board: Board) -> Vec<(&'static str, bool)> {
    let needs = breaker.needs(board, Player::X);
    let Some(position) = Reduced::of(needs.clone(), |_| ()) else { return Vec::new() };
    let mut cuts = Vec::new();
    if position.needs.iter().any(|need| !needs.iter().any(|earlier| earlier == need)) {
        cuts.push(("a free pair that gives Maker a cell", false));
    } else if !position.paired.is_empty() {
        cuts.push(("a free pair", false));
    }
    if position.pairing.is_some() {
        cuts.push(("a pairing", true));
    } else if !breaker.keeping(&position.needs, &breaker.symmetries_of(board)).is_empty() {
        cuts.push(("a symmetry", false));
    } else {
        let (_, pair) = weigh_with_pair(&position);
        let holds =
            alone(|turn| BreakerWalker::new(breaker, turn).try_pair(&position, pair)).is_some();
        cuts.push((if holds { "a pair that holds" } else { "a pair that fails" }, holds));
    }
    cuts
}

#[test]
fn verdicts_and_zones_agree_with_maker_books() {
    let mut reached = Reached::default();
    for game in GAMES.map(|name| name.parse().unwrap()) {
        let book = WholeBook::of(game);
        let o_wins = |position| book.winner(position) == Some(Player::O);
        // A table of any size, one that is overwritten all the time, and none.
        for (limit, games) in [(1 << 30, 150), (4096, 2), (0, 2)] {
            let breaker = Breaker::<u64>::new(game, limit).unwrap();
            for position in positions(game, games) {
                let board = position.board();
                let [narrow, holds] = [Breadth::Narrow, Breadth::Full].map(|breadth| {
                    alone(|turn| {
                        let holds = breaker.holds(board, Player::X, breadth, turn);
                        reached.note("an entry of the table", turn.search.counts.hits > 0);
                        holds
                    })
                });
                assert!(holds == o_wins(position) && (holds || !narrow), "{position:?}");
                reached.note(if holds { "Breaker holds" } else { "Maker wins" }, true);
                if position.to_move() == Player::O {
                    continue;
                }
                for (cut, shows_that_it_holds) in first_cuts(&breaker, board) {
                    assert!(holds || !shows_that_it_holds, "{cut} in {position:?}");
                    reached.note(cut, true);
                }
                // Zones could hide a win only where X has one.
                for (_, child) in position.children().filter(|&(_, child)| !holds && o_wins(child))
                {
                    let (zone, _) = zone_of(&breaker, child).unwrap();
                    for (cell, other) in position.children().filter(|&(cell, _)| !zone.has(cell)) {
                        assert!(o_wins(other), "{position:?}, cell {cell}");
                        reached.note("a move outside a zone", true);
                    }
                }
            }
            assert!(breaker.memory() <= limit);
        }
    }
    reached.assert_each(10, 50);
}

#[test]
fn breaker_holds_when_maker_is_given_every_cell_outside_the_zone() {
    let mut searched_zones = 0;
    for game in GAMES.map(|name| name.parse().unwrap()) {
        let breaker = Breaker::<u64>::new(game, 1 << 30).unwrap();
        for position in positions(game, 150).into_iter().filter(|at| at.to_move() == Player::O) {
            let zone = zone_of(&breaker, position).filter(|it| it.0.len() <= MOST_ZONE_CELLS);
            let Some((zone, was_searched)) = zone else { continue };
            let o = position.board().o;
            assert!(!zone.meets(position.board().occupied()), "{position:?}");
            let given = Board { x: game.all() - o - zone, o };
            assert!(!x_makes_a_line(game, given, Player::O, &mut HashMap::new()), "{position:?}");
            searched_zones += u32::from(was_searched);
        }
    }
    assert!(searched_zones > 50, "only {searched_zones} zones took more than a pairing");
}

#[test]
fn threads_reach_the_verdicts_of_one() {
    let (game, mut verdicts) = ("4x7k4-maker".parse().unwrap(), [0; 2]);
    for position in positions(game, 12).into_iter().filter(|at| (1..6).contains(&at.ply())) {
        let [own, shared] = [(); 2].map(|()| Breaker::<u64>::new(game, 1 << 30).unwrap());
        let (board, full) = (position.board(), Breadth::Full);
        let holds = alone(|turn| own.holds(board, Player::X, full, turn));
        assert_eq!(together(|turn| shared.holds(board, Player::X, full, turn)), holds);
        verdicts[usize::from(holds)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count >= 5), "{verdicts:?}");
}
