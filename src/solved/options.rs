//! What to analyse, and how.

use std::path::{Path, PathBuf};

use crate::engines::sweep::{Manner, Vectors};
use crate::game::{Game, Position};
use crate::support::error::{Error, Result};

/// The way in which a whole game is solved. The tables are the same with any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The sweep on large boards that it can take, else the enumerator.
    #[default]
    Auto,
    /// Visits each reachable position. Takes any rules and any start.
    Enumerate,
    /// Gives each position a fixed place and solves with vectors. Takes up to 32 empty cells, and
    /// larger whole boards under gravity.
    Sweep,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Auto, Self::Enumerate, Self::Sweep];

    /// Such as `sweep`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Enumerate => "enumerate",
            Self::Sweep => "sweep",
        }
    }
}

impl std::fmt::Display for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

/// How much of the game the book stores. It answers the rest by search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BookPlies {
    /// As many opening plies as fit in about 64 MB.
    #[default]
    Auto,
    /// The positions up to this many moves after the start.
    First(usize),
    /// The whole game.
    All,
    /// No book is written.
    None,
}

impl std::fmt::Display for BookPlies {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Auto => f.pad("auto"),
            Self::First(plies) => plies.fmt(f),
            Self::All => f.pad("all"),
            Self::None => f.pad("none"),
        }
    }
}

impl std::str::FromStr for BookPlies {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named =
            [Self::Auto, Self::All, Self::None].into_iter().find(|known| known.to_string() == text);
        named.or_else(|| text.parse().ok().map(Self::First)).ok_or_else(|| {
            Error::InvalidOptions("the book's plies are a number, `all`, `none` or `auto`".into())
        })
    }
}

/// Whether to count the games, which under `gravity` and `exact` takes a pass of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CountGames {
    /// Wherever that fits in memory.
    #[default]
    Auto,
    /// Or else refuse the analysis.
    Yes,
    /// Leave the counts out.
    No,
}

impl CountGames {
    /// All of them.
    pub const ALL: &[Self] = &[Self::Auto, Self::Yes, Self::No];

    /// `auto`, `yes` or `no`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Yes => "yes",
            Self::No => "no",
        }
    }
}

/// Sets up an analysis, which [`solve`](Self::solve) carries out in memory, and
/// [`run`](Self::run) into a folder.
#[derive(Clone, Debug)]
#[must_use]
pub struct Analyzer {
    /// [Made small](Position::as_small), if it can be.
    pub(crate) start: Position,
    out: Option<PathBuf>,
    pub(crate) engine: Engine,
    pub(crate) threads: Option<usize>,
    pub(crate) memory: Option<u64>,
    pub(crate) book_plies: BookPlies,
    pub(crate) compression: i32,
    vectors: Option<Vectors>,
    pub(crate) work: Option<PathBuf>,
    pub(crate) properties: bool,
    pub(crate) count_games: CountGames,
    /// Whether the moves are counted even without the properties.
    pub(super) by_moves: bool,
    /// If not, only the tallies are wanted.
    pub(super) has_tables: bool,
    pub(super) may_use_disk: bool,
    /// If not, the book stays in memory.
    pub(super) writes_folder: bool,
    pub(super) is_for_workers: bool,
}

impl Analyzer {
    /// The analysis of a whole game, with the defaults of `kinrow analyze`.
    pub fn new(game: Game) -> Self {
        Self::starting_from(game.start())
    }

    /// The analysis of only what can follow `start`, under the symmetries that fix it. On a large
    /// board it must leave at most 64 cells open.
    pub fn starting_from(start: Position) -> Self {
        Self {
            start: start.as_small().unwrap_or(start),
            out: None,
            engine: Engine::default(),
            threads: None,
            memory: None,
            book_plies: BookPlies::default(),
            compression: 1,
            vectors: None,
            work: None,
            properties: false,
            count_games: CountGames::default(),
            by_moves: false,
            has_tables: true,
            may_use_disk: true,
            writes_folder: true,
            is_for_workers: false,
        }
    }

