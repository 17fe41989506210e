//! Counts unfinished entries by their rank, their legal moves, and those that keep the value.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::ranks::Ranks;
use super::vectors::load;
use crate::dense::LANES;
use crate::engines::MoveCounts;
use crate::game::{Game, Score, Value, set_bits};
use crate::support::memory::Chunk;

/// Tells the children that keep a position's value from the others.
#[derive(Clone, Copy)]
pub(super) struct Keeping {
    /// The lowest ranks of this ply that are at least a draw, and a win.
    own: [u8; 2],
    /// Those of the next ply.
    next: [u8; 2],
}

impl Keeping {
    pub fn of(game: Game, ply: usize) -> Self {
        let lowest = |ply| {
            let scores = Ranks::of(game, ply).scores();
            [Value::Draw, Value::Win]
                .map(|least| scores.partition_point(|it| it.value() < least) as u8)
        };
        Self { own: lowest(ply), next: lowest(ply + 1) }
    }

    /// For each of these `ranks`, the lowest rank of a child that would give the value away.
    #[inline(always)]
    pub fn limits<S: Simd>(self, ranks: u8x64<S>) -> u8x64<S> {
        let ([own_draw, own_win], [next_draw, next_win]) = (self.own, self.next);
        let all = u8x64::splat(ranks.simd, u8::MAX);
        let unless_won = ranks.simd_lt(own_draw).select(all, u8x64::splat(ranks.simd, next_win));
        ranks.simd_lt(own_win).select(unless_won, u8x64::splat(ranks.simd, next_draw))
    }
}

/// One more than `best` in the lanes in which the move to `child` keeps the value.
#[inline(always)]
pub(super) fn with_move<S: Simd>(best: u8x64<S>, child: u8x64<S>, limits: u8x64<S>) -> u8x64<S> {
    child.simd_lt(limits).select(best + 1, best)
}

/// The rank, the legal moves and the best moves of a column's entries.
pub(super) type Lanes<'a> = [&'a Chunk; 3];

pub(super) struct MoveCounter {
    scores: Vec<Score>,
    /// One more than the most legal moves.
    base: u16,
    /// By the three numbers, as digits.
    entries: Vec<u64>,
}

impl MoveCounter {
    /// For a ply before the last.
    pub fn new(game: Game, ply: usize) -> Self {
        let (scores, most) =
            (Ranks::of(game, ply).scores(), game.playable(game.start().board()).len());
        let base = most.min(game.last_ply() - ply) + 1;
        let places =
            u16::try_from(scores.len() * base * base).expect("no sweep takes so wide a game");
        Self { scores, base: base as u16, entries: vec![0; places.into()] }
    }

    #[inline(always)]
    pub fn add(&mut self, lanes: u64, [ranks, legal, best]: Lanes) {
        let mut places = [0_u16; LANES];
        for (lane, place) in places.iter_mut().enumerate() {
            let digit = |sum: u16, chunk: &Chunk| {
                sum.wrapping_mul(self.base).wrapping_add(chunk.0[lane].into())
            };
            *place = digit(digit(ranks.0[lane].into(), legal), best);
        }
        let entries = &mut self.entries[..];
        for lane in set_bits(lanes) {
            entries[usize::from(places[lane % LANES])] += 1;
        }
    }

    /// Counts the `lanes` that have this rank and these moves, at the price of two comparisons, and
    /// returns the others.
    #[inline(always)]
    pub fn add_alike<S: Simd>(
        &mut self,
        simd: S,
        lanes: u64,
        [ranks, _, best]: Lanes,
        like: [u8; 3],
    ) -> u64 {
        let alike = (load(simd, ranks).simd_eq(like[0]) & load(simd, best).simd_eq(like[2]))
            .to_bitmask()
            & lanes;
        let place =
            like.iter().fold(0, |sum, &digit| sum * usize::from(self.base) + usize::from(digit));
        self.entries[place] += u64::from(alike.count_ones());
        lanes ^ alike
    }

    pub fn of_lane(&self, lane: usize, column: Lanes) -> MoveCounts {
        let [rank, legal, best] = column.map(|chunk| chunk.0[lane]);
        MoveCounts { score: self.scores[usize::from(rank)], legal, best }
    }

    /// The entries that were added.
    pub fn finish(self) -> BTreeMap<MoveCounts, u64> {
        let base = usize::from(self.base);
        let found = self.entries.iter().enumerate().filter(|&(_, &entries)| entries > 0);
        let of_place = |(place, &entries): (usize, &u64)| {
            let [legal, best] = [place / base, place].map(|digits| (digits % base) as u8);
            (MoveCounts { score: self.scores[place / base / base], legal, best }, entries)
        };
        found.map(of_place).collect()
    }
}
