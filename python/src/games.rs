//! What needs no book: a game's shape, and the search of one position.

use kinrow::{Limits, Solver};
use pyo3::prelude::*;

use crate::arguments::GameLike;
use crate::arguments::{duration, memory, parse, position_in};
use crate::errors::raise;
use crate::waiting::on_threads;

#[pyclass(frozen, get_all)]
pub struct Facts {
    name: String,
    definition: String,
    file_name: String,
    /// Layers, rows and columns.
    sides: [usize; 3],
    cells: usize,
    start: String,
    first: &'static str,
}

#[pyfunction]
pub fn describe(game: GameLike) -> PyResult<Facts> {
    parse(game).map(|game| Facts {
        name: game.to_string(),
        definition: game.definition(),
        file_name: game.file_name(),
        sides: [game.layers(), game.rows(), game.columns()],
        cells: game.cells(),
        start: game.start().to_string(),
        first: game.start().to_move().name(),
    })
}

#[pyfunction]
pub fn symmetries(game: GameLike) -> PyResult<Vec<&'static [usize]>> {
    Ok(parse(game)?.symmetry_maps().collect())
}

/// The positions as kinrow spells them.
#[pyfunction]
pub fn spell(game: GameLike, positions: Vec<String>) -> PyResult<Vec<String>> {
    let game = parse(game)?;
    positions.iter().map(|text| Ok(game.position(text).map_err(raise)?.to_string())).collect()
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct SearchOptions {
    position: Option<String>,
    strategy: String,
    value_only: bool,
    timeout: Option<f64>,
    memory: Option<u64>,
    threads: Option<usize>,
}

/// The value, the distance, the number of nodes, and a bound on the distance.
#[pyfunction]
pub fn search(
    py: Python,
    game: GameLike,
    options: SearchOptions,
) -> PyResult<(&'static str, Option<usize>, u64, Option<usize>)> {
    let solution = on_threads(py, options.threads, |progress| {
        let position = position_in(&game, options.position.as_deref())?;
        let mut solver = Solver::named_within(
            position.game(),
            &options.strategy,
            memory(options.memory)?.room(),
        )?;
        let limits = Limits::usual(position.game())
            .value_only(options.value_only)
            .timeout(duration(options.timeout));
        solver.solve_with(position, limits.threads(rayon::current_num_threads()), progress)
    })?;
    Ok((
        solution.known().value_name(),
        solution.distance(),
        solution.nodes(),
        solution.known().bound(),
    ))
}
