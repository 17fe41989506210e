//! The backward pass's kernel: takes a stretch of rows through its chain, from last ply to first.
//!
//! A move on the right keeps the row. So a tile stays in cache as a vector for each column, from
//! one ply to the next, and such a move is a load and a minimum. A move on the left leads to another
//! row: those are taken row by row and then turned into columns, a span at a time. What a move in
//! the centre leads to has been [handed over](super::handover).

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::best_moves::{BestMoves, LeftMove, SolvedSpan, SpanScratch};
use super::grid::SPAN;
use super::handover::CentreTile;
use super::lists::BranchLists;
use super::marks::Marks;
use super::outline::Outline;
use super::step::{BackwardStep, COLUMN_SLOTS, LINE_SLOT, LaterColumns, NO_MOVE_SLOT, Sieves};
use crate::dense::LANES;
use crate::dense::gravity::{Filling, QuietTile, Sliced, StoneCounts, Tables};
use crate::engines::sweep::counter::Counter;
use crate::engines::sweep::kept::keep_lanes;
use crate::engines::sweep::kernel::at_least;
use crate::engines::sweep::vectors::{Vectorised, load, not_inlined, select, store};
use crate::engines::{Count, MoveCounts};
use crate::game::Player;
use crate::support::memory::{Chunk, prefetch};

/// Counts one section, over as many stretches as it is handed to.
pub(super) struct SectionCounter {
    ranks: Counter,
    best_moves: Option<BestMoves>,
}

/// What has been counted of one section. The classes are
/// [weighted](crate::engines::BlockSweep::class_weight).
pub(super) struct SectionCounts {
    pub by_rank: Vec<Count>,
    pub by_moves: BTreeMap<MoveCounts, Count>,
}

impl SectionCounter {
    pub fn new(outline: Outline, step: &BackwardStep) -> Self {
        let (game, ply) = (outline.layout.thirds.game, step.section.ply);
        let counts_moves = outline.counts_moves && ply < game.last_ply();
        Self {
            ranks: Counter::new(step.ranks),
            best_moves: counts_moves.then(|| BestMoves::new(game, ply)),
        }
    }

    pub fn finish(self) -> SectionCounts {
        let weigh = |(positions, symmetric): (u64, Count)| Count {
            positions,
            classes: positions + symmetric.positions,
        };
        SectionCounts {
            by_rank: self.ranks.by_rank().map(weigh).collect(),
            by_moves: self.best_moves.map(BestMoves::finish).unwrap_or_default(),
        }
    }
}

pub(super) struct BackwardStretch<'a> {
    pub branch: &'a BranchLists<'a>,
    pub sieves: &'a Sieves,
    pub group: StoneCounts,
    pub steps: &'a [BackwardStep<'a>],
    pub rows: Range<usize>,
    pub marks: &'a Marks,
    /// For each step, what the branch of the centre's move has handed over.
    pub handed_over: Vec<&'a [u8]>,
    /// For each step, takes the solved rows.
    pub outputs: Vec<&'a mut [Chunk]>,
    pub counters: &'a mut [SectionCounter],
}

/// A thread's working memory, kept between stretches so that it stays in cache.
#[derive(Default)]
struct BackwardScratch {
    /// The tile on this ply and on the next, as slots.
    plies: [Vec<Chunk>; 2],
    /// For each column, the rows that hold no position: unreachable, with a line, or padding.
    dead: Vec<u64>,
    tables: Tables,
    quiet: QuietTile,
    centre_moves: [CentreTile; 2],
    /// One span, row by row.
    piece: Vec<Chunk>,
    /// Made if the moves are counted.
    for_moves: Option<Box<SpanScratch>>,
}

thread_local!(static SCRATCH: RefCell<BackwardScratch> = RefCell::default());

/// What a stretch has of one section.
struct Share<'a> {
    step: &'a BackwardStep<'a>,
    /// Of the tiles that are yet to be solved.
    handed_over: &'a [u8],
    unsolved: &'a mut [Chunk],
    counter: &'a mut SectionCounter,
    quiet: Vec<u8>,
}

