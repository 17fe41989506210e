//! What needs no book: a game's shape and rules, and the search of one position.

use kinrow::{Game, Limits, Notation, Player, Position, Solver};
use pyo3::prelude::*;

use crate::arguments::GameLike;
use crate::arguments::{duration, memory, one_of, parse, position_in};
use crate::errors::raise;
use crate::waiting::on_threads;

/// A game's shape, and its rules.
#[pyclass(frozen)]
pub struct Facts {
    game: Game,
    #[pyo3(get)]
    name: String,
    #[pyo3(get)]
    definition: String,
    /// The definition without `about` and `grid`.
    #[pyo3(get)]
    bare: String,
    #[pyo3(get)]
    file_name: String,
    /// Layers, rows and columns.
    #[pyo3(get)]
    sides: [usize; 3],
    #[pyo3(get)]
    cells: usize,
    #[pyo3(get)]
    has_gravity: bool,
    #[pyo3(get)]
    start: String,
    #[pyo3(get)]
    first: &'static str,
}

#[pymethods]
impl Facts {
    /// The side to move, the legal cells, and `x`, `o` or `draw` if the game is over.
    fn state(&self, position: &str) -> PyResult<(&'static str, Vec<usize>, Option<&'static str>)> {
        let position = self.game.position(position).map_err(raise)?;
        let winner = position.final_outcome().map(|end| end.value().winner(position.to_move()));
        Ok((
            position.to_move().name(),
            position.moves().collect(),
            winner.map(|it| it.map_or("draw", Player::name)),
        ))
    }

    fn play(&self, position: &str, played: &str) -> PyResult<String> {
        let after =
            |position: Position| position.play(Notation::default().read_move(position, played)?);
        self.game.position(position).and_then(after).map(|after| after.to_string()).map_err(raise)
    }

    fn lines(&self, player: &str) -> PyResult<Vec<Vec<usize>>> {
        let player = one_of("player", player, &Player::BOTH, Player::name).map_err(raise)?;
        Ok(self.game.winning_sets(player).collect())
    }
}

#[pyfunction]
pub fn describe(game: GameLike) -> PyResult<Facts> {
    parse(game).map(|game| Facts {
        game,
        has_gravity: game.rules().gravity,
        name: game.to_string(),
        definition: game.definition(),
        bare: game.bare().definition(),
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

#[pyfunction]
pub fn check_player(plays: &str) -> PyResult<()> {
    plays.parse::<kinrow::datasets::Play>().map(drop).map_err(raise)
}
