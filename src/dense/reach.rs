//! The forward pass for `exact`: which sets of stones a player can come to have.
//!
//! Under `exact` a run that is too long is no line, but it must have grown without ever being one:
//!
//! ```text
//! k = 2     . . x . .     x x x can arise, from x . x. These seven stones have no line either,
//!           . . x . .     but whichever of them came last, the six before it had one, or could
//!           . x x x .     not arise themselves.
//!           x . . . x
//! ```
//!
//! The opponent's stones have no say in that. So a position is reachable exactly if each player's
//! stones are, and the pass goes over the 2^n sets of cells instead of the 3^n boards.

use super::{LANES, Split};
use crate::game::{Cells, Player};

/// A set's *number* has a bit for each cell: first the column half's, then the row half's. Each
/// table has a bit for each number.
pub(crate) struct Reach {
    rows: Cells,
    columns: Cells,
    /// For each player: the sets that have an order in which only the last stone may make a line.
    reached: [Vec<u64>; 2],
    /// Those of them without a line.
    open: [Vec<u64>; 2],
}

/// A word of a table holds the sets that differ only in this many lowest bits.
const IN_WORD: usize = 6;

/// For each of those bits, the places in a word of the sets that have it.
const HAVING: [u64; IN_WORD] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

impl Reach {
    pub fn bytes(cells: usize) -> u64 {
        4 * (words(cells) * size_of::<u64>()) as u64
    }

    pub fn of(split: &Split) -> Self {
        let (subgame, columns) = (&split.subgame, split.column_cells());
        let rows = subgame.cells - columns;
        let number = |cells: Cells| {
            cells.packed_within(rows) << columns.len() | cells.packed_within(columns)
        };
        let pass = |player| {
            let lines = subgame.lines_of(player).iter();
            let lines: Vec<_> = lines.map(|line| [line.cells, line.guards].map(number)).collect();
            forward(&lines, words(subgame.cells.len()))
        };
        let [x, o] = Player::BOTH.map(pass);
        Self { rows, columns, reached: [x.0, o.0], open: [x.1, o.1] }
    }

    /// The number of a set in the row half.
    pub(super) fn number_in_rows(&self, stones: Cells) -> usize {
        (stones.packed_within(self.rows) << self.columns.len()) as usize
    }

    /// A bit for each of `rows`: whether `player` can have it together with a set of the column half.
    #[inline(always)]
    pub(super) fn lanes(&self, player: Player, rows: &[usize; LANES], column: u16) -> u64 {
        let reached = &self.reached[player as usize];
        let has_lane = |&row: &usize| u64::from(has(reached, row | usize::from(column)));
        rows.iter().rev().map(has_lane).fold(0, |lanes, bit| lanes << 1 | bit)
    }

    /// Whether `player` can have the set with this number, and no line.
    pub fn is_open(&self, player: Player, number: usize) -> bool {
        has(&self.open[player as usize], number)
    }
}

fn words(cells: usize) -> usize {
    1 << cells.saturating_sub(IN_WORD)
}

#[inline(always)]
fn has(table: &[u64], number: usize) -> bool {
    table[number / 64] >> (number % 64) & 1 != 0
}

/// The reached sets and the open ones. Each line is the numbers of its cells and of its guards.
fn forward(lines: &[[u64; 2]], words: usize) -> (Vec<u64>, Vec<u64>) {
    let split = |&[cells, guards]: &[u64; 2]| {
        let fits = |&low: &usize| (low as u64 ^ cells) & (cells | guards) & 63 == 0;
        ((0..64).filter(fits).collect::<Cells>().0, cells >> IN_WORD, (cells | guards) >> IN_WORD)
    };
    let lines: Vec<_> = lines.iter().map(split).collect();
    let (mut reached, mut open) = (Vec::with_capacity(words), Vec::<u64>::with_capacity(words));
    for high in 0..words as u64 {
        let complete = lines.iter().filter(|&&(_, cells, concerned)| high & concerned == cells);
        let lined = complete.fold(0, |any, (in_word, ..)| any | in_word);
        let before = Cells(high).iter().map(|cell| open[(high ^ 1 << cell) as usize]);
        let mut word = before.fold(u64::from(high == 0), |any, sets| any | sets);
        // Each round plays one more of the cells within the word.
        for _ in 0..IN_WORD {
            for (cell, having) in HAVING.into_iter().enumerate() {
                word |= (word & !lined & !having) << (1 << cell);
            }
        }
        reached.push(word);
        open.push(word & !lined);
    }
    (reached, open)
}
