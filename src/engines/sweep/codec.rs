//! Compresses what one block of a sweep leaves for another.

use std::cell::RefCell;

use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::{CParameter, ParamSwitch};

use crate::support::error::{Error, Result};

/// A zstd level at which nearly all the gain is in the Huffman code.
pub(super) const HARDLY_ANY_MATCHES: i32 = -1000;

/// One zstd frame, with its literals in a Huffman code at any `level`.
pub(super) fn compress(bytes: &[u8], level: i32) -> Result<Vec<u8>> {
    thread_local!(static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default());
    let packed = COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.set_compression_level(level)?;
        compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
        compressor.compress(bytes)
    });
    packed.map_err(|why| Error::TooLarge(format!("cannot compress a block: {why}")))
}

thread_local!(static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default());

/// Whether `packed` is a frame that fills `bytes` exactly.
pub(super) fn decompress(packed: &[u8], bytes: &mut [u8]) -> bool {
    DECOMPRESSOR
        .with_borrow_mut(|decompressor| decompressor.decompress_to_buffer(packed, bytes))
        .is_ok_and(|len| len == bytes.len())
}

/// Fails unless `packed` is a frame of at most `most` bytes.
pub(super) fn decompress_at_most(packed: &[u8], most: usize) -> Option<Vec<u8>> {
    DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(packed, most)).ok()
}
