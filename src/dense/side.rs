//! What one player's stones make of the lines, in the 64 lanes of a tile.

use super::patterns::Pattern;
use super::split::MOST_HALF_CELLS;
use super::{LANES, Layout, Reach};
use crate::game::{Cells, Line, Player, set_bits};

/// For each cell, some lanes.
pub(super) type ByCell = [u64; 64];

/// What the stones of a pattern come to in each lane.
#[derive(Clone, Copy)]
pub(super) struct PatternMasks {
    pub lined: u64,
    /// The player can have these stones on the tile's ply. Until [`Side::find_reached`] it only
    /// says that they make no more than one line.
    pub reached: u64,
}

/// The lists by pattern are parallel to `patterns`. Most of them depend on `stones` alone, and so
/// serve tile after tile, until those change.
pub(super) struct Side<'a> {
    layout: &'a Layout,
    player: Player,
    lines: &'a [Line],
    /// Their cells, with a bit for each empty cell of the start.
    packed_lines: Vec<u64>,
    patterns: &'a [Pattern],
    /// The stones of each row.
    stones: Vec<Cells>,
    pub on_cell: ByCell,
    /// Per line: the lanes that hold all its cells in the row half, and none of its guards.
    holding: Vec<u64>,
    pub masks: Vec<PatternMasks>,
    has_reached: bool,
    /// Per pattern and cell of the column half: the lanes in which a stone there makes a line.
    pub column_threats: Vec<[u64; MOST_HALF_CELLS]>,
    /// Per pattern: the lanes in which a stone on an empty cell of the row half does.
    pub row_threats: Vec<u64>,
    /// And those in which there are several such cells.
    pub double_row_threats: Vec<u64>,
}

