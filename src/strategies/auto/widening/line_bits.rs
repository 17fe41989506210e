//! A position as sets of lines, a bit each, so that a move takes a few instructions.
//!
//! ```text
//! line            a  b  c  d     A stone takes 1 from the count of every line through it, all at
//! open            1  1  0  1     once, and closes those lines to the other side.
//! lacks, bit 2    1  0  -  0
//! lacks, bit 1    0  1  -  1     Line a lacks four cells, b three and d two.
//! lacks, bit 0    0  1  -  0
//! ```

use crate::game::{Bits, Board, Cells, Game, Player, Width};

/// As many as three bits can count.
const LONGEST_LINE: usize = 7;
const MOST_LINES: usize = 128;

/// `u64` or `u128`.
pub(super) trait LineSet: Bits + From<u64> + Into<u128> + 'static {}

impl<L: Bits + From<u64> + Into<u128> + 'static> LineSet for L {}

/// One side's lines.
#[derive(Clone, Copy)]
pub(super) struct Lacks<L> {
    pub open: L,
    count: [L; 3],
}

impl<L: Bits> Lacks<L> {
    /// The open lines that lack just so many cells.
    #[inline(always)]
    pub fn lacking(&self, cells: usize) -> L {
        let digit = |n: usize| if cells >> n & 1 == 1 { self.count[n] } else { !self.count[n] };
        self.open & digit(0) & digit(1) & digit(2)
    }

    /// That of Erdős and Selfridge. It is a multiple of 1/128, and so exact.
    #[inline(always)]
    pub fn potential(&self) -> f32 {
        let sum = (1..=LONGEST_LINE).fold(0, |sum, cells| 2 * sum + self.lacking(cells).len());
        sum as f32 / (1 << LONGEST_LINE) as f32
    }

    #[inline(always)]
    fn with_own_stone(self, lines: L) -> Self {
        let [ones, twos, fours] = self.count;
        let count = [ones ^ lines, twos ^ lines & !ones, fours ^ lines & !ones & !twos];
        Self { count, ..self }
    }

    #[inline(always)]
    pub fn without(self, lines: L) -> Self {
        Self { open: self.open & !lines, ..self }
    }
}

/// All that is left of a game. It has no colours, so a pass just exchanges the sides.
#[derive(Clone, Copy)]
pub(super) struct Rest<L> {
    pub empty: Cells,
    pub mover: Lacks<L>,
    pub waiter: Lacks<L>,
}

impl<L: Bits> Rest<L> {
    #[inline(always)]
    pub fn after_pass(&self) -> Self {
        Self { empty: self.empty, mover: self.waiter, waiter: self.mover }
    }

    #[inline(always)]
    pub fn open_lines(&self) -> L {
        self.mover.open | self.waiter.open
    }
}

/// The lines of both sides, numbered.
pub(super) struct LineBits<L> {
    cells: [Cells; MOST_LINES],
    through: [L; u64::CELLS],
    /// X's and O's, before the first move.
    at_start: [Lacks<L>; 2],
}

impl<L: Bits> LineBits<L> {
    /// `None` if the lines of a small `game` are too many or too long.
    pub fn new(game: Game) -> Option<Self> {
        let mut all = Vec::from_iter(Player::BOTH.iter().flat_map(|&side| game.lines_of(side)));
        all.sort_unstable_by_key(|line| line.cells);
        all.dedup_by_key(|line| line.cells);
        let fits = all.len() <= (!L::NONE).len().min(MOST_LINES)
            && all.iter().all(|line| line.cells.len() <= LONGEST_LINE);
        let those = |test: &dyn Fn(Cells) -> bool| {
            let lines = all.iter().rev();
            lines.fold(L::NONE, |set, it| set << 1 | if test(it.cells) { L::ONE } else { L::NONE })
        };
        fits.then(|| Self {
            cells: std::array::from_fn(|line| all.get(line).map_or(Cells::NONE, |it| it.cells)),
            through: std::array::from_fn(|cell| those(&|line| line.has(cell))),
            at_start: Player::BOTH.map(|side| Lacks {
                open: those(&|line| game.lines_of(side).iter().any(|own| own.cells == line)),
                count: [0, 1, 2].map(|digit| those(&|line| line.len() >> digit & 1 == 1)),
            }),
        })
    }

    pub fn rest(&self, board: Board, empty: Cells, mover: Player) -> Rest<L> {
        let [mover, waiter] = [mover, mover.opponent()].map(|side| {
            let lines = |side| board.of(side).iter().map(|cell| self.through(cell));
            let own = lines(side).fold(self.at_start[side as usize], Lacks::with_own_stone);
            lines(side.opponent()).fold(own, Lacks::without)
        });
        Rest { empty, mover, waiter }
    }

    #[inline(always)]
    pub fn through(&self, cell: usize) -> L {
        self.through[cell % u64::CELLS]
    }

    #[inline(always)]
    pub fn after(&self, rest: &Rest<L>, cell: usize) -> Rest<L> {
        let (empty, lines) = (rest.empty.without(cell), self.through(cell));
        Rest { empty, mover: rest.waiter.without(lines), waiter: rest.mover.with_own_stone(lines) }
    }

    /// For each of `lines`, those of its cells that are `among` these.
    #[inline(always)]
    pub fn each(&self, lines: L, among: Cells) -> impl Iterator<Item = Cells> {
        lines.each().map(move |line| self.cells[line.first() % MOST_LINES] & among)
    }

    #[inline(always)]
    pub fn on_any(&self, lines: L, among: Cells) -> Cells {
        Cells::union(self.each(lines, among))
    }

    /// Those of `among` that lie on every open line through `cell`, and so are at least as good.
    #[inline(always)]
    pub fn dominating(&self, rest: &Rest<L>, cell: usize, among: Cells) -> Cells {
        self.each(self.through(cell) & rest.open_lines(), among).fold(among, |all, line| all & line)
    }
}
