//! Counts the games under `exact`, where not every order of a player's stones is legal.
//!
//! An order of X's stones and one of O's make a sequence of moves, and each is legal or not by
//! itself. So the sequences that are still going on a ply are a sum over pairs of sets:
//!
//! ```text
//! Σ orders(X) × orders(O), X and O disjoint   =   Σ orders(X) × within(the cells that X leaves)
//! ```
//!
//! `within(S)` adds up `orders(O)` over the subsets of `S` with O's number of stones. Yates's method
//! gives it for every `S` at once, in one pass for each cell.

use crate::dense::{Reach, Subgame};
use crate::engines::{PlyTally, tally};
use crate::game::{Cells, Player};
use crate::support::error::Result;
use crate::support::memory::Buffer;
use crate::support::progress::Progress;
use crate::support::tasks;

/// Fewer numbers than this are not worth sharing among threads.
const PIECE: usize = 1 << 14;

/// What [`count_games`] takes beside the [`Reach`].
pub(super) fn memory(subgame: &Subgame) -> u64 {
    (3 * size_of::<u64>() as u64) << subgame.cells.len()
}

/// Sets go by their numbers in `reach`. With at most 32 cells a set has at most 16! orders, and
/// `within` of the sets that matter stays below 2^48. That of the others may wrap.
pub(super) fn count_games(
    subgame: &Subgame,
    reach: &Reach,
    plies: &mut [PlyTally],
    progress: &dyn Progress,
) -> Result<()> {
    progress.begin("counting games", plies.len() as u64);
    let all = Cells::below(subgame.cells.len());
    let orders = |player| orders(subgame, reach, player);
    let (of_x, of_o) = tasks::join(|| orders(Player::X), || orders(Player::O));
    let (of_x, of_o) = (of_x?, of_o?);
    let (mut within, mut summed) = (Buffer::<u64>::zeroed(of_o.len())?, None);
    tally::count_games(subgame.start, plies, |tally| {
        progress.step(1)?;
        let [x, o] = Player::BOTH.map(|player| subgame.stones_at(tally.ply, player).unwrap_or(0));
        if summed.replace(o) != Some(o) {
            tasks::map(within.chunks_mut(PIECE), |piece| piece.fill(0));
            all.for_each_subset(o, Cells::NONE, &mut |set| {
                within[set.0 as usize] = of_o[set.0 as usize];
            });
            sum_over_subsets(&mut within);
        }
        let mut going_on = 0;
        all.for_each_subset(x, Cells::NONE, &mut |set| {
            let others = within[(all - set).0 as usize];
            going_on += u128::from(of_x[set.0 as usize]) * u128::from(others);
        });
        Ok(going_on)
    })
}

/// For each set that `player` can have: the orders of its stones in which no line ever appears.
fn orders(subgame: &Subgame, reach: &Reach, player: Player) -> Result<Buffer<u64>> {
    let most = subgame.stones_at(subgame.game().last_ply(), player).unwrap_or(0);
    let mut orders = Buffer::<u64>::zeroed(1 << subgame.cells.len())?;
    orders[0] = 1;
    for set in 1..orders.len() {
        let cells = Cells(set as u64);
        if cells.len() <= most && reach.is_open(player, set) {
            orders[set] = cells.iter().map(|last| orders[set ^ 1 << last]).sum();
        }
    }
    Ok(orders)
}

/// Replaces each number by the sum of those at the subsets of its place.
fn sum_over_subsets(numbers: &mut [u64]) {
    let add = |with: &mut [u64], without: &[u64]| {
        with.iter_mut().zip(without).for_each(|(sum, more)| *sum = sum.wrapping_add(*more));
    };
    if numbers.len() <= PIECE {
        for distance in (0..numbers.len().ilog2()).map(|cell| 1 << cell) {
            for both in numbers.chunks_exact_mut(2 * distance) {
                let (without, with) = both.split_at_mut(distance);
                add(with, without);
            }
        }
        return;
    }
    let (without, with) = numbers.split_at_mut(numbers.len() / 2);
    tasks::join(|| sum_over_subsets(without), || sum_over_subsets(with));
    let pieces = with.chunks_mut(PIECE).zip(without.chunks(PIECE));
    tasks::map(pieces, |(with, without)| add(with, without));
}
