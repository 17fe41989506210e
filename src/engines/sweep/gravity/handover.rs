//! What a branch hands to its parent: the ranks that the centre's top stone leads to.
//!
//! Half of a branch is reached that way, which on Connect Four would be 700 GB. But the parent needs
//! only one rank in eight: elsewhere the game is over, or somebody wins at once, as two sieves tell
//! both sides. The ranks go in the order in which the parent meets them, so that it has only to
//! spread them over its lanes. A frame holds those of one of its stretches in one section.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::GravitySweep;
use super::arena::SolvedSections;
use super::grid::{PieceGrid, SPAN};
use super::lists::{BranchLists, UNLISTED};
use super::outline::{COLUMNS, Outline, Section};
use crate::dense::LANES;
use crate::dense::gravity::{Codes, Filling, Sieve, Sliced, StoneCounts, Tables};
use crate::engines::sweep::kept::{keep_lanes, spread_lanes};
use crate::engines::sweep::vectors::{Vectorised, ZEROS, load, not_inlined, select, store};
use crate::game::Player;
use crate::support::memory::{Chunk, prefetch};
use crate::support::tasks;

/// One player's move in one centre, as the [sieves](Sieve::centre_move) see it.
pub(super) struct CentreMove([Sieve; 2]);

/// Its tables for 64 of the parent's rows.
#[derive(Default)]
pub(super) struct CentreTile {
    lanes: u64,
    tables: [Tables; 2],
}

impl CentreMove {
    /// `None` if the centre is full.
    pub fn of(outline: Outline, player: Player) -> Option<Self> {
        let sieves = |_| {
            Self(Sieve::centre_move(
                outline.layout.thirds,
                outline.centre,
                player,
                outline.counts_moves,
            ))
        };
        outline.child(player).map(sieves)
    }

    pub fn codes(&self, columns: &[Filling]) -> [Codes; 2] {
        self.0.each_ref().map(|sieve| sieve.codes(columns))
    }

    #[inline(always)]
    pub fn load(&self, rows: &Sliced, tile: &mut CentreTile) {
        tile.lanes = rows.lanes;
        for (sieve, tables) in self.0.iter().zip(&mut tile.tables) {
            sieve.fill_tables(rows, tables);
        }
    }
}

impl CentreTile {
    /// For `len` columns from `first` on: the lanes in which the move makes a line, and those whose
    /// ranks are left out.
    #[inline(always)]
    fn sift(&self, codes: &[Codes; 2], first: usize, len: usize) -> [[u64; SPAN]; 2] {
        let mut making_lines = [!self.lanes; SPAN];
        self.tables[0].sift(&codes[0], first, &mut making_lines[..len]);
        let mut left_out = making_lines;
        self.tables[1].sift(&codes[1], first, &mut left_out[..len]);
        [making_lines, left_out]
    }

    /// Lowers each column of `least`, from column `first` on, to the rank that the move leads to.
    /// It takes its ranks from the front of `handed_over`, and fails if there are too few.
    ///
    /// Where the opponent then wins at once, the move is no better than any other, and is passed over.
    #[inline(always)]
    pub fn take<S: Simd>(
        &self,
        (codes, first): (&[Codes; 2], usize),
        [no_move, line_made]: [u8x64<S>; 2],
        handed_over: &mut &[u8],
        least: &mut [Chunk],
    ) -> Option<()> {
        let (simd, [making_lines, left_out]) = (no_move.simd, self.sift(codes, first, least.len()));
        for ((column, making_lines), left_out) in least.iter_mut().zip(making_lines).zip(left_out) {
            let mut ranks = select(making_lines, line_made, no_move);
            if left_out != !0 {
                let next = match handed_over.first_chunk() {
                    Some(next) => next,
                    None => &padded(handed_over),
                };
                ranks = select(left_out, ranks, spread_lanes(simd, !left_out, next));
                *handed_over = handed_over.get(left_out.count_zeros() as usize..)?;
            }
            store(ranks.min(load(simd, column)), column);
        }
        Some(())
    }
}

#[cold]
fn padded(last: &[u8]) -> [u8; LANES] {
    std::array::from_fn(|lane| last.get(lane).copied().unwrap_or(0))
}

/// A branch's parent, and the move that leads from it.
pub(super) struct Recipient<'a> {
    parent: BranchLists<'a>,
    player: Player,
    centre_move: CentreMove,
}

