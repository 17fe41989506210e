//! What each line still lacks, kept up as stones come and go. On a large board that is far quicker
//! than testing every line against a bitboard.

use crate::game::{Cells, Game, Line, Player, Wide, Width};

/// The side whose win is to be shown, and the other. They index what is kept for both.
pub(crate) const ATTACKER: usize = 0;
pub(crate) const DEFENDER: usize = 1;

/// The *state* of a line for one side is the number of cells that it lacks, plus these for each
/// stone of the other side on it, and for each of its own on a guard. So 1 is a threat.
pub(super) const BLOCKED: u32 = 1 << 20;
pub(super) const GUARDED: u32 = 1 << 10;

/// The lines of both sides in one list, and those of each cell by their places in it.
pub(crate) struct LineIndex {
    pub game: Game,
    pub lines: Vec<Line<Wide>>,
    pub cells_of: Vec<Box<[u16]>>,
    pub through: Vec<Vec<u32>>,
    guarded_by: Vec<Vec<u32>>,
    first_states: Vec<[u32; 2]>,
}

impl LineIndex {
    pub fn new(game: Game, attacker: Player) -> Self {
        let of_sides = [attacker, attacker.opponent()].map(|side| Wide::sets(game).lines_of(side));
        let mut lines = of_sides.concat();
        lines.sort_unstable();
        lines.dedup();
        let by_cell = |part: fn(&Line<Wide>) -> Cells<Wide>| {
            let mut lists = vec![Vec::new(); game.cells()];
            for (number, line) in (0..).zip(&lines) {
                part(line).iter().for_each(|cell| lists[cell].push(number));
            }
            lists
        };
        let states = |line: &Line<Wide>| {
            of_sides
                .map(|own| own.binary_search(line).map_or(BLOCKED, |_| 0) + line.cells.len() as u32)
        };
        Self {
            game,
            cells_of: lines
                .iter()
                .map(|it| it.cells.iter().map(|cell| cell as u16).collect())
                .collect(),
            through: by_cell(|line| line.cells),
            guarded_by: by_cell(|line| line.guards),
            first_states: lines.iter().map(states).collect(),
            lines,
        }
    }
}

/// A board with any numbers of stones.
pub(crate) struct Tally<'a> {
    pub index: &'a LineIndex,
    pub stones: [Cells<Wide>; 2],
    pub states: Vec<[u32; 2]>,
    /// For each side, the lines that have come to lack two cells or fewer, in that order. Some have
    /// been spoilt since.
    pub close: [Vec<u32>; 2],
    is_taken: [bool; Wide::CELLS],
    /// Each stone's side and cell, and how many of that side's lines were close before it.
    history: Vec<(usize, usize, usize)>,
}

impl<'a> Tally<'a> {
    pub fn new(index: &'a LineIndex, stones: [Cells<Wide>; 2]) -> Self {
        let states = index.first_states.clone();
        let close = [ATTACKER, DEFENDER]
            .map(|side| (0..).zip(&states).filter(|it| it.1[side] <= 2).map(|it| it.0).collect());
        let (none, is_taken) = ([Cells::NONE; 2], [false; _]);
        let mut tally = Self { index, stones: none, states, close, is_taken, history: Vec::new() };
        for side in [DEFENDER, ATTACKER] {
            stones[side].iter().for_each(|cell| tally.put(side, cell));
        }
        tally
    }

    pub fn empty(&self) -> Cells<Wide> {
        Wide::sets(self.index.game).open - self.stones[ATTACKER] - self.stones[DEFENDER]
    }

    /// The cell must be empty.
    #[inline(always)]
    pub fn put(&mut self, side: usize, cell: usize) {
        self.history.push((side, cell, self.close[side].len()));
        (self.stones[side], self.is_taken[cell]) = (self.stones[side].with(cell), true);
        for &line in &self.index.guarded_by[cell] {
            self.states[line as usize][side] += GUARDED;
        }
        for &line in &self.index.through[cell] {
            let state = &mut self.states[line as usize];
            state[side] -= 1;
            state[1 - side] += BLOCKED;
            if state[side] == 2 {
                self.close[side].push(line);
            }
        }
    }

    /// The number of stones, for [`Self::go_back_to`].
    pub fn moment(&self) -> usize {
        self.history.len()
    }

    #[inline(always)]
    pub fn go_back_to(&mut self, moment: usize) {
        for (side, cell, close) in self.history.drain(moment..).rev() {
            self.close[side].truncate(close);
            (self.stones[side], self.is_taken[cell]) = (self.stones[side].without(cell), false);
            for &line in &self.index.guarded_by[cell] {
                self.states[line as usize][side] -= GUARDED;
            }
            for &line in &self.index.through[cell] {
                let state = &mut self.states[line as usize];
                state[side] += 1;
                state[1 - side] -= BLOCKED;
            }
        }
    }

    /// Runs `work`, and takes back whatever stones it has put.
    #[inline(always)]
    pub fn trying<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let moment = self.moment();
        let found = work(self);
        self.go_back_to(moment);
        found
    }

    #[inline(always)]
    pub fn state(&self, side: usize, line: u32) -> u32 {
        self.states[line as usize][side]
    }

    #[inline(always)]
    pub fn empty_cells(&self, line: u32) -> impl Iterator<Item = usize> + Clone {
        let cells = self.index.cells_of[line as usize].iter().map(|&cell| usize::from(cell));
        cells.filter(|&cell| !self.is_taken[cell % Wide::CELLS])
    }

    pub fn has_line(&self, side: usize) -> bool {
        self.close[side].iter().any(|&line| self.state(side, line) == 0)
    }

    /// The lowest and the highest cell on which `side` would make a line.
    #[inline(always)]
    pub fn threats(&self, side: usize) -> Option<[usize; 2]> {
        let lines = self.close[side].iter().filter(|&&line| self.state(side, line) == 1);
        let cells = lines.filter_map(|&line| self.empty_cells(line).next());
        cells.map(|cell| [cell; 2]).reduce(|[low, high], [cell, _]| [low.min(cell), high.max(cell)])
    }
}
