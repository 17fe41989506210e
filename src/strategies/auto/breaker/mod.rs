//! Proves that the attacker cannot win even if the defender's own lines count for nothing.
//!
//! That game, Maker against Breaker, allows reductions that the real one does not. Breaker may pair
//! two cells at any time and play on without them, which is most of what makes large boards possible.
//! And each proof comes with its *zone*: Breaker still holds if Maker is given every cell outside it.
//! So one refuted move of Maker refutes all the moves outside its zone.

mod bundles;
mod explain;
mod guide;
mod needs;
#[cfg(test)]
mod tests;
mod walker;

pub(super) use explain::Explained;
use needs::{LineNeed, MOST_LINES, Needs, chained};
use walker::{BreakerWalker, Manner};

use super::{Pause, Turn};
use crate::cache::{WideKey, WideTable};
use crate::game::{Board, Cells, Game, Player, Width};

/// How many of Breaker's moves are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Breadth {
    /// The likeliest. That nearly always finds a defence if there is one.
    Narrow = 1,
    /// All that can hold. Only the writing of a proof needs that.
    Full = 2,
}

pub(super) struct Breaker<W: Width> {
    game: Game,
    /// Both players' lines.
    lines: Vec<Cells<W>>,
    /// For positions with Maker to move: 0 and the zone, or the breadth that has failed.
    table: WideTable<W>,
}

impl<W: Width> Breaker<W> {
    /// With a table of at most `limit` bytes. `None` if the game has too many lines.
    pub fn new(game: Game, limit: usize) -> Option<Self> {
        let mut lines: Vec<Cells<W>> = Player::BOTH
            .iter()
            .flat_map(|&side| W::sets(game).lines_of(side))
            .map(|line| line.cells)
            .collect();
        lines.sort_unstable();
        lines.dedup();
        (lines.len() <= MOST_LINES).then(|| Self {
            game,
            lines: chained(lines),
            table: WideTable::new(limit),
        })
    }

    /// Whether it finds a way to keep `maker` from every line, from an unfinished `board`.
    pub fn holds(
        &self,
        board: Board<W>,
        maker: Player,
        breadth: Breadth,
        turn: &mut Turn,
    ) -> Result<bool, Pause> {
        Ok(self.zone(board, maker, self.game.mover(board), breadth, turn)?.is_some())
    }

    /// The zone of a defence, if it finds one with `mover` to move.
    pub fn zone(
        &self,
        board: Board<W>,
        maker: Player,
        mover: Player,
        breadth: Breadth,
        turn: &mut Turn,
    ) -> Result<Option<Cells<W>>, Pause> {
        let (needs, symmetries) = (self.needs(board, maker), self.symmetries_of(board));
        let manner = Manner { breadth, symmetries: &symmetries };
        let mut walker = BreakerWalker::new(self, turn);
        match mover == maker {
            true => walker.verdict(needs, manner),
            false if needs.0.is_empty() => Ok(Some(Cells::NONE)),
            false => Ok(walker.reply(&needs, manner)?.map(|(cell, zone)| zone.with(cell))),
        }
    }

    pub fn memory(&self) -> usize {
        self.table.bytes()
    }

    fn needs(&self, board: Board<W>, maker: Player) -> Needs<W> {
        let own = W::sets(self.game).lines_of(maker);
        let is_open = |cells: Cells<W>| {
            !cells.meets(board.of(maker.opponent()))
                && own.binary_search_by_key(&cells, |line| line.cells).is_ok()
        };
        let lines = self.lines.iter().enumerate().map(|(line, &cells)| LineNeed { cells, line });
        let mut needs = Needs(lines.filter(|need| is_open(need.cells)).collect());
        needs.give(board.of(maker));
        needs
    }

    fn key<'a>(&self, words: &'a [u64]) -> WideKey<'a> {
        WideKey::new(&words[..self.key_words()])
    }

    fn key_words(&self) -> usize {
        W::CELLS / 64 + self.lines.len().div_ceil(64)
    }

    fn symmetries_of(&self, board: Board<W>) -> Vec<usize> {
        self.game.line_symmetries().fixing(board).skip(1).collect()
    }

    /// Those of `symmetries` that take the needs to themselves.
    fn keeping(&self, needs: &Needs<W>, symmetries: &[usize]) -> Vec<usize> {
        let keeps = |&symmetry: &usize| {
            let image = |cells| self.game.line_symmetries().image_of_cells(symmetry, cells);
            image(needs.cells()) == needs.cells()
                && needs.iter().map(image).all(|image| needs.iter().any(|need| need == image))
        };
        symmetries.iter().copied().filter(keeps).collect()
    }
}
