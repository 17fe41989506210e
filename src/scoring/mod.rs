//! Measures an agent against perfect play, from a table of its answers or by playing it.

mod answers;
mod card;
mod chances;
mod gomocup;
mod policy;
mod policy_table;
mod predictions;
mod program;
mod referee;
mod report;
mod table;
mod trial;
mod verdicts;

pub use card::{Accuracy, ForcedWins, Mistake, Scorecard};
pub use chances::{Chances, SideChances};
pub use policy::{PolicyReport, Weights};
pub use program::AgentProgram;
pub use report::{AgentReport, Results, SideReport, TwoAnswers, Verdict};
pub use table::{AnswerColumns, TableReport};
pub use trial::Trial;
