//! Best-first proof-number search (Allis, van der Meulen and van den Herik): keeps the whole tree,
//! and always expands a leaf that both the cheapest proof and the cheapest disproof need. It asks
//! "does this player win?", so it finds values and no distances.

use super::dfpn::{Costs, ENDLESS, value_by};
use super::tree::{ROOT, Tree};
use super::{Known, Search, Strategy};
use crate::game::{Board, Game, Player, Position, Width, by_width};
use crate::support::error::Result;

/// Each node has the costs of its own mover.
pub(super) struct Pns(Tree<Costs>);

impl Strategy for Pns {
    fn solve(&mut self, position: Position, search: &mut Search) -> Result<Known> {
        by_width!(position.game(), W => value_by(position.to_move(), |attacker| {
            self.succeeds(position.game(), attacker, position.board_at::<W>(), search)
        }))
    }

    fn memory(&self) -> usize {
        self.0.bytes()
    }
}

impl Pns {
    pub fn new(limit: usize) -> Self {
        Self(Tree::new(limit))
    }

    /// Whether the side to move reaches its goal.
    fn succeeds<W: Width>(
        &mut self,
        game: Game,
        attacker: Player,
        root: Board<W>,
        search: &mut Search,
    ) -> Result<bool> {
        let mut first_costs = |board| {
            let unexplored = Costs { proof: 1, disproof: 1 };
            search.visit().map(|()| Costs::at_a_glance(game, attacker, board).unwrap_or(unexplored))
        };
        let (tree, mut path) = (&mut self.0, Vec::new());
        tree.restart(first_costs(root)?);
        while ![0, ENDLESS].contains(&tree.nodes[ROOT].data.proof) {
            let (mut node, mut board) = (ROOT, root);
            while let Some(child) =
                tree.children(node).min_by_key(|&it| tree.nodes[it].data.disproof)
            {
                path.push(node);
                (node, board) = (child, game.after(board, tree.nodes[child].cell.into()));
            }
            tree.expand(node, game, board, &mut first_costs)?;
            for node in [node].into_iter().chain(path.drain(..).rev()) {
                tree.nodes[node].data =
                    Costs::before(tree.children(node).map(|it| tree.nodes[it].data));
            }
        }
        Ok(tree.nodes[ROOT].data.proof == 0)
    }
}
