//! The forward pass's kernel: takes a stretch of rows through its chain, from first ply to last.
//!
//! A tile is a word for each column. Stored, it is turned the other way, so that a row's parents
//! are whole rows: a chunk for each row and span, whose word `w` has column `8 * b + w` as bit `b`.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::lists::{BranchLists, List, UNLISTED};
use super::marks::{MarkWriter, Marks};
use super::outline::Section;
use crate::dense::gravity::{Codes, Filling, Sieve, Sliced, StoneCounts, Tables};
use crate::dense::{LANES, Used, transpose_bits};
use crate::engines::Count;
use crate::engines::sweep::kernel::at_least;
use crate::engines::sweep::vectors::{Vectorised, ZEROS, load, not_inlined, store};
use crate::game::{Player, set_bits};
use crate::support::memory::{Chunk, prefetch};

/// The columns of a span: as many as a chunk has bits.
pub(super) const WORDS: usize = 8 * LANES;

/// A tile's words follow a chunk of zeros, which stand in for parents that do not exist.
pub(super) const FIRST_SLOT: u32 = 8;

/// What all tiles share of one section.
pub(super) struct ForwardStep<'a> {
    pub section: Section,
    /// The listed columns, and after them those that hold a line of the last mover.
    pub fillings: Vec<Filling>,
    /// For each of them, the slots of as many parents as the wing is wide.
    pub parents: Vec<u32>,
    pub codes: [Codes; 2],
    /// The section that has the rows' parents.
    pub earlier_rows: &'a [Chunk],
    pub from_centre: Option<FromCentre>,
}

/// The section of the parent branch from which a stone in the centre leads here.
pub(super) struct FromCentre {
    /// Its place in that branch's open chain.
    pub number: usize,
    pub columns: usize,
    /// For each column here, its index there, or `columns` if it has none.
    pub indices: Vec<u32>,
}

/// This row group in the parent branch.
#[derive(Clone, Copy)]
pub(super) struct InParent<'a> {
    pub indices: &'a [u32],
    pub marks: &'a [Marks],
    pub stretch_rows: usize,
}

pub(super) struct ForwardStretch<'a> {
    pub branch: &'a BranchLists<'a>,
    pub sieves: &'a [Sieve; 2],
    pub group: StoneCounts,
    pub steps: &'a [ForwardStep<'a>],
    pub earlier: Option<InParent<'a>>,
    pub rows: ForwardRows<'a>,
}

pub(super) struct ForwardRows<'a> {
    pub list: &'a List,
    /// Whose line the rows of `list` hold, unless they are the listed ones.
    pub winner: Option<Player>,
    pub range: Range<usize>,
    /// For each open section, takes the boards that are reachable and have no line.
    pub outputs: Vec<&'a mut [Chunk]>,
}

pub(super) struct Reached {
    pub marks: Vec<u8>,
    /// For each step, the positions that a line has ended, with
    /// [weighted](crate::engines::BlockSweep::class_weight) classes.
    pub finished: Vec<Count>,
}

#[derive(Default)]
struct ForwardScratch {
    /// The tile on this ply and on the one before.
    plies: [Vec<Chunk>; 2],
    /// For each column of the parent branch, the rows that it has not reached.
    unreached: Vec<u64>,
    /// For each column of a span, the rows that make a line with it.
    lined: Vec<u64>,
    tables: [Tables; 2],
}

thread_local!(static SCRATCH: RefCell<ForwardScratch> = RefCell::default());

/// What all steps share of one tile.
struct ForwardTile {
    lanes: u64,
    /// For each player's last stone, the lanes with the rows that they come from.
    parents: [Vec<(usize, usize)>; 2],
    /// The lanes that the parent branch lists, each with its row there.
    in_parent: Vec<(usize, usize)>,
    twins: Vec<(usize, StoneCounts, Filling)>,
}

impl Vectorised for ForwardStretch<'_> {
    type Output = Reached;

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) -> Reached {
        let mut scratch = SCRATCH.take();
        let (mut marks, mut finished) =
            (MarkWriter::default(), vec![Count::default(); self.steps.len()]);
        let mut reached = std::mem::take(&mut self.rows.outputs);
        for first in self.rows.range.clone().step_by(LANES) {
            let tile =
                self.load(first..self.rows.range.end.min(first + LANES), &mut scratch.tables);
            let mut outputs = reached.iter_mut();
            for (step, finished) in self.steps.iter().zip(&mut finished) {
                if self.rows.winner == Some(step.section.mover()) {
                    continue;
                }
                let len = step.section.columns.div_ceil(WORDS) * LANES;
                let output = if len > 0 { outputs.next() } else { None };
                let output =
                    output.and_then(|chunks| chunks.split_off_mut(..len)).unwrap_or_default();
                self.recall_unreached(&tile, step, &mut scratch.unreached);
                *finished += not_inlined(
                    simd,
                    #[inline(always)]
                    || self.advance(simd, &tile, step, &mut scratch, &mut marks, output),
                );
                scratch.plies.swap(0, 1);
            }
        }
        SCRATCH.set(scratch);
        Reached { marks: marks.bytes, finished }
    }
}

