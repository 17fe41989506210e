//! Checks a book: every packet's checksum and form, then entries against their children.

use rayon::prelude::*;

use super::Oracle;
use crate::book::BookFile;
use crate::game::{Board, Glance, Outcome, Position, Score};
use crate::support::error::Result;
use crate::support::tasks;

/// Which of a book's entries are compared with their children.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coverage {
    /// All of a small book of a whole game, and otherwise a sample of 10,000.
    #[default]
    Automatic,
    /// Every one.
    All,
    /// This many, from all over the book.
    Sample(u64),
}

/// What was checked of a book in which no fault was found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The book's packets, all of which were read.
    pub packets: u64,
    /// The entries in them.
    pub entries: u64,
    /// The entries that agree with their children.
    pub compared: u64,
    /// The entries that were to be compared, but whose children were not solved in time.
    pub unknown: u64,
}

impl Oracle<'_> {
    /// Checks the book. A fault in it is an error. `seed` picks the entries of a sample.
    pub fn verify(&self, coverage: Coverage, seed: u64) -> Result<Verified> {
        self.check_memory()?;
        let Some(file) = &self.book.file else { return Ok(Verified::default()) };
        let (game, progress) = (file.header().game(), self.progress);
        file.check_complete()?;
        progress.begin("reading packets", file.packets() as u64);
        let count = |packet| progress.step(1).and_then(|()| Ok(file.entries(packet)?.len() as u64));
        let lens = tasks::try_map(0..file.packets(), count)?;
        let entries: u64 = lens.iter().sum();
        let needs_search = file.header().end_ply < game.last_ply();
        let chosen = match coverage {
            Coverage::All => entries,
            Coverage::Sample(size) => entries.min(size),
            Coverage::Automatic if entries <= 2_000_000 && !needs_search => entries,
            Coverage::Automatic => entries.min(10_000),
        };

        progress.begin("comparing entries", chosen);
        let firsts: Vec<u64> =
            lens.iter().scan(0, |sum, len| Some(std::mem::replace(sum, *sum + len))).collect();
        let compare = |number| {
            // One entry from each of `chosen` equal shares of the book, so none comes twice.
            let share = |number: u64| {
                (u128::from(number) * u128::from(entries) / u128::from(chosen)) as u64
            };
            let entry = fastrand::Rng::with_seed(seed.rotate_left(32) ^ number)
                .u64(share(number)..share(number + 1));
            let packet = firsts.partition_point(|&first| first <= entry) - 1;
            let (board, stored) = file.entries(packet)?.get((entry - firsts[packet]) as usize)?;
            let is_confirmed = self.compare(file, board, stored)?;
            progress.step(1).map(|()| u64::from(is_confirmed))
        };
        let compared = (0..chosen).into_par_iter().map(compare).sum::<Result<u64>>()?;
        // The start has no parent that would miss it.
        let start = file.header().start.board();
        if game.glance(start) == Glance::Quiet && file.score(start)?.is_none() {
            return Err(file.damaged("it lacks its start"));
        }
        Ok(Verified {
            packets: file.packets() as u64,
            entries,
            compared,
            unknown: chosen - compared,
        })
    }

    /// Whether every child was solved in time.
    fn compare(&self, file: &BookFile, board: Board, stored: Score) -> Result<bool> {
        let position = Position::new_unchecked(file.header().game(), board);
        let (stored, position) = (position.outcome_of(stored), position.shown());
        let answer = self.probe(position)?;
        // With gaps, the answer's own outcome is the very entry. Only the moves are evidence.
        let best: Option<Outcome> = answer.moves().filter_map(|(_, outcome)| outcome).max();
        match best.or(position.final_outcome()) {
            Some(derived) if derived > stored || derived < stored && answer.is_complete() => {
                Err(file.damaged(&format!(
                    "it has {position} as a {stored}, but the moves give a {derived}"
                )))
            }
            _ => Ok(answer.is_complete()),
        }
    }
}
