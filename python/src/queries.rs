//! Counts and scans.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};

use kinrow::datasets::Split;
use kinrow::queries::{Batch, Counter, Selection};
use kinrow::{Engine, Error, Known, Oracle, Position, Progress, Result};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::analysis::object;
use crate::arguments::{Effort, GameLike, one_of, parse};
use crate::book::{Book, ILLEGAL, add_cells};
use crate::datasets::Choice;
use crate::errors::raise;
use crate::waiting::{PULSE, in_pool, on_threads};

/// A batch has at least so many classes, unless it is the last.
const BATCH: usize = 1 << 16;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct CountOptions {
    by: Vec<String>,
    start: Option<String>,
    engine: String,
    work: Option<PathBuf>,
}

fn start_in(book: &Book, start: Option<&str>) -> Result<Position> {
    start.map_or(Ok(book.start()), |text| book.game().position(text))
}

/// The fields, the positions and the classes.
type CountRow<'py> = (Vec<Bound<'py, PyAny>>, u64, Option<u64>);

#[pyfunction]
pub fn count<'py>(
    py: Python<'py>,
    book: &Book,
    choice: Choice,
    options: CountOptions,
    effort: Effort,
) -> PyResult<Vec<CountRow<'py>>> {
    let rows = on_threads(py, effort.threads, |progress| {
        let by = options.by.iter().map(|name| name.parse()).collect::<Result<Vec<_>>>()?;
        let engine = one_of("engine", &options.engine, Engine::ALL, Engine::name)?;
        let oracle = effort
            .oracle(book, progress)
            .starting_from(start_in(book, options.start.as_deref())?)?;
        Counter::new(choice.selection()?)
            .by(by)
            .engine(engine)
            .work(options.work.as_ref())
            .count(&oracle)
    })?;
    let row = |row: kinrow::queries::CountRow| {
        let fields = row.fields.into_iter().map(|field| object(py, field));
        Ok((fields.collect::<PyResult<_>>()?, row.positions, row.classes))
    };
    rows.into_iter().map(row).collect()
}

/// Some classes as arrays.
struct Arrays {
    /// An entry for each class: its ply, value and distance. Then one for each of its cells: the
    /// stone, and the value and the distance of the move there.
    small: [Vec<i8>; 6],
    sizes: Vec<i64>,
}

impl Arrays {
    fn of(Batch { answers, sizes, .. }: Batch, cells: usize) -> Self {
        let numbers = |known: Known| {
            known.outcome().map_or((ILLEGAL, 0), |it| (it.value().sign(), it.distance() as i8))
        };
        let [mut plies, mut values, mut distances] =
            [(); 3].map(|()| Vec::with_capacity(answers.len()));
        let mut boards = Vec::with_capacity((answers.len() + 1) * cells + 8);
        let [mut move_values, mut move_distances] =
            [ILLEGAL, 0].map(|blank| vec![blank; answers.len() * cells]);
        for (first, answer) in (0..).step_by(cells).zip(&answers) {
            let (value, distance) = numbers(answer.known());
            plies.push(answer.position().ply() as i8);
            values.push(value);
            distances.push(distance);
            add_cells(answer.position(), &mut boards);
            for (cell, known) in answer.known_moves() {
                (move_values[first + cell], move_distances[first + cell]) = numbers(known);
            }
        }
        let sizes = sizes.into_iter().map(|size| size as i64).collect();
        Self { small: [plies, values, distances, boards, move_values, move_distances], sizes }
    }

    /// With room for a batch, and for the task that fills it.
    fn empty(cells: usize) -> Self {
        let rows = BATCH + BATCH / 4;
        Self {
            small: [1, 1, 1, cells, cells, cells].map(|each| Vec::with_capacity(rows * each)),
            sizes: Vec::with_capacity(rows),
        }
    }

    fn append(&mut self, later: Self) {
        self.small.iter_mut().zip(later.small).for_each(|(all, more)| all.extend(more));
        self.sizes.extend(later.sizes);
    }
}

enum Message {
    Batch(Arrays),
    Warning(String),
    End(Result<()>),
}

/// The scan's end of the channel.
struct Reporter {
    messages: SyncSender<Message>,
    is_dropped: Arc<AtomicBool>,
}

