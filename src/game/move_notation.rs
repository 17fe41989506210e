//! Moves in people's notation, and positions as the moves that led to them.

use super::move_text::{self, Token, WrittenMove};
use super::{Cells, Game, Position, Wide, Width};
use crate::support::error::{Error, Result, quoted};
use crate::support::text::{as_typed, spaced};

/// In bytes, with its brackets and quotes.
const LONGEST_MOVE: usize = 256;

/// What a bare number stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveStyle {
    /// A cell. They are numbered row by row from the top left.
    Cell,
    /// A column, under gravity. Their numbers go on from one layer to the next.
    Column,
    /// A row or the column that follows it, as in `1 2` or `12`.
    Coordinate,
}

impl MoveStyle {
    /// Every style.
    pub const ALL: &[Self] = &[Self::Cell, Self::Column, Self::Coordinate];

    /// `cell`, `column` or `coordinate`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cell => "cell",
            Self::Column => "column",
            Self::Coordinate => "coordinate",
        }
    }
}

/// Where row 1 is in a coordinate such as `b3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RowsFrom {
    /// As in chess and Go.
    Bottom,
    /// As in a spreadsheet.
    Top,
}

impl RowsFrom {
    /// Both.
    pub const ALL: &[Self] = &[Self::Bottom, Self::Top];

    /// `bottom` or `top`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bottom => "bottom",
            Self::Top => "top",
        }
    }
}

/// The conventions by which moves are read and written.
///
/// ```text
///        a  b  c      The cell in brackets is `5`, `c2`, `(1,2)` and `row 1, col 2`.
///     3  0  1  2      Under gravity its column is `3`, `c` or `column 3`.
///     2  3  4 [5]
///     1  6  7  8      Unless told otherwise, columns count from 1 and other numbers from 0.
/// ```
///
/// ```
/// use kinrow::{Game, MoveStyle, Notation};
///
/// let game: Game = "connect4".parse()?;
/// let position = game.position("4453")?;
/// assert_eq!(position, game.position("d1 d2 e1 c1")?);
///
/// let from_0 = Notation::default().style(MoveStyle::Column).first_cell(0);
/// let cell = from_0.read_move(position, "3")?;
/// assert_eq!(Notation::default().describe(game, cell), "cell 24 (column 4)");
/// # Ok::<(), kinrow::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Notation {
    pub(crate) style: Option<MoveStyle>,
    pub(crate) first_cell: Option<u8>,
    pub(crate) rows_from: Option<RowsFrom>,
}

/// What a text comes to as a move in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Legal(usize),
    Illegal,
    Unreadable,
}

impl Choice {
    /// That of a legal move.
    pub fn cell(self) -> Option<usize> {
        if let Self::Legal(cell) = self { Some(cell) } else { None }
    }
}

impl Notation {
    /// What a bare number is. By default it is a cell, except that the moves which lead to a
    /// position under gravity are columns if they begin with one.
    pub fn style(self, style: impl Into<Option<MoveStyle>>) -> Self {
        Self { style: style.into(), ..self }
    }

    /// The number of the first cell, row and column, usually 0 or 1. It does not affect `b3`.
    pub fn first_cell(self, number: impl Into<Option<u8>>) -> Self {
        Self { first_cell: number.into(), ..self }
    }

    /// Where row 1 is in `b3`. The default is the bottom. Row and column numbers go from the top.
    pub fn rows_from(self, rows_from: impl Into<Option<RowsFrom>>) -> Self {
        Self { rows_from: rows_from.into(), ..self }
    }

    /// The cell of a legal move. Other moves are an [`Error::IllegalMove`], and a text that is no
    /// move is an [`Error::InvalidMove`].
    pub fn read_move(self, position: Position, text: &str) -> Result<usize> {
        let shown = || quoted(text.trim());
        match self.choice(position, text) {
            Choice::Legal(cell) => Ok(cell),
            Choice::Illegal => Err(Error::IllegalMove(format!(
                "{} cannot be played in {position}: {}",
                shown(),
                self.legal_moves(position)
            ))),
            Choice::Unreadable => Err(Error::InvalidMove(format!(
                "{} is not a move; write a number, or a coordinate such as {}",
                shown(),
                self.coordinate(position.game(), 0)
            ))),
        }
    }

    /// Reads a board such as `xo./.x./...`, or the moves that led to it: `b2 a1`, `4 6`, or under
    /// gravity `4453`.
    pub fn read_position(self, game: Game, text: &str) -> Result<Position> {
        Ok(self.read_history(game, text)?.0)
    }

