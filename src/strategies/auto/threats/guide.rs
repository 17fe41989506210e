//! Guesses how likely each move is to win. That steers the search, and no answer rests on it.
//!
//! It is a very small network on the graph of cells and lines, so it suits any winning sets:
//!
//! 1. A cell's lines fall into *spokes*, those that overlap: in k in a row, its directions. What a
//!    spoke's best lines lack picks a row of weights, and their sum is the cell's `own` part.
//! 2. Each line that lacks little sums up its empty cells, and hands that back to them.
//! 3. The two parts give the cell's `outlook`, and that its odds.
//!
//! `training.rs` has made the weights.

use std::sync::LazyLock;

use crate::game::{Cells, Wide};
use crate::proof::{ATTACKER, DEFENDER, LineIndex, Tally};

pub(super) const CHANNELS: usize = 16;
pub(super) type Row = [f32; CHANNELS];

/// Where each kind of row begins in the weights. Spokes and lines have theirs for either side.
pub(super) const OF_SPOKE: usize = 0;
pub(super) const LINE_BIAS: usize = OF_SPOKE + 2 * 27;
pub(super) const LINE_GAIN: usize = LINE_BIAS + 2 * 3;
pub(super) const CELL_BIAS: usize = LINE_GAIN + 2 * 3;
pub(super) const MIX: usize = CELL_BIAS + 1;
pub(super) const FOR_MOVE: usize = MIX + CHANNELS;
pub(super) const FOR_NO_WIN: usize = FOR_MOVE + 1;
pub(super) type Weights = [Row; FOR_NO_WIN + 1];

pub(super) static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    let (numbers, _) = include_bytes!("weights.bin").as_chunks();
    std::array::from_fn(|row| {
        std::array::from_fn(|n| f32::from_le_bytes(numbers[row * CHANNELS + n]))
    })
});

const MOST_SPOKES: usize = 13;

/// A cell that lies on a line of note.
pub(super) struct Candidate {
    pub cell: usize,
    pub own: Row,
    pub outlook: Row,
    /// The logarithm of the odds that it is the move that wins, against there being none.
    pub odds: f32,
}

pub(super) struct Guide {
    /// For each line and each of its cells, the cell and the spoke.
    spokes: Vec<Vec<(u16, u16)>>,
    spokes_per_cell: usize,
    /// For each spoke and side, a byte each for the lines that lack 2, 3 and 4 cells.
    counts: Vec<[u32; 2]>,
    /// The place of each cell among the candidates.
    pub places: Vec<u16>,
    pub candidates: Vec<Candidate>,
    /// The lines of note, each with its place among the rows of lines.
    pub lines: Vec<(u32, usize)>,
}

impl Guide {
    pub fn new(index: &LineIndex) -> Self {
        let (mut spokes, mut spokes_per_cell) = (vec![Vec::new(); index.lines.len()], 1);
        for (cell, through) in index.through.iter().enumerate() {
            let mut spans: Vec<Cells<Wide>> = Vec::new();
            for &line in through {
                let rest = index.lines[line as usize].cells.without(cell);
                let spoke = spans.iter().position(|span| span.meets(rest));
                let spoke = spoke.unwrap_or(spans.len()).min(MOST_SPOKES - 1);
                spans.resize(spans.len().max(spoke + 1), Cells::NONE);
                spans[spoke] |= rest;
                spokes[line as usize].push((cell as u16, spoke as u16));
            }
            spokes_per_cell = spokes_per_cell.max(spans.len());
        }
        spokes
            .iter_mut()
            .flatten()
            .for_each(|(cell, spoke)| *spoke += *cell * spokes_per_cell as u16);
        let cells = index.through.len();
        let (counts, places) = (vec![[0; 2]; cells * spokes_per_cell], vec![0; cells]);
        Self { spokes, spokes_per_cell, counts, places, candidates: Vec::new(), lines: Vec::new() }
    }

