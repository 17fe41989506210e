//! Sets of positions to compare strategies on.

use std::collections::HashSet;

use crate::game::{Balanced, Game, Position};
use crate::support::error::{Error, Result};
use crate::support::memory::Memory;
use crate::support::units::grouped;

const MOST_POSITIONS: usize = 1_000_000;

/// A position, and its place among those seen while they are gathered.
pub(super) const BYTES_EACH: u64 = 70 + 2 * size_of::<Position>() as u64;

fn too_many(how_many: &str) -> Error {
    Error::TooLarge(format!(
        "a comparison takes at most {} positions, and {how_many}",
        grouped(MOST_POSITIONS as u64)
    ))
}

/// Every reachable position, ply by ply.
pub(super) fn all_positions(game: Game, memory: Memory) -> Result<Vec<Position>> {
    if game.is_large() {
        return Err(too_many(&format!("{game} is too large to list")));
    }
    let balanced = Balanced::after(game.start());
    let boards: u128 = (0..=game.last_ply()).map(|ply| balanced.count(ply)).sum();
    memory.check(boards.min(MOST_POSITIONS as u128) as u64 * BYTES_EACH, "this comparison")?;
    let (mut positions, mut seen, mut next) = (vec![game.start()], HashSet::new(), 0);
    while let Some(&position) = positions.get(next) {
        positions.extend(
            position.children().map(|(_, child)| child).filter(|child| seen.insert(child.board())),
        );
        if positions.len() > MOST_POSITIONS {
            return Err(too_many(&format!("{game} has more")));
        }
        next += 1;
    }
    Ok(positions)
}

/// Up to `size` different unfinished positions that random games reach on `ply`.
pub(super) fn sample_of_ply(
    game: Game,
    ply: usize,
    size: usize,
    seed: u64,
    memory: Memory,
) -> Result<Vec<Position>> {
    if size > MOST_POSITIONS {
        return Err(too_many("this sample is larger"));
    }
    memory.check(size as u64 * BYTES_EACH, "this comparison")?;
    let (mut random, mut seen) = (fastrand::Rng::with_seed(seed), HashSet::new());
    let mut play = || {
        let step =
            |position: Position, _| position.play(position.legal_cells().pick(&mut random)?).ok();
        (0..ply).try_fold(game.start(), step).filter(|position| position.final_outcome().is_none())
    };
    let games = (0..100_000 + 20 * size).filter_map(|_| play());
    let sample: Vec<Position> =
        games.filter(|position| seen.insert(Vec::from_iter(position.words()))).take(size).collect();
    if sample.is_empty() {
        return Err(Error::InvalidOptions(format!(
            "no random game of {game} is still going on ply {ply}"
        )));
    }
    Ok(sample)
}
