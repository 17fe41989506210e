//! The rows of a table that could not be used.

use std::fmt;

use super::record::Record;
use super::schema::Reading;
use crate::support::units::grouped;

/// Why a row could not be labelled or scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reject {
    /// It has no readable board.
    Invalid,
    /// Its board cannot arise in play.
    Unreachable,
    /// Its position, or one of the moves, was not solved within the time limit.
    Unknown,
    /// It has a move, but its game is over.
    Finished,
}

impl Reject {
    fn name(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Unreachable => "unreachable",
            Self::Unknown => "unknown",
            Self::Finished => "finished",
        }
    }
}

/// The rows that could not be used, by reason.
#[derive(Clone, Debug, Default)]
pub struct Rejects(Vec<OfReason>);

#[derive(Clone, Debug)]
struct OfReason {
    reason: Reject,
    count: u64,
    first: String,
}

impl Rejects {
    /// How many there are in all.
    pub fn total(&self) -> u64 {
        self.0.iter().map(|rows| rows.count).sum()
    }

    /// How many there are for one reason.
    pub fn count(&self, reason: Reject) -> u64 {
        self.0.iter().find(|rows| rows.reason == reason).map_or(0, |rows| rows.count)
    }

    /// For each reason that occurs, a sentence with its count and its first row.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|OfReason { reason, count, first }| {
            format!("{} {}; the first is {first}", grouped(*count), reason.name())
        })
    }

    pub(crate) fn add(&mut self, reason: Reject, line: u64, why: impl fmt::Display) {
        match self.0.iter_mut().find(|rows| rows.reason == reason) {
            Some(rows) => rows.count += 1,
            None => {
                self.0.push(OfReason { reason, count: 1, first: format!("line {line}: {why}") })
            }
        }
    }

    pub(crate) fn add_unknown(&mut self, line: u64) {
        self.add(Reject::Unknown, line, "the time limit was not enough");
    }

    pub(crate) fn note(&mut self, &Record { line, .. }: &Record, reading: &Reading) {
        match reading {
            Reading::Reachable { .. } => {}
            Reading::Unreachable(_, why) => self.add(Reject::Unreachable, line, why),
            Reading::Invalid => self.add(Reject::Invalid, line, "it has no readable board"),
            Reading::Open => self.add(Reject::Invalid, line, "either side could be to move"),
        }
    }
}
