//! The byte shuffles that line a child's lanes up with its parent's.
//!
//! Lane `g` of row `a` and column `b` holds the position `a + g(b)`. A stone added to a filling
//! gives one that need not be listed, but some symmetry `s` maps it to one that is:
//!
//! ```text
//! row move      a' = s(a + stone)    (a + stone) + g(b)  ~  a' + s g(b)        read lane s g
//! column move   b' = s(b + stone)    a + g(b + stone)    =  a + g s⁻¹(b')      read lane g s⁻¹
//! ```
//!
//! The first applies `s` to the whole board, which keeps its score. Either way the lane depends on
//! `s` and `g` alone, so one shuffle per symmetry serves every row and column.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use crate::dense::{Layout, MOST_SYMMETRIES};

/// It repeats in each 16 bytes of a vector.
pub(super) type Shuffle = [u8; 16];

/// For each symmetry that a move can need, the lane of the child that each lane of the parent reads.
pub(super) struct Shuffles {
    pub after_row_move: [Shuffle; MOST_SYMMETRIES],
    pub after_column_move: [Shuffle; MOST_SYMMETRIES],
}

impl Shuffles {
    pub fn new(layout: &Layout) -> Self {
        let symmetries = layout.subgroup();
        let count = symmetries.len();
        let shuffles = |lane_read: &dyn Fn(usize, usize) -> usize| {
            std::array::from_fn(|symmetry| {
                let read =
                    |lane: usize| lane / count * count + lane_read(symmetry % count, lane % count);
                std::array::from_fn(|lane| read(lane) as u8)
            })
        };
        Self {
            after_row_move: shuffles(&|symmetry, g| symmetries.product(symmetry, g)),
            after_column_move: shuffles(&|symmetry, g| {
                symmetries.product(g, symmetries.inverse(symmetry))
            }),
        }
    }
}

#[inline(always)]
pub(super) fn shuffled<S: Simd>(ranks: u8x64<S>, shuffle: &Shuffle) -> u8x64<S> {
    ranks.swizzle_dyn_within_blocks(u8x64::block_splat(u8x16::load_array_ref(ranks.simd, shuffle)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dense::{Half, Split};
    use crate::game::{Board, Game, Player};

    /// Boards side by side, as the manual draws them.
    fn picture(game: Game, boards: &[Board]) -> String {
        let row = |row: usize| {
            let of = |&board: &Board| {
                let marks = game.spell(board)[4 * row..][..3].replace("", " ");
                marks.trim().to_owned()
            };
            boards.iter().map(of).collect::<Vec<_>>().join("     ") + "\n"
        };
        (0..3).map(row).collect()
    }

    #[test]
    fn the_example_in_the_manual_is_what_the_code_does() {
        let shown = |text: String| {
            assert!(include_str!("../../../docs/design.md").contains(&text), "\n{text}")
        };
        let game: Game = "3x3".parse().unwrap();
        let layout = Layout::new(Split::even(game.start()).unwrap());
        let (shuffles, symmetries) = (Shuffles::new(&layout), game.symmetries());
        let lanes =
            |a: Board, b| (0..8).map(|g| a.joined(symmetries.image(g, b))).collect::<Vec<_>>();
        // The listed child and the symmetry, from the tables that the kernel reads.
        let play = |half: &Half, filling: Board, player: Player, cell| {
            let lists = |&group: &usize| {
                half.stone_counts(group).is_some() && half.group(group).fillings.contains(&filling)
            };
            let group = (0..half.group_numbers()).find(lists).unwrap();
            let index = half.group(group).fillings.iter().position(|&at| at == filling).unwrap();
            let empty = half.cells() - filling.occupied();
            let place = index * empty.len() + empty.iter().position(|at| at == cell).unwrap();
            let step = half.moves(group, player)[place];
            let children = half.group(half.groups_after(group, player).next().flatten().unwrap());
            (children.fillings[step.child()], step.symmetry())
        };
        let reads = |shuffle: Shuffle| {
            let lanes: Vec<_> = shuffle[..8].iter().map(|lane| format!("reads {lane}")).collect();
            lanes.join("   ")
        };

        let [a, b] =
            ["x.o/.../...", ".o./x../..."].map(|text| game.parse_board(text).unwrap().resized());
        shown(picture(game, &lanes(a, b)));
        let (next_a, s) = play(&layout.rows, a, Player::X, 6);
        assert_eq!((game.spell(next_a).as_str(), s), ("x.x/.../o..", 1));
        shown(picture(game, &lanes(a.with(Player::X, 6), b)) + &reads(shuffles.after_row_move[s]));
        shown(picture(game, &lanes(next_a, b)));
        let (next_b, s) = play(&layout.columns, b, Player::O, 5);
        assert_eq!((game.spell(next_b).as_str(), s), (".o./o.x/...", 2));
        shown(
            picture(game, &lanes(next_a, b.with(Player::O, 5)))
                + &reads(shuffles.after_column_move[s]),
        );
        shown(picture(game, &lanes(next_a, next_b)));
    }
}