impl<'a> Recipient<'a> {
    pub fn of(sweep: &'a GravitySweep, outline: Outline) -> Option<Self> {
        let (player, centre) = outline.parent()?;
        let parent = sweep.outline(centre);
        Some(Self {
            parent: BranchLists::new(parent),
            player,
            centre_move: CentreMove::of(parent, player)?,
        })
    }
}

/// Those of a branch's sections that one leg of its parent leads to.
pub(super) struct Handover<'a> {
    branch: &'a BranchLists<'a>,
    parent: &'a BranchLists<'a>,
    centre_move: &'a CentreMove,
    group: StoneCounts,
    /// Each with its columns.
    sections: Vec<(&'a [Chunk], PieceGrid, usize, [Codes; 2])>,
}

impl<'a> Handover<'a> {
    /// For each of the parent's legs in which `player` moves.
    pub fn all(
        branch: &'a BranchLists,
        Recipient { parent, player, centre_move }: &'a Recipient,
        group: StoneCounts,
        solved: &SolvedSections<'a>,
    ) -> Vec<Self> {
        let after = |Section { ply, column_group, .. }| {
            let columns = branch.outline.len(COLUMNS, column_group);
            let grid = PieceGrid::new(branch.outline.layout.thirds.game, ply + 1, columns);
            (
                solved.section(ply + 1, group),
                grid,
                columns,
                centre_move.codes(&branch.columns.list(column_group).fillings),
            )
        };
        let of_leg = |mut leg: Vec<Section>| {
            leg.retain(|section| section.mover() == *player);
            let sections = tasks::map(leg, after);
            (!sections.is_empty()).then_some(Self { branch, parent, centre_move, group, sections })
        };
        parent.outline.legs(group).into_iter().filter_map(of_leg).collect()
    }

    /// For each of the parent's stretches, the work that gives the ranks of each section.
    pub fn stretches(&self) -> impl Iterator<Item = Gather<'_>> {
        self.parent.outline.stretches(self.group).map(|rows| Gather { handover: self, rows })
    }
}

pub(super) struct Gather<'a> {
    handover: &'a Handover<'a>,
    /// The parent's.
    rows: Range<usize>,
}

impl Vectorised for Gather<'_> {
    type Output = Vec<Vec<u8>>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<Vec<u8>> {
        thread_local!(static TILE: RefCell<CentreTile> = RefCell::default());
        let Handover { branch, parent, centre_move, group, ref sections } = *self.handover;
        let (rows, indices) = (parent.rows.list(group), branch.rows.indices(Some(group)));
        let room = |&(.., columns, _): &(_, _, usize, _)| {
            Vec::with_capacity(self.rows.len() * columns / 6)
        };
        let mut frames: Vec<_> = sections.iter().map(room).collect();
        let (mut tile, mut piece, mut columns) = (TILE.take(), [ZEROS; SPAN], [ZEROS; SPAN]);
        let fillings = rows.fillings[self.rows.clone()].chunks(LANES);
        for (fillings, members) in fillings.zip(rows.members[self.rows].chunks(LANES)) {
            centre_move.load(&Sliced::new(branch.outline.layout.thirds.left, fillings), &mut tile);
            let own = members.iter().map(|&member| indices[member as usize]).enumerate();
            let mut own_rows = Vec::with_capacity(LANES);
            own_rows.extend(own.filter(|&(_, row)| row != UNLISTED));
            for (&(section, grid, len, ref codes), frame) in sections.iter().zip(&mut frames) {
                for (span, first) in
                    (0..len).step_by(SPAN).enumerate().filter(|_| !own_rows.is_empty())
                {
                    for half in 0..grid.halves() {
                        for &(lane, row) in &own_rows {
                            let at =
                                grid.start_of(row as usize) + span * grid.piece() + half * LANES;
                            section
                                .get(at + grid.piece())
                                .inspect(|&next_span| prefetch(next_span));
                            piece[half * LANES + lane] = section[at];
                        }
                    }
                    grid.to_columns(simd, &piece[..grid.piece()], &mut columns);
                    let [_, left_out] = tile.sift(codes, first, SPAN.min(len - first));
                    let lanes = &left_out.map(|lanes| !lanes)[..SPAN.min(len - first)];
                    not_inlined(
                        simd,
                        #[inline(always)]
                        || keep_lanes(simd, lanes, &columns, frame),
                    );
                }
            }
        }
        TILE.set(tile);
        frames
    }
}
