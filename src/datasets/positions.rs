//! Tables of positions, and of the moves between them.

use super::columns::{Class, Extras};
use super::prompt::Prompt;
use super::sample::Sample;
use super::urn::Candidates;
use super::{needs_distances, random_for};
use crate::game::{Board, Score, Value};
use crate::oracle::{Detail, Oracle, PartialAnswer};
use crate::queries::{Scope, Selection};
use crate::support::error::Result;
use crate::support::setting::Setting;
use crate::tables::writing::{
    Column, EncodedRows, Format, Output, Size, TableWriter, UNKNOWN, Written,
};

const ROWS_PER_TASK: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Positions {
    pub selection: Selection,
    pub sample: Option<Sample>,
    pub row: RowOf,
    pub prompt: Option<Prompt>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum RowOf {
    Position(Extras),
    Move,
}

/// What the rows of a position, and of its images, are made from.
struct Facts {
    answer: PartialAnswer,
    class: Class,
    after_pass: Option<Value>,
}

impl Positions {
    pub fn write(&self, oracle: &Oracle, output: Output) -> Result<Written> {
        if oracle.detail == Detail::Values && self.selection.distances.is_some() {
            return Err(needs_distances("a filter by distance"));
        }
        let scope = Scope::new(self.selection.clone(), oracle);
        let (mut columns, detail) = match self.row {
            RowOf::Position(extras) => (extras.columns(scope.start.game()), extras.detail()),
            RowOf::Move => {
                (Column::list("position,#cell,child,=value,#distance"), Detail::Distances)
            }
        };
        if self.selection.zugzwangs && matches!(self.row, RowOf::Position(_)) {
            columns.extend(Column::list("=value_after_pass,?mutual"));
        }
        columns.extend(self.prompt.iter().flat_map(|_| Column::list("prompt")));
        let columns = output.shaped(columns)?;
        let for_positions = self.sample.map_or(Ok(scope.listing_bytes()), Sample::bytes)?;
        let memory = output.hold_memory(columns.len(), for_positions, oracle)?;
        let get_ready = |positions| match self.sample {
            Some(_) => oracle.expect(positions),
            None => oracle.expect_each(scope.classes()),
        };
        if self.selection.needs_values() && scope.possible_plies().next().is_some() {
            // Even the estimate of the size needs values then.
            get_ready(self.sample.map_or(0.0, |sample| sample.lookups(&self.selection)))?;
        }
        let size = self.size(&scope, output.format(), &columns)?;
        output.check_room(size, Setting::Selection)?;
        let mut table = TableWriter::new(&columns, output)?;
        get_ready(size.items)?;

        let (format, progress) = (table.format(), oracle.progress);
        if let Some(sample) = self.sample {
            let positions = sample.draw_held(&self.selection, oracle)?;
            progress.begin("exporting", sample.size);
            let judge = |positions: &[Board]| {
                let mut rows = EncodedRows::new(format, &columns);
                for &board in positions {
                    let facts = self
                        .facts_of(oracle.probe_row(scope.position(board), None, detail)?, oracle)?;
                    self.add(&facts.answer, &facts, &scope, &mut rows);
                }
                progress.step(positions.len() as u64).map(|()| rows)
            };
            let per_task = super::rows_per_task(positions.len(), ROWS_PER_TASK);
            memory.in_order(positions.chunks(per_task), judge, |rows| table.add(rows))?;
        } else {
            progress.begin("exporting", size.items as u64);
            let list = |task| {
                self.rows_of_classes(
                    scope.scan(&scope.least_boards(task), detail)?.answers,
                    &scope,
                    EncodedRows::new(format, &columns),
                )
            };
            memory.in_order(scope.tasks(), list, |rows| table.add(rows))?;
        }
        table.finish()
    }

    /// Estimated from a few draws.
    fn size(&self, scope: &Scope, format: Format, columns: &[Column]) -> Result<Size> {
        const DRAWS: u64 = 1000;
        // The filters tell little of what the players will come to.
        let is_played = self.sample.is_some_and(|sample| sample.players.is_some());
        let selection = if is_played { Selection::default() } else { self.selection.clone() };
        let candidates = Candidates::of(Scope::new(selection, scope.oracle), None);
        // A filter by value takes a search for each draw, so a small sample gets few.
        let draws = self.sample.map_or(DRAWS, |sample| sample.size.clamp(1, DRAWS));
        scope.oracle.progress.begin("estimating", draws);
        let boards = candidates.draw(draws, random_for(0, 0))?;
        let matching = candidates.count() as f64 * boards.len() as f64 / draws as f64;
        let positions = self.sample.map_or(matching, |sample| matching.min(sample.size as f64));
        let mut rows = EncodedRows::new(format.as_text(), columns);
        for position in boards.iter().map(|&board| scope.position(board)) {
            // Calling every move a draw costs no search, and makes the longest rows.
            let longest = position.final_outcome().unwrap_or(position.outcome_of(<Score>::DRAW));
            let answer = PartialAnswer::all(position, longest.into());
            let facts = Facts { answer, class: Class::of(position), after_pass: None };
            self.add(&facts.answer, &facts, scope, &mut rows);
        }
        Ok(Size::of(positions, &rows, boards.len(), format))
    }

    /// Maps each class's answer to its other images.
    fn rows_of_classes<'a>(
        &self,
        classes: Vec<PartialAnswer>,
        scope: &Scope,
        mut rows: EncodedRows<'a>,
    ) -> Result<EncodedRows<'a>> {
        let (mut images, mut positions) = (Vec::new(), 0);
        for answer in classes {
            let facts = self.facts_of(answer, scope.oracle)?;
            scope.images(facts.answer.position().board(), &mut images);
            images
                .iter()
                .for_each(|&(g, _)| self.add(&facts.answer.image(g), &facts, scope, &mut rows));
            positions += images.len() as u64;
        }
        scope.oracle.progress.step(positions).map(|()| rows)
    }

    fn facts_of(&self, answer: PartialAnswer, oracle: &Oracle) -> Result<Facts> {
        let position = answer.position();
        let after_pass =
            if self.selection.zugzwangs { oracle.value_after_pass(position)? } else { None };
        Ok(Facts { answer, class: Class::of(position), after_pass })
    }

    /// `answer` is that of `facts`, or of an image of it.
    fn add(&self, answer: &PartialAnswer, facts: &Facts, scope: &Scope, rows: &mut EncodedRows) {
        if let RowOf::Position(extras) = self.row {
            extras.write(answer, &facts.class, false, rows);
            if self.selection.zugzwangs {
                let values = answer.value().zip(facts.after_pass);
                rows.word(facts.after_pass.map_or(UNKNOWN, Value::name));
                rows.literal(values.map(|values| values == (Value::Loss, Value::Win)));
            }
            if let Some(prompt) = &self.prompt {
                rows.foreign(&prompt.of(answer.position()));
            }
            return;
        }
        let (game, board) = (scope.start.game(), answer.position().board());
        let merging = if self.selection.canonical { &scope.symmetries[..] } else { &[] };
        for (cell, known) in answer.known_moves() {
            let child =
                game.symmetries().least_image(game.after(board, cell), merging.iter().copied());
            rows.note_gap(known.outcome().is_none() && scope.oracle.detail > Detail::Values);
            rows.board(game, board);
            rows.number(cell as i32);
            rows.board(game, child);
            rows.outcome(known);
        }
    }
}
