//! Finds a strategy for one side on a small board, many times quicker than the other methods do.
//!
//! It guesses that the side's first choices are good enough. Any later choice has a price, and
//! the search goes only as far as its *credit* pays. So it proves what it finds, and a failure just
//! asks for more credit.

mod guide;
mod leeway;
mod line_bits;
mod memory;
mod runs;
#[cfg(test)]
mod tests;
mod walker;

use fearless_simd::Level;

use guide::Tastes;
use line_bits::{LineBits, LineSet};
use memory::Attempts;
use walker::StrategyWalker;

use super::breaker::Breaker;
use super::{Pause, Turn};
use crate::game::{Board, Cells, Game, Player, Width};
use crate::support::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    /// To make a line first.
    Win,
    /// To keep the other side from that.
    Hold,
}

impl Goal {
    /// The credit for the attempt after one that has failed with `credit`.
    pub fn raise(self, credit: i32) -> i32 {
        credit.saturating_add(Tastes::of(self).more_credit)
    }
}

/// That `side` reaches a goal from an unfinished `board`, on which it may be anybody's move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    pub board: Board,
    pub mover: Player,
    pub side: Player,
    pub goal: Goal,
}

/// The search, however many bits its lines take.
pub(super) trait Widening: Send {
    /// If it proves the claim: the cells on which one more stone of the other side changes nothing.
    fn prove(&mut self, claim: Claim, credit: i32, turn: &mut Turn)
    -> Result<Option<Cells>, Pause>;

    fn memory(&self) -> usize;
}

/// With caches of at most `memory` bytes. `None` if it cannot take `game`.
pub(super) fn for_game(game: Game, memory: usize) -> Result<Option<Box<dyn Widening>>> {
    if game.is_large() || !game.rules().stones_only_help() {
        return Ok(None);
    }
    match OnBits::<u64>::boxed(game, memory)? {
        None => OnBits::<u128>::boxed(game, memory),
        found => Ok(found),
    }
}

struct OnBits<L: LineSet> {
    game: Game,
    lines: LineBits<L>,
    /// These two are for each goal.
    attempts: [Attempts<L>; 2],
    toughest: [[u8; u64::CELLS + 1]; 2],
    breaker: Option<Breaker<u64>>,
    level: Level,
}

impl<L: LineSet> OnBits<L> {
    fn boxed(game: Game, memory: usize) -> Result<Option<Box<dyn Widening>>> {
        let Some(lines) = LineBits::<L>::new(game) else { return Ok(None) };
        let attempts = [Attempts::within(memory / 4)?, Attempts::within(memory / 4)?];
        // Against shorter lines, Breaker holds too seldom to be worth asking.
        let has_long_lines = game.lines_of(Player::X).iter().any(|line| line.cells.len() >= 5);
        let breaker = has_long_lines.then(|| Breaker::new(game, memory / 2)).flatten();
        let (toughest, level) = ([[0; _]; 2], Level::new());
        Ok(Some(Box::new(Self { game, lines, attempts, toughest, breaker, level })))
    }
}

impl<L: LineSet> Widening for OnBits<L> {
    fn prove(
        &mut self,
        claim: Claim,
        credit: i32,
        turn: &mut Turn,
    ) -> Result<Option<Cells>, Pause> {
        let (Claim { board, mover, side, goal }, lines) = (claim, &self.lines);
        let rest = lines.rest(board, self.game.empty(board), mover);
        let mut walker = StrategyWalker {
            lines,
            cells: self.game.empty(Board::EMPTY),
            goal,
            attempts: &mut self.attempts[goal as usize],
            toughest: &mut self.toughest[goal as usize],
            turn,
            level: self.level,
            breaker: self.breaker.as_ref().zip(Some(side.opponent())),
        };
        let found = if mover == side {
            walker.own_move(&rest, credit)
        } else {
            walker.replies(&rest, credit)
        };
        Ok(found?.map(|leeway| leeway.spend(rest.empty, lines).0))
    }

    fn memory(&self) -> usize {
        let breaker = self.breaker.as_ref().map_or(0, Breaker::memory);
        breaker + self.attempts.iter().map(Attempts::bytes).sum::<usize>()
    }
}
