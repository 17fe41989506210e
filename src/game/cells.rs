//! Sets of cells, as bitboards.
//!
//! ```text
//! 0 1 2 3      Cell n is bit n. There is no padding between rows, so any shape of up to
//! 4 5 6 7      64 cells fits, and lines are listed instead of being found by shifting.
//! ```

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cells(pub u64);

impl Cells {
    pub const NONE: Self = Self(0);

    pub const fn only(cell: usize) -> Self {
        Self(1 << cell)
    }

    /// The cells numbered below `count`.
    pub const fn below(count: usize) -> Self {
        if count >= 64 { Self(u64::MAX) } else { Self((1 << count) - 1) }
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether there are at least two, without the cost of counting them.
    pub const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    pub const fn has(self, cell: usize) -> bool {
        self.0 >> cell & 1 != 0
    }

    pub const fn covers(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn with(self, cell: usize) -> Self {
        Self(self.0 | 1 << cell)
    }

    pub const fn without(self, cell: usize) -> Self {
        Self(self.0 & !(1 << cell))
    }

    pub const fn without_lowest(self) -> Self {
        Self(self.0 & self.0.wrapping_sub(1))
    }

    /// These cells or none, without a branch.
    pub const fn only_if(self, condition: bool) -> Self {
        Self(self.0 & (condition as u64).wrapping_neg())
    }

    pub fn union(sets: impl Iterator<Item = Self>) -> Self {
        sets.fold(Self::NONE, Self::bitor)
    }

    pub const fn lowest(self) -> Option<usize> {
        if self.is_empty() { None } else { Some(self.0.trailing_zeros() as usize) }
    }

    pub const fn highest(self) -> Option<usize> {
        if self.is_empty() { None } else { Some(self.0.ilog2() as usize) }
    }

    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        set_bits(self.0)
    }

    /// Those among `cells`, with bit `n` for the `n`th of them.
    pub fn packed_within(self, cells: Self) -> u64 {
        (self & cells).iter().fold(0, |bits, cell| bits | 1 << (cells & Self::below(cell)).len())
    }

    /// One of the cells, each as likely as any other.
    pub fn pick(self, random: &mut fastrand::Rng) -> Option<usize> {
        self.iter().nth(random.u32(..self.len().max(1) as u32) as usize)
    }

    /// Calls `visit` with `chosen` plus each subset of `size` cells, in ascending order.
    pub fn for_each_subset(self, size: usize, chosen: Self, visit: &mut impl FnMut(Self)) {
        if size == 0 {
            return visit(chosen);
        }
        for top in self.iter().skip(size - 1) {
            (self & Self::below(top)).for_each_subset(size - 1, chosen.with(top), visit);
        }
    }
}

/// The places of a word's ones, ascending.
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let place = (word != 0).then_some(word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(place)
    })
}

impl BitOr for Cells {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Cells {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Cells {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOrAssign for Cells {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAndAssign for Cells {
    fn bitand_assign(&mut self, other: Self) {
        self.0 &= other.0;
    }
}

impl FromIterator<usize> for Cells {
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        cells.into_iter().fold(Self::NONE, Self::with)
    }
}
