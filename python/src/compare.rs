//! Comparisons of solvers, of which some may be Python's functions.

use std::path::PathBuf;

use kinrow::{
    Comparison, ComparisonFiles, Game, Known, Limits, Measurement, Position, Protocol, Result,
    Search, Solver, Strategy,
};
use pyo3::prelude::*;

use crate::arguments::{GameLike, duration, memory, one_of};
use crate::waiting::{Ask, in_pool, serving};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct CompareOptions {
    /// Each with its name.
    strategies: Vec<(String, Contestant)>,
    programs: Vec<(String, String)>,
    protocol: String,
    positions: Option<Vec<String>>,
    all: bool,
    ply: Option<usize>,
    sample: usize,
    seed: u64,
    repeats: usize,
    timeout: Option<f64>,
    position_timeout: Option<f64>,
    value_only: bool,
    out: Option<PathBuf>,
    rows: Option<PathBuf>,
    memory: Option<u64>,
    threads: usize,
}

#[derive(FromPyObject)]
enum Contestant {
    BuiltIn(String),
    /// Its number.
    Function(usize),
}

/// From a function's number and a position, to its result in words and its nodes.
type AskFunction = Ask<(usize, String), (String, u64)>;

struct Function(usize, AskFunction);

impl Strategy for Function {
    fn solve(&mut self, position: Position, search: &mut Search) -> Result<Known> {
        search.check()?;
        let (result, nodes) = self.1((self.0, position.to_string()))?;
        search.add_nodes(nodes);
        result.parse()
    }
}

impl CompareOptions {
    fn comparison<'a>(&self, game: Game, ask: &'a AskFunction) -> Result<Comparison<'a>> {
        let limits = Limits::default().value_only(self.value_only).timeout(duration(self.timeout));
        let all = Comparison::new(game).memory(memory(self.memory)?).repeats(self.repeats);
        let all = all
            .limits(limits.threads(self.threads))
            .position_timeout(duration(self.position_timeout));
        let mut all = match (&self.positions, self.ply) {
            (Some(texts), _) => {
                all.positions(texts.iter().map(|it| game.position(it)).collect::<Result<Vec<_>>>()?)
            }
            (_, Some(ply)) => all.sample(ply, self.sample, self.seed)?,
            _ if self.all => all.all_positions()?,
            _ => all,
        };
        for (name, contestant) in &self.strategies {
            all = match *contestant {
                Contestant::BuiltIn(ref name) => {
                    Solver::check_name(name).map(|()| all.built_in(name))?
                }
                Contestant::Function(number) => all.strategy(name, move |game| {
                    Ok(Solver::new(game, Function(number, ask.clone())))
                }),
            };
        }
        let protocol = one_of("protocol", &self.protocol, Protocol::ALL, Protocol::name)?;
        Ok(self
            .programs
            .iter()
            .fold(all, |all, (name, command)| all.program(name, command, protocol)))
    }
}

/// The columns of the table of `kinrow compare`, from `strategy` on.
type Row = (String, &'static str, usize, usize, u64, u64, u64, usize, f64, usize, &'static str);

fn row(it: Measurement) -> Row {
    let (status, seconds, proved) = (it.status(), it.time.as_secs_f64(), it.proved());
    (
        it.strategy,
        status,
        it.positions,
        it.solved,
        it.nodes,
        it.probes,
        it.hits,
        it.memory,
        seconds,
        it.repeats,
        proved,
    )
}

/// `call` runs on the calling thread.
#[pyfunction]
pub fn compare(
    py: Python,
    game: GameLike,
    options: CompareOptions,
    call: Py<PyAny>,
) -> PyResult<Vec<Row>> {
    let reply = |question| Python::attach(|py| call.call1(py, question)?.extract(py));
    serving(py, reply, |progress, ask| {
        in_pool(Some(options.threads), || {
            let files = |out| {
                options.rows.iter().try_fold(ComparisonFiles::at(out)?, ComparisonFiles::with_rows)
            };
            let files = options.out.as_ref().map(files).transpose()?;
            let comparison = options.comparison(game.parse()?, &ask)?.followed_by(progress);
            let measurements = comparison.run()?;
            files.iter().try_for_each(|files| files.write(&comparison, &measurements))?;
            Ok(measurements.into_iter().map(row).collect())
        })
    })
}

#[pyfunction]
pub fn strategies() -> Vec<&'static str> {
    Solver::NAMES.into()
}
