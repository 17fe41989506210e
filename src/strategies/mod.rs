//! Solvers of one position, a file each, behind one trait.

mod alphabeta;
mod auto;
mod catalogue;
mod dfpn;
mod known;
mod mcts;
mod memo;
mod mtdf;
mod negamax;
mod outcomes;
mod parallel;
mod pns;
mod search;
mod solver;
mod tree;
mod tuned;

pub(crate) use auto::MoveValues;
pub use known::Known;
pub use search::Search;
pub use solver::{Limits, Solution, Solver};

use crate::game::Position;
use crate::support::error::Result;

/// A way to solve one position. An instance serves one game, and may keep a cache between calls.
///
/// `examples/own_strategy.rs` adds one and compares it with the built-in ones, and
/// `examples/heuristic.rs` orders its moves by [`Game::winning_lines`](crate::Game::winning_lines).
pub trait Strategy: Send {
    /// Solves `position` for the side to move. A value or an outcome converts into the result.
    ///
    /// Call [`Search::visit`] once per node and pass its error on: that is how limits end a search.
    fn solve(&mut self, position: Position, search: &mut Search<'_>) -> Result<Known>;

    /// The bytes that its tables take now.
    fn memory(&self) -> usize {
        0
    }
}

/// Another name for [`Known`], as the result of a [`Strategy`].
pub type Proof = Known;