/// The moves of one player from a tile's rows.
struct RowMoves {
    /// The lanes in which a move on the left makes a line.
    making_lines: u64,
    /// Lanes with the rows that their other moves lead to.
    children: Vec<(usize, usize)>,
    /// Each move by itself, if the moves are counted.
    singly: Vec<LeftMove>,
}

/// What all steps share of one tile.
struct BackwardTile {
    /// Within the stretch, and its first row within the group.
    number: usize,
    first: usize,
    lanes: u64,
    moves: [RowMoves; 2],
    twins: Vec<(usize, StoneCounts, Filling)>,
}

impl<'a> Vectorised for BackwardStretch<'a> {
    /// For each step, the ranks that a book stores, if it has this ply. Or else the player whose
    /// frames make no sense.
    type Output = Result<Vec<Vec<u8>>, Player>;

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) -> Self::Output {
        let mut scratch = SCRATCH.take();
        let own =
            std::mem::take(&mut self.outputs).into_iter().zip(std::mem::take(&mut self.counters));
        let share =
            |((step, &handed_over), (unsolved, counter)): ((&'a BackwardStep, _), _)| Share {
                step,
                handed_over,
                unsolved,
                counter,
                quiet: Vec::with_capacity(
                    step.quiet.as_ref().map_or(0, |_| self.rows.len() * step.section.columns / 4),
                ),
            };
        let mut shares: Vec<_> =
            self.steps.iter().zip(&self.handed_over).zip(own).map(share).collect();
        for number in 0..self.rows.len().div_ceil(LANES) {
            let tile = self.load(number, &mut scratch);
            for share in &mut shares {
                not_inlined(
                    simd,
                    #[inline(always)]
                    || self.solve_tile(simd, &tile, share, &mut scratch),
                )
                .ok_or(share.step.section.mover())?;
                scratch.plies.swap(0, 1);
            }
        }
        if let Some(share) = shares.iter().find(|share| !share.handed_over.is_empty()) {
            return Err(share.step.section.mover());
        }
        SCRATCH.set(scratch);
        Ok(shares.into_iter().map(|share| share.quiet).collect())
    }
}

