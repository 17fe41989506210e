//! Samples, exports and labels.

use std::io::{self, Write};
use std::path::PathBuf;

use kinrow::datasets::{
    Balance, CellOrder, Export, Extras, Format, Hints, Origin, Output, Play, PositionTable, Prompt,
    Reject, Sample, Selection, Split, Status,
};
use kinrow::queries::Tactic;
use kinrow::{Error, Game, Player, Progress, Result, Value};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::arguments::{Effort, NotationOptions, one_of, parsed};
use crate::book::{Book, cells_of};
use crate::waiting::on_threads;

/// Which positions.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Choice {
    size: Option<u64>,
    seed: u64,
    balance: Option<String>,
    canonical: bool,
    plies: Option<String>,
    values: Vec<String>,
    distances: Option<String>,
    best_moves: Option<String>,
    zugzwangs: bool,
    statuses: Vec<String>,
    tactics: Vec<String>,
    from_play: bool,
    x_plays: Option<String>,
    o_plays: Option<String>,
}

impl Choice {
    pub fn selection(&self) -> Result<Selection> {
        let value = |text: &String| one_of("value", text, &Value::ALL, Value::name);
        let status = |text: &String| one_of("status", text, &Status::ALL, Status::name);
        let tactic = |text: &String| one_of("tactic", text, &Tactic::ALL, Tactic::name);
        Ok(Selection::default()
            .plies(parsed(&self.plies)?)
            .values(self.values.iter().map(value).collect::<Result<Vec<_>>>()?)
            .distances(parsed(&self.distances)?)
            .best_moves(parsed(&self.best_moves)?)
            .zugzwangs(self.zugzwangs)
            .statuses(self.statuses.iter().map(status).collect::<Result<Vec<_>>>()?)
            .tactics(self.tactics.iter().map(tactic).collect::<Result<Vec<_>>>()?)
            .canonical(self.canonical))
    }

    fn sample(&self, size: u64) -> Result<Sample> {
        let balance = |text: &String| one_of("balance", text, Balance::ALL, Balance::name);
        let balance = self.balance.as_ref().map(balance).transpose()?;
        let (sample, [x, o]) =
            (Sample::new(size).seed(self.seed).balance(balance), self.players()?);
        Ok(if self.from_play { sample.from_play(x, o) } else { sample })
    }

    fn players(&self) -> Result<[Play; 2]> {
        let play = |text| parsed(text).map(|play| play.unwrap_or(Play::RANDOM));
        Ok([play(&self.x_plays)?, play(&self.o_plays)?])
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ExtraColumns {
    moves: bool,
    actions: bool,
    cells: bool,
    tags: bool,
    history: bool,
    lists: bool,
    split: Option<Vec<f64>>,
    split_seed: u64,
    seed: u64,
    /// The call that makes the file again.
    call: String,
}

impl ExtraColumns {
    fn split(&self) -> Result<Option<Split>> {
        let split = self.split.as_deref().map(Split::new).transpose()?;
        Ok(split.map(|split| split.seed(self.split_seed)))
    }

    fn chosen(&self) -> Result<Extras> {
        let extras = Extras::default().split(self.split()?).history(self.history);
        Ok(extras.tags(self.tags).cells(self.cells).moves(self.moves).actions(self.actions))
    }

    fn shape<'a>(&self, output: Output<'a>, game: Game) -> Output<'a> {
        output.lists(self.lists).origin(Origin {
            game,
            command: self.call.clone(),
            seed: self.seed,
        })
    }
}

/// The cells of each board, and its set in the split.
#[pyfunction]
pub fn sample<'py>(
    py: Python<'py>,
    book: &Book,
    choice: Choice,
    shares: Vec<f64>,
    split_seed: u64,
    effort: Effort,
) -> PyResult<[Bound<'py, PyArray1<i8>>; 2]> {
    let cells = book.game().cells();
    let arrays = on_threads(py, effort.threads, |progress| {
        let split = Split::new(&shares)?.seed(split_seed);
        let sample = choice.sample(choice.size.unwrap_or(0))?;
        // The arrays that Python makes of it take about this much.
        sample.check_memory(20 * cells as u64)?;
        let positions = sample.draw(&choice.selection()?, &effort.oracle(book, progress))?;
        let subsets = positions.iter().map(|&position| split.subset_of(position) as i8);
        Ok([cells_of(&positions), subsets.collect()])
    })?;
    Ok(arrays.map(|array| array.into_pyarray(py)))
}

#[derive(FromPyObject)]
pub enum Destination {
    Path(PathBuf),
    Object(FileObject),
}

impl Destination {
    pub fn output(&mut self, format: Option<&str>) -> Result<Output<'_>> {
        let format = match (format, &*self) {
            (Some(name), _) => Format::of_path(format!("file.{name}").as_ref()),
            (None, Self::Path(path)) => Format::of_path(path),
            (None, Self::Object(_)) => Some(Format::Csv),
        };
        let advice =
            "`format`, or else the extension of `out`, must be csv, jsonl, parquet, npz or dot";
        let format = format.ok_or_else(|| Error::InvalidOptions(advice.into()))?;
        match self {
            Self::Path(path) => Output::file(path, format),
            Self::Object(file) => Ok(Output::stream(file, format)),
        }
    }
}

/// One of Python's binary files. Its owner flushes and closes it.
#[derive(FromPyObject)]
pub struct FileObject(Py<PyAny>);

