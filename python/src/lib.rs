//! The native half of the Python package. `kinrow/_kinrow.pyi` has its types, and the Python files
//! beside that are the public face.

mod analysis;
mod arguments;
mod blocks;
mod book;
mod compare;
mod datasets;
mod errors;
mod games;
mod proofs;
mod queries;
mod scores;
mod waiting;

use std::ffi::OsString;

use pyo3::prelude::*;

#[pyfunction]
fn main(py: Python, args: Vec<OsString>) -> u8 {
    py.detach(|| kinrow::cli::main(args))
}

#[pymodule]
mod _kinrow {
    #[pymodule_export]
    use super::analysis::{Solved, analyze, plan, solve};
    #[pymodule_export]
    use super::arguments::size_in_bytes;
    #[pymodule_export]
    use super::blocks::{Coordinator, Worker, free_memory};
    #[pymodule_export]
    use super::book::Book;
    #[pymodule_export]
    use super::compare::{compare, strategies};
    #[pymodule_export]
    use super::datasets::{export, label, sample};
    #[pymodule_export]
    use super::games::{check_player, describe, search, spell, symmetries};
    #[pymodule_export]
    use super::main;
    #[pymodule_export]
    use super::proofs::{verify_proof, write_proof};
    #[pymodule_export]
    use super::queries::{Batches, Scan, count, subsets};
    #[pymodule_export]
    use super::scores::{history, score, score_policy, score_table};
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The panic hook is this library's own, apart from that of any other extension.
    #[pymodule_init]
    fn init(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        kinrow::datasets::hush_caught_panics();
        Ok(())
    }
}
