//! Packs and unpacks packets. Each is one zstd frame.
//!
//! ```text
//! dense, gravity:  | a score per quiet entry: tile by tile, column by column, lane by lane |
//! sorted:          | a score per key | the gaps between the keys, as LEB128 |
//! ```

use std::cmp::Reverse;
use std::ops::Range;

use super::frame::{LONG_MATCHES, USUAL_MATCHES, compress, decompress};
use super::gravity::{self, GravityPlaces};
use super::stored::{Spot, StoredLanes};
use crate::dense::gravity::Filling;
use crate::dense::{Address, LANES, Layout, Section, Tile};
use crate::game::{Player, Score};
use crate::support::error::Result;

/// The most keys in a sorted packet.
const MOST_KEYS: usize = 1 << 16;

/// A compressed packet, ready to be written.
#[derive(Clone)]
pub(crate) struct Packet {
    pub ply: usize,
    pub key: u128,
    pub count: usize,
    pub bytes: Vec<u8>,
}

impl Packet {
    /// Packets are written from the last ply to the first, and by ascending key within a ply.
    pub fn order(&self) -> (Reverse<usize>, u128) {
        (Reverse(self.ply), self.key)
    }

    pub fn dense(section: &Section, rows: Range<usize>, bytes: Vec<u8>) -> Self {
        Self {
            ply: section.ply,
            key: dense_key(section.row_group, rows.start),
            count: rows.len(),
            bytes,
        }
    }
}

/// Makes packets, on any thread.
#[derive(Clone, Copy)]
pub(crate) struct Packer {
    /// The zstd level.
    pub level: i32,
}

impl Packer {
    /// Keys per sorted packet: enough to compress well, few enough to unpack for one probe.
    pub const KEYS_PER_PACKET: usize = 1 << 13;

    pub fn dense(self, section: &Section, rows: Range<usize>, scores: &[u8]) -> Result<Packet> {
        Ok(Packet::dense(section, rows, self.compress_scores(scores)?))
    }

    fn compress_scores(self, scores: &[u8]) -> Result<Vec<u8>> {
        // Among so few different scores, short matches are chance. To pass them over makes the
        // quickest level both quicker and smaller.
        compress(scores, self.level, if self.level == 1 { LONG_MATCHES } else { USUAL_MATCHES })
    }

    pub fn gravity(
        self,
        ply: usize,
        centre: Filling,
        rows: &[Filling],
        scores: &[u8],
    ) -> Result<Packet> {
        let (key, count) = (gravity::key(centre, rows[0]), rows.len());
        Ok(Packet { ply, key, count, bytes: self.compress_scores(scores)? })
    }

    /// `entries` has ascending keys.
    pub fn sorted(self, ply: usize, entries: &[(u128, Score)]) -> Result<Packet> {
        let mut raw: Vec<u8> = entries.iter().map(|(_, score)| score.0 as u8).collect();
        for pair in entries.windows(2) {
            let mut gap = pair[1].0 - pair[0].0;
            while gap >= 0x80 {
                raw.push(gap as u8 | 0x80);
                gap >>= 7;
            }
            raw.push(gap as u8);
        }
        Ok(Packet {
            ply,
            key: entries[0].0,
            count: entries.len(),
            bytes: compress(&raw, self.level, USUAL_MATCHES)?,
        })
    }
}

pub(super) fn dense_key(row_group: usize, row: usize) -> u128 {
    (row_group as u128) << 32 | row as u128
}

/// A packet, unpacked for look-ups.
pub(super) struct Unpacked {
    pub scores: Vec<u8>,
    pub places: Places,
}

/// Which position each score belongs to.
pub(super) enum Places {
    Dense(DensePlaces),
    Gravity(GravityPlaces),
    Sorted(Vec<u128>),
}

pub(super) struct DensePlaces {
    section: Section,
    rows: Range<usize>,
    quiet: StoredLanes,
}

impl Unpacked {
    pub fn dense(
        layout: &Layout,
        section: Section,
        rows: Range<usize>,
        packed: &[u8],
    ) -> Option<Self> {
        let mut tile = Tile::new(layout, &section);
        let threatening = if layout.game.rules().misere { &[][..] } else { &Player::BOTH };
        let mut quiet = StoredLanes::default();
        for rows in layout.tiles(rows.clone()) {
            tile.load(rows);
            threatening.iter().for_each(|&player| tile.find_threats(player));
            let masks = tile.masks();
            for &column in tile.columns {
                let threats = threatening.iter().map(|&player| tile.threats(player).of(column));
                let decided = threats.fold(masks.lined(column), |any, lanes| any | lanes);
                quiet.push(masks.classes(column).first & !decided);
            }
        }
        let scores = decompress(packed, quiet.len()).filter(|raw| raw.len() == quiet.len())?;
        Some(Self { scores, places: Places::Dense(DensePlaces { section, rows, quiet }) })
    }

    pub fn sorted(first_key: u128, count: usize, packed: &[u8]) -> Option<Self> {
        // A score, and a gap of up to 102 bits.
        const MOST_BYTES_PER_KEY: usize = 1 + 15;
        let count = (1..=MOST_KEYS).contains(&count).then_some(count)?;
        let raw = decompress(packed, count * MOST_BYTES_PER_KEY)?;
        let (scores, gaps) = raw.split_at_checked(count)?;
        let mut keys = vec![first_key];
        for bytes in gaps.split_inclusive(|&byte| byte < 0x80) {
            let gap = bytes.iter().rev().fold(0, |gap, &byte| gap << 7 | u128::from(byte & 0x7f));
            let is_sound = gap > 0 && bytes.len() < MOST_BYTES_PER_KEY && *bytes.last()? < 0x80;
            keys.push(keys.last()?.checked_add(is_sound.then_some(gap)?)?);
        }
        (keys.len() == count)
            .then(|| Self { scores: scores.to_vec(), places: Places::Sorted(keys) })
    }

    pub fn score(&self, index: usize) -> Score {
        Score(self.scores[index] as i8)
    }

    pub fn bytes(&self) -> usize {
        self.scores.len()
            + match &self.places {
                Places::Dense(places) => places.quiet.bytes(),
                Places::Gravity(places) => places.bytes(),
                Places::Sorted(keys) => size_of_val(&**keys),
            }
    }
}

impl DensePlaces {
    #[inline]
    pub fn spot_of(&self, layout: &Layout, address: Address) -> Option<Spot<'_>> {
        if address.row_group != self.section.row_group || !self.rows.contains(&address.row) {
            return None;
        }
        let lane = (address.row - self.rows.start) * layout.symmetries() + address.lane;
        Some(self.quiet.spot(lane / LANES * self.section.columns + address.column, lane % LANES))
    }

    pub fn board(&self, layout: &Layout, index: usize) -> crate::game::Board {
        let (place, lane) = self.quiet.word_and_lane(index);
        let lane = place / self.section.columns * LANES + lane;
        let row = self.rows.start + lane / layout.symmetries();
        layout.board(&self.section, row, place % self.section.columns, lane % layout.symmetries())
    }
}
