//! Monte Carlo tree search with solved nodes (Winands, Björnsson and Saito), and with bounds so that
//! draws are solved too. Random games only choose where the tree grows. The answer is proved, and
//! has no distance.

use fastrand::Rng;

use super::tree::{ROOT, Tree};
use super::{Known, Search, Strategy};
use crate::game::{Board, Game, Glance, Position, Value, Width, by_width};
use crate::support::error::Result;

const EXPLORATION: f32 = std::f32::consts::SQRT_2;

pub(super) struct Mcts(Tree<Record>);

/// All for the node's own mover.
#[derive(Clone, Copy)]
struct Record {
    /// The least and the most that its value can be.
    bounds: [Value; 2],
    games: u64,
    /// Its wins less its losses.
    balance: i64,
}

impl Record {
    fn new<W: Width>(game: Game, board: Board<W>) -> Self {
        let bounds = match game.glance(board) {
            Glance::Known(score) => [score.value(); 2],
            _ => [Value::Loss, Value::Win],
        };
        Self { bounds, games: 0, balance: 0 }
    }

    /// UCB1, for the player who moves here from a node of so many games.
    fn promise(self, parent_games: u64) -> f32 {
        let games = self.games as f32;
        let doubt = EXPLORATION * ((parent_games as f32).ln() / games).sqrt();
        if self.games == 0 { f32::INFINITY } else { doubt - self.balance as f32 / games }
    }
}

impl Strategy for Mcts {
    fn solve(&mut self, position: Position, search: &mut Search) -> Result<Known> {
        by_width!(position.game(), W => self.value(position.game(), position.board_at::<W>(), search)).map(Known::Value)
    }

    fn memory(&self) -> usize {
        self.0.bytes()
    }
}

impl Mcts {
    pub fn new(limit: usize) -> Self {
        Self(Tree::new(limit))
    }

    fn value<W: Width>(
        &mut self,
        game: Game,
        root: Board<W>,
        search: &mut Search,
    ) -> Result<Value> {
        let (mut random, mut path) = (Rng::with_seed(0), Vec::new());
        search.visit()?;
        self.0.restart(Record::new(game, root));
        while let [least, most] = self.0.nodes[ROOT].data.bounds
            && least < most
        {
            let (mut node, mut board) = (ROOT, root);
            while let Some(child) = self.select(node) {
                path.push(node);
                (node, board) = (child, game.after(board, self.0.nodes[child].cell.into()));
            }
            self.0.expand(node, game, board, |child| {
                search.visit().map(|()| Record::new(game, child))
            })?;
            let mut result = play_out(game, board, &mut random, search)?;
            for node in [node].into_iter().chain(path.drain(..).rev()) {
                self.update(node, result);
                result = -result;
            }
        }
        Ok(self.0.nodes[ROOT].data.bounds[0])
    }

    /// The most promising of the moves that could still give more than is proved.
    fn select(&self, node: usize) -> Option<usize> {
        let (record, of) = (self.0.nodes[node].data, |child: usize| self.0.nodes[child].data);
        let open = self.0.children(node).filter(|&child| -of(child).bounds[0] > record.bounds[0]);
        open.max_by(|&a, &b| of(a).promise(record.games).total_cmp(&of(b).promise(record.games)))
    }

    fn update(&mut self, node: usize, result: Value) {
        let best = |end: usize| {
            self.0
                .children(node)
                .map(|it| -self.0.nodes[it].data.bounds[end])
                .fold(Value::Loss, Value::max)
        };
        let (bounds, record) = ([best(1), best(0)], &mut self.0.nodes[node].data);
        *record = Record {
            bounds,
            games: record.games + 1,
            balance: record.balance + i64::from(result.sign()),
        };
    }
}

/// How a game ends for the mover of `board`, if both sides play at random but take a win and block one.
fn play_out<W: Width>(
    game: Game,
    mut board: Board<W>,
    random: &mut Rng,
    search: &mut Search,
) -> Result<Value> {
    let first = game.mover(board);
    loop {
        search.visit()?;
        let cell = match game.glance(board) {
            Glance::Known(score) => {
                return Ok(if game.mover(board) == first { score } else { -score }.value());
            }
            Glance::Forced(cell) => cell,
            Glance::Quiet => game.playable(board).pick(random).expect("a quiet board has a move"),
        };
        board = game.after(board, cell);
    }
}
