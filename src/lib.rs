//! Solves every position of tic-tac-toe and its larger relatives: k in a row on any board.
//!
//! Solve a game in memory, read its tables, and probe its book:
//!
//! ```
//! use kinrow::{Analyzer, Game, Value};
//!
//! let game: Game = "3x3".parse()?;
//! let solved = Analyzer::new(game).solve()?;
//! let summary = solved.findings().summary();
//! assert_eq!((summary.winner, summary.all.positions), (None, 5_478));
//!
//! let answer = solved.book().probe(game.position("xo./.x./...")?)?;
//! assert_eq!((answer.outcome().value(), answer.outcome().distance()), (Value::Loss, 4));
//!
//! # let folder = tempfile::tempdir().unwrap();
//! solved.write(&folder)?; // the files of `kinrow analyze`
//! # Ok::<(), kinrow::Error>(())
//! ```
//!
//! All features are on by default: `cli` is the `kinrow` command, which a library does not need,
//! `charts` draws reports and figures, `parquet` and `numpy` read and write those formats, `excel`
//! reads its own, and `encodings` reads text that is not Unicode.

// Layers, from the bottom up. Each uses only those that come before it.

mod support;

mod game;

mod cache;
mod dense;

mod proof;

mod book;

mod strategies;

mod engines;

// An analysis probes its book, and an oracle may make an analysis. That half is `solved/lookups.rs`.
mod oracle;

mod work;

mod solved;

mod results;

pub mod cluster;

pub mod queries;

mod tables;

pub mod datasets;
mod pg;
mod scoring;
mod standings;

mod compare;

// These two use the public API alone, and `tests/public_api.rs` holds them to that.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod explorer;

pub use compare::{Comparison, Measurement, Protocol};
pub use engines::sweep::Vectors;
pub use game::{
    Description, Game, MoveStyle, Notation, Outcome, Player, Position, RowsFrom, Rules, Value,
};
pub use oracle::{Answer, Answers, Book, Coverage, Oracle, PartialAnswer, Verified};
pub use pg::PgProblem;
pub use proof::{ProofFile, Proved, is_proof, verify_proof, verify_proof_within};
pub use results::{Analysis, Overview};
pub use solved::{
    Analyzer, BookPlies, CountGames, Engine, Findings, Method, Plan, Remedy, Resource, Shortfall,
    Solved, records,
};
pub use standings::Standing;
pub use strategies::{Known, Limits, Proof, Search, Solution, Solver, Strategy};
pub use support::error::{Error, Result};
pub use support::memory::Memory;
pub use support::parallel::MOST_THREADS;
pub use support::progress::Progress;
pub use support::setting::Setting;
pub use support::units;
#[cfg(feature = "charts")]
pub use {compare::ComparisonFiles, results::DiagramFile};
