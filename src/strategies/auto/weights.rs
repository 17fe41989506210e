//! What the open lines say about each cell: its weight, which orders moves, and which cells dominate it.

use std::cmp::Reverse;
use std::ops::AddAssign;

use super::open_lines::{OpenLines, potential};
use crate::game::{Board, Cells, Game, Player, Width};

/// What a need adds to each of its cells. It is never negative.
pub(super) trait Weight: Copy + Default + AddAssign {
    /// A number that sorts as the weight does, and has so many low bits free.
    fn rank(self, bits: u32) -> u64;
}

impl Weight for u64 {
    fn rank(self, bits: u32) -> u64 {
        self << bits
    }
}

impl Weight for f32 {
    fn rank(self, bits: u32) -> u64 {
        (self.to_bits() >> bits << bits).into()
    }
}

pub(super) struct CellWeights<W: Width, T: Weight = u64> {
    pub of_cell: W::PerCell<T>,
    /// The cells that lie on every need through this one.
    companions: W::PerCell<Cells<W>>,
}

impl<W: Width, T: Weight> CellWeights<W, T> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { of_cell: W::per_cell(T::default()), companions: W::per_cell(Cells::ALL) }
    }

    #[inline(always)]
    pub fn add(&mut self, need: Cells<W>, weight: T) {
        for cell in need.iter() {
            self.of_cell[cell] += weight;
            self.companions[cell] &= need;
        }
    }

    /// A number that sorts cells by their weights, and has the cell in its low bits.
    pub fn order(&self, cell: usize) -> u64 {
        self.of_cell[cell].rank(W::CELLS.ilog2()) | cell as u64
    }

    pub fn heaviest(&self, cells: Cells<W>) -> Option<usize> {
        cells.iter().map(|cell| self.order(cell)).max().map(|order| order as usize % W::CELLS)
    }

    /// Those of `among` that lie on all the needs of `cell`, and so are at least as good a move for
    /// either player.
    pub fn dominating(&self, cell: usize, among: Cells<W>) -> Cells<W> {
        self.companions[cell] & among
    }

    /// A test for moves as they come, the heaviest first: whether no earlier one dominates this one.
    #[inline(always)]
    pub fn is_undominated(&self) -> impl FnMut(&usize) -> bool {
        let mut earlier = Cells::NONE;
        move |&cell| {
            let is_best = self.dominating(cell, earlier).is_empty();
            earlier = earlier.with(cell);
            is_best
        }
    }
}

impl<W: Width> CellWeights<W> {
    /// By the lines' potential. Those of the attacker count double.
    pub fn of(attack: &OpenLines<W>, defence: &OpenLines<W>) -> Self {
        let mut weights = Self::new();
        for (lines, factor) in [(attack, 2), (defence, 1)] {
            lines.0.iter().for_each(|need| weights.add(need.cells, factor * potential(need.count)));
        }
        weights
    }

    /// Of `board` without a deadline.
    pub fn of_board(game: Game, board: Board<W>, attacker: Player) -> Self {
        let lines = |side| OpenLines::of(game, board, side, game.cells());
        Self::of(&lines(attacker), &lines(attacker.opponent()))
    }

    /// For when a stone can hurt: all of `cells` that matter, the heaviest first, and one that does not.
    pub fn moves_beside(&self, cells: Cells<W>, guards: Cells<W>) -> Vec<usize> {
        let matters = |&cell: &usize| self.of_cell[cell] > 0 || guards.has(cell);
        let mut moves = Vec::from_iter(cells.iter().filter(matters));
        moves.extend(cells.iter().find(|cell| !matters(cell)));
        moves.sort_by_key(|&cell| (Reverse(self.of_cell[cell]), guards.has(cell)));
        moves
    }

    /// Those of `cells` that are neither dead nor dominated, the heaviest first.
    pub fn moves(&self, cells: Cells<W>) -> Vec<usize> {
        let mut moves = Vec::with_capacity(cells.len());
        moves.extend(cells.iter().filter(|&cell| self.of_cell[cell] > 0));
        moves.sort_unstable_by_key(|&cell| Reverse(self.order(cell)));
        moves.retain(self.is_undominated());
        moves
    }
}