    /// Fills in the candidates, for the attacker to move. Nobody may have a threat.
    #[inline(always)]
    pub fn weigh(&mut self, tally: &Tally, weights: &Weights) {
        self.count_lines(tally);
        self.candidates.clear();
        for cell in tally.empty().iter() {
            let (mut own, mut is_of_note) = (weights[CELL_BIAS], false);
            self.for_each_spoke(cell, |row| (add(&mut own, &weights[row]), is_of_note = true).0);
            if is_of_note {
                let (own, mut outlook) = (positive(own), [0.0; _]);
                for (&part, row) in own.iter().zip(&weights[MIX..]) {
                    add(&mut outlook, &row.map(|weight| weight * part));
                }
                self.places[cell] = self.candidates.len() as u16;
                self.candidates.push(Candidate { cell, own, outlook, odds: 0.0 });
            }
        }
        for &(line, kind) in &self.lines {
            let handed =
                times(&self.sum_of(tally, (line, kind), weights), &weights[LINE_GAIN + kind]);
            for cell in tally.empty_cells(line) {
                add(&mut self.candidates[usize::from(self.places[cell])].outlook, &handed);
            }
        }
        let mut all = [0.0; _];
        for candidate in &mut self.candidates {
            candidate.outlook = positive(candidate.outlook);
            add(&mut all, &candidate.outlook);
        }
        let no_win = total(times(&all, &weights[FOR_NO_WIN])) * POOLING;
        for candidate in &mut self.candidates {
            candidate.odds = total(times(&candidate.outlook, &weights[FOR_MOVE])) - no_win;
        }
    }

    #[inline(always)]
    fn count_lines(&mut self, tally: &Tally) {
        self.counts.fill([0; 2]);
        self.lines.clear();
        // On a board with few stones, the best lines count as lacking four.
        let least = tally.states.iter().map(|state| state[ATTACKER]).min().unwrap_or(0);
        let of_note = [least.clamp(4, Wide::BITS as u32), 4];
        for (line, states) in (0..).zip(&tally.states) {
            for side in
                [ATTACKER, DEFENDER].into_iter().filter(|&side| states[side] <= of_note[side])
            {
                let grade = states[side].clamp(2, 4) as usize - 2;
                for &(_, spoke) in &self.spokes[line as usize] {
                    self.counts[usize::from(spoke)][side] += 1 << (8 * grade);
                }
                if side == ATTACKER || grade < 2 {
                    self.lines.push((line, 3 * side + grade));
                }
            }
        }
    }

    /// Visits the row of each spoke: by what its best lines lack, how many they are, and how many
    /// lack one cell more.
    #[inline(always)]
    pub fn for_each_spoke(&self, cell: usize, mut visit: impl FnMut(usize)) {
        for counts in &self.counts[cell * self.spokes_per_cell..][..self.spokes_per_cell] {
            for (side, &counts) in counts.iter().enumerate().filter(|&(_, &counts)| counts > 0) {
                let grade = (counts.trailing_zeros() as usize / 8).min(2);
                let [best, next, ..] = (counts >> (8 * grade)).to_le_bytes().map(usize::from);
                visit(OF_SPOKE + 27 * side + 9 * grade + 3 * (best.clamp(1, 3) - 1) + next.min(2));
            }
        }
    }

    #[inline(always)]
    pub fn sum_of(&self, tally: &Tally, (line, kind): (u32, usize), weights: &Weights) -> Row {
        let mut sum = weights[LINE_BIAS + kind];
        for cell in tally.empty_cells(line) {
            add(&mut sum, &self.candidates[usize::from(self.places[cell])].own);
        }
        positive(sum)
    }
}

/// Keeps the sum over some hundred cells about as large as one of them.
pub(super) const POOLING: f32 = 0.03;

#[inline(always)]
pub(super) fn add(sum: &mut Row, row: &Row) {
    *sum = std::array::from_fn(|n| sum[n] + row[n]);
}

#[inline(always)]
pub(super) fn times(one: &Row, other: &Row) -> Row {
    std::array::from_fn(|n| one[n] * other[n])
}

#[inline(always)]
fn positive(row: Row) -> Row {
    row.map(|part| if part > 0.0 { part } else { 0.0 })
}

/// In halves, which the compiler can do with vectors.
#[inline(always)]
pub(super) fn total(mut row: Row) -> f32 {
    let mut len = CHANNELS;
    while len > 1 {
        len /= 2;
        (0..len).for_each(|n| row[n] += row[n + len]);
    }
    row[0]
}
