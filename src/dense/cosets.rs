//! Which lanes repeat a class when a row or a column is symmetric by itself.
//!
//! If `s` fixes row `a` and `t` fixes column `b`, lanes `g` and `s g t` hold the same class.

use super::subgroup::MOST_SYMMETRIES;
use crate::game::{Symmetries, set_bits};

/// The symmetries that fix something. Bit `g` stands for symmetry `g`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stabiliser(u16);

impl Stabiliser {
    pub const IDENTITY: Self = Self(1);

    pub fn all(symmetries: &Symmetries) -> Self {
        Self(u16::MAX >> (MOST_SYMMETRIES - symmetries.len()))
    }

    pub fn with(self, g: usize) -> Self {
        Self(self.0 | 1 << g)
    }

    /// The identity comes first.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        set_bits(self.0.into())
    }
}

/// The lanes of a row and a column with given stabilisers.
#[derive(Clone, Copy, Default)]
pub(super) struct Pair {
    /// For each lane, the lowest lane with the same class.
    pub first_lane: [u8; MOST_SYMMETRIES],
    pub class_size: [u8; MOST_SYMMETRIES],
    /// Bit `g`: lane `g` is the first of its class.
    pub first: u16,
    /// Bit `g`: a symmetry fixes the whole position in lane `g`.
    pub symmetric: u16,
}

pub(super) struct Cosets {
    /// By the stabilisers of the row and of the column.
    pairs: Vec<Vec<Pair>>,
}

impl Cosets {
    pub fn of(symmetries: &Symmetries, stabilisers: &[Stabiliser]) -> Self {
        let with_row =
            |&row| stabilisers.iter().map(|&column| pair(symmetries, row, column)).collect();
        Self { pairs: stabilisers.iter().map(with_row).collect() }
    }

    /// How many there are.
    pub fn stabilisers(&self) -> usize {
        self.pairs.len()
    }

    /// Stabilisers are given by their places in [`stabilisers`].
    pub fn pair(&self, row: u8, column: u8) -> &Pair {
        &self.with_row(row)[usize::from(column)]
    }

    pub fn with_row(&self, row: u8) -> &[Pair] {
        &self.pairs[usize::from(row)]
    }
}

/// Every possible stabiliser, in ascending order, so the identity alone is first.
pub(super) fn stabilisers(symmetries: &Symmetries) -> Vec<Stabiliser> {
    let is_closed = |&set: &Stabiliser| {
        set.iter().all(|g| set.iter().all(|h| set.with(symmetries.product(g, h)) == set))
    };
    let with_identity = (1..=Stabiliser::all(symmetries).0).step_by(2);
    let divides_group = |set: &u16| set.count_ones().is_power_of_two();
    with_identity.filter(divides_group).map(Stabiliser).filter(is_closed).collect()
}

fn pair(symmetries: &Symmetries, row: Stabiliser, column: Stabiliser) -> Pair {
    let mut pair = Pair::default();
    for g in 0..symmetries.len() {
        let by_row = row.iter().map(|s| symmetries.product(s, g));
        let same = by_row.flat_map(|sg| column.iter().map(move |t| symmetries.product(sg, t)));
        let (first, fixing) = same.fold((g, 0), |(first, fixing), lane| {
            (first.min(lane), fixing + usize::from(lane == g))
        });
        pair.first_lane[g] = first as u8;
        pair.class_size[g] = (symmetries.len() / fixing) as u8;
        pair.first |= u16::from(first == g) << g;
        pair.symmetric |= u16::from(fixing > 1) << g;
    }
    pair
}
