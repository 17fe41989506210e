//! Writes to memory past the caches, for data that is not read again soon.
//!
//! An ordinary write first loads the line that it replaces, which doubles the traffic.

use fearless_simd::Simd;

use crate::support::memory::Chunk;

/// Chunks that can only be written, each once, until this is dropped.
pub(crate) struct Streamed<'a>(&'a mut [Chunk]);

impl<'a> Streamed<'a> {
    pub fn new(chunks: &'a mut [Chunk]) -> Self {
        Self(chunks)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Narrow vectors are not held up by memory, and write in the ordinary way.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn write<S: Simd>(&mut self, simd: S, at: usize, chunks: &[Chunk]) {
        let places = &mut self.0[at..][..chunks.len()];
        #[cfg(target_arch = "x86_64")]
        macro_rules! with {
            ($stream:ident, $vector:ident) => {{
                use std::arch::x86_64::{$stream, $vector};
                let (to, from) = (places.as_mut_ptr().cast::<$vector>(), chunks.as_ptr().cast::<$vector>());
                for vector in 0..size_of_val(chunks) / size_of::<$vector>() {
                    // SAFETY: `simd` vouches for the instruction, and both slices are so many aligned
                    // vectors. Nothing reads them before the fence, since `self` holds the borrow.
                    unsafe { $stream(to.add(vector), from.add(vector).read()) }
                }
            }};
        }
        match simd.level() {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512(_) => with!(_mm512_stream_si512, __m512i),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2(_) => with!(_mm256_stream_si256, __m256i),
            _ => places.copy_from_slice(chunks),
        }
    }
}

impl Drop for Streamed<'_> {
    #[allow(unsafe_code)]
    fn drop(&mut self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE.
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
    }
}
