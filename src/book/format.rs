//! The container. All integers are little-endian.
//!
//! ```text
//! | "KINROWBK" | version: 4 | header length: 4 | header: JSON | packets ... | index | trailer |
//! index entry: | ply: 1 | key: 16 | count: 4 | length: 4 | CRC-32 of the packet: 4 |
//! trailer:     | index entries: 8 | CRC-32 of all before the packets, and the index: 4 | "KINROWND" |
//! ```

use serde::{Deserialize, Serialize};

use crate::dense::gravity::Thirds;
use crate::dense::{Split, SplitJson};
use crate::game::{Game, MOST_JSON_BYTES, Position};
use crate::support::error::quoted;

pub(super) const MAGIC: &[u8; 8] = b"KINROWBK";
pub(super) const END_MARK: &[u8; 8] = b"KINROWND";
pub(super) const VERSION: u32 = 4;
pub(super) const PREFIX_BYTES: usize = 16;
pub(super) const TRAILER_BYTES: usize = 20;
pub(super) const MOST_HEADER_BYTES: usize = MOST_JSON_BYTES + (1 << 16);

/// No packet comes near this, compressed or not.
pub(super) const MOST_PACKET_BYTES: u64 = 1 << 27;

/// The only order of fillings so far: the one that [`crate::dense`] uses.
const FILLING_ORDER: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    /// On a large board, the start of an [endgame](Position::as_small).
    pub start: Position,
    /// The book covers the plies from the start's up to, but not including, this one.
    pub end_ply: usize,
    pub arrangement: Arrangement,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Arrangement {
    /// Entries in fixed places, without keys.
    Dense(Split),
    /// Entries in the fixed places of the sweep under gravity.
    Gravity(Thirds),
    /// Keys in ascending order, each with its score.
    Sorted,
}

#[derive(Serialize, Deserialize)]
struct HeaderJson {
    game: serde_json::Value,
    /// Only with a description, whose group is found by a search with limits.
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetries: Option<usize>,
    start: String,
    last_ply: u8,
    #[serde(flatten)]
    packets: PacketsJson,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "blocks", rename_all = "lowercase")]
enum PacketsJson {
    Dense {
        order: u32,
        #[serde(flatten)]
        split: SplitJson,
    },
    Gravity {
        centre: bool,
    },
    Sorted,
}

impl Header {
    pub fn game(&self) -> Game {
        self.start.game()
    }

    /// Everything that comes before the first packet.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let packets = match &self.arrangement {
            Arrangement::Sorted => PacketsJson::Sorted,
            Arrangement::Gravity(thirds) => PacketsJson::Gravity { centre: thirds.has_centre() },
            Arrangement::Dense(split) => {
                PacketsJson::Dense { order: FILLING_ORDER, split: split.to_json() }
            }
        };
        let shown = self.start.shown();
        let (game, start, last_ply) = (shown.game(), shown.to_string(), self.end_ply as u8 - 1);
        let json = HeaderJson {
            game: game.to_json(),
            symmetries: order_of(game),
            start,
            last_ply,
            packets,
        };
        let json = serde_json::to_vec(&json).expect("plain data has a JSON form");
        [&MAGIC[..], &VERSION.to_le_bytes(), &(json.len() as u32).to_le_bytes(), &json].concat()
    }

    pub(super) fn from_json(json: &[u8]) -> Result<Self, String> {
        let json: HeaderJson =
            serde_json::from_slice(json).map_err(|why| quoted(&why.to_string()))?;
        let game = Game::from_json(&json.game).map_err(|why| format!("{why}"))?;
        if json.symmetries != order_of(game) {
            return Err(format!("it has the wrong number of symmetries for {game}"));
        }
        let start = game.position(&json.start).map_err(|why| format!("{why}"))?;
        let start = start.as_small().ok_or("its start is no endgame")?;
        if !(start.ply()..=start.game().last_ply()).contains(&json.last_ply.into()) {
            return Err(format!("{game} from {start} has no ply {}", json.last_ply));
        }
        let arrangement = match json.packets {
            PacketsJson::Sorted => Arrangement::Sorted,
            PacketsJson::Gravity { .. } if start.ply() > 0 || game.is_large() => {
                return Err("its start is not the empty board".into());
            }
            PacketsJson::Gravity { centre } => {
                Arrangement::Gravity(Thirds::with_centre(game, centre))
            }
            PacketsJson::Dense { order, split } => {
                if order != FILLING_ORDER {
                    return Err("the order of its entries is unknown".into());
                }
                Arrangement::Dense(Split::from_json(start, split)?)
            }
        };
        Ok(Self { start, end_ply: usize::from(json.last_ply) + 1, arrangement })
    }
}

fn order_of(game: Game) -> Option<usize> {
    (!game.is_built_in()).then(|| game.symmetries().len())
}

#[derive(Clone, Copy, Debug)]
pub(super) struct IndexEntry {
    pub ply: u8,
    /// Sorted: the first key. Dense: the row group times 2^32, plus the first row.
    /// Gravity: see [`super::gravity::key`].
    pub key: u128,
    /// Sorted: keys. Otherwise rows.
    pub count: u32,
    pub length: u32,
    pub checksum: u32,
}

impl IndexEntry {
    pub const BYTES: usize = 29;

    /// Packets are written as they are solved: from the last ply to the first.
    pub fn order(&self) -> (std::cmp::Reverse<u8>, u128) {
        (std::cmp::Reverse(self.ply), self.key)
    }

    pub fn write_to(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.ply);
        bytes.extend(self.key.to_le_bytes());
        bytes.extend(
            [self.count, self.length, self.checksum].into_iter().flat_map(u32::to_le_bytes),
        );
    }

    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Self {
        let word = |at| u32::from_le_bytes(field(bytes, at));
        let key = u128::from_le_bytes(field(bytes, 1));
        Self { ply: bytes[0], key, count: word(17), length: word(21), checksum: word(25) }
    }
}

/// The `N` bytes from `at`, which the caller knows to be there.
pub(super) fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    bytes[at..at + N].try_into().expect("the slice has N bytes")
}
