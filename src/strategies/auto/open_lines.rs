//! A position as one player sees it: the cells that each of its open lines still needs.

use crate::game::{Board, Cells, Game, Player, Width};

/// One in the fixed-point numbers that measure potential.
const ONE: u64 = 1 << 40;

/// The empty cells of a line on which the opponent has no stone.
#[derive(Clone, Copy)]
pub(super) struct OpenLine<W: Width> {
    pub cells: Cells<W>,
    /// How many they are.
    pub count: usize,
}

/// What a position with so many open lines counts as. On a large board there can be thousands, and a
/// limit of nodes should still be one of time.
#[inline(always)]
pub(super) fn nodes_for<W: Width>(lines: usize) -> u64 {
    if W::IS_WIDE { 1 + lines as u64 / 16 } else { 1 }
}

/// `2^-count`, rounded up.
pub(super) fn potential(count: usize) -> u64 {
    (ONE >> count.min(63)).max(1)
}

/// Whether a player whose open lines lack these numbers of cells can be kept from all of them.
///
/// Erdős and Selfridge: an opponent who always takes the cell of the highest potential keeps the
/// sum from rising, and a finished line alone counts one.
#[inline(always)]
pub(super) fn lack_potential(counts: impl Iterator<Item = usize>, is_to_move: bool) -> bool {
    counts.map(potential).sum::<u64>() << u32::from(is_to_move) < ONE
}

/// If a player whose open lines lack these `pairs` of cells has a move that makes two threats at
/// once: the cells on which one stone of the opponent prevents all such moves.
pub(super) fn fork_defences<W: Width>(
    pairs: impl Iterator<Item = Cells<W>> + Clone,
) -> Option<Cells<W>> {
    let (_, twice) = pairs
        .clone()
        .fold((Cells::NONE, Cells::NONE), |(once, twice), pair| (once | pair, twice | once & pair));
    let defences = twice.iter().filter_map(|fork| {
        let involved = Cells::union(pairs.clone().filter(|pair| pair.has(fork)));
        match involved.len() {
            // Two lines that need the same two cells make only one threat.
            ..=2 => None,
            3 => Some(involved),
            _ => Some(Cells::only(fork)),
        }
    });
    defences.reduce(|common, more| common & more)
}

#[derive(Clone, Default)]
pub(super) struct OpenLines<W: Width>(pub Vec<OpenLine<W>>);

impl<W: Width> OpenLines<W> {
    /// The lines that `player` could finish with at most `stones` more.
    pub fn of(game: Game, board: Board<W>, player: Player, stones: usize) -> Self {
        let lines = W::sets(game).lines_of(player);
        let (own, other) = (board.of(player), board.of(player.opponent()));
        let open = lines.iter().filter(|line| !line.cells.meets(other) && !line.guards.meets(own));
        let needs =
            open.map(|line| line.cells - own).map(|cells| OpenLine { cells, count: cells.len() });
        Self(needs.filter(|need| need.count <= stones).collect())
    }

    /// After the player has taken `cell` and has `stones` left to play.
    pub fn after_own(&self, cell: usize, stones: usize) -> Self {
        self.filter_map(|need| {
            let count = need.count - usize::from(need.cells.has(cell));
            (OpenLine { cells: need.cells.without(cell), count }, count <= stones)
        })
    }

    /// After the opponent has taken `cell`.
    pub fn after_other(&self, cell: usize) -> Self {
        self.filter_map(|need| (need, !need.cells.has(cell)))
    }

    /// Writes every need and steps over the kept ones, since a branch would be a coin toss.
    #[inline(always)]
    fn filter_map(&self, change: impl Fn(OpenLine<W>) -> (OpenLine<W>, bool)) -> Self {
        let (mut needs, mut kept) = (self.0.clone(), 0);
        for &need in &self.0 {
            let (need, is_kept) = change(need);
            needs[kept] = need;
            kept += usize::from(is_kept);
        }
        needs.truncate(kept);
        Self(needs)
    }

    /// The cells of the lines that need exactly `count`.
    pub fn lacking(&self, count: usize) -> Cells<W> {
        self.0.iter().fold(Cells::NONE, |cells, need| {
            cells | if need.count == count { need.cells } else { Cells::NONE }
        })
    }

    /// As [`lack_potential`].
    pub fn lack_potential(&self, is_to_move: bool) -> bool {
        lack_potential(self.0.iter().map(|need| need.count), is_to_move)
    }

    /// As [`fork_defences`].
    pub fn fork_defences(&self) -> Option<Cells<W>> {
        fork_defences(self.0.iter().filter(|need| need.count == 2).map(|need| need.cells))
    }
}