    /// The folder for the files. The default is the [game's name](crate::Game::file_name) in `results`,
    /// or for a later start a folder in that.
    pub fn out(self, folder: impl AsRef<Path>) -> Self {
        Self { out: Some(folder.as_ref().to_owned()), ..self }
    }

    /// The engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The number of threads, from 1 to 1024. The default is one per core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The most memory to use, in bytes. The default is what the machine or container has free.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Solves block by block through this folder, so that a run which is cut off can be resumed.
    ///
    /// By default the sweep does that only if it must, in `work` inside the folder for the files.
    pub fn work(self, folder: impl AsRef<Path>) -> Self {
        Self { work: Some(folder.as_ref().to_owned()), ..self }
    }

    /// How much of the game the book stores.
    pub fn book_plies(self, book_plies: BookPlies) -> Self {
        Self { book_plies, ..self }
    }

    /// The book's zstd level, from 1 (fastest, the default) to 22 (smallest).
    pub fn compression(self, level: i32) -> Self {
        Self { compression: level, ..self }
    }

    /// The sweep's vector instructions. The default is the fastest that the processor has.
    pub fn vectors(self, vectors: Vectors) -> Self {
        Self { vectors: Some(vectors), ..self }
    }

    /// Whether to find the properties and the choices. Those that need the whole game in memory are
    /// [left out](crate::Findings::why_incomplete) if it does not fit.
    pub fn properties(self, properties: bool) -> Self {
        Self { properties, ..self }
    }

    /// Whether to count the games.
    pub fn count_games(self, count_games: CountGames) -> Self {
        Self { count_games, ..self }
    }

    /// The budget is that of other machines, so what this one has free does not limit it.
    pub(crate) fn for_workers(self) -> Self {
        Self { is_for_workers: true, ..self }
    }

    /// For a count, which needs neither a book nor tables. It may count the positions `by_moves`.
    pub(crate) fn for_tallies(self, by_moves: bool) -> Self {
        let short = self.book_plies(BookPlies::First(0)).count_games(CountGames::No);
        Self { by_moves, has_tables: false, ..short.without_folder() }
    }

    pub(crate) fn without_folder(self) -> Self {
        Self { writes_folder: false, ..self }
    }

    pub(crate) fn without_disk(self) -> Self {
        Self { may_use_disk: false, ..self }
    }

    pub(super) fn manner(&self) -> Manner {
        Manner { vectors: self.chosen_vectors(), counts_moves: self.properties || self.by_moves }
    }

    pub(super) fn chosen_vectors(&self) -> Vectors {
        self.vectors.unwrap_or_else(Vectors::fastest)
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.out
            .clone()
            .unwrap_or_else(|| Path::new("results").join(self.start.shown().folder_name()))
    }

    pub(crate) fn check(&self) -> Result<()> {
        let available = Vectors::available();
        let (game, open) = (self.start.game(), self.start.game().last_ply() - self.start.ply());
        let problem = if game.is_large() && self.start.final_outcome().is_some() {
            format!("the game is over in {}; start from an earlier position", self.start)
        } else if game.is_large() {
            return Err(Error::TooLarge(format!(
                "{game} has {open} open cells here, and an analysis takes at most 64; start from an endgame, or search single positions"
            )));
        } else if !(1..=22).contains(&self.compression) {
            "the compression level must be from 1 to 22".into()
        } else if let Some(missing) = self.vectors.filter(|vectors| !available.contains(vectors)) {
            let names: Vec<_> = available.into_iter().map(Vectors::name).collect();
            format!("this processor has no {missing}; the vectors may be {}", names.join(", "))
        } else if self.folder().as_os_str().is_empty() {
            "the path for the results is empty; name a folder".into()
        } else if self.work.as_ref().is_some_and(|work| work.as_os_str().is_empty()) {
            "the path for the work is empty; name a folder".into()
        } else if self.work.is_some() && self.engine == Engine::Enumerate {
            "only the sweep can use a work folder; drop it, or the engine `enumerate`".into()
        } else {
            return Ok(());
        };
        Err(Error::InvalidOptions(problem))
    }
}
