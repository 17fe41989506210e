//! Sets of cells, as bitboards.
//!
//! ```text
//! 0 1 2 3      Cell n is bit n. There is no padding between rows, so a board of any shape
//! 4 5 6 7      fits, and lines are listed instead of being found by shifting.
//! ```

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub};

use super::Width;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cells<W = u64>(pub W);

impl<W: Width> Cells<W> {
    pub const NONE: Self = Self(W::NONE);
    /// Also those that are not on the board.
    pub const ALL: Self = Self(W::ALL);

    #[inline]
    pub fn only(cell: usize) -> Self {
        Self::NONE.with(cell)
    }

    /// The cells numbered below `count`.
    #[inline]
    pub fn below(count: usize) -> Self {
        Self(if count >= W::CELLS { W::ALL } else { Self::only(count).0 - W::ONE })
    }

    /// The same cells at another width, which must hold them.
    #[inline]
    pub fn resized<V: Width>(self) -> Cells<V> {
        Cells(V::from_limbs(|limb| self.0.limbs().get(limb).copied().unwrap_or(0)))
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.limbs().iter().fold(0, |all, limb| all | limb) == 0
    }

    /// Whether there are at least two, without the cost of counting them.
    #[inline]
    pub fn has_several(self) -> bool {
        !self.without_lowest().is_empty()
    }

    #[inline]
    pub fn has(&self, cell: usize) -> bool {
        self.0.has_bit(cell)
    }

    #[inline]
    pub fn covers(self, other: Self) -> bool {
        (other - self).is_empty()
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub fn with(self, cell: usize) -> Self {
        Self(self.0.with_bit(cell))
    }

    #[inline]
    pub fn without(self, cell: usize) -> Self {
        self - Self::only(cell)
    }

    #[inline]
    pub fn without_lowest(self) -> Self {
        Self(self.0.without_lowest())
    }

    /// These cells or none, without a branch.
    #[inline]
    pub fn only_if(self, condition: bool) -> Self {
        Self(W::from_limbs(|limb| self.0.limbs()[limb] & u64::from(condition).wrapping_neg()))
    }

    pub fn union(sets: impl Iterator<Item = Self>) -> Self {
        sets.fold(Self::NONE, Self::bitor)
    }

    #[inline]
    pub fn lowest(self) -> Option<usize> {
        (!self.is_empty()).then(|| self.0.first())
    }

    #[inline]
    pub fn highest(self) -> Option<usize> {
        let limb = self.0.limbs().iter().rposition(|&limb| limb != 0)?;
        Some(64 * limb + self.0.limbs()[limb].ilog2() as usize)
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        let (mut limb, mut word) = (0, self.0.limbs()[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                word = *self.0.limbs().get(limb + 1).filter(|_| W::IS_WIDE)?;
                limb += 1;
            }
            let place = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(if W::IS_WIDE { 64 * limb + place } else { place })
        })
    }

    /// One of the cells, each as likely as any other.
    pub fn pick(self, random: &mut fastrand::Rng) -> Option<usize> {
        let len = self.0.limbs().iter().filter(|&&limb| limb != 0).map(|limb| limb.count_ones());
        self.iter().nth(random.u32(..len.sum::<u32>().max(1)) as usize)
    }
}

impl Cells {
    /// Those among `cells`, with bit `n` for the `n`th of them.
    pub fn packed_within(self, cells: Self) -> u64 {
        (self & cells).iter().fold(0, |bits, cell| bits | 1 << (cells & Self::below(cell)).len())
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
#[inline]
pub(crate) fn set_bits(word: u64) -> impl Iterator<Item = usize> + Clone {
    Cells(word).iter()
}

impl<W: Width> BitOr for Cells<W> {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<W: Width> BitAnd for Cells<W> {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<W: Width> Sub for Cells<W> {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl<W: Width> BitOrAssign for Cells<W> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<W: Width> BitAndAssign for Cells<W> {
    #[inline]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<W: Width> FromIterator<usize> for Cells<W> {
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        cells.into_iter().fold(Self::NONE, Self::with)
    }
}
