//! The packets of a sweep under gravity: some rows of one section, a score for each quiet entry.

use super::format::{IndexEntry, MOST_PACKET_BYTES};
use super::frame::decompress;
use super::stored::StoredLanes;
use crate::dense::LANES;
use crate::dense::gravity::{Filling, GravityLayout, QuietFinder, QuietTile, Sliced, Thirds};
use crate::game::{Board, set_bits};

/// ```text
/// | the centre's number (48 bits) | X's stones on the left (8) | O's (8) | the left filling (64) |
/// ```
pub(super) fn key(centre: Filling, row: Filling) -> u128 {
    let [x, o] = row.stones().0;
    (centre.number() as u128) << 80 | ((x << 8 | o) as u128) << 64 | u128::from(row.0)
}

pub(super) struct GravityPlaces {
    centre: Filling,
    rows: Vec<Filling>,
    columns: Vec<Filling>,
    stored: StoredLanes,
}

impl GravityPlaces {
    /// Also returns the scores. Entries that no game reaches are dropped.
    pub fn unpack(
        layout: &GravityLayout,
        entry: &IndexEntry,
        packed: &[u8],
    ) -> Option<(Self, Vec<u8>)> {
        let (thirds, ply, first) =
            (layout.thirds, usize::from(entry.ply), Filling(entry.key as u64));
        let &centre = layout.centres.iter().find(|&&centre| key(centre, first) == entry.key)?;
        layout.wings[0].number(first.stones())?;
        let listed = layout.listed(0, centre, first.stones());
        let rows =
            listed[listed.binary_search(&first).ok()?..].get(..entry.count as usize)?.to_vec();
        let columns = layout.listed(1, centre, thirds.column_group(ply, centre, first.stones())?);
        if rows.len().next_multiple_of(LANES) as u64 * columns.len() as u64 > MOST_PACKET_BYTES {
            return None;
        }
        let (finder, mut tile) = (QuietFinder::new(thirds, centre), QuietTile::default());
        let codes = finder.codes(&columns);
        let mut quiet = vec![0; rows.len().div_ceil(LANES) * columns.len()];
        for (rows, lanes) in rows.chunks(LANES).zip(quiet.chunks_mut(columns.len().max(1))) {
            finder.load(rows, &Sliced::new(thirds.left, rows), &mut tile);
            tile.find(&codes, 0, lanes);
        }
        let count = quiet.iter().map(|lanes| lanes.count_ones() as usize).sum();
        let mut scores = decompress(packed, count).filter(|scores| scores.len() == count)?;
        let unreachable = thirds.game.score_after_line::<i8>(ply).0 as u8;
        let (mut stored, mut unread) = (StoredLanes::default(), &scores[..]);
        for lanes in quiet {
            let scores = unread.split_off(..lanes.count_ones() as usize)?;
            let dropped = set_bits(lanes).zip(scores).filter(|&(_, &score)| score == unreachable);
            stored.push(match scores.contains(&unreachable) {
                true => dropped.fold(lanes, |lanes, (lane, _)| lanes ^ 1 << lane),
                false => lanes,
            });
        }
        scores.retain(|&score| score != unreachable);
        Some((Self { centre, rows, columns, stored }, scores))
    }

    pub fn bytes(&self) -> usize {
        self.stored.bytes() + size_of_val(&*self.rows) + size_of_val(&*self.columns)
    }

    pub fn index_of(&self, [centre, row, column]: [Filling; 3]) -> Option<usize> {
        let row = self.rows.binary_search(&row).ok().filter(|_| centre == self.centre)?;
        let column = self.columns.binary_search(&column).ok()?;
        self.stored.spot(row / LANES * self.columns.len() + column, row % LANES).index()
    }

    pub fn board(&self, thirds: Thirds, index: usize) -> Board {
        let ((word, lane), columns) = (self.stored.word_and_lane(index), self.columns.len());
        thirds.board(
            self.centre,
            self.rows[word / columns * LANES + lane],
            self.columns[word % columns],
        )
    }
}
