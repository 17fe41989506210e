//! The form in which one block of a sweep leaves its data for another.

use std::borrow::Cow;
use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::{CParameter, ParamSwitch};

use crate::support::error::{Error, Result};

/// A zstd level at which nearly all the gain is in the Huffman code.
pub(super) const HARDLY_ANY_MATCHES: i32 = -1000;

/// The names are those of `ranks` in a work folder's header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Codec {
    /// Where compressing would cost more than it saves.
    #[serde(rename = "undecided")]
    Plain,
    /// One zstd frame, with its literals in a Huffman code at any level. No bytes stay none.
    #[default]
    #[serde(rename = "undecided-compressed")]
    Compressed,
    /// The same, but for free placement alone: it also leaves out the losses to a double threat.
    #[serde(rename = "distant-compressed")]
    Distant,
}

impl Codec {
    /// `level` is zstd's.
    pub(super) fn pack(self, bytes: Vec<u8>, level: i32) -> Result<Vec<u8>> {
        thread_local!(static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default());
        if self == Self::Plain || bytes.is_empty() {
            return Ok(bytes);
        }
        let packed = COMPRESSOR.with_borrow_mut(|compressor| {
            compressor.set_compression_level(level)?;
            compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
            compressor.compress(&bytes)
        });
        packed.map_err(|why| Error::TooLarge(format!("cannot compress a block: {why}")))
    }

    /// `None` if the frame makes no sense.
    pub(super) fn unpack(self, frame: &[u8]) -> Option<Cow<'_, [u8]>> {
        const MOST_BYTES: usize = 1 << 27;
        thread_local!(static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default());
        if self == Self::Plain || frame.is_empty() {
            return Some(frame.into());
        }
        DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(frame, MOST_BYTES)).ok().map(Cow::Owned)
    }
}