impl Write for FileObject {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = |py: Python| self.0.call_method1(py, "write", (bytes,))?.extract(py);
        let written: Option<usize> = Python::attach(write).map_err(io::Error::other::<PyErr>)?;
        Ok(written.map_or(bytes.len(), |count| count.min(bytes.len())))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What a row of an export stands for, if not for a position.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct RowKind {
    games: bool,
    prompts: bool,
    template: Option<String>,
    edges: bool,
    strategy: Option<String>,
    smallest: bool,
}

impl RowKind {
    fn export(&self, choice: &Choice, extras: &ExtraColumns) -> Result<Export> {
        let sample = choice.size.map(|size| choice.sample(size)).transpose()?;
        let prompt = parsed(&self.template)?.or_else(|| self.prompts.then(Prompt::default));
        Ok(match &self.strategy {
            Some(side) => {
                let side = one_of("strategy", side, &Player::BOTH, Player::name)?;
                let strategy =
                    if self.smallest { Export::smallest_strategy } else { Export::strategy };
                strategy(side, choice.canonical)
            }
            None if self.games => {
                let [x, o] = choice.players()?;
                match extras.split()? {
                    Some(split) => Export::split_games(x, o, sample, split),
                    None => Export::games(x, o, sample),
                }
            }
            None if self.edges => Export::edges(choice.selection()?, sample),
            None if let Some(prompt) = prompt => {
                Export::prompts(choice.selection()?, sample, extras.chosen()?, prompt)
            }
            None => Export::positions(choice.selection()?, sample, extras.chosen()?),
        })
    }
}

/// The rows, and those of them that are unknown.
#[pyfunction]
pub fn export(
    py: Python,
    book: &Book,
    out: (Destination, Option<String>),
    rows: RowKind,
    choice: Choice,
    extras: ExtraColumns,
    effort: Effort,
) -> PyResult<(u64, u64)> {
    let (mut out, format) = out;
    on_threads(py, effort.threads, |progress| {
        let export = rows.export(&choice, &extras)?;
        let output = extras.shape(out.output(format.as_deref())?, book.game());
        let written = export.write(&effort.oracle(book, progress), output)?;
        Ok((written.rows, written.unknown))
    })
}

#[derive(FromPyObject)]
pub enum Table {
    Bytes(PyBackedBytes),
    Path(PathBuf),
}

impl Table {
    pub fn open(&self, hints: &Hints, progress: &dyn Progress) -> Result<PositionTable> {
        match self {
            Self::Bytes(bytes) => PositionTable::read(&bytes[..], "the table", hints, progress),
            Self::Path(path) => PositionTable::open(path, hints, progress),
        }
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct TableHints {
    columns: Option<String>,
    board_pattern: Option<String>,
    marks: Option<String>,
    cell_order: Option<String>,
    to_move: Option<String>,
    every_position: bool,
}

impl TableHints {
    pub fn chosen(&self, book: Option<&Book>) -> Result<Hints> {
        let Ok(to_move) = parsed(&self.to_move);
        let order = |text: &String| one_of("cell_order", text, CellOrder::ALL, CellOrder::name);
        Ok(Hints::default()
            .game(book.map(|book| book.game()))
            .columns(self.columns.as_deref())
            .spelling(as_a_keyword)
            .board_pattern(parsed(&self.board_pattern)?)
            .marks(parsed(&self.marks)?)
            .cell_order(self.cell_order.as_ref().map(order).transpose()?)
            .every_position(self.every_position)
            .to_move(to_move))
    }
}

/// A hint as it is passed to a function.
fn as_a_keyword(hint: &str, value: &str) -> String {
    let name = match hint {
        "game" => "source",
        "style" => "move_style",
        "move_column" | "value_column" | "policy_columns" => hint.split('_').next().unwrap_or(hint),
        _ => hint,
    };
    match (name, value) {
        ("values_for_x" | "values_for_mover" | "before_move" | "every_position", _) => {
            format!("`{name}=True`")
        }
        (_, "") => format!("`{name}`"),
        ("first_cell", _) => format!("`{name}={value}`"),
        _ => format!("`{name}={value:?}`"),
    }
}

/// The rows in all, then the invalid, unreachable and unknown ones; and notes on the reading.
/// Without a book the game is 3x3.
#[pyfunction]
pub fn label(
    py: Python,
    book: Option<&Book>,
    table: Table,
    out: (Destination, Option<String>),
    hints: (TableHints, NotationOptions),
    extras: ExtraColumns,
    effort: Effort,
) -> PyResult<([u64; 4], Vec<String>)> {
    let ((mut out, format), (hints, notation)) = (out, hints);
    on_threads(py, effort.threads, |progress| {
        let hints = hints.chosen(book)?.notation(notation.chosen()?).memory(effort.memory);
        let mut table = table.open(&hints, progress)?;
        let built_in = kinrow::Book::built_in(table.game());
        let oracle = effort.oracle(book.map_or(&built_in, |book| book), progress);
        let output = match (&mut out, format) {
            (Destination::Path(path), None) => Output::file(&path, Format::of_labels(path)?),
            (out, format) => out.output(format.as_deref()),
        };
        let output = extras.shape(output?, table.game());
        let labelled = table.label(&oracle, extras.chosen()?, output)?;
        let [invalid, unreachable, unknown] =
            [Reject::Invalid, Reject::Unreachable, Reject::Unknown]
                .map(|reason| labelled.rejects.count(reason));
        let notes = [table.to_string()].into_iter().chain(labelled.sentences());
        Ok(([labelled.rows, invalid, unreachable, unknown], notes.collect()))
    })
}
