//! A policy in a table: in one column of lists, or in a column for each number.

use std::collections::HashMap;

use super::chances::Matches;
use super::policy::{Policy, PolicyReport, Weights};
use crate::game::{Player, Position};
use crate::oracle::{Oracle, PartialAnswer};
use crate::support::error::{Result, quoted};
use crate::support::setting::Setting;
use crate::tables::reading::{Doubt, PositionTable, Reading, Record};

const POLICY_NAMES: [&str; 7] =
    ["policy", "probabilities", "probability", "probs", "prob", "pi", "p"];

/// The positions whose policies are kept for working out the chances.
const MOST_KEPT: usize = 1_000_000;

#[derive(Clone, Debug)]
pub(super) struct PolicyColumns(pub Vec<usize>);

impl PolicyColumns {
    /// The columns that the hints name, or those with a usual name that hold policies.
    pub fn find(table: &PositionTable) -> Result<Option<Self>> {
        let header = &table.schema.header;
        let Some(given) = &table.hints.policy_columns else {
            let named = |name: &&str| {
                [
                    header.named(&[name]).map(|column| Self(vec![column])),
                    Self::numbered(name, table),
                ]
            };
            let is_no_board =
                |found: &Self| found.0.iter().all(|column| !table.schema.columns.contains(column));
            let candidates = POLICY_NAMES.iter().flat_map(named).flatten().filter(is_no_board);
            let mut found = Vec::from_iter(candidates.filter(|it| it.check(table, 0.5).is_ok()));
            if found.len() < 2 {
                return Ok(found.pop());
            }
            let rivals = Vec::from_iter(found.into_iter().map(|it| ("policy_columns", it.0)));
            return Err(table.choice_of_answers(Setting::PolicyColumns, &rivals));
        };
        let columns =
            match header.columns(given).map(Self).ok().or_else(|| Self::numbered(given, table)) {
                Some(columns) => columns,
                None => {
                    let problem = format!("there are no columns {} for the policy", quoted(given));
                    return Err(table.refusal(Doubt::new(Setting::PolicyColumns, problem)));
                }
            };
        columns.check(table, 0.0).map(|()| Some(columns))
    }

    /// Columns such as `p0`, `p1` and so on, in the order of their numbers.
    fn numbered(stem: &str, table: &PositionTable) -> Option<Self> {
        let number = |(column, name): (usize, &String)| {
            let name = name.trim().to_lowercase();
            let rest = name.strip_prefix(&stem.to_lowercase())?;
            Some((rest.trim_matches(['_', '.', ' ', '[', ']']).parse::<usize>().ok()?, column))
        };
        let mut found =
            Vec::from_iter(table.schema.header.names.iter().enumerate().filter_map(number));
        found.sort_unstable();
        (!found.is_empty()).then(|| Self(found.into_iter().map(|(_, column)| column).collect()))
    }

    /// Fails unless more than this share of the sampled rows that have a move to make can be read.
    fn check(&self, table: &PositionTable, share: f64) -> Result<()> {
        let fault_of = |record: &Record| match table.schema.read(record) {
            Reading::Reachable { position, .. } if position.final_outcome().is_none() => {
                Some(self.read(record, position).err().map(|fault| (record.line, fault)))
            }
            _ => None,
        };
        let faults = Vec::from_iter(table.sample.iter().filter_map(fault_of));
        let readable = faults.iter().filter(|fault| fault.is_none()).count();
        match faults.iter().flatten().next() {
            Some((line, fault)) if readable as f64 <= share * faults.len() as f64 => {
                let (place, widths) = (self.place(table), Policy::widths(table.game()));
                let problem = format!(
                    "the policy in {place} cannot be read: on line {line} it {fault}, and it needs {widths}"
                );
                Err(table.refusal(Doubt::new(Setting::PolicyColumns, problem)))
            }
            _ => Ok(()),
        }
    }

    /// Fails with what is wrong with it.
    pub fn read(&self, record: &Record, position: Position) -> Result<Policy, &'static str> {
        let number = |text: &str| text.trim().replace(',', ".").parse().unwrap_or(f64::NAN);
        let mut weights: Vec<f64> = match self.0[..] {
            [column] => {
                let is_a_gap = |letter: char| letter.is_whitespace() || "[](),;".contains(letter);
                record
                    .field(column)
                    .split(is_a_gap)
                    .filter(|text| !text.is_empty())
                    .map(number)
                    .collect()
            }
            _ => self.0.iter().map(|&column| number(record.field(column))).collect(),
        };
        // An illegal move is often masked by a blank, a null or a NaN.
        let width = weights.len();
        for (place, weight) in weights.iter_mut().enumerate() {
            if weight.is_nan() && position.moves().all(|cell| cell % width != place) {
                *weight = 0.0;
            }
        }
        Policy::new(position, &weights)
    }

    pub fn place(&self, table: &PositionTable) -> String {
        let describe = |column| table.schema.header.describe(column);
        match self.0[..] {
            [first, .., last] => format!("{} to {}", describe(first), describe(last)),
            _ => self.0.iter().copied().map(describe).collect(),
        }
    }
}

/// The policies of the rows so far.
#[derive(Default)]
pub(super) struct PolicyTally {
    report: PolicyReport,
    kept: HashMap<Position, Policy>,
}

impl PolicyTally {
    /// `policy` is `None` if it cannot be read.
    pub fn add(&mut self, policy: Option<Policy>, answer: &PartialAnswer) -> Option<Weights> {
        let position = answer.position();
        self.report.unreadable += u64::from(policy.is_none());
        let policy = policy.unwrap_or_else(|| Policy::nowhere(position));
        let weights = Weights::of(&policy, answer);
        self.report.add(position, weights);
        if self.kept.len() < MOST_KEPT {
            self.kept.entry(position).or_insert(policy);
        }
        weights
    }

    /// About the memory that it takes, with room for its map to grow.
    pub fn bytes(&self) -> u64 {
        let numbers = self.kept.values().next().map_or(0, Policy::len);
        (self.kept.len() * (3 * size_of::<(Position, Policy)>() + numbers * size_of::<f64>()))
            as u64
    }

    /// `None` if there were no policies.
    pub fn report(self, oracle: &Oracle) -> Result<Option<PolicyReport>> {
        let (Self { mut report, kept }, start) = (self, oracle.start());
        let policy_in = |position: &Position| kept.get(position).cloned();
        // Otherwise the perfect opponent might search the opening for nothing.
        let has_first_replies = start
            .children()
            .all(|(_, child)| child.final_outcome().is_some() || policy_in(&child).is_some());
        for side in
            Player::BOTH.into_iter().filter(|&side| side == start.to_move() || has_first_replies)
        {
            oracle.progress.begin("playing", 2 * kept.len() as u64);
            let policies = |positions: &[Position]| Ok(positions.iter().map(policy_in).collect());
            report.chances[side as usize] = Matches::new(side, None, oracle).play(policies)?;
        }
        Ok((!kept.is_empty()).then_some(report))
    }
}
