//! What is known of a position's result.

use std::fmt;
use std::str::FromStr;

use crate::game::{Outcome, Value, Wide, Width};
use crate::support::error::{Error, Result, quoted};

/// The result of a position or a move, as far as it has been found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    /// Nothing, since a limit came first.
    Open,
    /// The value, but not how long the game lasts.
    Value(Value),
    /// A win or a loss that takes at most so many plies, but perhaps fewer.
    Bound(Outcome),
    /// The value and the distance.
    Outcome(Outcome),
}

impl Known {
    /// The value, unless it is open.
    #[inline]
    pub fn value(self) -> Option<Value> {
        match self {
            Self::Open => None,
            Self::Value(value) => Some(value),
            Self::Bound(outcome) | Self::Outcome(outcome) => Some(outcome.value()),
        }
    }

    /// The value with its distance, if both are known.
    #[inline]
    pub fn outcome(self) -> Option<Outcome> {
        if let Self::Outcome(outcome) = self { Some(outcome) } else { None }
    }

    /// The distance, if it is known.
    pub fn distance(self) -> Option<usize> {
        self.outcome().map(Outcome::distance)
    }

    /// The most that the distance can be, if only that is known of it.
    pub fn bound(self) -> Option<usize> {
        if let Self::Bound(outcome) = self { Some(outcome.distance()) } else { None }
    }

    /// `win`, `draw`, `loss` or `unknown`.
    pub fn value_name(self) -> &'static str {
        self.value().map_or("unknown", Value::name)
    }

    /// Whether more time could tell more.
    pub(crate) fn is_cut_short(self) -> bool {
        matches!(self, Self::Open | Self::Bound(_))
    }

    /// The one that says more, of two results for one position.
    pub(crate) fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Bound(own), Self::Bound(rival)) if own.distance() > rival.distance() => other,
            (Self::Open, _) | (_, Self::Outcome(_)) | (Self::Value(_), Self::Bound(_)) => other,
            _ => self,
        }
    }

    pub(crate) fn without_distance(self) -> Self {
        self.value().map_or(Self::Open, Self::Value)
    }

    /// The result of the move that led here, for the player who made it.
    pub(crate) fn before_move(self) -> Self {
        self.for_opponent(Outcome::before_move)
    }

    /// The opponent's result after a best move.
    pub(crate) fn after_move(self) -> Self {
        self.for_opponent(Outcome::after_move)
    }

    fn for_opponent(self, turn: impl FnOnce(Outcome) -> Outcome) -> Self {
        match self {
            Self::Open => Self::Open,
            Self::Value(value) => Self::Value(-value),
            Self::Bound(outcome) => Self::Bound(turn(outcome)),
            Self::Outcome(outcome) => Self::Outcome(turn(outcome)),
        }
    }

    /// Whether it has all that `wanted` has. `None` if too little is known to tell.
    pub(crate) fn keeps(self, wanted: Self) -> Option<bool> {
        match wanted {
            _ if self.value()? != wanted.value()? => Some(false),
            Self::Outcome(outcome) => Some(self.outcome()? == outcome),
            _ => Some(true),
        }
    }
}

impl From<Value> for Known {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<Outcome> for Known {
    fn from(outcome: Outcome) -> Self {
        Self::Outcome(outcome)
    }
}

/// `win`, `draw` or `loss`, or 1, 0 or -1, and then perhaps the distance: `win 5` or `win in 5`.
impl FromStr for Known {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_lowercase();
        let words = Vec::from_iter(lower.split_whitespace().filter(|&word| word != "in"));
        let named = |word: &str| {
            Value::ALL.into_iter().find(|it| it.name() == word || word.parse() == Ok(it.sign()))
        };
        let distance = |word: &str| word.parse().ok().filter(|&plies| plies <= Wide::CELLS);
        let known = match words[..] {
            [value] => named(value).map(Self::Value),
            [value, plies] => named(value)
                .zip(distance(plies))
                .map(|(value, plies)| Outcome::new(value, plies).into()),
            _ => None,
        };
        let remedy =
            "write win, draw or loss for the side to move, and then perhaps the plies to the end";
        known.ok_or_else(|| {
            Error::InvalidOptions(format!("{} is no result; {remedy}", quoted(text)))
        })
    }
}

/// `win in 5`, `win in at most 23`, `draw` or `unknown`.
impl fmt::Display for Known {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outcome(outcome) => outcome.fmt(f),
            Self::Bound(most) => f.pad(&format!("{} in at most {}", most.value(), most.distance())),
            _ => f.pad(self.value_name()),
        }
    }
}
