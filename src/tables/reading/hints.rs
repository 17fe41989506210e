//! What a user can say about a table, where its rows do not show it.

use std::convert::Infallible;
use std::str::FromStr;

use super::marks::Marks;
use super::order::CellOrder;
use super::pattern::{BoardPattern, MovePattern};
use crate::game::{Game, Notation, Player};

/// What is known about a table beforehand. Whatever is left open is worked out from its rows.
///
/// A column is given by its name, or by its number from 1.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Hints {
    pub(crate) game: Option<Game>,
    pub(crate) columns: Option<String>,
    pub(crate) board_pattern: Option<BoardPattern>,
    pub(crate) marks: Option<Marks>,
    pub(crate) cell_order: Option<CellOrder>,
    pub(crate) to_move: Option<ToMove>,
    pub(crate) move_column: Option<String>,
    pub(crate) move_pattern: Option<MovePattern>,
    pub(crate) group_column: Option<String>,
    pub(crate) notation: Notation,
    pub(crate) value_column: Option<String>,
    pub(crate) policy_columns: Option<String>,
    pub(crate) values_for_x: bool,
    pub(crate) values_for_mover: bool,
    pub(crate) before_move: bool,
    pub(super) every_position: bool,
    pub(super) memory: Option<u64>,
    pub(super) spelling: Option<fn(&str, &str) -> String>,
}

impl Hints {
    /// The game. Without it, the boards must be of 3x3.
    pub fn game(self, game: impl Into<Option<Game>>) -> Self {
        Self { game: game.into(), ..self }
    }

    /// The board's column, or one for each cell or move, such as `board`, `2-10` or `a1-c3`.
    pub fn columns<'a>(self, columns: impl Into<Option<&'a str>>) -> Self {
        Self { columns: columns.into().map(String::from), ..self }
    }

    /// Where a board stands within a field, or within a text of any form.
    pub fn board_pattern(self, pattern: impl Into<Option<BoardPattern>>) -> Self {
        Self { board_pattern: pattern.into(), ..self }
    }

    /// The marks in the boards.
    pub fn marks(self, marks: impl Into<Option<Marks>>) -> Self {
        Self { marks: marks.into(), ..self }
    }

    /// The order in which a board lists its cells.
    pub fn cell_order(self, order: impl Into<Option<CellOrder>>) -> Self {
        Self { cell_order: order.into(), ..self }
    }

    /// How to tell the side to move.
    pub fn to_move(self, to_move: impl Into<Option<ToMove>>) -> Self {
        Self { to_move: to_move.into(), ..self }
    }

    /// The column of an agent's moves, or the two that hold their rows and columns: `row,col`.
    pub fn move_column<'a>(self, column: impl Into<Option<&'a str>>) -> Self {
        Self { move_column: column.into().map(String::from), ..self }
    }

    /// Where a move stands within a reply, in place of the usual rule.
    pub fn move_pattern(self, pattern: impl Into<Option<MovePattern>>) -> Self {
        Self { move_pattern: pattern.into(), ..self }
    }

    /// The column by whose texts the rows are also scored apart, such as `model`.
    pub fn group_column<'a>(self, column: impl Into<Option<&'a str>>) -> Self {
        Self { group_column: column.into().map(String::from), ..self }
    }

    /// What is known of the notation of the moves.
    pub fn notation(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    /// The column of an agent's predicted values.
    pub fn value_column<'a>(self, column: impl Into<Option<&'a str>>) -> Self {
        Self { value_column: column.into().map(String::from), ..self }
    }

    /// An agent's policy: a column of lists, a column for each number, or the stem of their names.
    pub fn policy_columns<'a>(self, columns: impl Into<Option<&'a str>>) -> Self {
        Self { policy_columns: columns.into().map(String::from), ..self }
    }

    /// Whether the predicted values are X's, and not those of the side to move.
    pub fn values_for_x(self, values_for_x: bool) -> Self {
        Self { values_for_x, ..self }
    }

    /// Whether the predicted values are the mover's, from -1 to 1, even if they seem not to be.
    pub fn values_for_mover(self, values_for_mover: bool) -> Self {
        Self { values_for_mover, ..self }
    }

    /// Whether the boards come before their moves even if each seems to hold its move.
    pub fn before_move(self, before_move: bool) -> Self {
        Self { before_move, ..self }
    }

    /// Whether a game of a `.psq` or SGF file gives a row for each of its positions, with the move
    /// that was played there, in place of one for the last.
    pub fn every_position(self, every_position: bool) -> Self {
        Self { every_position, ..self }
    }

    /// The limit in bytes for a format that must be held in memory. Give the oracle the same.
    pub fn memory(self, bytes: impl Into<Option<u64>>) -> Self {
        Self { memory: bytes.into(), ..self }
    }

    /// How errors write a hint, for a front end with names of its own. `spell` gets the name of a
    /// method of this type, such as `to_move`, and a value, which may be empty.
    pub fn spelling(self, spell: fn(&str, &str) -> String) -> Self {
        Self { spelling: Some(spell), ..self }
    }
}

/// Whose turn it is in a table's rows. Parsed from `counts`, `x`, `o` or a column.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToMove {
    /// X moved first, so the numbers of stones tell.
    Counts,
    /// This side's in every row or, where either side began, in those whose board does not show it.
    Always(Player),
    /// This column says.
    Column(String),
}

impl FromStr for ToMove {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match text.to_lowercase().as_str() {
            "counts" => Self::Counts,
            "x" => Self::Always(Player::X),
            "o" => Self::Always(Player::O),
            _ => Self::Column(text.into()),
        })
    }
}
