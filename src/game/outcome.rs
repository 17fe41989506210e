//! Results under perfect play, always for the side to move.

use std::fmt;
use std::hash::Hash;
use std::ops::Neg;

use super::{Player, Width};

/// What the side to move gets under perfect play. Ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// The opponent wins.
    Loss,
    /// Nobody wins.
    Draw,
    /// The side to move wins.
    Win,
}

impl Value {
    /// From best to worst.
    pub const ALL: [Self; 3] = [Self::Win, Self::Draw, Self::Loss];

    /// Who wins, if this is the value for `mover`.
    pub const fn winner(self, mover: Player) -> Option<Player> {
        match self {
            Self::Loss => Some(mover.opponent()),
            Self::Draw => None,
            Self::Win => Some(mover),
        }
    }

    /// 1 for a win, 0 for a draw and -1 for a loss.
    pub const fn sign(self) -> i8 {
        self as i8 - 1
    }

    /// `win`, `draw` or `loss`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        }
    }
}

/// The result as the other side sees it.
impl Neg for Value {
    type Output = Self;
    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A value with its distance. Ordered from worst to best: the winner hurries, the loser stalls.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Outcome(
    /// The distance, and the value in the low two bits. An answer holds one for each cell.
    u16,
);

impl Outcome {
    pub(crate) const fn new(value: Value, distance: usize) -> Self {
        Self((distance as u16) << 2 | value as u16)
    }

    /// The value for the side to move.
    pub const fn value(self) -> Value {
        match self.0 % 4 {
            0 => Value::Loss,
            1 => Value::Draw,
            _ => Value::Win,
        }
    }

    /// Plies until the game ends: 0 in a finished position, and the empty cells in a draw.
    pub const fn distance(self) -> usize {
        self.0 as usize >> 2
    }

    /// The outcome of the move that led here, for the player who made it.
    pub fn before_move(self) -> Self {
        Self::new(-self.value(), self.distance() + 1)
    }

    /// The opponent's outcome after a perfect move.
    pub(crate) fn after_move(self) -> Self {
        Self::new(-self.value(), self.distance().saturating_sub(1))
    }
}

impl Ord for Outcome {
    #[inline]
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        // Without a branch: a win counts its distance down, and all else up.
        let rank = |it: &Self| {
            let distance = it.distance() as i32;
            (it.value() as i32) * 2048 + if it.value() == Value::Win { -distance } else { distance }
        };
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Outcome {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{} in {}", self.value(), self.distance()))
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Outcome({self})")
    }
}

/// An outcome as the ply on which the game ends, signed by who wins.
///
/// ```text
/// win on ply e: 65 - e        draw: 0        loss on ply e: e - 65
/// ```
///
/// It does not depend on the current ply, so a parent is simply minus its least child. On a large
/// board, 513 takes the place of 65.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Score<P = i8>(pub P);

pub(crate) type ScoreOf<W> = Score<<W as Width>::Points>;

pub(crate) trait Points:
    Copy + Default + Ord + Hash + fmt::Debug + Send + Sync + Neg<Output = Self> + Into<i16>
{
    /// Those of the worst score, of a draw and of the best.
    const RANGE: [Self; 3];

    fn of(points: i16) -> Self;
}

impl Points for i8 {
    const RANGE: [Self; 3] = [-65, 0, 65];

    #[inline(always)]
    fn of(points: i16) -> Self {
        points as Self
    }
}

impl Points for i16 {
    const RANGE: [Self; 3] = [-513, 0, 513];

    #[inline(always)]
    fn of(points: i16) -> Self {
        points
    }
}

impl<P: Points> Score<P> {
    pub const WORST: Self = Self(P::RANGE[0]);
    pub const DRAW: Self = Self(P::RANGE[1]);
    pub const BEST: Self = Self(P::RANGE[2]);

    #[inline]
    pub fn plus(self, points: i16) -> Self {
        Self(P::of(self.0.into() + points))
    }

    #[inline]
    pub fn win_on(ply: usize) -> Self {
        Self::BEST.plus(-(ply as i16))
    }

    #[inline]
    pub fn loss_on(ply: usize) -> Self {
        Self::WORST.plus(ply as i16)
    }

    /// The inverse of [`Self::outcome`].
    pub fn of(outcome: Outcome, ply: usize) -> Self {
        match outcome.value() {
            Value::Win => Self::win_on(ply + outcome.distance()),
            Value::Draw => Self::DRAW,
            Value::Loss => Self::loss_on(ply + outcome.distance()),
        }
    }

    #[inline]
    pub fn value(self) -> Value {
        // A branch would be a coin toss.
        let rank = usize::from(self >= Self::DRAW) + usize::from(self > Self::DRAW);
        [Value::Loss, Value::Draw, Value::Win][rank]
    }

    /// The ply on which the game ends, if the board is full on `last_ply`.
    #[inline]
    pub fn end(self, last_ply: usize) -> usize {
        if self == Self::DRAW {
            last_ply
        } else {
            (Self::BEST.0.into() - self.0.into().abs()) as usize
        }
    }

    /// Whether an unfinished position on `ply` could have this score.
    pub fn is_possible(self, ply: usize, last_ply: usize) -> bool {
        (Self::WORST..=Self::BEST).contains(&self)
            && (ply + 1..=last_ply).contains(&self.end(last_ply))
    }

    #[inline]
    pub fn outcome(self, ply: usize, last_ply: usize) -> Outcome {
        Outcome::new(self.value(), self.end(last_ply) - ply)
    }
}

impl<P: Points> Neg for Score<P> {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}
