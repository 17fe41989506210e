//! The boards that extend a start with the right stone counts, whatever their lines.

use fastrand::Rng;

use super::{Board, Cells, Game, Player, Position};

pub(crate) struct Balanced {
    game: Game,
    start: Board,
    /// Empty cells that fill in a fixed order: the columns under gravity, else single cells.
    stacks: Vec<Vec<usize>>,
    /// `[s][n]`: the ways to put `n` stones on the first `s` stacks.
    shapes: Vec<Vec<u64>>,
}

impl Balanced {
    pub fn after(start: Position) -> Self {
        let game = start.game();
        let (empty, higher) = (game.empty(start.board()), |cell| game.above(<Cells>::only(cell)));
        let stack = |floor| {
            let cells =
                std::iter::successors(Some(floor), |&cell| (higher(cell) & game.all()).lowest());
            cells.filter(|&cell| empty.has(cell)).collect()
        };
        let stacks: Vec<Vec<usize>> = game.playable(<Board>::EMPTY).iter().map(stack).collect();
        let mut shapes = vec![(0..=empty.len()).map(|stones| (stones == 0).into()).collect()];
        for (before, stack) in stacks.iter().enumerate() {
            let before: &Vec<u64> = &shapes[before];
            let ways =
                |stones: usize| before[stones.saturating_sub(stack.len())..=stones].iter().sum();
            shapes.push((0..=empty.len()).map(ways).collect());
        }
        Self { game, start: start.board(), stacks, shapes }
    }

    /// How many have `ply` stones.
    pub fn count(&self, ply: usize) -> u128 {
        let Some(stones) = ply.checked_sub(self.start.ply()) else { return 0 };
        let shapes = self.shapes[self.stacks.len()].get(stones).copied().unwrap_or(0);
        (0..stones as u128 / 2).fold(1, |ways, n| ways * (stones as u128 - n) / (n + 1))
            * u128::from(shapes)
    }

    /// One of those with `ply` stones, each as likely as any other. There must be some.
    pub fn pick(&self, ply: usize, random: &mut Rng) -> Board {
        let stones = ply - self.start.ply();
        let (mut board, mut for_x) =
            (self.start, self.game.stones_at(ply, Player::X) - self.start.x.len());
        for (left, cell) in (1..=stones as u32).rev().zip(self.pick_cells(stones, random).iter()) {
            let is_x = (random.u32(..left) as usize) < for_x;
            board = board.with(if is_x { Player::X } else { Player::O }, cell);
            for_x -= usize::from(is_x);
        }
        board
    }

    fn pick_cells(&self, mut stones: usize, random: &mut Rng) -> Cells {
        let mut shape = random.u64(..self.shapes[self.stacks.len()][stones]);
        let mut cells = Cells::NONE;
        for (stack, before) in self.stacks.iter().zip(&self.shapes).rev() {
            for &cell in stack {
                let Some(later) = shape.checked_sub(before[stones]) else { break };
                (shape, stones, cells) = (later, stones - 1, cells.with(cell));
            }
        }
        cells
    }
}