impl ForwardStretch<'_> {
    #[inline(always)]
    fn load(&self, rows: Range<usize>, tables: &mut [Tables; 2]) -> ForwardTile {
        let (fillings, members) =
            (&self.rows.list.fillings[rows.clone()], &self.rows.list.members[rows]);
        let sliced = Sliced::new(self.branch.outline.layout.thirds.left, fillings);
        self.sieves
            .iter()
            .zip(tables)
            .for_each(|(sieve, tables)| sieve.fill_tables(&sliced, tables));
        let listed = |(lane, row): (usize, u32)| (row < UNLISTED).then_some((lane, row as usize));
        let parents =
            Player::BOTH.map(|player| match self.rows.winner == Some(player.opponent()) {
                true => Vec::new(),
                false => self.branch.rows.parents(self.group, player).of_tile(members, false).1,
            });
        let mut in_parent = Vec::with_capacity(LANES);
        if let Some(earlier) = self.earlier {
            let rows = members.iter().map(|&member| earlier.indices[member as usize]).enumerate();
            in_parent.extend(rows.filter_map(listed));
        }
        let twins = self.branch.twins(fillings);
        ForwardTile { lanes: sliced.lanes, parents, in_parent, twins }
    }

    /// Gathers the parent branch's marks, from whichever of its tiles have this tile's rows.
    fn recall_unreached(&self, tile: &ForwardTile, step: &ForwardStep, unreached: &mut Vec<u64>) {
        let (Some(from), Some(earlier)) = (&step.from_centre, self.earlier) else { return };
        let lanes = tile.in_parent.iter().fold(0, |lanes, (lane, _)| lanes | 1 << lane);
        unreached.clear();
        unreached.resize(from.columns, !lanes);
        unreached.push(!0);
        for rows in tile.in_parent.chunk_by(|a, b| a.1 / LANES == b.1 / LANES) {
            let (mut wanted, mut lane_of) = (0, [0; LANES]);
            for &(lane, row) in rows {
                (wanted, lane_of[row % LANES]) = (wanted | 1 << (row % LANES), lane as u8);
            }
            let (stretch, row) =
                (rows[0].1 / earlier.stretch_rows, rows[0].1 % earlier.stretch_rows);
            for (columns, word) in
                earlier.marks[stretch].runs(row / LANES, from.number, from.columns)
            {
                let moved = set_bits(word & wanted).fold(0, |moved, bit| moved | 1 << lane_of[bit]);
                if moved != 0 {
                    unreached[columns].iter_mut().for_each(|word| *word |= moved);
                }
            }
        }
    }

    /// Takes the tile one ply on, a span at a time, and returns its finished positions.
    #[inline(always)]
    fn advance<S: Simd>(
        &self,
        simd: S,
        tile: &ForwardTile,
        step: &ForwardStep,
        ForwardScratch { plies: [now, before], unreached, lined, tables }: &mut ForwardScratch,
        marks: &mut MarkWriter,
        output: &mut [Chunk],
    ) -> Count {
        let (listed, all, width) =
            (step.section.columns, step.fillings.len(), self.branch.columns.width());
        let spans = &mut at_least(now, 1 + all.div_ceil(WORDS) * LANES)[1..];
        let before: &[u64] = bytemuck::cast_slice(with_zero_slots(before));
        let twins = twins_in(tile, step);
        let (mut finished, mut pieces) = (Count::default(), output.as_chunks_mut().0.iter_mut());
        for (span, chunks) in spans.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let (first, end) = (span * WORDS, all.min((span + 1) * WORDS));
            take_row_moves(simd, tile, step, span, chunks);
            let arrived = &mut bytemuck::cast_slice_mut::<_, u64>(chunks)[..end - first];
            arrived[0] |= u64::from(step.section.ply == 0);
            if self.rows.winner.is_none() {
                take_column_moves(
                    &step.parents[first * width..end * width],
                    width,
                    before,
                    arrived,
                );
            }
            lined.clear();
            lined.resize(end - first, 0);
            if let Some(from) = &step.from_centre {
                tables[0].sift(&step.codes[0], first, lined);
                for ((arrived, lined), &index) in
                    arrived.iter_mut().zip(&*lined).zip(&from.indices[first..])
                {
                    *arrived |= !(lined | unreached[index as usize]);
                }
            }
            let open =
                if self.rows.winner.is_none() { listed.clamp(first, end) - first } else { 0 };
            if step.from_centre.is_none() {
                tables[0].sift(&step.codes[0], first, &mut lined[..open]);
            }
            tables[1].sift(&step.codes[1], first, &mut lined[..open]);
            lined[open..].fill(!0);
            for &(lane, column) in twins.iter().filter(|(_, column)| (first..end).contains(column))
            {
                finished.classes += (arrived[column - first] & lined[column - first]) >> lane & 1;
            }
            for (arrived, lined) in arrived.iter_mut().zip(&mut *lined) {
                finished.positions += u64::from((*arrived & *lined).count_ones());
                *lined = tile.lanes & !*lined;
                *arrived &= *lined;
            }
            if let Some(piece) = pieces.next() {
                marks.add(first, &lined[..open], &arrived[..open]);
                let piece: &mut [Chunk; LANES] = piece;
                let used = open.div_ceil(8);
                piece[..used].copy_from_slice(&chunks[..used]);
                piece[used..].fill(ZEROS);
                transpose_words(simd, Used::RowsBefore(used), piece);
            }
        }
        if !output.is_empty() {
            marks.end_section();
        }
        Count { classes: finished.classes + finished.positions, ..finished }
    }
}

