//! What a cache knows of a score.

use crate::game::{Points, Score, Width};

pub(crate) type BoundsOf<W> = Bounds<<W as Width>::Points>;

/// The true score lies between these, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds<P = i8> {
    pub lower: Score<P>,
    pub upper: Score<P>,
}

impl<P: Points> Bounds<P> {
    pub const UNKNOWN: Self = Self { lower: Score::WORST, upper: Score::BEST };

    /// What a search between `alpha` and `beta` has shown by returning `score`.
    pub fn found(score: Score<P>, alpha: Score<P>, beta: Score<P>) -> Self {
        match score {
            _ if score >= beta => Self::at_least(score),
            _ if score <= alpha => Self::at_most(score),
            _ => Self { lower: score, upper: score },
        }
    }

    pub fn at_least(lower: Score<P>) -> Self {
        Self { lower, ..Self::UNKNOWN }
    }

    pub fn at_most(upper: Score<P>) -> Self {
        Self { upper, ..Self::UNKNOWN }
    }

    pub fn and(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// The bound, if any, that says whether the score is at least `beta`.
    #[inline(always)]
    pub fn decide(self, beta: Score<P>) -> Option<Score<P>> {
        if self.lower >= beta {
            Some(self.lower)
        } else {
            (self.upper < beta).then_some(self.upper)
        }
    }

    pub(super) fn converted<Q: Points>(self) -> Bounds<Q> {
        let [lower, upper] = [self.lower, self.upper].map(|score| Score(Q::of(score.0.into())));
        Bounds { lower, upper }
    }
}

impl Bounds {
    /// The low 16 bits of a slot.
    pub(super) fn to_word(self) -> u128 {
        u16::from_be_bytes([self.lower.0 as u8, self.upper.0 as u8]).into()
    }

    pub(super) fn in_word(word: u128) -> Self {
        Self { lower: Score((word >> 8) as i8), upper: Score(word as i8) }
    }
}

/// As the other side sees them.
impl<P: Points> std::ops::Neg for Bounds<P> {
    type Output = Self;
    fn neg(self) -> Self {
        Self { lower: -self.upper, upper: -self.lower }
    }
}
