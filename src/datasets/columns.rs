//! The columns that describe a position.

use super::history::history_of;
use super::split::Split;
use crate::game::{Game, Player, Position, by_width};
use crate::oracle::PartialAnswer;
use crate::queries::{Status, tags};
use crate::tables::writing::{Column, EncodedRows};

/// The columns of a position beyond the usual nine. The default is none.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Extras {
    split: Option<Split>,
    tags: bool,
    history: bool,
    cells: bool,
    moves: bool,
}

/// What all images of a position have in common.
#[derive(Clone, Copy)]
pub(super) struct Class {
    status: Status,
    canonical: Position,
    size: usize,
}

impl Class {
    pub fn of(position: Position) -> Self {
        let symmetries = position.game().symmetries();
        let fixing =
            by_width!(position.game(), W => symmetries.fixing(position.board_at::<W>()).count());
        Self {
            status: Status::of(position),
            canonical: position.canonical(),
            size: symmetries.len() / fixing,
        }
    }
}

impl Extras {
    /// `split`: the position's set.
    pub fn split(self, split: impl Into<Option<Split>>) -> Self {
        Self { split: split.into(), ..self }
    }

    /// `winning_moves`, `blocking_moves` and `forking_moves`.
    pub fn tags(self, tags: bool) -> Self {
        Self { tags, ..self }
    }

    /// `history`: the cells of [a game that leads to the position](super::history_of).
    pub fn history(self, history: bool) -> Self {
        Self { history, ..self }
    }

    /// `cell_N` for each cell: 1 for X, -1 for O, and 0 if it is empty.
    pub fn cells(self, cells: bool) -> Self {
        Self { cells, ..self }
    }

    /// `value_N` and `distance_N` for each cell, for the player who takes it.
    pub fn moves(self, moves: bool) -> Self {
        Self { moves, ..self }
    }

    /// The place of `status` among the columns.
    pub(super) const STATUS: usize = 3;

    pub(super) fn columns(self, game: Game) -> Vec<Column> {
        let mut columns = Column::list(
            "position,#ply,to_move,status,value,#distance,#best_moves[],canonical,#class_size",
        );
        let for_cells = |name: &str| {
            (0..game.cells()).flat_map(|cell| Column::list(&format!("{name}_{cell}"))).collect()
        };
        let optional: [(bool, Vec<Column>); 7] = [
            (game.is_large(), Column::list("#distance_at_most,#proved_moves[]")),
            (self.split.is_some(), Column::list("split")),
            (self.tags, Column::list("#winning_moves[],#blocking_moves[],#forking_moves[]")),
            (self.history, Column::list("#history[]")),
            (self.cells, for_cells("#cell")),
            (self.moves, for_cells("value")),
            (self.moves, for_cells("#distance")),
        ];
        columns
            .extend(optional.into_iter().filter(|(wanted, _)| *wanted).flat_map(|(_, more)| more));
        columns
    }

    /// With `swapped`, the row speaks of a game that O began: all but `canonical` changes colours.
    pub(super) fn write(
        self,
        answer: &PartialAnswer,
        class: &Class,
        swapped: bool,
        rows: &mut EncodedRows,
    ) {
        let position = answer.position();
        let game = position.game();
        let shown = if swapped { &position.swapped_if(true) } else { &position };
        rows.position(shown);
        rows.number(position.ply() as i32);
        write_truth(answer, class.status, swapped, rows);
        rows.position(&class.canonical);
        rows.number(class.size as i32);
        if game.is_large() {
            rows.number_if_any(answer.known().bound().or(answer.known().distance()));
            rows.cells(answer.proved_cells().iter());
        }
        if let Some(split) = self.split {
            rows.word(split.subset_of_class(class.canonical).name());
        }
        if self.tags {
            by_width!(game, W => tags::<W>(position).into_iter().for_each(|cells| rows.cells(cells.iter())));
        }
        if self.history {
            match history_of(position) {
                Ok(cells) => rows.cells(cells.into_iter()),
                Err(_) => rows.unknown_list(),
            }
        }
        if self.cells {
            by_width!(game, W => {
                let whole = game.with_setup(shown.board_at::<W>());
                (0..game.cells()).for_each(|cell| rows.number(whole.sign_at(cell).into()));
            });
        }
        if self.moves {
            let moves = || (0..game.cells()).map(|cell| answer.of_move(cell));
            moves().for_each(|known| match known {
                Some(known) => rows.word(known.value_name()),
                None => rows.missing(),
            });
            moves().for_each(|known| rows.number_if_any(known.and_then(|known| known.distance())));
        }
    }
}

/// The fields `to_move`, `status`, `value`, `distance` and `best_moves`.
pub(crate) fn write_truth(
    answer: &PartialAnswer,
    status: Status,
    swapped: bool,
    rows: &mut EncodedRows,
) {
    let side = |player: Player| if swapped { player.opponent() } else { player };
    rows.word(side(answer.position().to_move()).name());
    rows.word(match status {
        Status::Won(winner) => Status::Won(side(winner)).name(),
        status => status.name(),
    });
    rows.outcome(answer.known());
    by_width!(answer.position().game(), W => match answer.best_cells::<W>() {
        Some(cells) => rows.cells(cells.iter()),
        None => rows.unknown_list(),
    })
}