impl<'a> Side<'a> {
    pub fn new(layout: &'a Layout, player: Player, patterns: &'a [Pattern]) -> Self {
        let (lines, cells) = (layout.subgame().lines_of(player), layout.subgame().cells);
        Self {
            layout,
            player,
            lines,
            packed_lines: lines.iter().map(|line| line.cells.packed_within(cells)).collect(),
            patterns,
            stones: Vec::new(),
            on_cell: [0; 64],
            holding: Vec::new(),
            masks: Vec::new(),
            has_reached: false,
            column_threats: Vec::new(),
            row_threats: Vec::new(),
            double_row_threats: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn load(&mut self, stones: impl Iterator<Item = Cells> + Clone) {
        if stones.clone().eq(self.stones.iter().copied()) {
            return;
        }
        self.stones.clear();
        self.stones.extend(stones);
        self.spread_stones();
        let mut holding = std::mem::take(&mut self.holding);
        holding.clear();
        holding.extend(self.lines.iter().map(|line| {
            self.in_rows(line.cells).fold(self.unguarded(line), |all, (_, lanes)| all & lanes)
        }));
        self.holding = holding;
        self.masks.clear();
        for pattern in self.patterns {
            let (lined, several) = pattern.of_covered(&self.holding);
            self.masks.push(PatternMasks { lined, reached: !several });
        }
        self.has_reached = false;
        self.column_threats.clear();
    }

    #[inline(always)]
    fn spread_stones(&mut self) {
        let subgroup = self.layout.subgroup();
        let mut first_lanes: ByCell = [0; 64];
        for (row, stones) in self.stones.iter().enumerate() {
            stones.iter().for_each(|cell| first_lanes[cell] |= 1 << (row * subgroup.len()));
        }
        for cell in self.layout.rows.cells().iter() {
            let lanes = (0..subgroup.len()).map(|g| first_lanes[subgroup.map(g)[cell]] << g);
            self.on_cell[cell] = lanes.fold(0, |all, lane| all | lane);
        }
    }

    /// Each of `cells` in the row half, with the lanes that have a stone on it.
    #[inline(always)]
    fn in_rows(&self, cells: Cells) -> impl Iterator<Item = (usize, u64)> {
        (cells & self.layout.rows.cells()).iter().map(|cell| (cell, self.on_cell[cell]))
    }

    #[inline(always)]
    fn unguarded(&self, line: &Line) -> u64 {
        self.in_rows(line.guards).fold(!0, |free, (_, lanes)| free & !lanes)
    }

    /// Only the player who `moved_last` can have a line. Without a `reach`, stones may come in any
    /// order, so it is enough that the last stone can have made all the lines.
    #[inline(always)]
    pub fn find_reached(&mut self, moved_last: bool, reach: Option<&Reach>) {
        if std::mem::replace(&mut self.has_reached, true) {
            return;
        }
        let rows =
            reach.map(|reach| self.stones_by_lane().map(|stones| reach.number_in_rows(stones)));
        let mut all = std::mem::take(&mut self.masks);
        for (masks, pattern) in all.iter_mut().zip(self.patterns) {
            if let Some((reach, rows)) = reach.zip(rows.as_ref()) {
                masks.reached = reach.lanes(self.player, rows, pattern.stones);
            } else if moved_last && masks.reached != !0 {
                masks.reached = self.sharing_a_stone(pattern);
            }
            if !moved_last {
                masks.reached &= !masks.lined;
            }
        }
        self.masks = all;
    }

    fn stones_by_lane(&self) -> [Cells; LANES] {
        let mut stones = [Cells::NONE; LANES];
        for (cell, lanes) in self.in_rows(self.layout.rows.cells()) {
            set_bits(lanes).for_each(|lane| stones[lane] = stones[lane].with(cell));
        }
        stones
    }

    /// The lanes in which some cell lies on all complete lines, of which there may be none.
    #[inline(always)]
    fn sharing_a_stone(&self, pattern: &Pattern) -> u64 {
        let mut missed = [0_u64; 2 * MOST_HALF_CELLS];
        for line in pattern.covered.iter().map(|&line| usize::from(line)) {
            let (cells, holding) = (self.packed_lines[line], self.holding[line]);
            for (cell, lanes) in missed.iter_mut().enumerate() {
                *lanes |= if cells & 1 << cell == 0 { holding } else { 0 };
            }
        }
        !missed.iter().fold(!0, |all, lanes| all & lanes)
    }

    /// `empty` has the lanes in which nobody has a stone on a cell.
    #[inline(always)]
    pub fn find_threats(&mut self, empty: &ByCell) {
        let open: Vec<u64> = self.lines.iter().map(|line| self.lacking_one(line, empty)).collect();
        self.row_threats.clear();
        self.row_threats.extend(self.patterns.iter().map(|pattern| pattern.of_covered(&open).0));
        self.find_column_threats();
    }

    /// Two lines lack different cells if, in some bit of the cells' places, one has a 0 and the
    /// other a 1. So it is enough to gather, for each bit, the lanes with a 0 and those with a 1.
    #[inline(always)]
    pub fn find_double_threats(&mut self, empty: &ByCell) {
        type ByBit = [[u64; MOST_HALF_CELLS.ilog2() as usize]; 2];
        let half = self.layout.rows.cells();
        let by_bit = |line: &Line| {
            let (open, mut by_bit) = (self.lacking_one(line, empty), ByBit::default());
            for cell in (line.cells & half).iter() {
                let place = (half & Cells::below(cell)).len();
                (0..by_bit[0].len())
                    .for_each(|bit| by_bit[place >> bit & 1][bit] |= open & empty[cell]);
            }
            by_bit
        };
        let by_line: Vec<ByBit> = self.lines.iter().map(by_bit).collect();
        self.row_threats.clear();
        self.double_row_threats.clear();
        for pattern in self.patterns {
            let mut all = ByBit::default();
            for &line in &pattern.covered {
                let more = by_line[usize::from(line)].as_flattened();
                all.as_flattened_mut().iter_mut().zip(more).for_each(|(all, more)| *all |= more);
            }
            let [zeros, ones] = all;
            self.row_threats.push(zeros[0] | ones[0]);
            self.double_row_threats.push(zeros.iter().zip(ones).fold(0, |any, (a, b)| any | a & b));
        }
        self.find_column_threats();
    }

    /// The lanes in which the line's part in the row half lacks just one stone, on an empty cell.
    #[inline(always)]
    fn lacking_one(&self, line: &Line, empty: &ByCell) -> u64 {
        let step = |(none, one): (u64, u64), (cell, lanes): (usize, u64)| {
            (none & lanes, one & lanes | none & empty[cell])
        };
        self.in_rows(line.cells).fold((self.unguarded(line), 0), step).1
    }

    #[inline(always)]
    fn find_column_threats(&mut self) {
        if self.column_threats.is_empty() {
            self.column_threats.resize(self.patterns.len(), [0; MOST_HALF_CELLS]);
            for (threats, pattern) in self.column_threats.iter_mut().zip(self.patterns) {
                for &(line, cell) in &pattern.nearly_covered {
                    threats[usize::from(cell) % MOST_HALF_CELLS] |= self.holding[usize::from(line)];
                }
            }
        }
    }
}