    /// Reads a position, and the cells that were played, in their order. A board gives none.
    ///
    /// ```
    /// let game: kinrow::Game = "connect4".parse()?;
    /// let (position, cells) = kinrow::Notation::default().read_history(game, "445")?;
    /// assert_eq!((position.ply(), cells), (3, vec![38, 31, 39]));
    /// # Ok::<(), kinrow::Error>(())
    /// ```
    pub fn read_history(self, game: Game, text: &str) -> Result<(Position, Vec<usize>)> {
        let text = &as_typed(text);
        self.read_typed(game, text).map_err(|error| match (error, game.turned()) {
            (Error::InvalidPosition(why), Some(turned))
                if self.read_typed(turned, text).is_ok() =>
            {
                Error::InvalidPosition(format!("{why}; or name the game {turned}, rows first"))
            }
            (error, _) => error,
        })
    }

    fn read_typed(self, game: Game, text: &str) -> Result<(Position, Vec<usize>)> {
        let as_board = match game.parse_board(text) {
            Ok(board) => return Ok((Position::new(game, board)?, Vec::new())),
            Err(error) => error,
        };
        // A board with a zero for an O is better served by the board's error.
        let is_a_slip = text.contains(['x', 'X', 'o', 'O'])
            && text.chars().all(|letter| "xoXO0.-_, ".contains(letter));
        let bare = bare_moves(text);
        let notation = self.style(self.style.unwrap_or_else(|| self.style_of_history(game, &bare)));
        // Only on a flat and empty board is a first cell too large to be a column.
        if (game.layers() > 1 || game.has_setup())
            && notation.style == Some(MoveStyle::Column)
            && self.style.is_none()
            && let Ok(as_cells) = self.style(MoveStyle::Cell).read_typed(game, text)
        {
            return match notation.read_typed(game, text) {
                Ok(as_columns) if as_columns != as_cells => Err(Error::InvalidPosition(format!(
                    "{} could be columns, which lead to {}, or cells, which lead to {}; set the move \
                     style, or write coordinates such as {}",
                    quoted(text.trim()),
                    as_columns.0,
                    as_cells.0,
                    self.coordinate(game, game.cells() - 1)
                ))),
                _ => Ok(as_cells),
            };
        }
        let may_run_together = self.style.is_some() || game.rules().gravity;
        let is_plain = may_run_together && notation.has_single_digits(game, notation.bare_style());
        // `12` and `a1` are one move even where they could be two columns.
        let ways = [is_plain, may_run_together].into_iter().filter(|_| !is_a_slip);
        let played = ways
            .filter(|_| text.contains(char::is_numeric))
            .filter_map(|runs_together| notation.history(game, &bare, runs_together))
            .map(|moves| notation.play(game, &moves));
        let furthest =
            played.min_by_key(|it| it.as_ref().err().map(|cells| usize::MAX - cells.len()));
        furthest.ok_or(as_board)?.map_err(|played| {
            let reached = played.iter().fold(game.start(), |position, &cell| position.after(cell));
            Error::InvalidPosition(format!(
                "{} is not a position of {}: as a list of moves, its move {} cannot be played in {reached}, where {}",
                quoted(text.trim()),
                game.title(),
                played.len() + 1,
                notation.legal_moves(reached)
            ))
        })
    }

    /// A cell of the board as `b3`, or with its layer from 1 as `2b3`.
    pub fn coordinate(self, game: Game, cell: usize) -> String {
        let [layer, row, column] = game.coordinates(cell);
        let layer = if game.layers() > 1 { (layer + 1).to_string() } else { String::new() };
        format!("{layer}{}{}", move_text::letters_of_column(column), self.turned(game, row) + 1)
    }

    /// A move for people to read: `cell 8 (c1)`, or under gravity `cell 38 (column 4)`.
    pub fn describe(self, game: Game, cell: usize) -> String {
        if game.rules().gravity {
            format!("cell {cell} (column {})", self.column_number(game, cell))
        } else if game.columns() < game.cells() {
            format!("cell {cell} ({})", self.coordinate(game, cell))
        } else {
            format!("cell {cell}")
        }
    }

