//! What scoring a table has shown.

use std::collections::BTreeMap;

use serde_json::json;

use super::card::Scorecard;
use super::contrast::Contrast;
use super::policy::PolicyReport;
use crate::datasets::label::guarded_in_words;
use crate::tables::reading::{Reject, Rejects};

/// How good the answers in a table are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableReport {
    /// Its moves, if it has any.
    pub moves: Option<Scorecard>,
    /// Its predicted values, if it has any.
    pub values: Option<Scorecard>,
    /// Its policies, if it has any.
    pub policy: Option<PolicyReport>,
    /// The rows that were not scored.
    pub rejects: Rejects,
    /// The fields that got a `'` before them in a CSV file of verdicts.
    pub guarded: u64,
    /// With [a column of groups](crate::datasets::Hints::group_column), the report on each.
    pub groups: BTreeMap<String, TableReport>,
    /// For each two groups that share any position, unless there are more than 32 groups.
    pub contrasts: Vec<Contrast>,
}

impl TableReport {
    /// A sentence on each kind of row that was not scored, and one on any fields that were guarded.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let rejects = self.rejects.sentences().map(|rows| format!("Not scored: {rows}"));
        rejects.chain(guarded_in_words(self.guarded))
    }

    /// The object that `kinrow score --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let [moves, values] =
            [&self.moves, &self.values].map(|card| card.as_ref().map(Scorecard::to_json));
        let mut report = json!({
            "moves": moves,
            "values": values,
            "policy": self.policy.as_ref().map(PolicyReport::to_json),
            "skipped": self.rejects.total(),
            "unknown": self.rejects.count(Reject::Unknown),
        });
        if !self.groups.is_empty() {
            report["groups"] =
                self.groups.iter().map(|(name, group)| (name, group.to_json())).collect();
            report["comparisons"] = self.contrasts.iter().map(Contrast::to_json).collect();
        }
        report
    }
}
