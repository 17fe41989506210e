//! A fixed place for every position under gravity, shared by the sweep and the book.
//!
//! The board is cut into a left wing, the centre column and a right wing. For each filling of the
//! centre, each wing *lists* its fillings that make no line with it, in groups by their stone
//! counts. A *section* holds the positions of one centre, one left group and one ply:
//!
//! ```text
//!   left  centre  right         centre x, left group (1 X, 1 O), ply 4; so the right has one O
//!   . . |   .   | . .                     right:  . .   . .
//!   . . |   .   | . .                             . o   o .
//!   x o |   x   | . o           left:  x o         *     .        * is the board on the left
//!                                      o x         .     .
//!                                      ...
//! ```
//!
//! A move on the left leads to another row, one on the right to another column, and one in the
//! centre to the same fillings under a taller centre. Lines that touch both wings are all that is
//! left for a [`Sieve`] to find.

mod quiet;
mod sieve;
mod strip;
mod wing;

use std::cmp::Ordering;
use std::sync::Arc;

pub(crate) use quiet::{QuietFinder, QuietTile};
pub(crate) use sieve::{Codes, Sieve, Sliced, Tables};
pub(crate) use strip::{Filling, StoneCounts, Strip};
pub(crate) use wing::{NO_MOVE, Parts, Wing};

use crate::game::{Board, Cells, Game, Player};

/// Connect Four has 1.4 million and 111. Near these, one centre's share takes hundreds of gigabytes.
const MOST_WING_FILLINGS: usize = 1 << 25;
const MOST_STACKS: usize = 1 << 13;

/// The three strips of a board. If a board of even width has a centre, its left wing is the wider.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Thirds {
    pub game: Game,
    pub left: Strip,
    pub centre: Strip,
    pub right: Strip,
}

impl Thirds {
    /// A small board of even width has no centre. That takes more memory, as all of it is one
    /// branch, but its sections are far larger and half of them are mirror images.
    pub fn of(game: Game) -> Self {
        const MOST_WING_BITS: usize = 18;
        let is_small = (game.rows() + 1) * (game.columns() / 2) <= MOST_WING_BITS;
        Self::with_centre(game, !(is_small && game.columns().is_multiple_of(2)))
    }

    /// A board of odd width must have one.
    pub fn with_centre(game: Game, has_centre: bool) -> Self {
        let (left, centre) = (game.columns() / 2, usize::from(has_centre));
        Self {
            game,
            left: Strip::from_left(game, 0, left),
            centre: Strip::from_left(game, left, centre),
            right: Strip::from_right(game, game.columns() - centre - left),
        }
    }

    pub fn has_centre(self) -> bool {
        self.centre.width > 0
    }

    /// Whether the mirror keeps the centre, and so exchanges a section's rows and columns.
    pub fn is_mirrored(self) -> bool {
        self.left.width == self.right.width
    }

    pub fn board(self, centre: Filling, row: Filling, column: Filling) -> Board {
        self.centre.board(centre).joined(self.left.board(row)).joined(self.right.board(column))
    }

    pub fn mirror(self, board: Board) -> Board {
        let symmetries = self.game.symmetries();
        symmetries.image(symmetries.len() - 1, board)
    }

    /// Of some `rows`, those that are in a symmetric position with `centre`, each with its column.
    pub fn twins(
        self,
        centre: Filling,
        rows: &[Filling],
    ) -> impl Iterator<Item = (usize, Filling)> {
        let compare = self.compare_with(centre);
        let column = move |row| match self.is_mirrored() {
            true => row,
            false => self.right.filling(self.mirror(self.left.board(row))),
        };
        let fitting = rows.iter().enumerate().filter(move |&(_, &row)| compare(row).is_eq());
        fitting.map(move |(number, &row)| (number, column(row)))
    }

    /// The mirror of an even board exchanges the centre with the left wing's last column. This
    /// compares that column of a row with `centre`. On an odd board all rows are equal to it.
    pub fn compare_with(self, centre: Filling) -> impl Fn(Filling) -> Ordering {
        let (width, rows) =
            (self.left.width, if self.is_mirrored() { 0 } else { self.game.rows() });
        let in_last_column = |stack: u64| -> u64 {
            (0..rows)
                .map(|height| (stack >> height & (1 << 32 | 1)) << (height * width + width - 1))
                .sum()
        };
        let (column, centre) = (in_last_column(!0), in_last_column(centre.0));
        move |row| (row.0 & column).cmp(&centre)
    }

    /// What the right wing holds on `ply`, given the stones of the other two strips.
    pub fn column_group(
        self,
        ply: usize,
        centre: Filling,
        row_group: StoneCounts,
    ) -> Option<StoneCounts> {
        let left = |player: Player| {
            let elsewhere = centre.stones().0[player as usize] + row_group.0[player as usize];
            self.game.stones_at(ply, player).checked_sub(elsewhere)
        };
        Some(StoneCounts([left(Player::X)?, left(Player::O)?]))
            .filter(|stones| stones.total() <= self.right.len())
    }
}

