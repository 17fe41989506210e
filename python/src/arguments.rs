//! Arguments that several functions share.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use kinrow::units::{Bytes, Seconds};
use kinrow::{
    Book, Error, Game, Memory, MoveStyle, Notation, Oracle, Position, Progress, Result, RowsFrom,
};
use pyo3::prelude::*;

use crate::errors::raise;

/// A `kinrow.Game`, or else a name or the path of a game file.
#[derive(FromPyObject)]
pub enum GameLike {
    Game { definition: String },
    Text(PathBuf),
}

impl GameLike {
    pub fn parse(&self) -> Result<Game> {
        match self {
            Self::Game { definition } => definition.parse(),
            Self::Text(text) => Game::named_or_read(&text.to_string_lossy()),
        }
    }
}

pub fn parse(game: GameLike) -> PyResult<Game> {
    game.parse().map_err(raise)
}

/// A position, or else the game's start.
pub fn position_in(game: &GameLike, position: Option<&str>) -> Result<Position> {
    let game = game.parse()?;
    position.map_or(Ok(game.start()), |text| game.position(text))
}

/// What the answers may take, and need to have.
#[derive(Clone, Copy, FromPyObject)]
pub struct Effort {
    timeout: Option<f64>,
    pub threads: Option<usize>,
    pub memory: Option<u64>,
    value_only: bool,
}

impl Effort {
    pub fn oracle<'a>(self, book: &'a Book, progress: &'a dyn Progress) -> Oracle<'a> {
        let oracle = Oracle::new(book).timeout(duration(self.timeout)).followed_by(progress);
        oracle.memory(self.memory).value_only(self.value_only)
    }

    /// For arrays, which have no time limit unless one is given, even on a large board.
    pub fn patient(self, game: Game) -> Self {
        Self { timeout: self.timeout.or(game.is_large().then_some(f64::MAX)), ..self }
    }

    pub fn has_limits(self) -> bool {
        self.timeout.is_some() || self.memory.is_some()
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct NotationOptions {
    move_style: Option<String>,
    first_cell: Option<u8>,
    rows_from: Option<String>,
}

impl NotationOptions {
    pub fn chosen(&self) -> Result<Notation> {
        let style = |text: &String| one_of("move_style", text, MoveStyle::ALL, MoveStyle::name);
        let edge = |text: &String| one_of("rows_from", text, RowsFrom::ALL, RowsFrom::name);
        Ok(Notation::default()
            .style(self.move_style.as_ref().map(style).transpose()?)
            .first_cell(self.first_cell)
            .rows_from(self.rows_from.as_ref().map(edge).transpose()?))
    }
}

/// The one of `all` that the argument `keyword` names.
pub fn one_of<T: Copy>(
    keyword: &str,
    text: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Result<T> {
    all.iter().copied().find(|&item| name(item) == text).ok_or_else(|| {
        let names = Vec::from_iter(all.iter().map(|&item| name(item))).join(", ");
        Error::InvalidOptions(format!("{keyword}: `{}` is not one of {names}", text.escape_debug()))
    })
}

pub fn parsed<T: FromStr>(text: &Option<String>) -> Result<Option<T>, T::Err> {
    text.as_deref().map(str::parse).transpose()
}

pub fn duration(seconds: Option<f64>) -> Option<Duration> {
    seconds.map(|seconds| Seconds(seconds).into())
}

/// The limit of so many bytes for the current pool, or else the default.
pub fn memory(bytes: Option<u64>) -> Result<Memory> {
    bytes.map_or(Ok(Memory::default()), Memory::new)
}

/// Reads a size such as `4G`.
pub fn bytes(size: &str) -> Result<u64> {
    size.parse().map(|Bytes(bytes)| bytes).map_err(|why| Error::InvalidOptions(why.into()))
}

#[pyfunction]
pub fn size_in_bytes(size: &str) -> PyResult<u64> {
    bytes(size).map_err(raise)
}
