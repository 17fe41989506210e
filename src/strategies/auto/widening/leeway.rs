//! The further stones of the other side that a strategy can stand: a
//! [footprint](crate::proof::Footprint) in a few words, for defences as well as wins.

use super::line_bits::{Lacks, LineBits};
use crate::game::{Bits, Cells};

/// The stones must lie outside the zone, and a line may get no more of them than its slack.
#[derive(Clone, Copy)]
pub(super) struct Leeway<L> {
    pub zone: Cells,
    /// The other side's lines with a slack of at most 0, 1 and 2. Any other has no limit.
    pub slack: [L; 3],
}

impl<L: Bits> Leeway<L> {
    /// For a strategy that does not care whether the other side threatens.
    #[inline(always)]
    pub fn outside(zone: Cells) -> Self {
        Self { zone, slack: [L::NONE; 3] }
    }

    /// Each of the other side's `lines` has to stay so many cells `short`.
    #[inline(always)]
    pub fn keeping(lines: &Lacks<L>, short: usize, zone: Cells) -> Self {
        let tight = lines.lacking(short);
        Self { zone, slack: [tight, tight | lines.lacking(short + 1), lines.open] }
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        let slack = [0, 1, 2].map(|most| self.slack[most] | other.slack[most]);
        Self { zone: self.zone | other.zone, slack }
    }

    #[inline(always)]
    pub fn needing(self, cell: usize) -> Self {
        Self { zone: self.zone.with(cell), ..self }
    }

    /// Those of `cells` on which one stone fits, and what is left whichever of them it is.
    #[inline(always)]
    pub fn spend(self, cells: Cells, lines: &LineBits<L>) -> (Cells, Self) {
        let [none, one, two] = self.slack;
        let (mut fitting, mut touched) = (Cells::NONE, L::NONE);
        for cell in (cells - self.zone).iter().filter(|&it| !(lines.through(it) & none).any()) {
            (fitting, touched) = (fitting.with(cell), touched | lines.through(cell));
        }
        (fitting, Self { slack: [none | one & touched, one | two & touched, two], ..self })
    }
}