/// A line that misses one wing is complete if the centre holds its *part* of it, and the other
/// wing the rest. There are few distinct parts: none, or one cell, on all boards but a torus. So
/// one `and` of two [`Parts`] says whether a filling makes a line with a centre.
pub(crate) struct GravityLayout {
    pub thirds: Thirds,
    /// Left and right. Where they are equally wide, they are one.
    pub wings: [Arc<Wing>; 2],
    /// The fillings of the centre, each before those that grow from it.
    pub centres: Vec<Filling>,
    parts: Vec<u32>,
}

impl GravityLayout {
    pub fn new(thirds: Thirds) -> Result<Self, &'static str> {
        let game = thirds.game;
        const TOO_LARGE: &str = "a column or a wing of its board has too many fillings to list";
        if !game.rules().gravity {
            return Err("its stones do not fall");
        } else if game.rules().exact {
            return Err("under `exact` a further stone can undo a line");
        } else if game.layers() > 1 {
            return Err("under gravity it takes only flat boards");
        } else if !game.is_uniform() {
            return Err("under gravity it takes no set-up and no listed sets, and X must begin");
        } else if thirds.right.width > thirds.left.width {
            return Err("a board of odd width needs a centre");
        }
        let mut stacks = stacks(game).ok_or(TOO_LARGE)?;
        if stacks.len().saturating_pow(thirds.left.width as u32) > MOST_WING_FILLINGS {
            return Err(TOO_LARGE);
        }
        let mut parts: Vec<u32> =
            game.lines_of(Player::X).iter().map(|line| thirds.centre.places(line.cells)).collect();
        parts.sort_unstable();
        parts.dedup();
        if parts.len() > u64::BITS as usize {
            return Err("its lines wrap round the centre in more than 64 ways");
        }
        let wing = |strip: Strip, other: Strip| {
            let split = |cells: Cells| {
                let part = parts.partition_point(|&part| part < thirds.centre.places(cells));
                (strip.places(cells), 1 << part)
            };
            let lines = Player::BOTH.map(|player| {
                let cells = counted_lines(game, player);
                cells.filter(|&cells| other.places(cells) == 0).map(split).collect()
            });
            Arc::new(Wing::new(strip, &stacks, lines))
        };
        let left = wing(thirds.left, thirds.right);
        let right =
            if thirds.is_mirrored() { left.clone() } else { wing(thirds.right, thirds.left) };
        stacks.truncate(if thirds.has_centre() { MOST_STACKS } else { 1 });
        Ok(Self { thirds, wings: [left, right], centres: stacks, parts })
    }

    /// The parts that each player holds in `centre`.
    pub fn parts_in(&self, centre: Filling) -> Parts {
        Player::BOTH.map(|player| {
            let held = self.parts.iter().map(|part| part & !centre.of(player) == 0);
            held.rev().fold(0, |parts, is_held| parts << 1 | u64::from(is_held))
        })
    }

    /// The listed fillings of one group of a wing, in ascending order.
    pub fn listed(&self, wing: usize, centre: Filling, stones: StoneCounts) -> Vec<Filling> {
        let (group, held) = (self.wings[wing].group(stones), self.parts_in(centre));
        let fillings = group.fillings.iter().zip(&group.wanted);
        fillings
            .filter(|(_, wanted)| is_listed(wanted, &held))
            .map(|(&filling, _)| filling)
            .collect()
    }
}

/// Whether a filling that wants some parts makes no line with a centre that holds some.
#[inline]
pub(crate) fn is_listed(wanted: &Parts, held: &Parts) -> bool {
    wanted[0] & held[0] | wanted[1] & held[1] == 0
}

/// The lines that end the game when `player` makes them.
fn counted_lines(game: Game, player: Player) -> impl Iterator<Item = Cells> {
    game.lines_of(player).iter().map(|line| line.cells)
}

/// The fillings of one column in which only the last stone may have made a line, each before those
/// that grow from it. `None` if there are too many.
fn stacks(game: Game) -> Option<Vec<Filling>> {
    let column = Strip::from_left(game, 0, 1);
    let (mut found, mut waiting) = (Vec::new(), vec![Filling::EMPTY]);
    while let Some(stack) = waiting.pop() {
        found.push(stack);
        if found.len() > MOST_STACKS || game.rows() > u32::BITS as usize {
            return None;
        }
        let (board, above) = (column.board(stack), column.playable(stack));
        if above != 0 && !Player::BOTH.iter().any(|&player| game.has_line(board, player)) {
            waiting.extend([Player::O, Player::X].map(|player| stack.with(player, above)));
        }
    }
    Some(found)
}
