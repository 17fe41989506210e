//! Stores only the ranks that the lines do not give away, and brings the others back.
//!
//! Most entries have a line, or a win at once for the mover. A tile finds those from the stones
//! alone, much sooner than a disk could hand them over:
//!
//! ```text
//! a column's lanes    0 7 3 0 7 7 1 0     0 has a line, and 7 wins at once
//! stored                  3       1
//! ```
//!
//! Where the disk is the limit, the 1 goes too: it is a loss in two, to a double threat.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::Codec;
use super::kept::{keep_lanes, spread_lanes};
use super::lookahead::prefetch_behind;
use super::ranks::{Ranks, RowShape};
use super::streamed::Streamed;
use super::strip::{STRIP, TileRows};
use super::vectors::{Vectorised, ZEROS, load, not_inlined, select, store};
use crate::dense::{ColumnKey, LANES, Layout, Section, Tile};
use crate::game::{Balanced, Board, Glance, Player, Position, Score};
use crate::support::memory::Chunk;

/// The ranks of a ply that are not stored, beside that of a line.
#[derive(Clone, Copy)]
pub(super) struct Omitted {
    win: Option<u8>,
    loss: Option<u8>,
    mover: Player,
    is_misere: bool,
}

impl Omitted {
    pub fn of(codec: Codec, ranks: Ranks) -> Self {
        let loss = ranks.loss_in_two().filter(|_| codec == Codec::Distant);
        Self { win: ranks.win_at_once(), loss, mover: ranks.mover(), is_misere: ranks.lined() > 0 }
    }

    /// Prepares [`Self::find`] for the rows that are loaded.
    #[inline(always)]
    fn find_threats(self, tile: &mut Tile) {
        if self.win.is_some() {
            tile.find_threats(self.mover);
        }
        if self.loss.is_some() {
            tile.find_double_threats(self.mover.opponent());
        }
    }

    /// Tells from the stones alone which `lanes` of some columns have which of these ranks.
    #[inline(always)]
    fn find(self, tile: &Tile, keys: &[ColumnKey], lanes: &mut [Lanes]) {
        let (masks, in_tile, columns) = (tile.masks(), tile.lanes(), lanes.iter_mut().zip(keys));
        let [own, other] = [self.mover, self.mover.opponent()].map(|player| tile.threats(player));
        let with = |key, (winning, losing): (u64, u64)| {
            let open = in_tile & !masks.lined(key);
            let (highest, rest) = (open & winning, open & !winning);
            Lanes { stored: rest & !losing, highest, lost: rest & losing }
        };
        if self.loss.is_some() {
            for (lanes, &key) in columns {
                *lanes = with(key, own.and_double_of(other, key));
            }
        } else if self.win.is_some() {
            for (lanes, &key) in columns {
                *lanes = with(key, (own.of(key), 0));
            }
        } else {
            for (lanes, &key) in columns {
                let highest = if self.is_misere { masks.lined(key) } else { 0 };
                *lanes = Lanes { highest, ..with(key, (0, 0)) };
            }
        }
    }

    /// Appends the other ranks of a solved strip to `undecided`. `lined` has its lanes with a line.
    #[inline(always)]
    pub fn keep_others<S: Simd>(
        self,
        simd: S,
        tile: &Tile,
        (lined, columns): (&[u64], &[Chunk]),
        undecided: &mut Vec<u8>,
    ) {
        let (mut lanes, in_tile) = ([0; STRIP], tile.lanes());
        let [win, loss] = [self.win, self.loss].map(|rank| rank.unwrap_or(u8::MAX));
        for ((lanes, lined), column) in lanes.iter_mut().zip(lined).zip(columns) {
            let ranks = load(simd, column);
            *lanes = in_tile & !(lined | (ranks.simd_eq(win) | ranks.simd_eq(loss)).to_bitmask());
        }
        keep_lanes(simd, &lanes[..lined.len()], columns, undecided);
    }
}

/// For each ply from the start's on, by seeded random boards. Each errs high by two standard errors.
pub(super) fn shares_by_ply(start: Position, codec: Codec) -> Vec<f64> {
    let (game, balanced) = (start.game(), Balanced::after(start));
    let samples = if codec == Codec::Distant { 10_000 } else { 1000 };
    let mut random = fastrand::Rng::with_seed(0);
    let share = |ply| {
        let is_undecided = |&board: &Board| {
            let scans = game.scan(board);
            let is_omitted = match game.glance_at(board, ply, scans) {
                Glance::Known(score) if score == Score::loss_on(ply + 2) => codec == Codec::Distant,
                glance => glance == Glance::Known(Score::win_on(ply + 1)),
            };
            !is_omitted && scans.iter().all(|scan| !scan.has_line)
        };
        let boards = (0..samples).map(|_| balanced.pick(ply, &mut random));
        let hits = boards.filter(is_undecided).count() as f64;
        ((hits + 2.0 * hits.sqrt() + 1.0) / f64::from(samples)).min(1.0)
    };
    (start.ply()..=game.last_ply()).map(share).collect()
}

