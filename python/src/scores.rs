//! Scores for agents, policies and tables of answers.

use std::path::PathBuf;

use kinrow::datasets::{PageFile, Sheet, Trial, history_of};
use kinrow::{Error, Notation, Position, Result};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pythonize::pythonize;

use crate::arguments::{Effort, GameLike, NotationOptions, parsed, position_in};
use crate::book::{Book, cells_of};
use crate::datasets::{Destination, Table, TableHints};
use crate::errors::raise;
use crate::waiting::{in_pool, on_threads, serving};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct TrialOptions {
    games: u64,
    seed: u64,
    max_positions: u64,
    history: bool,
    out: Option<PathBuf>,
}

impl TrialOptions {
    fn chosen(&self) -> Trial {
        Trial::default().games(self.games).seed(self.seed).max_positions(self.max_positions)
    }
}

/// Does the scoring, and writes the page of its report if `out` names one.
fn with_page<T>(
    out: Option<&PathBuf>,
    score: impl FnOnce() -> Result<(T, Sheet, Vec<String>)>,
) -> Result<(T, Vec<String>)> {
    let page = out.map(PageFile::create).transpose()?;
    let (report, sheet, notes) = score()?;
    page.into_iter().try_for_each(|page| page.write(&sheet, &notes)).map(|()| (report, notes))
}

/// What an agent returns.
#[derive(FromPyObject)]
enum Move {
    Number(i64),
    Text(String),
}

impl Move {
    fn cell(self, position: Position, notation: Notation) -> Result<usize> {
        let text = match self {
            // The trial judges a plain number.
            Self::Number(cell @ 0..) if notation == Notation::default() => return Ok(cell as usize),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text,
        };
        let cell = notation.read_move(position, &text);
        cell.map_err(|why| Error::Agent(format!("the agent's move {why}")))
    }
}

/// What `kinrow score --agent --json` prints. The agent runs on the calling thread, which holds the
/// interpreter lock only for that.
#[pyfunction]
pub fn score<'py>(
    py: Python<'py>,
    book: &Book,
    agent: Py<PyAny>,
    notation: NotationOptions,
    trial: TrialOptions,
    effort: Effort,
) -> PyResult<Bound<'py, PyAny>> {
    let reply = |(position, cells): (String, Vec<usize>)| {
        Python::attach(|py| match trial.history {
            true => agent.call1(py, (position, cells))?.extract::<Move>(py),
            false => agent.call1(py, (position,))?.extract(py),
        })
    };
    let (report, _) = serving(py, reply, |progress, ask| {
        with_page(trial.out.as_ref(), || {
            let notation = notation.chosen()?;
            let agent = |position: Position, cells: &[usize]| {
                ask((position.to_string(), cells.to_vec()))?.cell(position, notation)
            };
            let report = in_pool(effort.threads, || match &effort.oracle(book, progress) {
                oracle if trial.history => trial.chosen().run_with_history(agent, oracle),
                oracle => trial.chosen().run(|position| agent(position, &[]), oracle),
            })?;
            Ok((report.to_json(), report.sheet(book.game(), notation), Vec::new()))
        })
    })?;
    Ok(pythonize(py, &report)?)
}

/// `policy` takes and returns flat arrays. It also gets their histories, if those are wanted.
#[pyfunction]
pub fn score_policy<'py>(
    py: Python<'py>,
    book: &Book,
    policy: Py<PyAny>,
    trial: TrialOptions,
    effort: Effort,
) -> PyResult<Bound<'py, PyAny>> {
    let reply = |(cells, histories): (Vec<i8>, Vec<Vec<usize>>)| {
        Python::attach(|py| {
            let weights = policy.bind(py).call1((cells.into_pyarray(py), histories))?;
            Ok(weights.extract::<PyReadonlyArray1<f64>>()?.as_array().to_vec())
        })
    };
    let (report, _) = serving(py, reply, |progress, ask| {
        with_page(trial.out.as_ref(), || {
            let policy = |positions: &[Position]| {
                let histories =
                    positions.iter().filter(|_| trial.history).map(|&it| history_of(it));
                ask((cells_of(positions), histories.collect::<Result<_>>()?))
            };
            let report = in_pool(effort.threads, || {
                trial.chosen().run_policy(policy, &effort.oracle(book, progress))
            })?;
            Ok((report.to_json(), report.sheet(book.game()), Vec::new()))
        })
    })?;
    Ok(pythonize(py, &report)?)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct AnswerHints {
    move_column: Option<String>,
    move_pattern: Option<String>,
    group_column: Option<String>,
    value_column: Option<String>,
    policy_columns: Option<String>,
    values_for_x: bool,
    values_for_mover: bool,
    before_move: bool,
}

/// What `kinrow score --json` prints, and notes on the reading. Without a book the game is 3x3.
#[pyfunction]
pub fn score_table<'py>(
    py: Python<'py>,
    book: Option<&Book>,
    table: Table,
    files: (Option<Destination>, Option<PathBuf>),
    hints: (TableHints, AnswerHints, NotationOptions),
    effort: Effort,
) -> PyResult<(Bound<'py, PyAny>, Vec<String>)> {
    let ((hints, answers, notation), (mut rows, out)) = (hints, files);
    let (report, notes) = on_threads(py, effort.threads, |progress| {
        with_page(out.as_ref(), || {
            let hints = hints
                .chosen(book)?
                .move_column(answers.move_column.as_deref())
                .move_pattern(parsed(&answers.move_pattern)?)
                .group_column(answers.group_column.as_deref())
                .value_column(answers.value_column.as_deref())
                .policy_columns(answers.policy_columns.as_deref())
                .values_for_x(answers.values_for_x)
                .values_for_mover(answers.values_for_mover)
                .before_move(answers.before_move)
                .notation(notation.chosen()?)
                .memory(effort.memory);
            let mut table = table.open(&hints, progress)?;
            let (built_in, mut notes) =
                (kinrow::Book::built_in(table.game()), vec![table.to_string()]);
            let oracle = effort.oracle(book.map_or(&built_in, |book| book), progress);
            let answers = table.answers(&oracle)?;
            notes.extend(answers.sentences());
            let report = match &mut rows {
                Some(rows) => answers.score_rows(&oracle, rows.output(None)?),
                None => answers.score(&oracle),
            }?;
            notes.extend(report.sentences());
            Ok((report.to_json(), report.sheet(table.game(), notation.chosen()?), notes))
        })
    })?;
    Ok((pythonize(py, &report)?, notes))
}

#[pyfunction]
pub fn history(game: GameLike, position: &str) -> PyResult<Vec<usize>> {
    position_in(&game, Some(position)).and_then(history_of).map_err(raise)
}
