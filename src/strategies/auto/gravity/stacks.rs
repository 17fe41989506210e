//! A position as the search holds it: its threats, the moves worth trying, and its key.

use super::follow_up;
use super::grid::BitGrid;
use crate::cache::{Bounds, KEY_BITS};
use crate::game::{Bits, Board, Points, Score, Width};

/// The columns of stones of a position whose mover cannot win at once.
#[derive(Clone, Copy)]
pub(super) struct Stacks<B> {
    pub own: B,
    pub other: B,
    /// The empty cells, playable or not, that would give the mover a line.
    pub own_threats: B,
    pub other_threats: B,
    pub ply: usize,
}

/// Where the forced moves from a position lead.
pub(super) enum Settled<B, P> {
    /// To the end, with this score for the mover of the first position.
    Over(Score<P>),
    /// To a position with several safe moves.
    Choice(Stacks<B>),
}

impl<B: Bits> Stacks<B> {
    pub fn new<W: Width, const K: u64>(grid: &BitGrid<B, K>, board: Board<W>) -> Self {
        let mover = grid.game.mover(board);
        let [own, other] = [mover, mover.opponent()].map(|p| grid.bits(board.of(p)));
        let threats = |stones| grid.completing(stones) & !(own | other);
        let (own_threats, other_threats) = (threats(own), threats(other));
        Self { own, other, own_threats, other_threats, ply: board.ply() }
    }

    #[inline(always)]
    pub fn occupied(&self) -> B {
        self.own | self.other
    }

    #[inline(always)]
    pub fn has_mover_of(&self, other: &Self) -> bool {
        self.ply % 2 == other.ply % 2
    }

    /// What is known without search. The position must have several safe moves.
    #[inline(always)]
    pub fn evident_bounds<P: Points, const K: u64>(&self, grid: &BitGrid<B, K>) -> Bounds<P> {
        let win_on = |ply| if ply <= grid.cells { Score::win_on(ply) } else { Score::DRAW };
        let upper = follow_up::bound(grid, self).unwrap_or(win_on(self.ply + 3));
        Bounds { lower: -win_on(self.ply + 4), upper }
    }

    /// The moves after which the opponent cannot win at once.
    #[inline(always)]
    pub fn safe_moves<const K: u64>(&self, grid: &BitGrid<B, K>) -> B {
        let playable = grid.playable(self.occupied());
        let blocks = playable & self.other_threats;
        let moves = if blocks.any() { blocks } else { playable };
        if blocks.without_lowest().any() { B::NONE } else { moves & !(self.other_threats >> 1) }
    }

    /// `cell` must be a safe move.
    #[inline(always)]
    pub fn after<const K: u64>(&self, grid: &BitGrid<B, K>, cell: B) -> Self {
        let stones = self.own | cell;
        Self {
            own: self.other,
            other: stones,
            own_threats: self.other_threats & !cell,
            other_threats: grid.completing(stones) & !(stones | self.other),
            ply: self.ply + 1,
        }
    }

    /// Plays on for as long as there is just one safe move.
    #[inline(always)]
    pub fn settled<P: Points, const K: u64>(mut self, grid: &BitGrid<B, K>) -> Settled<B, P> {
        let first_ply = self.ply;
        loop {
            let moves = self.safe_moves(grid);
            if moves.without_lowest().any() {
                return Settled::Choice(self);
            } else if moves.any() {
                self = self.after(grid, moves);
            } else if self.ply == grid.cells {
                return Settled::Over(Score::DRAW);
            } else {
                let loss = Score::loss_on(self.ply + 2);
                return Settled::Over(if self.ply % 2 == first_ply % 2 { loss } else { -loss });
            }
        }
    }

    /// Equal only for positions with the same score. The position must have several safe moves.
    #[inline(always)]
    pub fn key<const K: u64>(&self, grid: &BitGrid<B, K>) -> [B; 2] {
        let playable = grid.playable(self.occupied());
        let key @ [high, low] = if 2 * grid.width <= KEY_BITS {
            // No stone is in both sets and no threat is playable, so the heights can be read off.
            let [own, other] = self.what_matters(grid);
            [own | playable, other | playable]
        } else {
            // In each column, the mover's stones and a bit above the highest stone.
            [B::NONE, self.own | (self.occupied() + grid.floor)]
        };
        // Later, a search seldom meets both a position and its mirror image.
        if 3 * self.ply < grid.cells {
            key.min([grid.mirrored(high), grid.mirrored(low)])
        } else {
            key
        }
    }

    /// For the mover and the opponent: the threats, and the stones on other lines that may yet decide
    /// the game. Any other stone only fills its cell, whoever owns it.
    ///
    /// A line through a threat of its owner decides nothing, since that cell wins by itself. Nor does
    /// one above a cell that both threaten, or above two threats of one player, one on the other:
    /// the game ends there at the latest.
    #[inline(always)]
    fn what_matters<const K: u64>(&self, grid: &BitGrid<B, K>) -> [B; 2] {
        let (own, other) = (self.own_threats, self.other_threats);
        let in_play =
            grid.up_to(own & other | own & own << 1 | other & other << 1) & !self.occupied();
        [
            grid.on_lines_within(self.own | in_play & !own) & self.own | own & in_play,
            grid.on_lines_within(self.other | in_play & !other) & self.other | other & in_play,
        ]
    }
}
