//! Finds the example of a ply's longest win among rows that are solved already.

use super::grid::PieceGrid;
use super::lists::BranchLists;
use super::outline::Section;
use crate::dense::LANES;
use crate::engines::Example;
use crate::engines::example::ExampleOrder;
use crate::game::Score;
use crate::support::memory::Chunk;

pub(super) fn is_win_to_play(score: Score, ply: usize) -> bool {
    Score::DRAW < score && score < Score::win_on(ply)
}

/// Offers the first position that has this rank and score. A branch meets its
/// positions in the order of examples, so only a longer win than `best` is worth looking for.
pub(super) fn offer_first(
    branch: &BranchLists,
    section: &Section,
    chunks: &[Chunk],
    (rank, score): (u8, Score),
    best: &mut Option<Example>,
) {
    if best.is_some_and(|best| best.score <= score) {
        return;
    }
    let thirds = branch.outline.layout.thirds;
    let grid = PieceGrid::of(thirds.game, section);
    let find = |row: usize| {
        (0..section.columns).step_by(LANES).find_map(|first| {
            let (chunk, shift) = grid.locate(row, first);
            let (mut bytes, is_it) =
                (chunks[chunk].0.iter(), |both: &u8| *both & grid.mask() << shift == rank << shift);
            // Looking at all the bytes is quicker than stopping, and few chunks have the rank.
            bytes.clone().fold(false, |any, both| any | is_it(both)).then_some(())?;
            Some((row, first + bytes.position(is_it)?))
        })
    };
    let (row, column) = (0..section.rows).find_map(find).expect("it has been counted");
    let row = branch.rows.list(section.row_group).fillings[row];
    let column = branch.columns.list(section.column_group).fillings[column];
    let board = thirds.board(branch.outline.centre, row, column);
    ExampleOrder::of(thirds.game.start()).offer(best, board, score);
}
