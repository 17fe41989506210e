//! The game itself: its name or description, lines, symmetries, positions and outcomes.

mod automorphisms;
mod balanced;
mod board;
mod cells;
mod definition;
mod description;
mod endgame;
mod file;
mod geometry;
mod history;
mod lines;
mod looks;
mod move_notation;
mod move_text;
mod notation;
mod outcome;
mod play;
mod position;
mod reach;
mod scan;
mod sets;
mod setup;
mod shape;
mod spec;
mod symmetry;
mod width;

use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::{LazyLock, Mutex, OnceLock};

pub(crate) use balanced::Balanced;
pub(crate) use board::Board;
pub use board::Player;
pub(crate) use cells::{Cells, set_bits};
use definition::{Definition, Looks};
pub use description::Description;
pub(crate) use file::MOST_JSON_BYTES;
pub(crate) use lines::Line;
pub(crate) use move_notation::Choice;
pub use move_notation::{MoveStyle, Notation, RowsFrom};
pub(crate) use move_text::letters_of_column;
pub use outcome::{Outcome, Value};
pub(crate) use outcome::{Points, Score, ScoreOf};
pub(crate) use play::Glance;
pub use position::Position;
pub(crate) use scan::Scan;
use scan::Scanner;
pub(crate) use sets::Sets;
pub(crate) use spec::MOST_CELLS;
pub use spec::Rules;
use spec::Spec;
pub(crate) use symmetry::{Symmetries, cycles};
pub(crate) use width::{Bits, Wide, Width, by_width};

use crate::support::error::{Error, Result, quoted};
use crate::support::parallel::locked;

/// A board with its rules, parsed from a name such as `3x3`, `5x5k4` or `4x4k3-misere`.
///
/// Text that begins with `{` is the content of a game file, and a [`Description`] builds the same in
/// code. Parsing never reads a file: [`Self::from_file`] and [`Self::named_or_read`] do.
///
/// ```
/// let game: kinrow::Game = "5,5,4".parse()?;
/// assert_eq!((game.to_string().as_str(), game.cells()), ("5x5k4", 25));
/// # Ok::<(), kinrow::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Game(&'static Tables);

/// Built once per game and kept for the life of the process, so that games and positions can be
/// `Copy` and need no lifetimes.
struct Tables {
    definition: Definition,
    /// The same game without its looks, if it has any.
    bare: Option<Game>,
    cells: usize,
    last_ply: usize,
    narrow: Sets<u64>,
    /// Made on first use, which a small game seldom comes to.
    wide: OnceLock<Sets<Wide>>,
    scanner: Scanner,
    symmetries: OnceLock<&'static Symmetries>,
    line_symmetries: OnceLock<&'static Symmetries>,
}

impl Tables {
    fn of(definition: Definition, bare: Option<Game>) -> Self {
        let cells = definition.spec.cells();
        let narrow = if definition.is_large() { Sets::none() } else { Sets::of(&definition) };
        let lines = Player::BOTH.map(|player| narrow.lines_of(player));
        Self {
            cells,
            last_ply: cells - definition.setup.cells().len(),
            scanner: Scanner::new(cells, lines, fearless_simd::Level::new()),
            definition,
            bare,
            narrow,
            wide: OnceLock::new(),
            symmetries: OnceLock::new(),
            line_symmetries: OnceLock::new(),
        }
    }
}

impl Game {
    /// The number of layers; 1 for a flat board.
    pub fn layers(self) -> usize {
        self.spec().sides[0]
    }

    /// The number of rows in a layer.
    pub fn rows(self) -> usize {
        self.spec().sides[1]
    }

    /// The number of columns.
    pub fn columns(self) -> usize {
        self.spec().sides[2]
    }

    /// The number of columns in all layers together.
    pub fn all_columns(self) -> usize {
        self.layers() * self.columns()
    }

    /// Which of [all columns](Self::all_columns) a cell is in. They count from 0, layer after layer.
    pub fn column_of(self, cell: usize) -> usize {
        let [layer, _, column] = self.coordinates(cell);
        layer * self.columns() + column
    }

    /// The length of a straight line; 0 in a game file without `k`.
    pub fn k(self) -> usize {
        self.spec().k
    }

    /// The number of cells. They are numbered from 0, row by row, layer after layer.
    pub fn cells(self) -> usize {
        self.0.cells
    }

    /// Whether it has more than 64 cells. It is then searched like any other, but not solved whole.
    #[inline]
    pub fn is_large(self) -> bool {
        self.0.cells > u64::CELLS
    }

    /// The ply on which the board is full: the number of cells that the set-up leaves empty.
    pub fn last_ply(self) -> usize {
        self.0.last_ply
    }

    /// Whether the cells lie on a board. If not, they are just numbered, and written as one row.
    pub fn has_board(self) -> bool {
        self.0.definition.has_board
    }

