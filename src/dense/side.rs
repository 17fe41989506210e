//! What one player's stones make of the lines, in the 64 lanes of a tile.

use super::patterns::Pattern;
use super::split::MOST_HALF_CELLS;
use super::{LANES, Layout, Reach};
use crate::game::{Cells, Line, Player, set_bits};

/// For each cell, some lanes.
pub(super) type ByCell = [u64; 64];

/// The lists by pattern are parallel to `patterns`. Most of them depend on `stones` alone, and so
/// serve tile after tile: one that is empty has to be found again.
pub(super) struct Side<'a> {
    layout: &'a Layout,
    player: Player,
    lines: &'a [Line],
    patterns: &'a [Pattern],
    /// The stones of each row.
    stones: Vec<Cells>,
    pub on_cell: ByCell,
    /// Per line: the lanes that hold all its cells in the row half, and none of its guards.
    holding: Vec<u64>,
    /// Per pattern: the lanes with a line.
    pub lined: Vec<u64>,
    /// Per pattern: the lanes whose stones this player can have on the tile's ply.
    pub reached: Vec<u64>,
    /// Per pattern and cell of the column half: the lanes in which a stone there makes a line.
    pub column_threats: Vec<[u64; MOST_HALF_CELLS]>,
    /// Per pattern: the lanes in which a stone on an empty cell of the row half does.
    pub row_threats: Vec<u64>,
}

impl<'a> Side<'a> {
    pub fn new(layout: &'a Layout, player: Player, patterns: &'a [Pattern]) -> Self {
        Self {
            layout,
            player,
            lines: layout.subgame().lines_of(player),
            patterns,
            stones: Vec::new(),
            on_cell: [0; 64],
            holding: Vec::new(),
            lined: Vec::new(),
            reached: Vec::new(),
            column_threats: Vec::new(),
            row_threats: Vec::new(),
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
        any_covered(self.patterns, &self.holding, &mut self.lined);
        self.reached.clear();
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
        if !self.reached.is_empty() {
            return;
        }
        let mut reached = std::mem::take(&mut self.reached);
        let by_pattern = self.patterns.iter().zip(&self.lined);
        match reach {
            None if moved_last => {
                reached.extend(self.patterns.iter().map(|pattern| self.sharing_a_stone(pattern)));
            }
            None => reached.extend(self.lined.iter().map(|lined| !lined)),
            Some(reach) => {
                let rows = self.stones_by_lane().map(|stones| reach.number_in_rows(stones));
                reached.extend(by_pattern.map(|(pattern, &lined)| {
                    let lanes = reach.lanes(self.player, &rows, pattern.stones);
                    if moved_last { lanes } else { lanes & !lined }
                }));
            }
        }
        self.reached = reached;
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
        let covered = pattern.covered.iter().map(|&line| usize::from(line));
        let (mut lined, mut several) = (0, 0);
        for line in covered.clone() {
            several |= lined & self.holding[line];
            lined |= self.holding[line];
        }
        // Two complete lines that share no cell are the usual fault, but three may meet in pairs.
        let mut sharing = !several;
        let mut untried = self.layout.subgame().cells;
        for line in covered.clone() {
            if self.holding[line] & !sharing == 0 {
                continue;
            }
            for cell in (self.lines[line].cells & untried).iter() {
                let missing = |line: usize| {
                    if self.lines[line].cells.has(cell) { 0 } else { self.holding[line] }
                };
                sharing |= !covered.clone().map(missing).fold(0, |any, lanes| any | lanes);
            }
            untried = untried - self.lines[line].cells;
        }
        sharing
    }

    /// `empty` has the lanes in which nobody has a stone on a cell.
    #[inline(always)]
    pub fn find_threats(&mut self, empty: &ByCell) {
        let lacking_one = |line: &Line| {
            let step = |(none, one): (u64, u64), (cell, lanes): (usize, u64)| {
                (none & lanes, one & lanes | none & empty[cell])
            };
            self.in_rows(line.cells).fold((self.unguarded(line), 0), step).1
        };
        let open_in_rows: Vec<u64> = self.lines.iter().map(lacking_one).collect();
        any_covered(self.patterns, &open_in_rows, &mut self.row_threats);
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

/// For each pattern, the lanes that `by_line` has for any line that the pattern covers.
#[inline(always)]
fn any_covered(patterns: &[Pattern], by_line: &[u64], by_pattern: &mut Vec<u64>) {
    by_pattern.clear();
    by_pattern.extend(patterns.iter().map(|pattern| {
        pattern.covered.iter().fold(0, |any, &line| any | by_line[usize::from(line)])
    }));
}
