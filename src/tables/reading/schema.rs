//! Where the boards are in a table, and how they are written.

use super::decoder::Decoder;
use super::header::Header;
use super::marks::Marks;
use super::record::Record;
use crate::game::{Board, Game, Player, Position, Wide};
use crate::support::error::Error;

/// How a row tells the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mover {
    /// The numbers of stones tell.
    Counts,
    Always(Player),
    Column(usize),
    /// This column names the side that began.
    Opener(usize),
    /// Either side may have begun, so the board tells. Where it does not, it is this side, if any.
    Board(Option<Player>),
}

/// What a row says.
#[derive(Debug)]
pub(crate) enum Reading {
    /// With `swapped`, O moved first, and the position has the colours exchanged.
    Reachable {
        position: Position,
        swapped: bool,
    },
    Unreachable(Board<Wide>, Error),
    Invalid,
    /// Either side could be to move.
    Open,
}

impl Reading {
    /// In the table's own colours.
    pub fn to_move(&self) -> Option<Player> {
        let &Self::Reachable { position, swapped } = self else { return None };
        Some(if swapped { position.to_move().opponent() } else { position.to_move() })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Schema {
    pub game: Game,
    /// One for the whole board, or one for each cell, bit or move.
    pub columns: Vec<usize>,
    pub(super) decoder: Decoder,
    pub to_move: Mover,
    pub header: Header,
    /// The most fields of any row.
    pub width: usize,
    /// The fields that a row is expected to have, where a slip could shift its cells.
    pub usual_width: Option<usize>,
}

impl Schema {
    /// The stones that a record shows, with those of any set-up.
    pub(super) fn board(&self, record: &Record) -> Option<Board<Wide>> {
        if let [column] = self.columns[..] {
            // Where a pattern finds several boards, none is picked.
            let mut boards =
                record.texts(column).filter_map(|it| self.decoder.board(self.game, &[it]));
            return boards.next().filter(|&first| boards.all(|other| other == first));
        }
        let fields = Vec::from_iter(self.columns.iter().map(|&column| record.field(column)));
        self.decoder.board(self.game, &fields)
    }

    /// Whether a field was read as marks or moves and nothing else.
    pub fn is_of_the_board(&self, record: &Record, reading: &Reading, column: usize) -> bool {
        self.columns.contains(&column)
            && !matches!(reading, Reading::Invalid)
            && record.texts(column).eq([record.field(column)])
    }

    /// Whether a record is neither a title, a header, a comment nor empty.
    pub(super) fn is_row(&self, record: &Record) -> bool {
        let names = &self.header.names;
        let repeats_header =
            self.header.line.is_some() && record.fields.get(..names.len()) == Some(names);
        // A row of spaces or of bare commas can be the empty board, if it has nothing else to hold.
        let is_empty_board = self.decoder.marks().is_some_and(Marks::allow_blanks)
            && self.width <= self.columns.len()
            && record.fields.len() >= self.columns.len()
            && self.board(record).is_some();
        let is_as_wide = record.width() > 1 && record.fields.len() == self.width;
        record.line >= self.header.first_row
            && !repeats_header
            && (record.width() > 0 || is_empty_board)
            && (!record.looks_like_a_comment || is_as_wide || self.has_stones(record))
    }

    pub fn read(&self, record: &Record) -> Reading {
        self.judge(record, self.board(record))
    }

    /// What a record says, given what [`Self::board`] makes of it.
    pub(super) fn judge(&self, record: &Record, shown: Option<Board<Wide>>) -> Reading {
        let (game, shown) = (self.game, shown.filter(|_| !self.has_shifted(record)));
        let Some(Ok(board)) = shown.map(|shown| game.without_setup(shown)) else {
            return Reading::Invalid;
        };
        match self.to_move {
            Mover::Counts => self.with_turn(board, None),
            Mover::Always(side) => self.with_turn(board, Some(side)),
            Mover::Board(if_open) => self.with_its_own_turn(board, if_open),
            Mover::Opener(column) => match self.decoder.player(record.field(column)) {
                Some(side) if board.ply() % 2 == 1 => self.with_turn(board, Some(side.opponent())),
                None => Reading::Invalid,
                side => self.with_turn(board, side),
            },
            Mover::Column(column) => match self.decoder.player(record.field(column)) {
                None if record.field(column).trim().is_empty() => {
                    self.with_its_own_turn(board, Some(game.mover(board)))
                }
                None => Reading::Invalid,
                side => self.with_turn(board, side),
            },
        }
    }

    /// The side to move is the one with which the board can arise.
    fn with_its_own_turn(&self, board: Board<Wide>, if_open: Option<Player>) -> Reading {
        let usual = self.game.mover(board);
        match [usual, usual.opponent()].map(|side| self.with_turn(board, Some(side))) {
            [as_usual @ Reading::Reachable { position, .. }, other @ Reading::Reachable { .. }] => {
                let gives_the_same = position.final_outcome().is_some() || board == Board::EMPTY;
                match if_open {
                    Some(side) if side != usual => other,
                    None if !gives_the_same => Reading::Open,
                    _ => as_usual,
                }
            }
            [_, other @ Reading::Reachable { .. }] => other,
            [as_usual, _] => as_usual,
        }
    }

    fn with_turn(&self, board: Board<Wide>, to_move: Option<Player>) -> Reading {
        let game = self.game;
        let swapped = to_move.is_some_and(|side| side != game.mover(board));
        // Moves have no colours, so they give the board of a game that X began in any case.
        let needs_swapping = swapped && self.decoder.marks().is_some();
        match (Position::new(game, if needs_swapping { board.swapped() } else { board }), swapped) {
            (Ok(position), _) if !swapped || game.is_fair() => {
                Reading::Reachable { position, swapped }
            }
            (Err(why), false) | (Err(why @ Error::TooLarge(_)), true) => {
                Reading::Unreachable(board, why)
            }
            _ => {
                let side = game.mover(board).opponent().capital();
                let why = format!("{} cannot arise with {side} to move", game.spell(board));
                Reading::Unreachable(board, Error::Unreachable(why))
            }
        }
    }

    fn has_stones(&self, record: &Record) -> bool {
        let begins_with_a_mark = !record.field(0).trim_start().starts_with("//");
        begins_with_a_mark && self.board(record).is_some_and(|board| board != Board::EMPTY)
    }

    /// With a field too many or too few, the cells may have shifted and still look like a board.
    fn has_shifted(&self, record: &Record) -> bool {
        let (Some(usual), Some(marks)) = (self.usual_width, self.decoder.marks()) else {
            return false;
        };
        let is_a_mark = |field| marks.channels() > 1 || marks.read(field, 0).is_some();
        record.width() > usual
            && (self.span().start > 0 || is_a_mark(record.field(self.span().end)))
            || record.fields.len() < usual && !marks.are_letters()
    }

    /// From the board's leftmost column to its rightmost.
    pub(super) fn span(&self) -> std::ops::Range<usize> {
        let columns = self.columns.iter().copied();
        columns.clone().min().unwrap_or(0)..columns.max().unwrap_or(0) + 1
    }
}
