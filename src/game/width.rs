//! The two widths of a set of cells: `u64` for *small* boards of up to 64 cells, and [`Wide`] for
//! *large* ones. Types that have a width are narrow unless they say otherwise, so the engines and the
//! books, which take only small boards, never mention it.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{Add, BitAnd, BitOr, BitXor, IndexMut, Not, Shl, Shr, Sub};

use super::outcome::Points;
use super::{Board, Game, Scan, Sets};

pub(crate) type Wide = ruint::aliases::U512;

/// Evaluates `$body` with `$width` as the name of the narrowest width that holds `$game`.
macro_rules! by_width {
    ($game:expr, $width:ident => $body:expr) => {
        if $game.is_large() {
            type $width = $crate::game::Wide;
            $body
        } else {
            type $width = u64;
            $body
        }
    };
}
pub(crate) use by_width;

/// An unsigned integer, as a set of its bits.
pub(crate) trait Bits:
    Copy
    + Send
    + Sync
    + Ord
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u64, Output = Self>
    + Shr<u64, Output = Self>
{
    const NONE: Self;
    const ONE: Self;

    fn len(self) -> usize;

    /// The number of the lowest bit.
    fn first(self) -> usize;

    fn without_lowest(self) -> Self;

    fn widened(self) -> Wide;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn lowest(self) -> Self {
        self ^ self.without_lowest()
    }

    /// Each cell as a set of its own.
    #[inline(always)]
    fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let cell = self.lowest();
            self = self ^ cell;
            cell.any().then_some(cell)
        })
    }
}

macro_rules! bits {
    ($($word:ty: $none:expr, $one:expr, $widened:expr;)*) => {$(
        #[allow(clippy::unnecessary_cast)]
        impl Bits for $word {
            const NONE: Self = $none;
            const ONE: Self = $one;

            #[inline(always)]
            fn len(self) -> usize {
                self.count_ones() as usize
            }

            #[inline(always)]
            fn first(self) -> usize {
                self.trailing_zeros() as usize
            }

            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub($one)
            }

            #[inline(always)]
            fn widened(self) -> Wide {
                $widened(self)
            }
        }
    )*};
}

bits! {
    u64: 0, 1, |word| u128::widened(u128::from(word));
    u128: 0, 1, |word| Wide::from_limbs([word as u64, (word >> 64) as u64, 0, 0, 0, 0, 0, 0]);
    Wide: Wide::ZERO, Wide::ONE, std::convert::identity;
}

pub(crate) trait Width: Bits + Default + Hash + Debug + 'static {
    const CELLS: usize;
    const ALL: Self;
    const IS_WIDE: bool = Self::CELLS > 64;
    /// What a [score](super::Score) is counted in.
    type Points: Points;
    /// Wide tables lie on the heap, since a search may have one for each of 512 plies.
    type PerCell<T: Copy>: IndexMut<usize, Output = T> + AsRef<[T]>;
    /// With a place for each of as many disjoint pairs as there can be, and one more.
    type PerPair<T: Copy>: IndexMut<usize, Output = T> + AsRef<[T]> + AsMut<[T]>;

    /// The words of two sets, and one more.
    type Key: AsRef<[u64]>;

    fn key(word: impl FnMut(usize) -> u64) -> Self::Key;

    fn per_cell<T: Copy>(each: T) -> Self::PerCell<T>;

    fn per_pair<T: Copy>(each: T) -> Self::PerPair<T>;

    /// Its 64-bit parts, the lowest first.
    fn limbs(&self) -> &[u64];

    fn from_limbs(limb: impl FnMut(usize) -> u64) -> Self;

    fn has_bit(&self, place: usize) -> bool;

    fn with_bit(self, place: usize) -> Self;

    /// Any game has wide sets, and only a small one has narrow ones.
    fn sets(game: Game) -> &'static Sets<Self>;

    fn scan(game: Game, board: Board<Self>) -> [Scan<Self>; 2];
}

impl Width for u64 {
    const CELLS: usize = 64;
    const ALL: Self = Self::MAX;
    type Points = i8;
    type PerCell<T: Copy> = [T; 64];
    type PerPair<T: Copy> = [T; 33];
    type Key = [u64; 3];

    #[inline(always)]
    fn key(word: impl FnMut(usize) -> u64) -> Self::Key {
        std::array::from_fn(word)
    }

    #[inline(always)]
    fn per_pair<T: Copy>(each: T) -> [T; 33] {
        [each; _]
    }

    #[inline(always)]
    fn per_cell<T: Copy>(each: T) -> [T; 64] {
        [each; _]
    }

    #[inline(always)]
    fn limbs(&self) -> &[u64] {
        std::slice::from_ref(self)
    }

    #[inline(always)]
    fn from_limbs(mut limb: impl FnMut(usize) -> u64) -> Self {
        limb(0)
    }

    #[inline(always)]
    fn has_bit(&self, place: usize) -> bool {
        self >> place & 1 != 0
    }

    #[inline(always)]
    fn with_bit(self, place: usize) -> Self {
        self | 1 << place
    }

    #[inline(always)]
    fn sets(game: Game) -> &'static Sets<Self> {
        debug_assert!(!game.is_large());
        &game.0.narrow
    }

    #[inline(always)]
    fn scan(game: Game, board: Board) -> [Scan; 2] {
        game.0.scanner.scan(board)
    }
}

impl Width for Wide {
    const CELLS: usize = 512;
    const ALL: Self = Self::MAX;
    type Points = i16;
    type PerCell<T: Copy> = Vec<T>;
    type PerPair<T: Copy> = Vec<T>;
    type Key = [u64; 17];

    #[inline(always)]
    fn key(word: impl FnMut(usize) -> u64) -> Self::Key {
        std::array::from_fn(word)
    }

    fn per_pair<T: Copy>(each: T) -> Vec<T> {
        vec![each; Self::CELLS / 2 + 1]
    }

    fn per_cell<T: Copy>(each: T) -> Vec<T> {
        vec![each; Self::CELLS]
    }

    #[inline(always)]
    fn limbs(&self) -> &[u64] {
        self.as_limbs()
    }

    #[inline(always)]
    fn from_limbs(limb: impl FnMut(usize) -> u64) -> Self {
        Self::from_limbs(std::array::from_fn(limb))
    }

    #[inline(always)]
    fn has_bit(&self, place: usize) -> bool {
        self.bit(place)
    }

    #[inline(always)]
    fn with_bit(mut self, place: usize) -> Self {
        self.set_bit(place, true);
        self
    }

    #[inline]
    fn sets(game: Game) -> &'static Sets<Self> {
        game.0.wide.get_or_init(|| Sets::of(&game.0.definition))
    }

    fn scan(game: Game, board: Board<Self>) -> [Scan<Self>; 2] {
        Scan::line_by_line(Self::sets(game), board)
    }
}
