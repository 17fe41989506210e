//! Guesses at what is easiest to prove. They steer the search, and no answer rests on them.
//!
//! The constants were fitted, by random perturbation, to the nodes that seeded openings of 8x8k5 take.

use super::bundles::{Crossings, Reduced};
use super::needs::Needs;
use crate::game::{Cells, Width};
use crate::strategies::auto::weights::CellWeights;

/// The weight of a need by its size. Each further cell takes it to 0.6 of that.
const BY_SIZE: [f32; 65] = {
    let mut weights = powers(0.6, 1.0 / (0.6 * 0.6 * 0.6 * 0.6));
    (weights[1], weights[2], weights[3]) = (50.0, 3.4, 1.8);
    weights
};
/// A stone on a private cell does only one thing for Maker, and on a crowded one many.
const BY_PRIVATE_CELLS: [f32; 65] = powers(0.8, 1.0);
const BY_CROWDED_CELLS: [f32; 65] = powers(1.1, 1.0);
/// What a need's weight loses for each neighbour that a stone could stop with it.
const FOR_NEIGHBOUR: f32 = 0.14;

/// In a position's difficulty: the share of a bundle's lesser needs, and what a cell and a bundle add.
const OF_LESSER_NEEDS: f32 = 0.58;
const FOR_CELL: f32 = 0.05;
const FOR_BUNDLE: f32 = 0.08;

const fn powers(base: f32, first: f32) -> [f32; 65] {
    let (mut powers, mut place) = ([first; 65], 1);
    while place < powers.len() {
        powers[place] = powers[place - 1] * base;
        place += 1;
    }
    powers
}

#[inline(always)]
fn weight<W: Width>(need: Cells<W>, crossings: &Crossings<W>) -> f32 {
    BY_SIZE[need.len().min(64)]
        * BY_PRIVATE_CELLS[(need & crossings.private).len().min(64)]
        * BY_CROWDED_CELLS[(need & crossings.crowded).len().min(64)]
}

/// Grows with the logarithm of the size of a proof, more or less.
#[inline(always)]
pub(super) fn difficulty<W: Width>(Reduced { needs, crossings, .. }: &Reduced<W>) -> f32 {
    let (mut sum, mut core, mut heaviest) = (0.0, Cells::NONE, 0.0_f32);
    for need in needs.iter() {
        let (weight, joins) = (weight(need, crossings), (core & need).has_several());
        core = need - (need - core).only_if(joins);
        heaviest *= f32::from(u8::from(joins));
        let lesser = if weight < heaviest { weight } else { heaviest };
        sum += weight - lesser * (1.0 - OF_LESSER_NEEDS);
        heaviest += weight - lesser;
    }
    sum + FOR_CELL * crossings.cells.len() as f32 + FOR_BUNDLE * crossings.bundles as f32
}

/// Whether the lines lie so thick that Breaker next to never holds.
pub(super) fn looks_lost<W: Width>(difficulty: f32, crossings: &Crossings<W>) -> bool {
    difficulty > 1.2 * crossings.cells.len() as f32 + 3.0
}

/// A pair ends the choices on two cells, so it is worth a somewhat more difficult position.
pub(super) fn is_worth_a_pair(difficulty_before: f32, difficulty_after: f32) -> bool {
    difficulty_after < 1.075 * difficulty_before + 1.2
}

/// The lower, the sooner a reply is tried.
pub(super) fn rank_of_reply(difficulty_after: f32, cell_weight: f32) -> f32 {
    difficulty_after - 0.2 * cell_weight
}

/// The weights of the cells. `note` is told of each need and its own weight.
#[inline(always)]
pub(super) fn weigh<W: Width>(
    needs: &Needs<W>,
    crossings: &Crossings<W>,
    mut note: impl FnMut(Cells<W>, f32),
) -> CellWeights<W, f32> {
    let mut weights = CellWeights::new();
    for (place, need) in needs.iter().enumerate() {
        let overlaps =
            |place: usize| needs.0.get(place).is_some_and(|next| (next.cells & need).has_several());
        let neighbours = u8::from(overlaps(place.wrapping_sub(1))) + u8::from(overlaps(place + 1));
        let weight = weight(need, crossings) * (1.0 - FOR_NEIGHBOUR * f32::from(neighbours));
        weights.add(need, weight);
        note(need, weight);
    }
    weights
}

/// The weights of the cells, and the best pair: the two lightest cells of a core, where they stop the
/// most and give Maker the least.
#[inline(always)]
pub(super) fn weigh_with_pair<W: Width>(
    position: &Reduced<W>,
) -> (CellWeights<W, f32>, Option<Cells<W>>) {
    // Each bundle's core and weight.
    let mut bundles: Vec<(Cells<W>, f32)> = Vec::with_capacity(position.crossings.bundles);
    let add = |need: Cells<W>, weight: f32| match bundles.last_mut() {
        Some((core, sum)) if (*core & need).has_several() => {
            (*core, *sum) = (*core & need, *sum + weight);
        }
        _ => bundles.push((need, weight)),
    };
    let weights = weigh(&position.needs, &position.crossings, add);
    let pairs = bundles.iter().map(|&(core, weight)| {
        let orders = core.iter().map(|cell| weights.order(cell));
        let lightest = orders.fold([u64::MAX; 2], |[a, b], c| [a.min(c), b.min(a.max(c))]);
        let [a, b] = lightest.map(|order| order as usize % W::CELLS);
        (4.0 * weight - weights.of_cell[a] - weights.of_cell[b], Cells::only(a).with(b))
    });
    let best = pairs.max_by(|a, b| a.0.total_cmp(&b.0));
    (weights, best.map(|(_, pair)| pair))
}