    /// Moves for people to read: `b2 a1`, or under gravity `4453`.
    pub fn spell_moves(self, game: Game, cells: &[usize]) -> String {
        let spell = |&cell: &usize| match game.rules().gravity {
            true => self.column_number(game, cell).to_string(),
            false => self.coordinate(game, cell),
        };
        let runs_together = game.rules().gravity && self.has_single_digits(game, MoveStyle::Column);
        Vec::from_iter(cells.iter().map(spell)).join(if runs_together { "" } else { " " })
    }

    /// Moves as cells and for people: `4 0 (b2 a3)`, or under gravity `38 31 (columns 44)`.
    pub fn describe_moves(self, game: Game, cells: &[usize]) -> String {
        let numbers = spaced(cells.iter().copied());
        match (game.rules().gravity, self.spell_moves(game, cells)) {
            (true, columns) => format!("{numbers} (columns {columns})"),
            _ if game.columns() == game.cells() => numbers,
            (false, coordinates) => format!("{numbers} ({coordinates})"),
        }
    }

    /// [`Self::read_move`] without the cost of a message.
    pub(crate) fn choice(self, position: Position, text: &str) -> Choice {
        self.choice_among(position.game(), position.legal_cells(), text)
    }

    /// As if the legal moves were `cells`.
    pub(crate) fn choice_among(self, game: Game, cells: Cells<Wide>, text: &str) -> Choice {
        // Every column of a table is tried in every notation, and some hold long prose.
        if text.trim().len() > LONGEST_MOVE {
            return Choice::Unreadable;
        }
        let text = as_typed(text).to_ascii_lowercase();
        let is_coordinate = self.style == Some(MoveStyle::Coordinate);
        let run_together = is_coordinate && self.has_single_digits(game, MoveStyle::Coordinate);
        let digits = run_together.then(|| move_text::digits(&text, 9)).flatten();
        let written = digits
            .or_else(|| move_text::tokens(&text))
            .and_then(|tokens| move_text::moves(game, &tokens, is_coordinate || tokens.len() > 1));
        match written.as_deref() {
            Some(&[written]) => {
                self.cell(game, cells, written).map_or(Choice::Illegal, Choice::Legal)
            }
            _ => Choice::Unreadable,
        }
    }

    /// The position after the moves in `text`, of which there may be none, if they are all legal.
    /// `has_letters` says that columns past 9 are `a`, `b` and so on, and all run together.
    pub(crate) fn replay(self, game: Game, text: &str, has_letters: bool) -> Option<Position> {
        let runs_together = has_letters || self.has_single_digits(game, self.bare_style());
        let moves = self.history(game, &bare_moves(&as_typed(text)), runs_together)?;
        Some(self.play(game, &moves).ok()?.0)
    }

    /// Whether columns that run together need letters.
    pub(crate) fn needs_letters(self, game: Game) -> bool {
        let are_many = !self.has_single_digits(game, MoveStyle::Column);
        // With layers, `2b1` is a coordinate.
        self.style == Some(MoveStyle::Column) && are_many && game.layers() == 1
    }

    fn history(self, game: Game, text: &str, runs_together: bool) -> Option<Vec<WrittenMove>> {
        let style = self.bare_style();
        let tokens = match runs_together {
            true if self.needs_letters(game) => {
                move_text::digits(text, self.column_number(game, game.cells() - 1) as u32)
            }
            true if self.has_single_digits(game, style) => {
                move_text::digits(text, 9).or_else(|| move_text::tokens(text))
            }
            _ => move_text::tokens(text),
        };
        move_text::moves(game, &tokens?, style == MoveStyle::Coordinate)
    }

    fn bare_style(self) -> MoveStyle {
        self.style.unwrap_or(MoveStyle::Cell)
    }

    fn style_of_history(self, game: Game, text: &str) -> MoveStyle {
        let first = self.first(MoveStyle::Column);
        let begins_with_a_column = match move_text::tokens(text).as_deref() {
            Some([Token::Number(number), ..]) => {
                (0..first + game.all_columns() as i64).contains(number)
            }
            _ => false,
        };
        if text.contains('(') || text.contains("[[") {
            MoveStyle::Coordinate
        } else if game.rules().gravity
            && (begins_with_a_column || move_text::digits(text, game.columns() as u32).is_some())
        {
            MoveStyle::Column
        } else {
            MoveStyle::Cell
        }
    }

    /// Fails with the cells of the moves that could be played.
    fn play(self, game: Game, moves: &[WrittenMove]) -> Result<(Position, Vec<usize>), Vec<usize>> {
        let (mut position, mut cells) = (game.start(), Vec::new());
        for &written in moves {
            let Some(cell) = self.cell(game, position.legal_cells(), written) else {
                return Err(cells);
            };
            position = position.after(*cells.push_mut(cell));
        }
        Ok((position, cells))
    }