    /// The position in which play begins.
    pub fn start(self) -> Position {
        Position::new_unchecked(self, Board::<Wide>::EMPTY)
    }

    /// Reads a position such as `xo./.x./...`, and checks that it can arise in play.
    ///
    /// It may also be the moves that led to it, in the default [`Notation`]: `b2 a1`, or `4453`.
    pub fn position(self, text: &str) -> Result<Position> {
        Notation::default().read_position(self, text)
    }

    /// The layer, row and column of a cell of the board, each from 0.
    pub fn coordinates(self, cell: usize) -> [usize; 3] {
        self.spec().coordinates(cell)
    }

    /// The rules in plain words.
    pub fn describe(self) -> String {
        self.0.definition.in_words()
    }

    /// The rules that are in force.
    pub fn rules(self) -> Rules {
        self.spec().rules
    }

    /// The one game with this definition.
    fn of(definition: Definition) -> Self {
        static KNOWN: LazyLock<Mutex<HashMap<&Definition, Game>>> = LazyLock::new(Mutex::default);
        let bare = (definition.looks != Looks::default())
            .then(|| Self::of(Definition { looks: Looks::default(), ..definition.clone() }));
        let mut known = locked(&KNOWN);
        known.get(&definition).copied().unwrap_or_else(|| {
            let game = Self(Box::leak(Box::new(Tables::of(definition, bare))));
            known.insert(&game.0.definition, game);
            game
        })
    }

    fn spec(self) -> &'static Spec {
        &self.0.definition.spec
    }

    /// Whether its name says all about it, unlike that of a game file or a [`Description`].
    pub fn is_built_in(self) -> bool {
        self.0.definition.name.is_none()
    }

    /// Whether X moves first on an empty board, and no set is one player's alone.
    pub(crate) fn is_fair(self) -> bool {
        let Definition { own_sets: [x, o], first, .. } = &self.0.definition;
        *first == Player::X && x == o && !self.has_setup()
    }

    /// Whether it is fair, and a line is one wherever it fits, as on every built-in board.
    pub(crate) fn is_uniform(self) -> bool {
        let Definition { sets, own_sets: [x, _], has_board, .. } = &self.0.definition;
        self.is_fair() && *has_board && sets.is_empty() && x.is_empty()
    }

    /// The game with rows and columns exchanged, which those mean who name the width first.
    pub(crate) fn turned(self) -> Option<Self> {
        let [layers, rows, columns] = self.spec().sides;
        let turned = Spec { sides: [layers, columns, rows], ..*self.spec() };
        (self.is_built_in() && rows != columns).then(|| turned.to_string().parse().ok())?
    }

    /// Fails on a large board, with what `cannot` be done there.
    pub(crate) fn require_small(self, cannot: &str) -> Result<()> {
        let cells = self.cells();
        let why = || format!("{self} has {cells} cells, and over 64 are far too many to {cannot}");
        if self.is_large() { Err(Error::InvalidOptions(why())) } else { Ok(()) }
    }

    /// Of a small game, like the next. [`Sets`] has them for any.
    #[inline]
    pub(crate) fn all(self) -> Cells {
        u64::sets(self).open
    }

    #[inline]
    pub(crate) fn lines_of(self, player: Player) -> &'static [Line] {
        u64::sets(self).lines_of(player)
    }

    /// The group that defines classes: the board's symmetries that keep the lines and the set-up.
    /// Without a board, every permutation that does, or a subgroup if there are more than 10,000.
    pub(crate) fn symmetries(self) -> &'static Symmetries {
        self.0
            .symmetries
            .get_or_init(|| by_width!(self, W => Symmetries::of_classes::<W>(&self.0.definition)))
    }

    /// Every permutation of the cells that keeps each player's lines, gravity and the set-up, and
    /// moves only cells on lines; or a subgroup past 10,000. A search may use them all.
    pub(crate) fn line_symmetries(self) -> &'static Symmetries {
        self.0
            .line_symmetries
            .get_or_init(|| by_width!(self, W => Symmetries::of_lines::<W>(&self.0.definition)))
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim_start().starts_with('{') {
            let fault = |why| Error::InvalidGame(format!("the description is not a game: {why}"));
            Self::from_text(text, None).map_err(fault)
        } else if file::is_its_name(text) {
            Err(Error::InvalidGame(format!("{} names a file, and not a game", quoted(text))))
        } else {
            Ok(Self::of(text.parse::<Spec>()?.into()))
        }
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0) || std::ptr::eq(self.bare().0, other.bare().0)
    }
}

impl Eq for Game {}

impl Hash for Game {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.bare().0, state);
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.definition.name {
            Some(name) => f.pad(name),
            None => f.pad(&self.spec().to_string()),
        }
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Game({self})")
    }
}
