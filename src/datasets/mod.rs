//! Ground truth for learning: tables of positions and games, labels for other people's tables, and
//! scores for their agents.
//!
//! Each asks an [`Oracle`](crate::Oracle), which holds the book and the time limit.
//! `docs/export.md`, `docs/datasets.md` and `docs/agents.md` describe the files.

pub(crate) mod columns;
mod export;
mod games;
mod history;
pub(crate) mod label;
mod play;
mod positions;
mod prompt;
mod sample;
mod split;
mod strategy;
mod urn;

pub use columns::Extras;
pub use export::Export;
pub use history::history_of;
pub use label::Labelled;
pub use play::Play;
pub use prompt::Prompt;
pub use sample::{Balance, Sample};
pub use split::{Split, Subset};

// Users find all that concerns tables and scores under this one name.
pub use crate::queries::{Numbers, Selection, Status};
#[cfg(feature = "charts")]
pub use crate::scoring::PageFile;
pub use crate::scoring::{
    Accuracy, AgentProgram, AgentReport, AnswerColumns, Breakdown, Calibration, Chances, Contrast,
    Estimates, ForcedWins, Mistake, PolicyReport, Results, Scorecard, Sheet, SideChances,
    SideReport, TableReport, Trial, TwoAnswers, Verdict, Weights,
};
pub use crate::support::text::TextLines;
pub use crate::tables::reading::{
    BoardPattern, CellOrder, Hints, Marks, MovePattern, PositionTable, Reject, Rejects, ToMove,
    hush_caught_panics, read_typed_positions,
};
pub use crate::tables::writing::{Format, Origin, Output, Written};

use fastrand::Rng;

use crate::support::error::Error;

/// One random number from several. Splits depend on it, so it must never change.
pub(crate) fn mix(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0_u64, |sum, part| {
        // The steps of SplitMix64.
        let word = (sum ^ part).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ word >> 31
    })
}

/// The generator of one task, so that results do not depend on which thread takes it.
pub(crate) fn random_for(seed: u64, task: u64) -> Rng {
    Rng::with_seed(mix([seed, task]))
}

/// A few rows may each take a long search, so they too are spread over the threads.
fn rows_per_task(rows: usize, most: usize) -> usize {
    (rows / (16 * rayon::current_num_threads())).clamp(1, most)
}

fn needs_distances(what: &str) -> Error {
    Error::InvalidOptions(format!(
        "{what} needs distances, but only values are asked for; drop one or the other"
    ))
}
