//! Which moves are tried, and in what order. No answer rests on it.
//!
//! The numbers were fitted, by random perturbation, to the nodes that seeded positions of 6x6k4 and
//! 8x8k5 take.

use super::Goal;
use super::line_bits::{LineBits, Rest};
use crate::game::{Bits, Cells, Width};

/// What a line through a cell adds to its worth: one of the mover that lacks 2, 3 or 4 cells, and
/// then one of the waiter. Any open line adds 1 more.
type LineWorth = [i32; 6];

/// How a goal is pursued.
pub(super) struct Tastes {
    moves: LineWorth,
    replies: LineWorth,
    /// For the reply that has last stood up to the strategy at this depth.
    toughest: i32,
    /// The price of a move: for each doubling of its rank, and for each 256 that it is worth less than the best.
    per_rank: i32,
    per_shortfall: i32,
    /// What any move takes from the credit for the moves after it.
    pub toll: i32,
    /// The most threats in a run of the strategy's side.
    pub longest_run: usize,
    /// What the next attempt gets more.
    pub more_credit: i32,
}

const TO_WIN: Tastes = Tastes {
    moves: [1, 16, 3, 11, 2, 2],
    replies: [12, 10, 1, 5, 5, 2],
    toughest: 14,
    per_rank: 1,
    per_shortfall: 6,
    toll: 3,
    longest_run: 8,
    more_credit: 5,
};

const TO_HOLD: Tastes = Tastes {
    moves: [48, 11, 0, 27, 10, 5],
    replies: [11, 12, 3, 14, 5, 3],
    toughest: 8,
    per_rank: 3,
    per_shortfall: 8,
    toll: 0,
    longest_run: 6,
    more_credit: 7,
};

/// What a move costs an attacker if no run of threats would follow a pass.
pub(super) const FOR_IDLE_MOVE: i32 = 4;

/// The most threats in a run of the other side: after its pass, and on its move.
pub(super) const LONGEST_RUNS_AGAINST: [usize; 2] = [4, 11];

/// The threats that one search for a run may try.
pub(super) const TRIES_FOR_A_RUN: usize = 30;

/// The potentials, in whole lines, below which a pairing and a defence of Breaker are looked for.
pub(super) const FOR_PAIRING: f32 = 2.4;
pub(super) const FOR_BREAKER: f32 = 5.0;
pub(super) const BREAKER_NODES: u64 = 1500;

impl Tastes {
    #[inline(always)]
    pub fn of(goal: Goal) -> &'static Self {
        if goal == Goal::Win { &TO_WIN } else { &TO_HOLD }
    }

    /// Of a move that comes after so many others, and is worth less than the best by `shortfall`.
    #[inline(always)]
    pub fn price(&self, earlier: usize, shortfall: i32) -> i32 {
        self.per_rank * (earlier + 1).ilog2() as i32 + shortfall * self.per_shortfall / 256
    }

    #[inline(always)]
    pub fn moves<L: Bits>(&self, lines: &LineBits<L>, rest: &Rest<L>, cells: Cells) -> Ranking {
        Ranking::new(lines, rest, cells, &self.moves, |_| 0)
    }

    #[inline(always)]
    pub fn replies<L: Bits>(
        &self,
        lines: &LineBits<L>,
        rest: &Rest<L>,
        cells: Cells,
        toughest: usize,
    ) -> Ranking {
        Ranking::new(lines, rest, cells, &self.replies, |cell| {
            self.toughest * i32::from(cell == toughest)
        })
    }
}

/// The cells on open lines, each with its worth, the best first.
pub(super) struct Ranking {
    /// The worth, above six bits for the cell.
    entries: [i32; u64::CELLS],
    len: usize,
}

impl Ranking {
    #[inline(always)]
    fn new<L: Bits>(
        lines: &LineBits<L>,
        rest: &Rest<L>,
        cells: Cells,
        worth: &LineWorth,
        bonus: impl Fn(usize) -> i32,
    ) -> Self {
        let (own, other) = (&rest.mover, &rest.waiter);
        let kinds = [
            own.lacking(2),
            own.lacking(3),
            own.lacking(4),
            other.lacking(2),
            other.lacking(3),
            other.lacking(4),
        ];
        let mut ranking = Self { entries: [0; _], len: 0 };
        for cell in cells.iter() {
            let open = lines.through(cell) & rest.open_lines();
            let mut sum = open.len() as i32 + bonus(cell);
            for (&kind, worth) in kinds.iter().zip(worth) {
                sum += worth * (open & kind).len() as i32;
            }
            ranking.entries[ranking.len % u64::CELLS] = sum << 6 | cell as i32;
            ranking.len += usize::from(open.any());
        }
        ranking
    }
}

/// They are picked one by one, since most lists are soon dropped.
impl Iterator for Ranking {
    type Item = (usize, i32);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, i32)> {
        let best = (0..self.len).max_by_key(|&place| self.entries[place % u64::CELLS])?;
        self.len -= 1;
        self.entries.swap(best, self.len);
        Some(((self.entries[self.len] & 63) as usize, self.entries[self.len] >> 6))
    }
}