impl BackwardStretch<'_> {
    #[inline(always)]
    fn load(&self, number: usize, scratch: &mut BackwardScratch) -> BackwardTile {
        let (thirds, first) = (self.branch.outline.layout.thirds, self.rows.start + number * LANES);
        let (list, rows) =
            (self.branch.rows.list(self.group), first..self.rows.end.min(first + LANES));
        let sliced = Sliced::new(thirds.left, &list.fillings[rows.clone()]);
        self.sieves.lines.fill_tables(&sliced, &mut scratch.tables);
        for (centre_move, tile) in
            self.sieves.centre_moves.iter().flatten().zip(&mut scratch.centre_moves)
        {
            centre_move.load(&sliced, tile);
        }
        if self.steps.iter().any(|step| step.quiet.is_some()) {
            self.sieves.quiet.load(&list.fillings[rows.clone()], &sliced, &mut scratch.quiet);
        }
        let moves = Player::BOTH.map(|player| {
            let links = self.branch.rows.children(self.group, player);
            let (making_lines, children) =
                links.of_tile(&list.members[rows.clone()], !thirds.game.rules().misere);
            let singly = match self.branch.outline.counts_moves {
                true => LeftMove::all(links, self.branch.rows.width(), &list.members[rows.clone()]),
                false => Vec::new(),
            };
            RowMoves { making_lines, children, singly }
        });
        BackwardTile {
            number,
            first,
            lanes: sliced.lanes,
            moves,
            twins: self.branch.twins(&list.fillings[rows]),
        }
    }

    /// Solves the tile on one ply. `scratch.plies[1]` holds it on the next, except where a leg begins.
    /// It fails if too few ranks were handed over.
    #[inline(always)]
    fn solve_tile<S: Simd>(
        &self,
        simd: S,
        tile: &BackwardTile,
        Share { step, handed_over, unsolved, counter, quiet }: &mut Share,
        BackwardScratch {
            plies: [now, later],
            dead,
            tables,
            quiet: quiet_tile,
            centre_moves,
            piece,
            for_moves,
        }: &mut BackwardScratch,
    ) -> Option<()> {
        let SectionCounter { ranks: counter, best_moves } = counter;
        let (grid, moves) = (step.grid, &tile.moves[step.section.mover() as usize]);
        let solved = unsolved.split_off_mut(..grid.chunks(LANES)).unwrap_or_default();
        prepare_slots(simd, tile, step, later);
        dead.clear();
        dead.resize(step.section.columns, !tile.lanes);
        for (columns, unreached) in self.marks.runs(tile.number, step.number, step.section.columns)
        {
            dead[columns].fill(!tile.lanes | unreached);
        }
        let columns = &mut at_least(now, COLUMN_SLOTS + grid.spans * SPAN)[COLUMN_SLOTS..];
        let spans = columns.chunks_exact_mut(SPAN).zip(solved.chunks_exact_mut(grid.piece()));
        let (piece, centre) = (at_least(piece, SPAN), &centre_moves[step.section.mover() as usize]);
        let twins = self.twins_in(tile, step);
        for (span, ((least, solved), dead)) in spans.zip(dead.chunks_mut(SPAN)).enumerate() {
            let from_the_centre = *handed_over;
            take_row_moves(simd, step, moves, span, piece, least);
            if let Some(codes) = &step.centre {
                not_inlined(
                    simd,
                    #[inline(always)]
                    || {
                        let ranks = [
                            u8x64::splat(simd, step.ranks.empty_cells()),
                            u8x64::splat(simd, step.line_made),
                        ];
                        centre.take(
                            (codes, span * SPAN),
                            ranks,
                            handed_over,
                            &mut least[..dead.len()],
                        )
                    },
                )?;
            }
            tables.sift(&step.codes, span * SPAN, dead);
            counter.open += not_inlined(
                simd,
                #[inline(always)]
                || take_column_moves(simd, step, span, later, dead, least),
            );
            counter.add(simd, &least[..dead.len().next_multiple_of(16)]);
            let in_span = twins.iter().filter(|(column, _)| column / SPAN == span);
            let in_span = in_span.map(|&(column, lane)| (column % SPAN, lane));
            let symmetric =
                Vec::from_iter(in_span.filter(|&(column, lane)| dead[column] >> lane & 1 == 0));
            symmetric
                .iter()
                .for_each(|&(column, lane)| counter.note_symmetric_rank(least[column].0[lane]));
            if let Some(best_moves) = best_moves {
                let solved = SolvedSpan {
                    step,
                    number: span,
                    left: &moves.singly,
                    slots: later,
                    centre: (centre, from_the_centre),
                    dead,
                    ranks: least,
                    symmetric: &symmetric,
                };
                not_inlined(
                    simd,
                    #[inline(always)]
                    || best_moves.add(simd, solved, for_moves.get_or_insert_default()),
                );
            }
            grid.to_piece(simd, least, piece, solved);
            if let Some(codes) = &step.quiet
                && !quiet_tile.is_empty()
            {
                let lanes = &mut [0; SPAN][..dead.len()];
                quiet_tile.find(codes, span * SPAN, lanes);
                not_inlined(
                    simd,
                    #[inline(always)]
                    || keep_lanes(simd, lanes, least, quiet),
                );
            }
        }
        Some(())
    }

    /// The column and the lane of each of the tile's symmetric boards in one section.
    fn twins_in(&self, tile: &BackwardTile, step: &BackwardStep) -> Vec<(usize, usize)> {
        let fillings = &self.branch.columns.list(step.section.column_group).fillings;
        let twins = tile.twins.iter().filter(|twin| twin.1 == step.section.column_group);
        twins
            .filter_map(|(lane, _, twin)| Some((fillings.binary_search(twin).ok()?, *lane)))
            .collect()
    }
}

