//! Chooses the symmetries that get a lane each.
//!
//! Lanes are shuffled within 16 bytes, so there can be 1, 2, 4, 8 or 16 of them. A cube has 48
//! symmetries, and is swept under the 16 that keep one axis.

use super::split::row_half;
use crate::game::{Cells, Symmetries, cycles};

pub(crate) const MOST_SYMMETRIES: usize = 16;

/// A group of up to so many that fills lanes is taken whole.
pub(super) const ALWAYS_TAKEN: usize = 8;

/// To list a filling and its moves takes about as long as to sweep this many boards, of which most
/// have the wrong stone counts.
const BOARDS_PER_FILLING: f64 = 5000.0;

/// Where a symmetry takes each cell.
type Map<'a> = &'a [usize];

/// The places of the chosen ones in `group`, which ascends.
///
/// A larger subgroup is not always better. If it has symmetries that move few cells, most fillings
/// are symmetric by themselves and their lanes repeat one another.
pub(super) fn choose(group: &[Map], cells: Cells) -> Vec<usize> {
    if group.len() <= ALWAYS_TAKEN && group.len().is_power_of_two() {
        return (0..group.len()).collect();
    }
    let ever_larger = std::iter::successors(Some(vec![0]), |half| doubled(group, half, cells));
    let with_cost = ever_larger.map(|places| {
        let maps = places.iter().map(|&place| group[place].to_vec()).collect();
        (cost(&Symmetries::new(maps), cells), places)
    });
    with_cost.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is the identity").1
}

/// Whether these distinct symmetries form a group whose order suits the lanes.
pub(super) fn fills_lanes(maps: &[Map]) -> bool {
    maps.len().is_power_of_two()
        && maps.len() <= MOST_SYMMETRIES
        && maps.iter().all(|g| maps.iter().all(|h| maps.contains(&&product(g, h)[..])))
}

/// A subgroup twice as large as `half`: of those there are, the one that fixes the fewest boards.
/// By Sylow's theorems there is one as long as the order of `group` allows it.
fn doubled(group: &[Map], half: &[usize], cells: Cells) -> Option<Vec<usize>> {
    let times = |g: usize, h: usize| {
        group.binary_search(&&product(group[g], group[h])[..]).expect("symmetries form a group")
    };
    let other_half = |g: usize| {
        let left: Vec<usize> = half.iter().map(|&h| times(g, h)).collect();
        half.iter().all(|&h| left.contains(&times(h, g))).then_some(left)
    };
    let fixed = |places: &[usize]| -> f64 {
        places.iter().map(|&place| fixed_fillings(group[place], cells)).sum()
    };
    let has_room = half.len() < MOST_SYMMETRIES;
    let added = (0..group.len())
        .filter(|&g| has_room && !half.contains(&g) && half.contains(&times(g, g)))
        .filter_map(other_half)
        .min_by(|a, b| fixed(a).total_cmp(&fixed(b)))?;
    Some([half, &added].concat())
}

/// The work of a sweep under these symmetries, in boards.
fn cost(symmetries: &Symmetries, cells: Cells) -> f64 {
    let (order, in_rows) = (symmetries.len() as f64, row_half(symmetries, cells));
    // By Burnside's lemma.
    let [rows, columns] = [in_rows, cells - in_rows].map(|half| {
        (0..symmetries.len()).map(|g| fixed_fillings(symmetries.map(g), half)).sum::<f64>() / order
    });
    rows * columns * order + BOARDS_PER_FILLING * (rows + columns)
}

fn fixed_fillings(map: Map, cells: Cells) -> f64 {
    // Not `powi`, whose rounding may differ between machines.
    3_u128.pow(cycles(map, cells).count() as u32) as f64
}

/// First `h`, then `g`.
fn product(g: Map, h: Map) -> Vec<usize> {
    h.iter().map(|&cell| g[cell]).collect()
}

#[cfg(test)]
mod tests {
    use crate::dense::Subgame;
    use crate::game::Game;

    #[test]
    fn each_game_gets_a_subgroup_that_pays() {
        // Each cell has a twin, and the 16 ways to swap twins would repeat most boards many times.
        let twins = r#"{"cells": 20, "sets": [[0,1,8,9,10], [2,3,8,11,12], [4,5,9,11,13,14,15],
            [6,7,10,13,16,17], [14,16,18], [15,18,19], [8,9], [12,17,19]]}"#;
        let hex = include_str!("../../data/games/hex-4x4.json");
        for (name, inside, outside) in
            [("5x5k4", 8, 0), ("3x3x3", 16, 32), ("2x3x3", 16, 0), (hex, 2, 0), (twins, 2, 14)]
        {
            let start = name.parse::<Game>().unwrap().start();
            let chosen = Subgame::of(start);
            assert_eq!((chosen.inside.len(), chosen.outside.len()), (inside, outside), "{name}");
            assert_eq!(Subgame::with_subgroup(start, &chosen.inside), Ok(chosen));
        }
    }

    #[test]
    fn only_a_group_is_taken_from_a_file() {
        let game: Game = "3x3".parse().unwrap();
        let corner = game.position("x../.../...").unwrap();
        assert!(Subgame::with_subgroup(corner, &[0, 1]).is_ok());
        assert!(Subgame::with_subgroup(corner, &[0, 2]).is_err());
        for named in [&[][..], &[1], &[0, 3], &[0, 0], &[0, 1, 2], &[0, 8]] {
            assert!(Subgame::with_subgroup(game.start(), named).is_err(), "{named:?}");
        }
    }
}
