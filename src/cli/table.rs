//! What `label` and `score` share: the flags that say how to read a table.

use std::io;
use std::path::{Path, PathBuf};

use super::WrongCall;
use super::args::{NotationArgs, one_of, open_book};
use super::watch::Watch;
use super::writing::for_a_shell;
use crate::datasets::{BoardPattern, CellOrder, Hints, Marks, MovePattern, PositionTable, ToMove};
use crate::{Book, Game};

/// What a user can say about a table, where it does not show.
#[derive(clap::Args)]
pub(super) struct TableArgs {
    /// The game [default: the book's, or 3x3]
    #[arg(long, value_parser = Game::named_or_read)]
    pub game: Option<Game>,
    /// A book to take the answers from [default: solve or search now]
    #[arg(long)]
    pub book: Option<PathBuf>,
    /// The board's column, or one per cell or move, by name or number from 1: board, 2-10, a1-c3
    #[arg(long)]
    columns: Option<String>,
    /// A regular expression whose first group is the board, within a field or any text
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    board_pattern: Option<BoardPattern>,
    /// The marks for X, O and an empty cell: x,o,b or 1,-1,0 or x,o,space
    #[arg(long, value_name = "X,O,EMPTY", allow_hyphen_values = true)]
    marks: Option<Marks>,
    /// The order in which a board lists its cells [default: rows, or under gravity the one that fits]
    #[arg(long, value_name = "ORDER", value_parser = one_of(CellOrder::ALL, CellOrder::name))]
    cell_order: Option<CellOrder>,
    /// The side to move: `counts` if X moved first, `x` or `o` where the board does not show it, or a column
    #[arg(long, value_name = "counts|x|o|COLUMN")]
    to_move: Option<ToMove>,
    /// Give a row to every position of a game's record (.psq or SGF), with the move that was played
    #[arg(long)]
    every_position: bool,
    #[command(flatten)]
    pub notation: NotationArgs,
}

impl TableArgs {
    pub fn describes_a_table(&self) -> bool {
        self.columns.is_some()
            || self.marks.is_some()
            || self.to_move.is_some()
            || self.every_position
    }

    pub fn given_book(&self) -> anyhow::Result<Option<Book>> {
        let book = self.book.as_deref().map(open_book).transpose()?;
        if let Some((game, book)) =
            self.game.zip(book.as_ref()).filter(|(game, book)| *game != book.game())
        {
            return Err(WrongCall(format!(
                "--game is {game}, but the book is of {}; drop one",
                book.game()
            ))
            .into());
        }
        Ok(book)
    }

    /// Works out how to read the table, and says so.
    pub fn open(
        &self,
        file: &Path,
        hints: Hints,
        watch: &Watch,
    ) -> anyhow::Result<(PositionTable, Book)> {
        let book = self.given_book()?;
        let hints = hints
            .game(book.as_ref().map(Book::game).or(self.game))
            .columns(self.columns.as_deref())
            .spelling(as_a_flag)
            .board_pattern(self.board_pattern.clone())
            .marks(self.marks.clone())
            .cell_order(self.cell_order)
            .every_position(self.every_position)
            .notation(self.notation.chosen())
            .to_move(self.to_move.clone());
        let table = match file.to_str() {
            Some("-") => PositionTable::read(io::stdin().lock(), "standard input", &hints, watch),
            _ => PositionTable::open(file, &hints, watch),
        }?;
        watch.bar.note(&table);
        let book = book.unwrap_or_else(|| Book::built_in(table.game()));
        Ok((table, book))
    }
}

/// What a user can say about the answers in a table.
#[derive(clap::Args)]
pub(super) struct AnswerArgs {
    /// The column of chosen moves, by name or number from 1, or two: row,col
    #[arg(long = "move", value_name = "COLUMN")]
    move_column: Option<String>,
    /// A regular expression whose group is the move within a reply, in place of the usual rule
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    move_pattern: Option<MovePattern>,
    /// The column of predicted values: win, draw, loss, or numbers from -1 to 1
    #[arg(long = "value", value_name = "COLUMN")]
    value_column: Option<String>,
    /// The predicted values are X's, not those of the side to move
    #[arg(long)]
    values_for_x: bool,
    /// The predicted values are those of the side to move, from -1 to 1, even if they seem not to be
    #[arg(long, conflicts_with = "values_for_x")]
    values_for_mover: bool,
    /// The boards come before their moves, even if each seems to hold its move
    #[arg(long)]
    before_move: bool,
    /// A probability for each cell or column: a column of lists, or a range such as p0-p8
    #[arg(long = "policy", value_name = "COLUMNS")]
    policy_columns: Option<String>,
}

impl AnswerArgs {
    pub fn hints(&self) -> Hints {
        Hints::default()
            .move_column(self.move_column.as_deref())
            .move_pattern(self.move_pattern.clone())
            .value_column(self.value_column.as_deref())
            .policy_columns(self.policy_columns.as_deref())
            .values_for_x(self.values_for_x)
            .values_for_mover(self.values_for_mover)
            .before_move(self.before_move)
    }
}

/// A hint as it is typed into a shell.
fn as_a_flag(hint: &str, value: &str) -> String {
    let name = match hint {
        "style" => "move-style".into(),
        "move_column" | "value_column" | "policy_columns" => hint.split('_').take(1).collect(),
        _ => hint.replace('_', "-"),
    };
    if value.is_empty() { format!("--{name}") } else { format!("--{name} {}", for_a_shell(value)) }
}
