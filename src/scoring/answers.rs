//! Finds the columns that hold an agent's answers. Tables often carry the truth as well, and to
//! score that gives any agent full marks, so where two columns could be meant the user is asked.

use super::policy_table::PolicyColumns;
use super::predictions::ValueColumns;
use super::table::AnswerColumns;
use crate::oracle::Oracle;
use crate::support::error::{Error, Result, quoted};
use crate::support::setting::Setting;
use crate::tables::reading::{
    Doubt, Likelihood, Place, PositionTable, Record, Rejects, is_named_as_the_truth,
};

impl PositionTable {
    /// Finds the agent's moves, predicted values and policies, by the hints or else by what the columns hold.
    ///
    /// It takes `&mut self` because scoring them reads the file again.
    pub fn answers(&mut self, oracle: &Oracle) -> Result<AnswerColumns<'_>> {
        let _for_reading = self.announce_to(oracle)?;
        self.check_turns_with(oracle)?;
        let policy = PolicyColumns::find(self)?;
        let of_policy = policy.as_ref().map_or(&[][..], |policy| &policy.0);
        let (moves, values) = self.moves_and_values(of_policy)?;
        let moves = moves.map(|place| self.moves_in(place)).transpose()?;
        if let Some(column) = values {
            self.check_side_of_values(column, oracle)?;
            self.check_scale_of_values(column, oracle)?;
        }
        match (moves, values, policy) {
            (None, None, None) => Err(self.no_answers(&Rejects::default())),
            (moves, values, policy) => Ok(AnswerColumns { table: self, moves, values, policy }),
        }
    }

    pub(super) fn group_column(&self) -> Result<Option<usize>> {
        self.hints
            .group_column
            .as_ref()
            .map(|it| self.schema.header.column(it, "the groups"))
            .transpose()
    }

    /// Where they are, beside a policy in the columns `of_policy`.
    fn moves_and_values(&self, of_policy: &[usize]) -> Result<(Option<Place>, Option<usize>)> {
        let (hints, header) = (&self.hints, &self.schema.header);
        let taken = [of_policy, self.group_column()?.as_slice()].concat();
        let ValueColumns { named, plain, no_moves } = ValueColumns::find(self, &taken)?;
        let has_others = !named.is_empty() || !of_policy.is_empty();
        let is_another_given = hints.value_column.is_some() || hints.policy_columns.is_some();
        let mut moves = match hints.move_column {
            None if is_another_given => Vec::new(),
            _ => self.move_candidates(&[&taken[..], &named, &no_moves].concat())?,
        };
        let likely = moves.first().filter(|(it, _)| *it > Likelihood::Possible).map(|it| it.1);
        moves.retain(|_| likely.is_some() || !has_others);
        // Beside any other answer, a plain `value` is the truth that came with the positions.
        let values = if likely.is_some() || has_others { named } else { plain };
        let is_truth = |place: Place| {
            let name = header.names.get(place.column).filter(|_| hints.move_column.is_none());
            name.is_some_and(|name| is_named_as_the_truth(name))
        };

        let of_moves = moves.iter().map(|&(_, place)| ("move_column", place.columns().collect()));
        let of_values = values.iter().map(|&column| ("value_column", vec![column]));
        let of_policy = (!of_policy.is_empty()).then(|| ("policy_columns", of_policy.to_vec()));
        let (setting, rivals): (_, Vec<_>) = match likely {
            Some(_) if moves.len() > 1 => (Setting::MoveColumn, of_moves.collect()),
            Some(place) if has_others && is_truth(place) => {
                (Setting::AnswerColumns, of_moves.chain(of_values).chain(of_policy).collect())
            }
            None if !moves.is_empty() => {
                (Setting::AnswerColumns, of_moves.chain(of_values).collect())
            }
            _ if values.len() > 1 => (Setting::AnswerColumns, of_values.collect()),
            _ => return Ok((likely, values.first().copied())),
        };
        Err(self.choice_of_answers(setting, &rivals))
    }

    /// Each rival is a hint with its columns. They are shown in a row where they differ.
    pub(super) fn choice_of_answers(
        &self,
        setting: Setting,
        rivals: &[(&'static str, Vec<usize>)],
    ) -> Error {
        let answer = |row: &Record, columns: &[usize]| {
            Vec::from_iter(columns.iter().map(|&column| row.field(column))).join(",")
        };
        let differs =
            |row: &&Record| rivals.iter().any(|it| answer(row, &it.1) != answer(row, &rivals[0].1));
        let row = self.sample.iter().find(differs).or(self.sample.first());
        let choices = rivals.iter().map(|(hint, columns)| {
            let names =
                Vec::from_iter(columns.iter().map(|&column| self.schema.header.hint(column)));
            let sees = row
                .map(|row| format!("line {} answers {}", row.line, quoted(&answer(row, columns))));
            (vec![(*hint, names.join(","))], sees.unwrap_or_default())
        });
        let doubt = Doubt::new(setting, "the rows do not show which column holds the answers");
        self.refusal(doubt.between(choices))
    }

    pub(super) fn no_answers(&self, rejects: &Rejects) -> Error {
        let reasons: String = rejects.sentences().map(|rows| format!(" ({rows})")).collect();
        let problem = format!("found no moves and no predicted values{reasons}");
        self.refusal(Doubt::new(Setting::AnswerColumns, problem))
    }
}
