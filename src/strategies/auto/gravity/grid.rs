//! A board as bits, column by column, with a spare bit above each column.
//!
//! ```text
//! 3  7 11 15    spare: no run of stones passes it, and a carry stops in it
//! 2  6 10 14
//! 1  5  9 13    a step up is 1, a step right is 4, and the diagonals are 5 and 3
//! 0  4  8 12    floor
//! ```

use crate::game::{Bits, Cells, Game, Width};

/// `K` is the length of a line where the compiler should unroll for it, and otherwise 0.
pub(super) struct BitGrid<B, const K: u64> {
    pub game: Game,
    pub cells: usize,
    /// The bits up to the highest cell.
    pub width: usize,
    k: u64,
    /// The bits of a column, with its spare one.
    stride: u64,
    /// The four directions. One in which no line fits is replaced by one in which some line does.
    steps: [u64; 4],
    pub all: B,
    pub floor: B,
    /// The top row, and every second row below it.
    pub upper_rows: B,
}

/// How many bits the boards of `game` take.
pub(super) fn bits_of(game: Game) -> usize {
    (game.rows() + 1) * game.columns()
}

impl<B: Bits, const K: u64> BitGrid<B, K> {
    /// The game must have a line.
    pub fn new(game: Game) -> Self {
        let [rows, columns, k] = [game.rows(), game.columns(), game.k()].map(|n| n as u64);
        let stride = rows + 1;
        let steps = match (k <= rows, k <= columns) {
            (true, true) => [1, stride, stride + 1, stride - 1],
            (true, false) => [1; 4],
            (false, _) => [stride; 4],
        };
        let floor = (0..columns).fold(B::NONE, |floor, column| floor | B::ONE << (column * stride));
        let upper_rows = (0..rows).rev().step_by(2).fold(B::NONE, |set, row| set | floor << row);
        let all = (floor << rows) - floor;
        Self {
            game,
            cells: game.cells(),
            width: bits_of(game) - 1,
            k,
            stride,
            steps,
            all,
            floor,
            upper_rows,
        }
    }

    #[inline(always)]
    fn k(&self) -> u64 {
        if K == 0 { self.k } else { K }
    }

    /// Whether an even number of cells is empty on `ply`.
    #[inline(always)]
    pub fn has_even_rest(&self, ply: usize) -> bool {
        (self.cells - ply).is_multiple_of(2)
    }

    pub fn bits<W: Width>(&self, cells: Cells<W>) -> B {
        cells.iter().fold(B::NONE, |bits, cell| {
            let [_, row, column] = self.game.coordinates(cell);
            bits | B::ONE << (column as u64 * self.stride + self.stride - 2 - row as u64)
        })
    }

    /// The lowest empty cell of each column.
    #[inline(always)]
    pub fn playable(&self, occupied: B) -> B {
        (occupied + self.floor) & self.all
    }

    /// In each column, the cells up to and with the lowest of `ends`, or all if it has none.
    #[inline(always)]
    pub fn up_to(&self, ends: B) -> B {
        let ends = ends | (self.all + self.floor);
        (ends ^ (ends - self.floor)) & self.all
    }

    /// The column that `cell` is in.
    #[inline(always)]
    pub fn column_of(&self, cell: B) -> B {
        let number = (self.floor & (cell | (cell - B::ONE))).len() as u64 - 1;
        ((B::ONE << (self.stride - 1)) - B::ONE) << (number * self.stride)
    }

    /// With the columns in the opposite order, spare bits and all.
    pub fn mirrored(&self, mut bits: B) -> B {
        let spare = B::ONE << (self.stride - 1);
        let (column, mut image) = (spare | (spare - B::ONE), B::NONE);
        for _ in 1..self.game.columns() {
            image = (image | bits & column) << self.stride;
            bits = bits >> self.stride;
        }
        image | bits
    }

    /// For each direction, the first cells of the lines that lie within `cells`.
    #[inline(always)]
    pub fn line_starts(&self, cells: B) -> [B; 4] {
        let mut starts = [cells; 4];
        for _ in 1..self.k() {
            for (starts, &step) in starts.iter_mut().zip(&self.steps) {
                *starts = cells & *starts >> step;
            }
        }
        starts
    }

    /// All cells of the lines that lie within `cells`.
    #[inline(always)]
    pub fn on_lines_within(&self, cells: B) -> B {
        let mut covered = self.line_starts(cells);
        for _ in 1..self.k() {
            for (covered, &step) in covered.iter_mut().zip(&self.steps) {
                *covered = *covered | *covered << step;
            }
        }
        union(covered)
    }

    /// How many lines have none of `stones`.
    #[inline(always)]
    pub fn lines_without(&self, stones: B) -> usize {
        let [a, b, c, d] = self.line_starts(self.all & !stones);
        a.len() + b.len() + c.len() + d.len()
    }

    /// The cells, taken or not, with which `stones` would have a line.
    #[inline(always)]
    pub fn completing(&self, stones: B) -> B {
        // Such a cell has n stones ahead of it and k - 1 - n behind, for some n. With k = 4, that is
        // a1 a2 a3 | b1 (a1 a2 | b2 (a1 | b3)), which the rounds work out from the inside.
        let (mut ahead, mut found) = ([self.all; 4], [self.all; 4]);
        for n in 1..self.k() {
            for way in 0..4 {
                let step = self.steps[way];
                ahead[way] = ahead[way] & stones >> (n * step);
                found[way] = ahead[way] | found[way] & stones << ((self.k() - n) * step);
            }
        }
        union(found)
    }
}

#[inline(always)]
pub(super) fn union<B: Bits>([a, b, c, d]: [B; 4]) -> B {
    a | b | c | d
}
