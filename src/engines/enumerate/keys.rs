//! Exact keys, kept for all the symmetric images of a board at once.
//!
//! A key has a digit in base 3 for each cell that the start leaves empty, five to a byte. The cells
//! go orbit by orbit, so the high bytes tell a part of the board that looks alike from all sides.
//! The least image then seldom changes with a stone in the low bytes, and the child stays in its
//! parent's [region](crate::cache::Regions).
//!
//! A stone adds a constant to each image's number, so a child's key costs `N` additions and a minimum.
//! Where a game has more than `N` symmetries, the other images are added up stone by stone.

use crate::cache::{KeyTable, Word};
use crate::game::{Board, Player, Position};

/// In a byte of a key.
const DIGITS: usize = 5;

/// The most images that are kept with a board: those of a cube.
pub(super) const MOST_KEPT: usize = 48;

/// Picks the instance of a generic function that suits the keys of a start.
macro_rules! at_width {
    ($start:expr, $function:ident) => {
        match KeyWidth::of($start) {
            KeyWidth { is_narrow: true, symmetries: ..=4 } => $function::<u64, 4>,
            KeyWidth { is_narrow: true, symmetries: ..=8 } => $function::<u64, 8>,
            KeyWidth { is_narrow: true, .. } => {
                $function::<u64, { $crate::engines::enumerate::keys::MOST_KEPT }>
            }
            KeyWidth { is_narrow: false, .. } => {
                $function::<u128, { $crate::engines::enumerate::keys::MOST_KEPT }>
            }
        }
    };
}
pub(super) use at_width;

/// How large a start's keys are, and how many images they have.
#[derive(Clone, Copy)]
pub(super) struct KeyWidth {
    pub is_narrow: bool,
    pub symmetries: usize,
}

impl KeyWidth {
    pub fn of(start: Position) -> Self {
        let bytes = (start.game().last_ply() - start.ply()).div_ceil(DIGITS);
        let is_narrow = 1 << (8 * bytes) <= KeyTable::<u64>::KEY_LIMIT + 1;
        Self { is_narrow, symmetries: start.game().symmetries().fixing(start.board()).count() }
    }

    pub fn word_bytes(self) -> f64 {
        if self.is_narrow { 8.0 } else { 16.0 }
    }

    /// How many times longer than usual a class takes, because of a large group of symmetries.
    pub fn effort(self) -> f64 {
        if self.symmetries > MOST_KEPT { self.symmetries as f64 / 4.0 } else { 1.0 }
    }
}

/// A board, with its number under each symmetry. Spare places repeat the identity.
#[derive(Clone, Copy)]
pub(super) struct Images<W, const N: usize> {
    pub board: Board,
    numbers: [W; N],
}

impl<W: Word, const N: usize> Images<W, N> {
    fn of_start(board: Board) -> Self {
        Self { board, numbers: [W::ZERO; N] }
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        let numbers = std::array::from_fn(|g| self.numbers[g] + other.numbers[g]);
        Self { board: self.board.joined(other.board), numbers }
    }
}

/// `[player][cell]`: one stone.
type StoneImages<W, const N: usize> = [Vec<Images<W, N>>; 2];

pub(super) struct Keys<W, const N: usize> {
    start: Images<W, N>,
    symmetries: usize,
    stones: StoneImages<W, N>,
    /// The stones under each further `N` symmetries.
    further: Vec<StoneImages<W, N>>,
    /// `[place in the key][digits]`: the stones that those digits stand for.
    parts: Vec<Vec<Images<W, N>>>,
}

impl<W: Word, const N: usize> Keys<W, N> {
    pub fn new(start: Position) -> Self {
        Self::with_units(start, |digit, _| {
            3_u128.pow((digit % DIGITS) as u32) << (digit / DIGITS * 8)
        })
    }

    /// These unpack the same keys, but into the [numbers](Board::number) that a book goes by.
    pub fn of_book(start: Position) -> Self {
        let empty = start.game().all() - start.board().occupied();
        Self::with_units(start, |_, cell| Board::EMPTY.with(Player::X, cell).number(empty))
    }

