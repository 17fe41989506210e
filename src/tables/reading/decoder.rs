//! The ways in which some fields of a row can stand for a board.

use super::marks::{self, Marks};
use super::order::CellOrder;
use super::parting::Expected;
use crate::game::{Board, Cells, Game, Notation, Player, Wide};

/// In bytes, with notes on its moves. Longer prose is not worth a try in each notation.
const LONGEST_GAME: usize = 1 << 14;

/// What fills a row of moves after the last.
const PADDING: [&str; 9] = ["", "?", "-", ".", "-1", "nan", "na", "none", "null"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Decoder {
    /// A mark for each cell, in one field or in a field each.
    Cells(Listing),
    /// The moves that led to the board, in one field or in a field each. With letters, they are
    /// columns that run together, and `a` is 10.
    Moves { notation: Notation, has_letters: bool },
}

/// How the cells of a board are listed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Listing {
    pub marks: Marks,
    pub order: CellOrder,
    /// Whether one-hot cells give all their first bits first: `x x x o o o`, not `x o x o x o`.
    pub in_planes: bool,
}

impl Decoder {
    /// The stones that `fields` show, with those of any set-up.
    pub fn board(&self, game: Game, fields: &[&str]) -> Option<Board<Wide>> {
        match (self, fields) {
            (Self::Cells(listing), _) if fields.len() == listing.len(game) => {
                listing.board(game, fields)
            }
            (Self::Cells(listing), [field]) => {
                listing.expected(game).find(field, |marks| listing.board(game, marks))
            }
            (Self::Cells(_), _) => None,
            (&Self::Moves { notation, has_letters }, _) => {
                let position =
                    notation.replay(game, &joined_moves(fields, notation)?, has_letters)?;
                Some(game.with_setup(position.wide()))
            }
        }
    }

    pub fn marks(&self) -> Option<&Marks> {
        match self {
            Self::Cells(listing) => Some(&listing.marks),
            Self::Moves { .. } => None,
        }
    }

    /// The side that a field names.
    pub fn player(&self, field: &str) -> Option<Player> {
        let by_name = || Player::BOTH.into_iter().find(|side| marks::plain(field) == side.name());
        self.marks().map_or_else(by_name, |marks| marks.player(field))
    }
}

impl Listing {
    /// The marks, or the bits, of a whole board.
    pub fn len(&self, game: Game) -> usize {
        game.cells() * self.marks.channels()
    }

    fn expected(&self, game: Game) -> Expected {
        Expected {
            marks: self.len(game),
            shape: (self.marks.channels() == 1)
                .then(|| [self.order.stretch(game), game.rows() * game.columns()]),
            has_blanks: self.marks.allow_blanks(),
            has_signs: !self.marks.are_letters(),
        }
    }

    fn board(&self, game: Game, marks: &[&str]) -> Option<Board<Wide>> {
        let (cells, channels) = (game.cells(), self.marks.channels());
        let bit = |place: usize, channel: usize| {
            let at =
                if self.in_planes { channel * cells + place } else { place * channels + channel };
            match &*marks::plain(marks[at]) {
                "1" | "true" => Some('1'),
                "0" | "false" => Some('0'),
                _ => None,
            }
        };
        let mut stones = [Cells::<Wide>::NONE; 2];
        #[allow(
            clippy::needless_range_loop,
            reason = "with several channels, a place has several marks"
        )]
        for place in 0..cells {
            let stone = if channels == 1 {
                self.marks.read(marks[place], place)
            } else {
                let bits: Option<String> =
                    (0..channels).map(|channel| bit(place, channel)).collect();
                self.marks.read(&bits?, place)
            };
            let cell = self.order.cell(game, place);
            match stone {
                Some(Some(player)) => stones[player as usize].0.set_bit(cell, true),
                // The game says which cells are blocked, so any mark will do for them.
                None if !game.is_blocked(cell) => return None,
                _ => {}
            }
        }
        Some(Board { x: stones[0], o: stones[1] })
    }
}

pub(super) fn is_padding(field: &str) -> bool {
    PADDING.contains(&&*marks::plain(field))
}

/// `None` if they are too long, if a move follows the padding, or if several fields are all blank.
fn joined_moves(fields: &[&str], notation: Notation) -> Option<String> {
    if let [field] = fields {
        return (field.len() <= LONGEST_GAME).then(|| field.to_string());
    }
    let is_no_move = |field: &&str| {
        is_padding(field) || notation.first_cell == Some(1) && marks::plain(field) == "0"
    };
    let (moves, rest) = fields.split_at(fields.iter().position(is_no_move).unwrap_or(fields.len()));
    let is_blank = fields.iter().all(|field| field.trim().is_empty());
    // The last comma keeps a lone `12` from being two moves.
    (rest.iter().all(is_no_move) && !is_blank).then(|| moves.join(",") + ",")
}