    /// `None` if the move is none of `cells`.
    fn cell(self, game: Game, cells: Cells<Wide>, written: WrittenMove) -> Option<usize> {
        let from = |first: i64, number: i64| usize::try_from(number.checked_sub(first)?).ok();
        let index = |number| from(self.first(MoveStyle::Cell), number);
        let at = |place: [usize; 3]| {
            let is_on_board = place.iter().zip(game.spec().sides).all(|(&at, side)| at < side);
            is_on_board.then(|| game.spec().cell(place)).filter(|&cell| cells.has(cell))
        };
        let in_column = |column| {
            cells.iter().find(|&cell| game.rules().gravity && game.column_of(cell) == column)
        };
        match written {
            WrittenMove::Number(number) if self.style == Some(MoveStyle::Column) => {
                self.cell(game, cells, WrittenMove::Column(number))
            }
            WrittenMove::Number(number) | WrittenMove::Cell(number) => {
                cells.iter().find(|&cell| Some(cell) == index(number))
            }
            WrittenMove::Column(number) => in_column(from(self.first(MoveStyle::Column), number)?),
            WrittenMove::Letter(column) => in_column(column),
            WrittenMove::Square { layer, column, row } => {
                let row = from(1, row).filter(|&row| row < game.rows())?;
                at([from(1, layer)?, self.turned(game, row), column])
            }
            WrittenMove::Indices { layer: None, .. } if game.layers() > 1 => None,
            WrittenMove::Indices { layer, row, column } => {
                at([layer.map_or(Some(0), index)?, index(row)?, index(column)?])
            }
        }
    }

    /// What may be played, in this notation.
    fn legal_moves(self, position: Position) -> String {
        let game = position.game();
        let style = self.bare_style();
        let first = self.first(style) as usize;
        let spell = |cell: usize| match (style, game.coordinates(cell).map(|index| index + first)) {
            (MoveStyle::Cell, _) => format!("{} ({})", cell + first, self.coordinate(game, cell)),
            (MoveStyle::Column, _) => self.column_number(game, cell).to_string(),
            (_, [_, row, column]) if game.layers() == 1 => format!("({row},{column})"),
            (_, [layer, row, column]) => format!("({layer},{row},{column})"),
        };
        let mut cells = Vec::from_iter(position.moves());
        if style == MoveStyle::Column {
            cells.sort_by_key(|&cell| game.column_of(cell));
        }
        if cells.is_empty() {
            "the game is over".into()
        } else if style == MoveStyle::Column && !game.rules().gravity {
            "no column is a move, since there is no gravity".into()
        } else if cells.len() > u64::CELLS && style != MoveStyle::Column {
            let [low, high] = [0, game.cells() - 1].map(spell);
            format!("a move must be on an empty cell of the board, from {low} to {high}")
        } else {
            let legal = Vec::from_iter(cells.into_iter().map(spell)).join(" ");
            let are_apart = style == MoveStyle::Column
                && game.layers() > 1
                && !self.has_single_digits(game, style);
            let how = if are_apart { " and parted by spaces" } else { "" };
            format!("the legal {}s, counted from {first}{how}, are {legal}", style.name())
        }
    }

    fn first(self, style: MoveStyle) -> i64 {
        self.first_cell.map_or(i64::from(style == MoveStyle::Column), i64::from)
    }

    fn column_number(self, game: Game, cell: usize) -> usize {
        game.column_of(cell) + self.first(MoveStyle::Column) as usize
    }

    fn has_single_digits(self, game: Game, style: MoveStyle) -> bool {
        let numbers = match style {
            MoveStyle::Cell => game.cells(),
            MoveStyle::Column => game.all_columns(),
            MoveStyle::Coordinate => game.layers().max(game.rows()).max(game.columns()),
        };
        numbers + self.first(style) as usize <= 10
    }

    /// From a row counted from the top to the same counted as in `b3`, and back. Both are from 0.
    fn turned(self, game: Game, row: usize) -> usize {
        if self.rows_from == Some(RowsFrom::Top) { row } else { game.rows() - 1 - row }
    }
}

/// In lower case, and without the moves' numbers.
fn bare_moves(text: &str) -> String {
    move_text::without_numbers(text).as_deref().unwrap_or(text).to_ascii_lowercase()
}