    /// `unit_of(digit, cell)` is what a stone of X there adds to a number.
    fn with_units(start: Position, unit_of: impl Fn(usize, usize) -> u128) -> Self {
        let (game, board) = (start.game(), start.board());
        let fixing: Vec<usize> = game.symmetries().fixing(board).collect();
        let orbits = game.symmetries().orbits().into_iter().rev();
        let empty: Vec<usize> =
            orbits.flat_map(|orbit| ((orbit & game.all()) - board.occupied()).iter()).collect();
        let mut unit = vec![W::ZERO; game.cells()];
        for (digit, &cell) in empty.iter().enumerate() {
            unit[cell] = W::truncate(unit_of(digit, cell));
        }
        let stone = |player, cell: usize, symmetries: &[usize]| {
            let numbers = std::array::from_fn(|n| {
                let unit = unit[game.symmetries().map(*symmetries.get(n).unwrap_or(&0))[cell]];
                if player == Player::X { unit } else { unit + unit }
            });
            Images { board: Board::EMPTY.with(player, cell), numbers }
        };
        let mut batches = fixing.chunks(N).map(|symmetries| -> StoneImages<W, N> {
            let of =
                |player| (0..game.cells()).map(|cell| stone(player, cell, symmetries)).collect();
            Player::BOTH.map(of)
        });
        let (stones, further) = (batches.next().expect("the identity fixes it"), batches.collect());
        let part = |cells: &[usize]| {
            let mut part = vec![Images::of_start(Board::EMPTY)];
            for &cell in cells {
                let with = |stone: &Vec<Images<W, N>>| {
                    part.iter().map(|p| p.plus(&stone[cell])).collect::<Vec<_>>()
                };
                part.extend(stones.each_ref().map(with).concat());
            }
            part
        };
        let parts = empty.chunks(DIGITS).map(part).collect();
        Self { start: Images::of_start(board), symmetries: fixing.len(), stones, further, parts }
    }

    #[inline(always)]
    pub fn unpack(&self, mut key: W) -> Images<W, N> {
        let mut images = self.start;
        for part in &self.parts {
            images = images.plus(&part[usize::from(key.into() as u8)]);
            key = key >> 8;
        }
        images
    }

    /// The key of the class that a stone of `player` on `cell` leads to.
    #[inline(always)]
    pub fn child(&self, parent: &Images<W, N>, player: Player, cell: usize) -> W {
        self.least(parent.plus(&self.stones[player as usize][cell]))
    }

    #[inline(always)]
    pub fn least(&self, Images { board, numbers }: Images<W, N>) -> W {
        let least = numbers.into_iter().fold(numbers[0], W::min);
        if self.has_further() { self.further_numbers(board).fold(least, W::min) } else { least }
    }

    #[inline(always)]
    pub fn class_size(&self, images: &Images<W, N>) -> usize {
        let is_own = |number: &W| *number == images.numbers[0];
        let mut fixing =
            images.numbers[..self.symmetries.min(N)].iter().copied().filter(is_own).count();
        if self.has_further() {
            fixing +=
                self.further_numbers(images.board).take(self.symmetries - N).filter(is_own).count();
        }
        if fixing == 1 { self.symmetries } else { self.symmetries / fixing }
    }

    /// Known to be false when the usual widths are compiled.
    #[inline(always)]
    fn has_further(&self) -> bool {
        N == MOST_KEPT && !self.further.is_empty()
    }

    fn further_numbers(&self, board: Board) -> impl Iterator<Item = W> {
        let played = move |player| board.of(player) - self.start.board.occupied();
        self.further.iter().flat_map(move |stones| {
            let mut sum = self.start;
            for player in Player::BOTH {
                played(player)
                    .iter()
                    .for_each(|cell| sum = sum.plus(&stones[player as usize][cell]));
            }
            sum.numbers
        })
    }
}
