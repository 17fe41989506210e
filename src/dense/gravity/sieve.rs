//! Finds the lines and threats of 64 rows at a time, in any column.
//!
//! Given the centre, a line is complete where the row holds its left places and the column its
//! right ones. That is a *clause*. A column's *code* has a bit for each clause whose right side it
//! meets, and a tile's *tables* give, for each byte of a code, the rows that meet the left side of
//! any of those clauses. So eight clauses cost one look-up, for 64 positions.

use super::{Filling, Strip, Thirds, counted_lines};
use crate::dense::{LANES, Used, transpose_bits};
use crate::game::{Cells, Player, set_bits};

/// What a clause asks of one wing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum WingDemand {
    Nothing,
    /// The player has all these places.
    All(Player, u32),
    /// The player has all these places but one, which is playable.
    AllButOne(Player, u32),
}

impl WingDemand {
    fn all(player: Player, places: u32) -> Self {
        if places == 0 { Self::Nothing } else { Self::All(player, places) }
    }

    fn all_but_one(player: Player, places: u32) -> Option<Self> {
        (places != 0).then_some(Self::AllButOne(player, places))
    }
}

/// Up to 64 fillings, turned on their side: for each place, a bit for each filling.
pub(crate) struct Sliced {
    /// The lanes that have a filling.
    pub lanes: u64,
    stones: [[u64; 32]; 2],
    playable: [u64; 32],
}

impl Sliced {
    pub fn new(strip: Strip, fillings: &[Filling]) -> Self {
        let mut words = [0; LANES];
        words.iter_mut().zip(fillings).for_each(|(word, filling)| *word = filling.0);
        transpose_bits(&mut words, Used::RowsAfter(LANES), |a, b, distance, low| {
            let differing = (*a >> distance ^ *b) & low;
            (*a, *b) = (*a ^ differing << distance, *b ^ differing);
        });
        let (lanes, (x, occupied)) = (Cells::below(fillings.len()).0, words.split_at(32));
        let below = |place: usize| place.checked_sub(strip.width).map_or(lanes, |at| occupied[at]);
        Self {
            lanes,
            stones: [
                std::array::from_fn(|at| x[at]),
                std::array::from_fn(|at| occupied[at] ^ x[at]),
            ],
            playable: std::array::from_fn(|place| below(place) & !occupied[place]),
        }
    }

    fn meeting_any(&self, needs: &[WingDemand]) -> u64 {
        let walk = |player: Player, places: u32| {
            set_bits(places.into()).fold((self.lanes, 0), |(all, all_but_one), place| {
                let own = self.stones[player as usize][place];
                (all & own, all_but_one & own | all & self.playable[place])
            })
        };
        let meeting = |&need| match need {
            WingDemand::Nothing => self.lanes,
            WingDemand::All(player, places) => walk(player, places).0,
            WingDemand::AllButOne(player, places) => walk(player, places).1,
        };
        needs.iter().map(meeting).fold(0, |any, lanes| any | lanes)
    }
}

/// A position passes through if, for some clause, its row meets any need on the left and its
/// column any on the right.
pub(crate) struct Sieve {
    thirds: Thirds,
    clauses: Vec<[Vec<WingDemand>; 2]>,
}

/// For each eight clauses, a byte for each column.
pub(crate) struct Codes(Vec<Vec<u8>>);

/// For each eight clauses, the lanes that each byte lets through.
#[derive(Default)]
pub(crate) struct Tables(Vec<[u64; 256]>);

impl Sieve {
    /// For the lines across both wings that `centre` has its part of, and `earlier` has not.
    pub fn lines(thirds: Thirds, centre: Filling, earlier: Option<Filling>) -> Self {
        Self::new(thirds, lines(thirds, centre, earlier).filter(is_across).collect())
    }

    /// For the positions that a book leaves out: those with a line or a threat.
    pub fn lines_and_threats(thirds: Thirds, centre: Filling) -> Self {
        let threats =
            Player::BOTH.into_iter().flat_map(|player| threats(thirds, centre, player, true));
        Self::new(thirds, lines(thirds, centre, None).filter(is_across).chain(threats).collect())
    }

    /// For the stone that `player` can put on `centre`. The first finds where it makes a line. The
    /// second finds where else its outcome is of no interest: there is a line already, the opponent
    /// then wins at once, or a move on a wing does, unless `every_move` matters.
    pub fn centre_move(
        thirds: Thirds,
        centre: Filling,
        player: Player,
        every_move: bool,
    ) -> [Self; 2] {
        let taller = centre.with(player, thirds.centre.playable(centre));
        let of_no_interest = (lines(thirds, centre, None).filter(is_across))
            .chain(threats(thirds, centre, player, false).filter(|_| !every_move))
            .chain(threats(thirds, taller, player.opponent(), true));
        [lines(thirds, taller, Some(centre)).collect(), of_no_interest.collect()]
            .map(|needs| Self::new(thirds, needs))
    }

    /// Merges the pairs that ask the same of the right wing, and those that ask nothing of the left.
    fn new(thirds: Thirds, mut needs: Vec<[WingDemand; 2]>) -> Self {
        let right_only: Vec<_> = needs
            .extract_if(.., |[left, _]| *left == WingDemand::Nothing)
            .map(|[_, right]| right)
            .collect();
        needs.sort_unstable_by_key(|&[_, right]| right);
        let merged = |pairs: &[[WingDemand; 2]]| {
            [pairs.iter().map(|pair| pair[0]).collect(), vec![pairs[0][1]]]
        };
        let mut clauses: Vec<_> = needs.chunk_by(|a, b| a[1] == b[1]).map(merged).collect();
        clauses.extend((!right_only.is_empty()).then(|| [vec![WingDemand::Nothing], right_only]));
        Self { thirds, clauses }
    }

