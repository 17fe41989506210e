//! Picks one position to show a ply's longest win: the same one from every engine.

use std::collections::HashSet;

use crate::dense::gravity::Thirds;
use crate::dense::{Subgame, row_half};
use crate::game::{Board, Cells, Player, Position, Score};

/// The least one is the example. Ties go by the order in which the sweep meets positions, since it
/// cannot afford to look at them all, while the enumerator can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Example {
    /// A win for the mover. The lower, the longer.
    pub score: Score,
    group: Pair,
    row: Pair,
    column: Pair,
    pub board: Board,
}

type Pair = (u64, u64);

pub(crate) struct ExampleOrder {
    start: Position,
    by: Parts,
}

enum Parts {
    Halves(Box<Halves>),
    /// Under gravity, of the image that comes first: by the centre, then the left wing's stone
    /// counts in descending order, then the filling of each wing.
    Thirds(Thirds),
}

/// By the row half's stone counts, then the listed filling of each half. A sweep under a subgroup
/// meets a class several times, and the first of them counts.
struct Halves {
    subgame: Subgame,
    rows: Cells,
    /// Symmetries that take a board to each of those entries, with the cells that go to the rows.
    views: Vec<(usize, Cells)>,
}

impl ExampleOrder {
    pub fn of(start: Position) -> Self {
        let by = if start.game().rules().gravity {
            Parts::Thirds(Thirds::of(start.game()))
        } else {
            Parts::Halves(Halves::of(start).into())
        };
        Self { start, by }
    }

    /// Replaces `best` if the class of `board` comes before it. A class is shown by its least board.
    #[inline]
    pub fn offer(&self, best: &mut Option<Example>, board: Board, score: Score) {
        let group = self.group(board);
        if best.is_none_or(|best| (score, group) <= (best.score, best.group)) {
            let (row, column) = self.fillings(board);
            let place = |it: Example| (it.score, it.group, it.row, it.column);
            if best.is_none_or(|best| (score, group, row, column) <= place(best)) {
                let symmetries = self.start.game().symmetries();
                let board = symmetries.least_image(board, symmetries.fixing(self.start.board()));
                *best = Example::first(*best, Some(Example { score, group, row, column, board }));
            }
        }
    }

    /// Whether a position with this score, in this listed row or a later one, could come before
    /// `best`. Not for gravity.
    pub fn could_precede(best: &Option<Example>, row: Board, score: Score) -> bool {
        let place = (score, stone_counts(row), (row.x.0, row.o.0));
        best.is_none_or(|best| place <= (best.score, best.group, best.row))
    }

    /// Cheap, and enough to turn most positions down.
    #[inline]
    fn group(&self, board: Board) -> Pair {
        match &self.by {
            Parts::Halves(halves) => halves.group(board),
            Parts::Thirds(thirds) => {
                let centre = |image| thirds.centre.filling(image).0;
                (centre(board).min(centre(thirds.mirror(board))), 0)
            }
        }
    }

    fn fillings(&self, board: Board) -> (Pair, Pair) {
        match &self.by {
            Parts::Halves(halves) => halves.fillings(board),
            Parts::Thirds(thirds) => {
                let place = |image| {
                    let [centre, row, column] = [thirds.centre, thirds.left, thirds.right]
                        .map(|strip| strip.filling(image));
                    let [x, o] = row.stones().0.map(|stones| stones as u64);
                    (centre, ((!(x << 32 | o), row.0), (column.0, 0)))
                };
                place(board).min(place(thirds.mirror(board))).1
            }
        }
    }
}

impl Halves {
    fn of(start: Position) -> Self {
        let (subgame, all) = (Subgame::of(start), start.game().symmetries());
        let rows = row_half(&subgame.subgroup, subgame.cells);
        let (mut views, mut seen) = (vec![(0, rows)], HashSet::new());
        for &g in &subgame.outside {
            if seen.insert(g) {
                seen.extend(subgame.inside.iter().map(|&h| all.product(h, g)));
                views.push((g, all.image_of_cells(all.inverse(g), rows)));
            }
        }
        Self { subgame, rows, views }
    }

    #[inline]
    fn group(&self, board: Board) -> Pair {
        let groups = self.views.iter().map(|&(_, rows)| stone_counts(board.within(rows)));
        groups.min().unwrap_or_default()
    }

    fn fillings(&self, board: Board) -> (Pair, Pair) {
        let (group, columns) = (self.group(board), self.subgame.cells - self.rows);
        let first =
            self.views.iter().filter(|(_, rows)| stone_counts(board.within(*rows)) == group);
        let fillings = first.map(|&(g, _)| {
            let image = self.subgame.game().symmetries().image(g, board);
            let listed = |half, lead| self.listed(image.within(half), lead);
            (listed(self.rows, Player::X), listed(columns, Player::O))
        });
        fillings.min().unwrap_or_default()
    }

    fn listed(&self, half: Board, lead: Player) -> Pair {
        let subgroup = &self.subgame.subgroup;
        let images = (0..subgroup.len()).map(|g| subgroup.image(g, half));
        let keys = images.map(|image| (image.of(lead).0, image.of(lead.opponent()).0));
        keys.min().unwrap_or_default()
    }
}

fn stone_counts(board: Board) -> Pair {
    (board.x.len() as u64, board.o.len() as u64)
}

impl Example {
    pub(super) fn first(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).min()
    }
}