fn with_zero_slots(ply: &mut Vec<Chunk>) -> &[Chunk] {
    at_least(ply, 1);
    ply
}

/// The lanes and columns of the tile's symmetric positions.
fn twins_in(tile: &ForwardTile, step: &ForwardStep) -> Vec<(usize, usize)> {
    let (open, ended) = step.fillings.split_at(step.section.columns);
    let column = |filling| {
        let among_ended = |_| ended.binary_search(filling).map(|index| open.len() + index);
        open.binary_search(filling).or_else(among_ended).ok()
    };
    let twins = tile.twins.iter().filter(|(_, group, _)| *group == step.section.column_group);
    twins.filter_map(|(lane, _, filling)| Some((*lane, column(filling)?))).collect()
}

/// Fills `arrived` with a word for each column of the span: the rows that a move on the left reaches.
#[inline(always)]
fn take_row_moves<S: Simd>(
    simd: S,
    tile: &ForwardTile,
    step: &ForwardStep,
    span: usize,
    arrived: &mut [Chunk; LANES],
) {
    let (parents, spans) =
        (&tile.parents[step.section.last_mover() as usize], step.section.columns.div_ceil(WORDS));
    arrived.fill(ZEROS);
    if span >= spans || parents.is_empty() {
        return;
    }
    for &(lane, row) in parents {
        let at = (row / LANES * spans + span) * LANES + row % LANES;
        step.earlier_rows.get(at + LANES).inspect(|&next_span| prefetch(next_span));
        let lane = &mut arrived[lane % LANES];
        store(load(simd, lane) | load(simd, &step.earlier_rows[at]), lane);
    }
    let used = (step.section.columns - span * WORDS).min(WORDS).div_ceil(8);
    transpose_words(simd, Used::RowsAfter(used), arrived);
    arrived[used..].fill(ZEROS);
}

#[inline(always)]
fn take_column_moves(parents: &[u32], width: usize, before: &[u64], arrived: &mut [u64]) {
    let word = |slot: u32| before[slot as usize];
    match width {
        0 => {}
        // Connect Four's. Unrolled, it takes half the time.
        3 => {
            for (arrived, &[a, b, c]) in arrived.iter_mut().zip(parents.as_chunks().0) {
                *arrived |= word(a) | word(b) | word(c);
            }
        }
        _ => {
            for (arrived, slots) in arrived.iter_mut().zip(parents.chunks_exact(width)) {
                *arrived = slots.iter().fold(*arrived, |any, &slot| any | word(slot));
            }
        }
    }
}

/// Transposes eight squares of bits at once, one in each word of the chunks.
#[inline(always)]
fn transpose_words<S: Simd>(simd: S, used: Used, chunks: &mut [Chunk; LANES]) {
    not_inlined(
        simd,
        #[inline(always)]
        || {
            transpose_bits(
                chunks,
                used,
                #[inline(always)]
                |a, b, distance, low| {
                    let [upper, lower]: [u64x8<S>; 2] =
                        [load(simd, a).bitcast(), load(simd, b).bitcast()];
                    let differing = (upper >> distance ^ lower) & low;
                    store((upper ^ differing << distance).bitcast(), a);
                    store((lower ^ differing).bitcast(), b);
                },
            )
        },
    );
}