    pub fn codes(&self, columns: &[Filling]) -> Codes {
        /// Byte `n` of the result is bit `n` of `byte`.
        fn spread(byte: u8) -> u64 {
            let copies = (u64::from(byte) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
            (copies + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101
        }
        let mut codes: Vec<_> =
            self.clauses.chunks(8).map(|_| Vec::with_capacity(columns.len())).collect();
        for columns in columns.chunks(LANES).filter(|_| !self.clauses.is_empty()) {
            let sliced = Sliced::new(self.thirds.right, columns);
            for (codes, clauses) in codes.iter_mut().zip(self.clauses.chunks(8)) {
                let mut bytes = [0_u64; 8];
                for (bit, [_, right]) in clauses.iter().enumerate() {
                    let lanes = sliced.meeting_any(right).to_le_bytes();
                    bytes
                        .iter_mut()
                        .zip(lanes)
                        .for_each(|(all, lanes)| *all |= spread(lanes) << bit);
                }
                codes.extend(&bytes.map(u64::to_le_bytes).as_flattened()[..columns.len()]);
            }
        }
        Codes(codes)
    }

    #[inline(always)]
    pub fn fill_tables(&self, rows: &Sliced, Tables(tables): &mut Tables) {
        tables.resize(self.clauses.len().div_ceil(8), [0; 256]);
        for (table, clauses) in tables.iter_mut().zip(self.clauses.chunks(8)) {
            for (bit, [left, _]) in clauses.iter().enumerate() {
                let (lanes, (without, with)) =
                    (rows.meeting_any(left), table.split_at_mut(1 << bit));
                with.iter_mut().zip(without).for_each(|(with, without)| *with = *without | lanes);
            }
        }
    }
}

impl Tables {
    /// Adds the rows that pass through to `found`, which has a word for each column from `first` on.
    #[inline(always)]
    pub fn sift(&self, Codes(codes): &Codes, first: usize, found: &mut [u64]) {
        let (mut tables, mut codes) = (&self.0[..], &codes[..]);
        sift_by::<4>(&mut tables, &mut codes, first, found);
        sift_by::<2>(&mut tables, &mut codes, first, found);
        sift_by::<1>(&mut tables, &mut codes, first, found);
    }
}

/// Takes `N` tables at a time off the front, so that `found` is loaded and stored less often.
#[inline(always)]
fn sift_by<const N: usize>(
    tables: &mut &[[u64; 256]],
    codes: &mut &[Vec<u8>],
    first: usize,
    found: &mut [u64],
) {
    let ((some_tables, other_tables), (some_codes, other_codes)) =
        (tables.as_chunks::<N>(), codes.as_chunks::<N>());
    for (tables, codes) in some_tables.iter().zip(some_codes) {
        let mut bytes = [&[][..]; N];
        for (bytes, codes) in bytes.iter_mut().zip(codes) {
            *bytes = &codes[first..first + found.len()];
        }
        for (column, lanes) in found.iter_mut().enumerate() {
            let mut any = *lanes;
            for (table, bytes) in tables.iter().zip(bytes) {
                any |= table[usize::from(bytes[column])];
            }
            *lanes = any;
        }
    }
    (*tables, *codes) = (other_tables, other_codes);
}
fn lines(
    thirds: Thirds,
    centre: Filling,
    earlier: Option<Filling>,
) -> impl Iterator<Item = [WingDemand; 2]> {
    Player::BOTH.into_iter().flat_map(move |player| {
        counted_lines(thirds.game, player).filter_map(move |cells| {
            let has_part = |centre: Filling| thirds.centre.places(cells) & !centre.of(player) == 0;
            let needs = [thirds.left, thirds.right]
                .map(|strip| WingDemand::all(player, strip.places(cells)));
            (has_part(centre) && !earlier.is_some_and(has_part)).then_some(needs)
        })
    })
}

/// No listed filling holds a line that is not.
fn is_across(needs: &[WingDemand; 2]) -> bool {
    !needs.contains(&WingDemand::Nothing)
}

/// The ways in which `player` can win with one stone: on a wing, and perhaps `in_centre`.
fn threats(
    thirds: Thirds,
    centre: Filling,
    player: Player,
    in_centre: bool,
) -> impl Iterator<Item = [WingDemand; 2]> {
    let ways = move |cells: Cells| {
        let [left, right] = [thirds.left, thirds.right].map(|strip| strip.places(cells));
        let [all_left, all_right] = [left, right].map(|places| WingDemand::all(player, places));
        match thirds.centre.places(cells) & !centre.of(player) {
            0 => [
                WingDemand::all_but_one(player, left).map(|one| [one, all_right]),
                WingDemand::all_but_one(player, right).map(|one| [all_left, one]),
            ],
            lack if in_centre && lack == thirds.centre.playable(centre) => {
                [Some([all_left, all_right]), None]
            }
            _ => [None, None],
        }
    };
    counted_lines(thirds.game, player)
        .filter(move |_| !thirds.game.rules().misere)
        .flat_map(ways)
        .flatten()
}