impl Progress for Reporter {
    fn warn(&self, message: &str) {
        let _ = self.messages.send(Message::Warning(message.into()));
    }

    fn should_stop(&self) -> bool {
        self.is_dropped.load(Relaxed)
    }
}

impl Reporter {
    fn scan(&self, selection: &Selection, oracle: &Oracle, cells: usize) -> Result<()> {
        let send = |batch| self.messages.send(Message::Batch(batch)).map_err(|_| Error::Stopped);
        let mut batch = Arrays::empty(cells);
        selection.scan(
            oracle,
            |classes| Arrays::of(classes, cells),
            |more| {
                batch.append(more);
                if batch.sizes.len() < BATCH {
                    Ok(())
                } else {
                    send(std::mem::replace(&mut batch, Arrays::empty(cells)))
                }
            },
        )?;
        if batch.sizes.is_empty() { Ok(()) } else { send(batch) }
    }
}

/// A scan whose arguments are checked.
#[pyclass(frozen)]
pub struct Scan {
    book: Py<Book>,
    selection: Selection,
    start: Position,
    effort: Effort,
}

#[pymethods]
impl Scan {
    #[new]
    fn new(book: Py<Book>, choice: Choice, start: Option<&str>, effort: Effort) -> PyResult<Self> {
        let (selection, start) =
            (choice.selection().map_err(raise)?, start_in(book.get(), start).map_err(raise)?);
        Ok(Self { book, selection, start, effort })
    }

    /// Begins it on a thread of its own, which keeps a batch ahead of its reader.
    fn begin(this: Py<Self>) -> PyResult<Batches> {
        let ((messages, received), is_dropped) = (sync_channel(1), Arc::<AtomicBool>::default());
        let reporter = Reporter { messages, is_dropped: is_dropped.clone() };
        std::thread::Builder::new().spawn(move || {
            let Self { book, selection, start, effort } = this.get();
            let end = in_pool(effort.threads, || {
                let oracle = effort.oracle(book.get(), &reporter).starting_from(*start)?;
                reporter.scan(selection, &oracle, start.game().cells())
            });
            let _ = reporter.messages.send(Message::End(end));
        })?;
        Ok(Batches { received: Mutex::new(received), is_dropped })
    }
}

#[pyclass]
pub struct Batches {
    received: Mutex<Receiver<Message>>,
    is_dropped: Arc<AtomicBool>,
}

type PythonArrays<'py> = ([Bound<'py, PyArray1<i8>>; 6], Bound<'py, PyArray1<i64>>);

#[pymethods]
impl Batches {
    /// `None` at the end, after which it must not be asked again.
    fn next<'py>(&mut self, py: Python<'py>) -> PyResult<Option<PythonArrays<'py>>> {
        let received = self.received.get_mut().expect("it is never locked");
        loop {
            let waiting = &mut *received;
            match py.detach(move || waiting.recv_timeout(PULSE)) {
                Ok(Message::Batch(Arrays { small, sizes })) => {
                    return Ok(Some((
                        small.map(|array| array.into_pyarray(py)),
                        sizes.into_pyarray(py),
                    )));
                }
                Ok(Message::Warning(text)) => {
                    drop(py.import("warnings")?.call_method1("warn", (text,))?)
                }
                Ok(Message::End(end)) => return end.map(|()| None).map_err(raise),
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
                // Only a panic ends it without a word, and that must not pass for the last batch.
                Err(RecvTimeoutError::Disconnected) => return Err(raise(Error::Stopped)),
            }
        }
    }
}

impl Drop for Batches {
    fn drop(&mut self) {
        self.is_dropped.store(true, Relaxed);
    }
}

/// The set of each board in a split.
#[pyfunction]
pub fn subsets(
    game: GameLike,
    boards: PyReadonlyArray1<i8>,
    shares: Vec<f64>,
    seed: u64,
) -> PyResult<Vec<u8>> {
    let (game, split) = (parse(game)?, Split::new(&shares).map_err(raise)?.seed(seed));
    let subset = |board: &[i8]| {
        let [x, o] = [1, -1].map(|sign| (0..board.len()).filter(move |&cell| board[cell] == sign));
        Ok(split.subset_of(game.position_with_cells(x, o).map_err(raise)?) as u8)
    };
    boards.as_slice()?.chunks(game.cells()).map(subset).collect()
}