/// The first half of `ranks` goes to the low nibbles, and the rest to the high ones.
pub(super) fn to_nibbles(ranks: &[u8]) -> Vec<u8> {
    let (low, high) = ranks.split_at(ranks.len().div_ceil(2));
    let pairs = low.iter().zip(high).map(|(low, high)| low | high << 4);
    pairs.chain(low.get(high.len()).copied()).collect()
}

/// Rebuilds the rows of a band. It tells whether each stretch had as many ranks as it needs.
pub(super) struct Restore<'a> {
    pub layout: &'a Layout,
    pub section: &'a Section,
    pub rows: Range<usize>,
    pub codec: Codec,
    /// The undecided ranks of each stretch, as nibbles if the section is packed.
    pub stored: &'a [Cow<'a, [u8]>],
    pub chunks: &'a mut [Chunk],
}

impl Vectorised for Restore<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> bool {
        let Self { layout, section, .. } = self;
        let (shape, ranks) = (RowShape::of(layout, section), Ranks::of(layout.game, section.ply));
        let rows = TileRows::of(layout, shape);
        let omitted = Omitted::of(self.codec, ranks);
        let (mut tile, mut undecided) = (Tile::new(layout, section), Vec::new());
        let mut tiles = self.chunks.chunks_mut(rows.side * rows.width);
        let ([mut columns, mut spare], mut lanes) =
            ([[ZEROS; STRIP]; 2], [Lanes::default(); STRIP]);
        for (stretch, stored) in layout.stretches(section, self.rows).zip(self.stored) {
            unpack(stored, shape.packed, &mut undecided);
            let mut used = 0;
            for (tile_rows, chunks) in layout.tiles(stretch).zip(&mut tiles) {
                tile.load(tile_rows);
                omitted.find_threats(&mut tile);
                let mut restored = Streamed::new(chunks);
                for (strip, keys) in tile.columns.chunks(STRIP).enumerate() {
                    prefetch_behind(keys);
                    not_inlined(
                        simd,
                        #[inline(always)]
                        || omitted.find(&tile, keys, &mut lanes),
                    );
                    let highest = u8x64::splat(simd, ranks.highest());
                    let more = not_inlined(
                        simd,
                        #[inline(always)]
                        || {
                            let (undecided, lanes) = (&undecided[used..], &lanes[..keys.len()]);
                            spread(undecided, lanes, highest, omitted.loss, &mut columns)
                        },
                    );
                    let Some(more) = more else { return false };
                    used += more;
                    let spans = &mut columns[..keys.len().next_multiple_of(2 * rows.side)];
                    rows.fill_from(
                        simd,
                        spans,
                        (&mut restored, shape.strip(rows.side, strip)),
                        &mut spare,
                    );
                }
            }
            if stored.len() != if shape.packed { used.div_ceil(2) } else { used } {
                return false;
            }
        }
        true
    }
}

/// Of one column. Its other lanes have rank 0.
#[derive(Clone, Copy, Default)]
struct Lanes {
    stored: u64,
    highest: u64,
    lost: u64,
}

/// A byte for each rank, and a spare chunk, so that the last ones too can be read as a vector.
#[inline(always)]
fn unpack(stored: &[u8], is_packed: bool, ranks: &mut Vec<u8>) {
    ranks.clear();
    if is_packed {
        ranks.extend(stored.iter().map(|both| both & 0x0f));
        ranks.extend(stored.iter().map(|both| both >> 4));
    } else {
        ranks.extend_from_slice(stored);
    }
    ranks.extend([0; LANES]);
}

/// Returns how many of the `undecided` ranks it took, or `None` if there are too few.
#[inline(always)]
fn spread<S: Simd>(
    undecided: &[u8],
    lanes: &[Lanes],
    highest: u8x64<S>,
    loss: Option<u8>,
    columns: &mut [Chunk],
) -> Option<usize> {
    let mut used = 0;
    for (lanes, column) in lanes.iter().zip(columns) {
        let next = undecided.get(used..)?.first_chunk()?;
        used += lanes.stored.count_ones() as usize;
        let mut ranks =
            select(lanes.highest, highest, spread_lanes(highest.simd, lanes.stored, next));
        if let Some(loss) = loss {
            ranks = select(lanes.lost, u8x64::splat(highest.simd, loss), ranks);
        }
        store(ranks, column);
    }
    Some(used)
}
