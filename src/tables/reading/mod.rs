//! Other people's tables of positions, as they are really saved.
//!
//! ```text
//! input  ->  formats  ->  decoder  ->  schema
//! bytes      rows         a board      a position, or why the row is none
//! ```
//!
//! A file is read twice. The first pass takes an excerpt from all over it, on which each candidate
//! schema is tried. The second goes row by row. One rule chooses the schema, and the answers too:
//!
//! 1. A reading must explain the file.
//! 2. Every rival that gives other answers must be ruled out by the data.
//! 3. Otherwise there is a [`Doubt`], which shows a row as each of them sees it.

// From the bottom up. Each uses only those that come before it.

mod json;
mod panics;
mod pattern;
mod record;

mod digits;
mod input;
mod marks;
mod order;
mod parting;

mod decoder;
mod formats;

mod excerpt;

mod header;
mod hints;

mod doubt;
mod schema;

mod attempt;
mod candidates;
mod rejects;
mod wording;

mod causes;
mod sides;

mod detect;

mod rounds;

mod table;

mod mentions;

mod replies;

mod moves;
mod typed;

mod move_columns;

mod turns;

pub(crate) use doubt::Doubt;
pub(crate) use header::plain as plain_name;
pub use hints::{Hints, ToMove};
pub use marks::Marks;
pub(crate) use move_columns::{Likelihood, is_named_as_an_answer, is_named_as_the_truth};
pub(crate) use moves::{MoveColumn, Place};
pub use order::CellOrder;
pub use panics::hush_caught_panics;
pub use pattern::{BoardPattern, MovePattern};
pub(crate) use record::Record;
pub use rejects::{Reject, Rejects};
pub(crate) use replies::Taken;
pub(crate) use schema::Reading;
pub use table::PositionTable;
pub use typed::read_typed_positions;
