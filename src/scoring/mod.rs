//! Measures an agent against perfect play, from a table of its answers or by playing it.

mod accuracy;
mod answers;
mod card;
mod chances;
mod contrast;
mod estimates;
mod gomocup;
#[cfg(feature = "charts")]
mod page;
mod policy;
mod policy_table;
mod predictions;
mod program;
mod referee;
mod report;
mod sheet;
mod table;
mod table_report;
mod tallies;
mod trial;
mod verdicts;
mod wording;

pub use accuracy::{Accuracy, Breakdown};
pub use card::{ForcedWins, Mistake, Scorecard};
pub use chances::{Chances, SideChances};
pub use contrast::Contrast;
pub use estimates::{Calibration, Estimates};
#[cfg(feature = "charts")]
pub use page::PageFile;
pub use policy::{PolicyReport, Weights};
pub use program::AgentProgram;
pub use report::{AgentReport, Results, SideReport, TwoAnswers, Verdict};
pub use sheet::Sheet;
pub use table::AnswerColumns;
pub use table_report::TableReport;
pub use trial::Trial;
