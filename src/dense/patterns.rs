//! What a tile needs to know of a group of columns.
//!
//! Columns in which a player has the same stones, a *pattern*, share the work on that player's
//! lines. The 4,400 columns of a large group of 5x5 have fewer than 500 patterns for each player.

use super::split::MOST_HALF_CELLS;
use super::{Group, Subgame};
use crate::game::{Board, Cells, Player, set_bits};

pub(super) struct Patterns {
    pub of_column: Vec<ColumnKey>,
    pub of_player: [Vec<Pattern>; 2],
}

/// All that sets one column apart.
#[derive(Clone, Copy)]
pub(crate) struct ColumnKey {
    /// For X and for O.
    patterns: [u16; 2],
    /// Bit `n` stands for the half's `n`th cell.
    empty: u16,
    pub(super) stabiliser: u8,
}

impl ColumnKey {
    #[inline(always)]
    pub(super) fn pattern(self, player: Player) -> usize {
        if player == Player::X { self.patterns[0] } else { self.patterns[1] }.into()
    }

    /// By their places in the half.
    #[inline(always)]
    pub(super) fn empty_cells(self) -> impl Iterator<Item = usize> {
        set_bits(self.empty.into()).map(|cell| cell % MOST_HALF_CELLS)
    }
}

/// Lines go by their places in [`Subgame::lines_of`]. One with a stone on a guard is in neither list.
pub(super) struct Pattern {
    /// Bit `n` stands for the half's `n`th cell.
    pub stones: u16,
    /// The lines that lack nothing in the column half.
    pub covered: Vec<u16>,
    /// The lines that lack just one cell of the column half, with its place in the half.
    pub nearly_covered: Vec<(u16, u8)>,
}

impl Patterns {
    pub fn new(subgame: &Subgame, half: Cells, group: &Group) -> Self {
        let distinct = Player::BOTH.map(|player| {
            let mut stones: Vec<Cells> = group.fillings.iter().map(|all| all.of(player)).collect();
            stones.sort_unstable();
            stones.dedup();
            stones
        });
        let key = |(filling, &stabiliser): (&Board, &u8)| {
            let number = |player: Player| {
                distinct[player as usize].partition_point(|&other| other < filling.of(player))
            };
            ColumnKey {
                patterns: Player::BOTH.map(|player| number(player) as u16),
                empty: (half - filling.occupied()).packed_within(half) as u16,
                stabiliser,
            }
        };
        let of_player = Player::BOTH.map(|player| {
            let pattern = |&stones: &Cells| Pattern::new(subgame, half, player, stones);
            distinct[player as usize].iter().map(pattern).collect()
        });
        let of_column = group.fillings.iter().zip(&group.stabilisers).map(key).collect();
        Self { of_column, of_player }
    }
}

impl Pattern {
    /// The lanes that `by_line` has for any of the covered lines, and for several.
    #[inline(always)]
    pub fn of_covered(&self, by_line: &[u64]) -> (u64, u64) {
        let lanes = self.covered.iter().map(|&line| by_line[usize::from(line)]);
        lanes.fold((0, 0), |(any, several), lanes| (any | lanes, several | any & lanes))
    }

    fn new(subgame: &Subgame, half: Cells, player: Player, stones: Cells) -> Self {
        let (mut covered, mut nearly_covered) = (Vec::new(), Vec::new());
        for (number, line) in (0..).zip(subgame.lines_of(player)) {
            let lacking = (line.cells & half) - stones;
            match lacking.lowest() {
                _ if line.guards.meets(stones) || lacking.has_several() => {}
                None => covered.push(number),
                Some(cell) => {
                    nearly_covered.push((number, (half & Cells::below(cell)).len() as u8))
                }
            }
        }
        Self { stones: stones.packed_within(half) as u16, covered, nearly_covered }
    }
}
