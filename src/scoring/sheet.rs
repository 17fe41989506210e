//! A report for people, as parts that are then set as text or as a page.

use std::fmt;

use super::card::Mistake;
use super::estimates::Estimates;
use crate::game::{Game, Notation};
use crate::support::units::aligned;

/// A report in words, tables and pictures. It displays as what `kinrow score` prints.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "charts"), allow(dead_code, reason = "only a page has pictures"))]
pub struct Sheet {
    pub(super) game: Game,
    pub(super) notation: Notation,
    pub(super) parts: Vec<Part>,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "charts"), allow(dead_code, reason = "only a page has pictures"))]
pub(super) enum Part {
    Heading(String),
    /// Sentences that belong together, each on a line.
    Text(Vec<String>),
    /// The first row is its header.
    Table(Vec<Vec<String>>),
    /// A title, and for each ply a share and the ends of its interval.
    SharesByPly(String, Vec<(usize, [f64; 3])>),
    Calibration(Box<Estimates>),
    /// A sentence, and each mistake with a line on it.
    Mistakes(String, Vec<(Mistake, String)>),
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text_of = |part: &Part| match part {
            Part::Heading(heading) => Some(format!("== {heading}\n")),
            Part::Text(lines) => Some(lines.join("\n") + "\n"),
            Part::Table(rows) => Some(aligned(rows)),
            Part::Mistakes(opening, all) => Some(
                all.iter()
                    .fold(format!("{opening}\n"), |text, (_, line)| text + "  " + line + "\n"),
            ),
            Part::SharesByPly(..) | Part::Calibration(_) => None,
        };
        f.write_str(&Vec::from_iter(self.parts.iter().filter_map(text_of)).join("\n"))
    }
}
