//! Packs chosen lanes of some columns tightly, and spreads them out again.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x64, u64x2};

use super::vectors::load;
use crate::dense::LANES;
use crate::support::memory::Chunk;

/// Makes a precise shuffle give zero. What the others make of it depends on the processor.
const NOTHING: u64 = 0x8080_8080_8080_8080;

/// For each choice among eight bytes: the shuffle that gathers them, and the one that spreads them.
///
/// ```text
/// choice 0b0010_0110     gathers 1 2 5 . . . . .     spreads . 0 1 . . 2 . .
/// ```
const SHUFFLES: [[u64; 256]; 2] = {
    let (mut shuffles, mut choice) = ([[0; 256]; 2], 0);
    while choice < 256 {
        let (mut gather, mut spread) = (NOTHING.to_le_bytes(), NOTHING.to_le_bytes());
        let (mut byte, mut chosen) = (0, 0);
        while byte < 8 {
            if choice >> byte & 1 != 0 {
                (gather[chosen], spread[byte]) = (byte as u8, chosen as u8);
                chosen += 1;
            }
            byte += 1;
        }
        shuffles[0][choice] = u64::from_le_bytes(gather);
        shuffles[1][choice] = u64::from_le_bytes(spread);
        choice += 1;
    }
    shuffles
};

/// One shuffle for two choices.
#[inline(always)]
fn for_sixteen<S: Simd>(simd: S, shuffles: &[u64; 256], [low, high]: [u8; 2]) -> u8x16<S> {
    let halves = u64x2::load_array(simd, [low, high].map(|choice| shuffles[usize::from(choice)]));
    (halves | u64x2::load_array(simd, [0, 0x0808_0808_0808_0808])).to_bytes()
}

/// Only the widest vectors have instructions for this. For the others the library joins the pieces
/// in registers, which is slower than letting their stores overlap.
#[inline(always)]
fn has_instructions<S: Simd>() -> bool {
    S::u8s::LEN == LANES
}

/// Appends the given `lanes` of each of the `columns` to `kept`.
#[inline(always)]
pub(super) fn keep_lanes<S: Simd>(simd: S, lanes: &[u64], columns: &[Chunk], kept: &mut Vec<u8>) {
    let mut len = kept.len();
    let more: u32 = lanes.iter().map(|lanes| lanes.count_ones()).sum();
    kept.resize(len + more as usize + LANES, 0);
    for (&lanes, ranks) in lanes.iter().zip(columns).filter(|&(&lanes, _)| lanes != 0) {
        let room: &mut [u8; LANES] = kept[len..].first_chunk_mut().expect("there is a spare chunk");
        len += lanes.count_ones() as usize;
        if has_instructions::<S>() {
            load(simd, ranks).compress(mask8x64::from_bitmask(simd, lanes)).store_array(room);
            continue;
        }
        let mut at = 0;
        for (ranks, &choices) in ranks.0.as_chunks().0.iter().zip(lanes.to_le_bytes().as_chunks().0)
        {
            let shuffle = for_sixteen(simd, &SHUFFLES[0], choices);
            let gathered = u8x16::load_array_ref(simd, ranks).swizzle_dyn_within_blocks(shuffle);
            for (eight, choice) in u64x2::from_bytes(gathered).to_array().into_iter().zip(choices) {
                room[at..at + 8].copy_from_slice(&eight.to_le_bytes());
                at += choice.count_ones() as usize;
            }
        }
    }
    kept.truncate(len);
}

/// Puts the first of the `kept` bytes in the given `lanes`, and zeros in the others.
#[inline(always)]
pub(super) fn spread_lanes<S: Simd>(simd: S, lanes: u64, kept: &[u8; LANES]) -> u8x64<S> {
    if has_instructions::<S>() {
        return u8x64::load_array_ref(simd, kept).expand(mask8x64::from_bitmask(simd, lanes));
    }
    let (mut quarters, mut at) = ([u8x16::splat(simd, 0); 4], 0);
    for (quarter, &choices) in quarters.iter_mut().zip(lanes.to_le_bytes().as_chunks().0) {
        let mut eights = [0; 2];
        for (eight, choice) in eights.iter_mut().zip::<[u8; 2]>(choices) {
            *eight = u64::from_le_bytes(*kept[at..].first_chunk().expect("at most 56 came before"));
            at += choice.count_ones() as usize;
        }
        let shuffle = for_sixteen(simd, &SHUFFLES[1], choices);
        *quarter = u64x2::load_array(simd, eights).to_bytes().swizzle_dyn_precise(shuffle);
    }
    quarters[0].combine(quarters[1]).combine(quarters[2].combine(quarters[3]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::sweep::vectors::{Vectorised, Vectors};

    #[test]
    fn all_vectors_spread_what_they_kept_and_zeros_elsewhere() {
        struct RoundTrip(u64, Chunk);
        impl Vectorised for RoundTrip {
            type Output = [u8; LANES];
            #[inline(always)]
            fn run<S: Simd>(self, simd: S) -> Self::Output {
                let mut kept = Vec::new();
                keep_lanes(simd, &[self.0], &[self.1], &mut kept);
                kept.resize(LANES, u8::MAX);
                spread_lanes(simd, self.0, kept.first_chunk().unwrap()).to_array()
            }
        }
        let (mut random, column) =
            (fastrand::Rng::with_seed(3), Chunk(std::array::from_fn(|lane| lane as u8 + 1)));
        for lanes in
            [0, u64::MAX].into_iter().chain(std::iter::repeat_with(|| random.u64(..)).take(50))
        {
            let expected = std::array::from_fn(|lane| column.0[lane] * (lanes >> lane & 1) as u8);
            for vectors in Vectors::available() {
                assert_eq!(vectors.run(RoundTrip(lanes, column)), expected, "{vectors}");
            }
        }
    }
}
