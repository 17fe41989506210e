//! Which cells make the rows, and which the columns.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Subgame;
use crate::game::{Cells, Position, Symmetries};

pub(super) const MOST_HALF_CELLS: usize = 16;
/// With more cells in the column half, a tile no longer fits the second-level cache.
const CACHED_COLUMN_CELLS: usize = 12;
const MOST_SETS: usize = 4;

/// The row half, in sets whose stone counts name a group. The other cells are the column half.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Split {
    pub subgame: Arc<Subgame>,
    row_sets: Vec<Cells>,
}

/// A split, as books and work folders hold it.
#[derive(Serialize, Deserialize)]
pub(crate) struct SplitJson {
    row_sets: Vec<Vec<usize>>,
    /// Left out for a [whole board](Subgame::is_whole_board).
    #[serde(skip_serializing_if = "Option::is_none")]
    subgroup: Option<Vec<usize>>,
}

impl Split {
    /// The row half in one set.
    pub fn even(start: Position) -> Result<Self, &'static str> {
        check_start(start)?;
        let subgame = Subgame::of(start);
        let rows = row_half(&subgame.subgroup, subgame.cells);
        Self::new(subgame, vec![rows])
    }

    /// This split's row half in one set, in two, and so on, as far as its orbits go.
    pub fn ever_finer(self) -> impl Iterator<Item = Self> {
        let rows = self.subgame.cells - self.column_cells();
        let orbits = orbits_in(&self.subgame.subgroup, rows);
        (1..=MOST_SETS.min(orbits.len()))
            .map(move |sets| Self { row_sets: share_out(orbits.clone(), sets), ..self.clone() })
    }

    pub fn from_json(start: Position, json: SplitJson) -> Result<Self, &'static str> {
        let game = start.game();
        check_start(start)?;
        if json.row_sets.iter().flatten().any(|&cell| cell >= game.cells()) {
            return Err("a cell is not on the board");
        }
        let all = || (0..game.symmetries().len()).collect();
        let subgame = Subgame::with_subgroup(start, &json.subgroup.unwrap_or_else(all))?;
        Self::new(subgame, json.row_sets.into_iter().map(Cells::from_iter).collect())
    }

    pub fn to_json(&self) -> SplitJson {
        SplitJson {
            row_sets: self.row_sets.iter().map(|set| set.iter().collect()).collect(),
            subgroup: (!self.subgame.is_whole_board()).then(|| self.subgame.inside.clone()),
        }
    }

    fn new(subgame: Subgame, row_sets: Vec<Cells>) -> Result<Self, &'static str> {
        let split = Self { subgame: subgame.into(), row_sets };
        let (Subgame { cells, subgroup, .. }, sets) = (&*split.subgame, &split.row_sets);
        let row_cells: usize = sets.iter().map(|set| set.len()).sum();
        let columns = split.column_cells().len();
        let is_closed = |&set| (0..subgroup.len()).all(|g| subgroup.image_of_cells(g, set) == set);
        if !(1..=MOST_SETS).contains(&sets.len())
            || row_cells + columns != cells.len()
            || !sets.iter().all(is_closed)
        {
            return Err("the sets of cells are not one to four disjoint unions of orbits");
        }
        if row_cells.max(columns) > MOST_HALF_CELLS {
            return Err("a half has more than 16 cells");
        }
        Ok(split)
    }

    pub fn row_sets(&self) -> &[Cells] {
        &self.row_sets
    }

    pub fn column_cells(&self) -> Cells {
        self.subgame.cells - Cells::union(self.row_sets.iter().copied())
    }
}

fn check_start(start: Position) -> Result<(), &'static str> {
    if start.game().rules().gravity {
        Err("stones must be free to go anywhere")
    } else if start.final_outcome().is_some() {
        Err("the game is over at the start")
    } else if start.game().last_ply() - start.ply() > 2 * MOST_HALF_CELLS {
        Err("it has more than 32 empty cells")
    } else {
        Ok(())
    }
}

/// The columns get the smaller half, so that a tile fits in cache.
///
/// An orbit's size is a power of two, so up to 32 cells always fall into halves of at most 16.
pub(crate) fn row_half(symmetries: &Symmetries, cells: Cells) -> Cells {
    let orbits = orbits_in(symmetries, cells);
    if cells.len() <= 2 * CACHED_COLUMN_CELLS + 1 {
        let halves = share_out(orbits, 2);
        return if halves[0].len() >= halves[1].len() { halves[0] } else { halves[1] };
    }
    let most = CACHED_COLUMN_CELLS.max(cells.len().saturating_sub(MOST_HALF_CELLS));
    let take = |columns: Cells, orbit: Cells| {
        if (columns | orbit).len() <= most { columns | orbit } else { columns }
    };
    cells - orbits.into_iter().fold(Cells::NONE, take)
}

fn orbits_in(symmetries: &Symmetries, cells: Cells) -> Vec<Cells> {
    symmetries.orbits().into_iter().filter(|&orbit| cells.covers(orbit)).collect()
}

/// Gives each orbit, largest first, to the share that has the fewest cells so far.
fn share_out(orbits: Vec<Cells>, shares: usize) -> Vec<Cells> {
    let mut shares = vec![Cells::NONE; shares];
    for orbit in orbits {
        if let Some(smallest) = shares.iter_mut().min_by_key(|share| share.len()) {
            *smallest |= orbit;
        }
    }
    shares
}