/// Fills in the constant slots, and the next ply's columns if they are not there yet.
#[inline(always)]
fn prepare_slots<S: Simd>(
    simd: S,
    tile: &BackwardTile,
    step: &BackwardStep,
    slots: &mut Vec<Chunk>,
) {
    at_least(slots, COLUMN_SLOTS);
    slots[NO_MOVE_SLOT] = Chunk([step.ranks.empty_cells(); LANES]);
    slots[LINE_SLOT] = Chunk([step.line_made; LANES]);
    match step.later_columns {
        LaterColumns::InCache => {}
        LaterColumns::Stored(section, grid) => {
            let pieces = section[grid.chunks(tile.first)..].chunks_exact(grid.piece());
            let spans = at_least(slots, COLUMN_SLOTS + grid.spans * SPAN)[COLUMN_SLOTS..]
                .chunks_exact_mut(SPAN);
            for (piece, columns) in pieces.zip(spans) {
                grid.to_columns(simd, piece, columns);
            }
        }
        LaterColumns::Mirrored(image, grid, rows) => {
            for (row, slot) in
                at_least(slots, COLUMN_SLOTS + rows)[COLUMN_SLOTS..].iter_mut().enumerate()
            {
                let (chunk, shift) = grid.locate(row, tile.first);
                store(load(simd, &image[chunk]) >> shift & grid.mask(), slot);
            }
        }
    }
}

/// Fills `least` with each column's least rank that a move on the left leads to.
#[inline(always)]
fn take_row_moves<S: Simd>(
    simd: S,
    step: &BackwardStep,
    moves: &RowMoves,
    span: usize,
    piece: &mut [Chunk],
    least: &mut [Chunk],
) {
    let (later, grid) = step.later_rows;
    let starts = [step.ranks.empty_cells(), step.line_made].map(|rank| grid.filled_with(rank));
    for (half, piece) in piece.as_chunks_mut::<LANES>().0.iter_mut().take(grid.halves()).enumerate()
    {
        for (lane, chunk) in piece.iter_mut().enumerate() {
            *chunk = starts[(moves.making_lines >> lane & 1) as usize];
        }
        for &(lane, row) in &moves.children {
            let at = grid.start_of(row) + span * grid.piece() + half * LANES;
            later.get(at + grid.piece()).inspect(|&next_span| prefetch(next_span));
            let lane = &mut piece[lane % LANES];
            let (a, b) = (load(simd, lane), load(simd, &later[at]));
            // The least byte has the least high nibble, so only the low ones need a mask.
            store(
                if grid.packed { a.min(b) & 0xf0 | (a & 0x0f).min(b & 0x0f) } else { a.min(b) },
                lane,
            );
        }
    }
    grid.to_columns(simd, &piece[..grid.piece()], least);
}

/// Turns a span's `least` into its ranks, and returns how many positions it has. A lane that is
/// `dead` gets the rank of a line: that is right wherever a reachable parent reads it.
#[inline(always)]
fn take_column_moves<S: Simd>(
    simd: S,
    step: &BackwardStep,
    span: usize,
    slots: &[Chunk],
    dead: &[u64],
    least: &mut [Chunk],
) -> u64 {
    let (mirror, lined) =
        (u8x64::splat(simd, step.ranks.mirror()), u8x64::splat(simd, step.ranks.lined()));
    let (columns, padding) = least.split_at_mut(dead.len());
    let moves = step.moves[span * SPAN * step.moves_each..].chunks_exact(step.moves_each);
    let mut open = 0;
    for ((column, moves), &dead) in columns.iter_mut().zip(moves).zip(dead) {
        let mut least = load(simd, column);
        for &slot in moves {
            least = least.min(load(simd, &slots[slot as usize]));
        }
        store(select(dead, lined, mirror - least), column);
        open += u64::from(dead.count_zeros());
    }
    padding.iter_mut().for_each(|column| store(lined, column));
    open
}
