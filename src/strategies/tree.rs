//! A game tree in memory, for the searches that grow one a leaf at a time.

use std::ops::Range;

use crate::game::{Board, Cells, Game, Glance, Width};
use crate::support::error::{Error, Result};
use crate::support::memory;

pub(super) const ROOT: usize = 0;

pub(super) struct Tree<T> {
    pub nodes: Vec<TreeNode<T>>,
    /// In bytes.
    limit: usize,
}

pub(super) struct TreeNode<T> {
    /// The move that leads to it.
    pub cell: u16,
    /// None, until it is expanded.
    children: Range<u32>,
    pub data: T,
}

impl<T> Tree<T> {
    pub fn new(limit: usize) -> Self {
        Self { nodes: Vec::new(), limit }
    }

    pub fn restart(&mut self, root: T) {
        self.nodes.clear();
        self.nodes.push(TreeNode { cell: 0, children: 0..0, data: root });
    }

    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<TreeNode<T>>()
    }

    pub fn children(&self, node: usize) -> Range<usize> {
        let Range { start, end } = self.nodes[node].children;
        start as usize..end as usize
    }

    /// Gives a leaf its children: a forced block alone, and else one of each class. `data` is told each one's board.
    pub fn expand<W: Width>(
        &mut self,
        leaf: usize,
        game: Game,
        board: Board<W>,
        mut data: impl FnMut(Board<W>) -> Result<T>,
    ) -> Result<()> {
        let moves = match game.glance(board) {
            Glance::Forced(cell) => Cells::only(cell),
            _ => game.symmetries().distinct_moves(board, game.playable(board)),
        };
        let (first, peak) = (self.nodes.len(), 3 * self.bytes());
        // While it grows, the old nodes are there beside room for twice as many.
        let has_room =
            || peak <= self.limit && first < u32::MAX as usize / 2 && memory::has_room(peak as u64);
        if first + moves.len() > self.nodes.capacity() && !has_room() {
            return Err(Error::TooLarge(
                "the tree has filled its memory; use `auto`, whose cache is bounded".into(),
            ));
        }
        for cell in moves.iter() {
            self.nodes.push(TreeNode {
                cell: cell as u16,
                children: 0..0,
                data: data(game.after(board, cell))?,
            });
        }
        self.nodes[leaf].children = first as u32..self.nodes.len() as u32;
        Ok(())
    }
}
