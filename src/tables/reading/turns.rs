//! Whether a table's moves agree with the side that is taken to be moving.

use super::doubt::Doubt;
use super::move_columns::Likelihood;
use super::moves::MoveColumn;
use super::record::Record;
use super::schema::{Mover, Schema};
use super::table::PositionTable;
use crate::game::{Cells, Choice, Player, Position, Wide};
use crate::support::error::Result;
use crate::support::progress::Progress;
use crate::support::setting::Setting;
use crate::support::tasks;

/// The moves that keep the value of a position from this line, if they are found in time.
type BestCells<'a> = &'a (dyn Fn(Position, u64) -> Result<Option<Cells<Wide>>> + Sync);

impl PositionTable {
    /// Fails if the table's own moves suggest that one side always has the turn. The boards alone
    /// cannot show that: with as many X as O, either side could be to move.
    pub(crate) fn check_turns(&self, best_cells: BestCells, progress: &dyn Progress) -> Result<()> {
        let has_colours = self.schema.decoder.marks().is_some() && self.game().is_fair();
        let (None, Mover::Counts, true) = (&self.hints.to_move, self.schema.to_move, has_colours)
        else {
            return Ok(());
        };
        let candidates = self.move_candidates(&[]).unwrap_or_default();
        let likely = candidates.iter().filter(|(likelihood, _)| *likelihood > Likelihood::Possible);
        let mut columns = likely.filter_map(|&(_, place)| self.moves_in(place).ok());
        columns.try_for_each(|moves| self.check_turns_by(moves, best_cells, progress))
    }

    fn check_turns_by(
        &self,
        moves: MoveColumn,
        best_cells: BestCells,
        progress: &dyn Progress,
    ) -> Result<()> {
        const TRIES: usize = 300;
        let even_rows = |schema| {
            let is_even = |(_, position): &(_, Position)| position.ply().is_multiple_of(2);
            Vec::from_iter(self.unfinished(schema).into_iter().filter(is_even).take(TRIES))
        };
        let always_o = Schema { to_move: Mover::Always(Player::O), ..self.schema.clone() };
        // A row that is not solved in time speaks for the reading that we have.
        let mistakes = |schema, if_unknown: bool| -> Result<(usize, usize)> {
            let rows = even_rows(schema);
            progress.begin("checking the side to move", rows.len() as u64);
            let is_mistake = |&(record, position): &(&Record, Position)| {
                let (best, taken) = (best_cells(position, record.line)?, moves.take(record));
                let is_mistake = best.map_or(if_unknown, |best| {
                    best.iter().all(|cell| Choice::Legal(cell) != moves.choice(&taken, position))
                });
                progress.step(1).map(|()| usize::from(is_mistake))
            };
            Ok((tasks::try_map(&rows, is_mistake)?.iter().sum(), rows.len()))
        };
        let (ours, tried) = mistakes(&self.schema, false)?;
        if ours >= 10 && 3 * mistakes(&always_o, true)?.0 < ours {
            let problem = format!(
                "where the stone counts are equal, {ours} of {tried} moves in {} are mistakes for X, and \
                 few are for O",
                moves.place.describe(&self.schema.header)
            );
            let rows = even_rows(&self.schema);
            let (row, _) = rows.iter().find(|(_, position)| position.ply() > 0).unwrap_or(&rows[0]);
            let choices =
                [&always_o, &self.schema].map(|schema| (schema.hints(), schema.sees(row)));
            return Err(self.refusal(Doubt::new(Setting::ToMove, problem).between(choices)));
        }
        Ok(())
    }
}
