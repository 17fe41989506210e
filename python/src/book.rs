//! A book, and its answers for one position or for arrays of them.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::thread::available_parallelism;

use kinrow::datasets::Play;
use kinrow::{Answers, Known, Player, Position, Value};
use numpy::{Element, IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arguments::{Effort, GameLike, parse};
use crate::errors::raise;
use crate::waiting::{Signals, on_threads};

/// The value of a move that is illegal, and so below a loss.
pub const ILLEGAL: i8 = -2;

/// The value of what was not solved in time, and of a board that is no position.
const UNKNOWN: i8 = -3;
const NO_POSITION: i8 = -4;

/// Starting threads would cost more than it saves: for so many boards, of so many cells, at most.
const FEW_BOARDS: (usize, usize) = (1024, 25);

/// Asking rayon would start its global pool.
static CORES: LazyLock<usize> = LazyLock::new(|| available_parallelism().map_or(1, usize::from));

/// A value's name and its distance, as far as they are known.
type KnownFields = (&'static str, Option<usize>);

/// The position, the side to move, its outcome, that of each legal cell, and a bound on its distance.
type AnswerFields = (String, &'static str, KnownFields, Vec<(usize, KnownFields)>, Option<usize>);

/// Values, distances, and what is wrong with the first board that is no position.
type Arrays<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>, Option<String>);

/// 1 for X, -1 for O and 0 for an empty cell, board after board.
pub fn cells_of(positions: &[Position]) -> Vec<i8> {
    let mut cells = Vec::new();
    positions.iter().for_each(|&position| add_cells(position, &mut cells));
    cells
}

pub fn add_cells(position: Position, cells: &mut Vec<i8>) {
    /// Byte `n` of an entry is bit `n` of its place.
    const BYTES: [u64; 256] = {
        let (mut all, mut bits) = ([0; 256], 1);
        while bits < 256 {
            all[bits] = all[bits >> 1] << 8 | bits as u64 & 1;
            bits += 1;
        }
        all
    };
    if position.game().is_large() {
        let sign =
            |cell| position.stone(cell).map_or(0, |side| if side == Player::X { 1 } else { -1 });
        return cells.extend((0..position.game().cells()).map(sign));
    }
    let (len, [x, o]) =
        (position.game().cells(), Player::BOTH.map(|side| position.stones(side).to_le_bytes()));
    let end = cells.len() + len;
    for (x, o) in x.into_iter().zip(o).take(len.div_ceil(8)) {
        let eight = BYTES[usize::from(x)] | (BYTES[usize::from(o)] * 0xff);
        cells.extend(eight.to_le_bytes().map(|byte| byte as i8));
    }
    cells.truncate(end);
}

#[pyclass(frozen)]
pub struct Book(Holder);

enum Holder {
    Alone(Box<kinrow::Book>),
    Within(Arc<kinrow::Solved>),
}

impl Book {
    pub fn within(solved: Arc<kinrow::Solved>) -> Self {
        Self(Holder::Within(solved))
    }

    fn alone(book: kinrow::Book) -> Self {
        Self(Holder::Alone(Box::new(book)))
    }
}

impl Deref for Book {
    type Target = kinrow::Book;

    fn deref(&self) -> &kinrow::Book {
        match &self.0 {
            Holder::Alone(book) => book,
            Holder::Within(solved) => solved.book(),
        }
    }
}

#[pymethods]
impl Book {
    #[new]
    fn open(path: PathBuf) -> PyResult<Self> {
        kinrow::Book::open(path).map(Self::alone).map_err(raise)
    }

    #[staticmethod]
    fn from_bytes(content: &[u8]) -> PyResult<Self> {
        kinrow::Book::from_bytes(content.to_vec()).map(Self::alone).map_err(raise)
    }

    #[staticmethod]
    fn built_in(game: GameLike) -> PyResult<Self> {
        parse(game).map(kinrow::Book::built_in).map(Self::alone)
    }

    #[staticmethod]
    fn of_game(py: Python, game: GameLike, positions: f64, effort: Effort) -> PyResult<Self> {
        let book = kinrow::Book::built_in(parse(game)?);
        let solved = on_threads(py, effort.threads, |progress| {
            effort.oracle(&book, progress).solved_for(positions as u64)
        })?;
        Ok(Self::alone(solved.unwrap_or(book)))
    }

    fn definition(&self) -> String {
        self.game().definition()
    }

    fn content(&self) -> Option<&[u8]> {
        self.as_bytes()
    }

    fn answer(&self, py: Python, position: &str, effort: Effort) -> PyResult<AnswerFields> {
        let position = self.game().position(position).map_err(raise)?;
        let answer = if effort.has_limits() {
            on_threads(py, None, |progress| {
                effort.oracle(self, progress).threads(*CORES).probe(position)
            })?
        } else {
            // On this thread, since most probes are over before another one has started.
            let signals = Signals::new();
            let probe =
                || effort.oracle(self, &signals).only_searching().threads(*CORES).probe(position);
            signals.explain(py.detach(probe))?
        };
        let fields = |known: Known| (known.value_name(), known.distance());
        let moves = answer.known_moves().map(|(cell, known)| (cell, fields(known))).collect();
        let own = answer.known();
        Ok((position.to_string(), position.to_move().name(), fields(own), moves, own.bound()))
    }

    /// The cells among which a player picks, if it draws the random number `luck`.
    fn choices(
        &self,
        py: Python,
        position: &str,
        plays: &str,
        luck: f64,
        effort: Effort,
    ) -> PyResult<Vec<usize>> {
        let signals = Signals::new();
        signals.explain(py.detach(|| {
            let oracle = effort.oracle(self, &signals).only_searching().threads(*CORES);
            plays.parse::<Play>()?.choices(self.game().position(position)?, &oracle, luck)
        }))
    }

    /// An entry for each board or, with `moves`, one for each cell and then that.
    fn answer_batch<'py>(
        &self,
        py: Python<'py>,
        cells: PyReadonlyArray1<i8>,
        moves: bool,
        effort: Effort,
    ) -> PyResult<Arrays<'py>> {
        let (cells, game) = (cells.as_slice()?, self.game());
        let are_few = cells.len() <= FEW_BOARDS.0 * game.cells() && game.cells() <= FEW_BOARDS.1;
        let threads = if are_few { Some(1) } else { effort.threads };
        let answers = on_threads(py, threads, |progress| {
            effort.patient(game).oracle(self, progress).only_searching().probe_batch(cells, moves)
        })?;
        let width = if moves { game.cells() + 1 } else { 1 };
        Ok(match game.is_large() {
            true => arrays(py, answers, width, |distance| distance),
            false => arrays(py, answers, width, |distance| distance as i8),
        })
    }
}

/// A distance that is not known is -1.
fn arrays<D: Element + Send>(
    py: Python<'_>,
    answers: Answers,
    width: usize,
    narrowed: impl Fn(i16) -> D + Sync,
) -> Arrays<'_> {
    let (values, distances): (Vec<i8>, Vec<D>) = py.detach(|| {
        let numbers = |(&known, place): (&Option<Known>, usize)| match known {
            None if place + 1 < width => (ILLEGAL, narrowed(0)),
            None => (NO_POSITION, narrowed(-1)),
            Some(known) => (
                known.value().map_or(UNKNOWN, Value::sign),
                narrowed(known.distance().map_or(-1, |it| it as i16)),
            ),
        };
        answers.results.iter().zip((0..width).cycle()).map(numbers).unzip()
    });
    let fault = answers.first_fault.map(|fault| fault.to_string());
    (values.into_pyarray(py).into_any(), distances.into_pyarray(py).into_any(), fault)
}
