//! Decides whether the attacker can force a line at all, on boards too large for the prover.
//!
//! It is a depth-first proof-number search over the quiet moves alone, between two kinds of leaf: a
//! run of threats, and a defence of Breaker. In each position the side that waits is given the move.
//! If it then has a run, only the moves in that run's zone count, and most of those fall to another.

#[cfg(test)]
mod tests;
mod threats;
mod walker;

pub(super) use threats::ThreatRun;
use walker::{NumbersWalker, RUN_NODES_BEFORE_QUIET_MOVE};

use super::breaker::Breaker;
use super::{Pause, Turn};
use crate::cache::WideTable;
use crate::game::{Board, Game, Glance, Player, Width};
use crate::strategies::dfpn::Costs;

pub(super) struct ProofNumbers<W: Width> {
    game: Game,
    pub breaker: Option<Breaker<W>>,
    /// A position's numbers, and the moves that are left to try in it.
    numbers: WideTable<W>,
}

impl<W: Width> ProofNumbers<W> {
    /// With tables of at most `limit` bytes in all.
    pub fn new(game: Game, limit: usize) -> Self {
        Self {
            game,
            breaker: Breaker::new(game, limit / 5 * 4),
            numbers: WideTable::new(limit / 5),
        }
    }

    /// Whether `attacker` can force a line.
    pub fn wins(
        &self,
        mut board: Board<W>,
        attacker: Player,
        turn: &mut Turn,
    ) -> Result<bool, Pause> {
        let game = self.game;
        loop {
            match game.glance(board) {
                Glance::Quiet => break,
                Glance::Forced(cell) => board = game.after(board, cell),
                Glance::Known(score) => {
                    let wins = score.value().winner(game.mover(board)) == Some(attacker);
                    return Ok(wins && !W::sets(game).lines_of(attacker).is_empty());
                }
            }
        }
        let mut walker = NumbersWalker { game, attacker, tables: self, turn };
        Ok(walker.search(walker.canonical(board), Costs::ANY)? == Costs::PROVED)
    }

    /// A move that is known to get the side to move what it wants. Nobody may have a threat.
    pub fn known_move(
        &self,
        board: Board<W>,
        attacker: Player,
        turn: &mut Turn,
    ) -> Result<Option<usize>, Pause> {
        let game = self.game;
        if game.mover(board) == attacker
            && let Some(run) =
                ThreatRun::find(game, board, attacker, RUN_NODES_BEFORE_QUIET_MOVE, turn)?
        {
            return Ok(run.moves(game, board, attacker).first().copied());
        }
        let wanted = Costs::PROVED.for_mover(game.mover(board) == attacker);
        let mut walker = NumbersWalker { game, attacker, tables: self, turn };
        let children = walker.children(board, game.playable(board))?;
        Ok(children.iter().find(|child| child.numbers == wanted).map(|child| child.cell))
    }

    pub fn memory(&self) -> usize {
        self.numbers.bytes() + self.breaker.as_ref().map_or(0, Breaker::memory)
    }
}
