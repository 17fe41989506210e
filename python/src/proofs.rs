//! Writing and checking proofs.

use std::path::PathBuf;

use kinrow::{Error, Limits, Player, ProofFile, Proved, Solver};
use pyo3::exceptions::PyTimeoutError;
use pyo3::prelude::*;

use crate::arguments::{self, GameLike, duration, position_in};
use crate::waiting::on_threads;

/// The game, the position, its value, the winner, the number of steps, and the plies of a win.
type Fields = (String, String, &'static str, Option<&'static str>, usize, Option<usize>);

fn fields(proved: Proved) -> Fields {
    let (position, winner) = (proved.position(), proved.winner().map(Player::name));
    let game = position.game().bare().definition();
    (game, position.to_string(), proved.value().name(), winner, proved.steps(), proved.within())
}

#[pyfunction]
pub fn write_proof(
    py: Python,
    game: GameLike,
    position: Option<&str>,
    path: PathBuf,
    value_only: bool,
    timeout: Option<f64>,
    memory: Option<u64>,
) -> PyResult<Fields> {
    let proved = on_threads(py, Some(1), |progress| {
        if position.is_none()
            && path.to_str().is_some_and(|text| position_in(&game, Some(text)).is_ok())
        {
            let problem =
                "`path` is a position; put the file's name first, or write this one as ./NAME";
            return Err(Error::InvalidOptions(problem.into()));
        }
        let position = position_in(&game, position)?;
        let mut solver =
            Solver::named_within(position.game(), "auto", arguments::memory(memory)?.room())?;
        let limits = Limits::default().value_only(value_only).timeout(duration(timeout));
        solver.write_proof(position, ProofFile::create(path)?, limits, progress)
    })?;
    let ran_out = "no proof was written, since the `timeout` ran out; raise it, or leave it out";
    proved.map(fields).ok_or_else(|| PyTimeoutError::new_err(ran_out))
}

#[pyfunction]
pub fn verify_proof(py: Python, path: PathBuf, memory: Option<u64>) -> PyResult<Fields> {
    on_threads(py, Some(1), |_| kinrow::verify_proof_within(path, arguments::memory(memory)?))
        .map(fields)
}
