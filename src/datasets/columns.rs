//! The columns that describe a position.

use super::history::history_of;
use super::split::Split;
use crate::game::{Game, Player, Position, by_width};
use crate::oracle::{Detail, PartialAnswer};
use crate::queries::{Status, tags};
use crate::strategies::Known;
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
    actions: bool,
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

    /// `action_N`: 1, 0 or -1 for each column under gravity, and else for each cell, from 0.
    pub fn actions(self, actions: bool) -> Self {
        Self { actions, ..self }
    }

    /// What its columns need.
    pub(super) fn detail(self) -> Detail {
        if self.moves { Detail::Distances } else { Detail::OwnDistance }
    }

    /// The place of `status` among the columns.
    pub(super) const STATUS: usize = 3;

    pub(super) fn columns(self, game: Game) -> Vec<Column> {
        let mut columns = Column::list(
            "position,#ply,to_move,status,=value,#distance,#best_moves[],canonical,#class_size",
        );
        let actions = if game.rules().gravity { game.all_columns() } else { game.cells() };
        let optional: [(bool, Vec<Column>); 8] = [
            (game.is_large(), Column::list("#distance_at_most,#proved_moves[]")),
            (self.split.is_some(), Column::list("split")),
            (self.tags, Column::list("#winning_moves[],#blocking_moves[],#forking_moves[]")),
            (self.history, Column::list("#history[]")),
            (self.cells, Column::family("#cell", game.cells(), "boards")),
            (self.moves, Column::family("=value", game.cells(), "move_values")),
            (self.moves, Column::family("#distance", game.cells(), "move_distances")),
            (self.actions, Column::family("~action", actions, "actions")),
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
        rows.note_gap(!answer.is_complete());
        rows.position(shown);
        rows.number(position.ply() as i32);
        write_truth(answer, class.status, swapped, rows);
        rows.position(&class.canonical);
        rows.number(class.size as i32);
        if game.is_large() {
            rows.number_if_any(answer.known().bound().or(answer.known().distance()));
            rows.few_cells(answer.proved_cells().iter());
        }
        if let Some(split) = self.split {
            rows.word(split.subset_of_class(class.canonical).name());
        }
        if self.tags {
            by_width!(game, W => tags::<W>(position).into_iter().for_each(|cells| rows.few_cells(cells.iter())));
        }
        if self.history {
            match history_of(position) {
                Ok(cells) => rows.few_cells(cells.into_iter()),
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
        if self.actions {
            let in_column =
                |column| answer.known_moves().find(|&(cell, _)| game.column_of(cell) == column);
            let mut write = |known: Option<Known>| match known {
                Some(known) => rows.sign(known),
                None => rows.missing(),
            };
            match game.rules().gravity {
                true => (0..game.all_columns())
                    .for_each(|it| write(in_column(it).map(|(_, known)| known))),
                false => (0..game.cells()).for_each(|cell| write(answer.of_move(cell))),
            }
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
