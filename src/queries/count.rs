//! Counts positions by some columns: as an engine solves the game, or else by a scan.

use std::path::{Path, PathBuf};

use super::column::Column;
use super::groups::Groups;
use super::scan::warn_if_long;
use super::scope::Scope;
use super::selection::Selection;
use crate::engines::{Count, PlyTally};
use crate::oracle::Oracle;
use crate::solved::records::Field;
use crate::solved::{Analyzer, Approach, Engine, SECONDS_PER_LOOKUP, Solving};
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;
use crate::support::units::{Seconds, abbreviated, grouped};

/// A scan that takes one core less than this is not worth a plan for the whole game.
const BRIEF: f64 = 0.1;

/// A year of one core, beyond which a scan is refused.
const LONGEST_SCAN: f64 = 3e7;

/// Counts the selected positions exactly, and their classes.
///
/// ```
/// use kinrow::queries::{Column, Counter, Selection};
/// use kinrow::{Book, Oracle, Value};
///
/// let book = Book::empty("3x3".parse()?);
/// let draws = Counter::new(Selection::default().values([Value::Draw]));
/// let rows = draws.by([Column::BestCount]).count(&Oracle::new(&book))?;
/// assert_eq!((rows[0].fields[0].to_string(), rows[0].positions, rows[0].classes), ("0".into(), 16, Some(3)));
/// # Ok::<(), kinrow::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Counter {
    selection: Selection,
    by: Vec<Column>,
    engine: Engine,
    work: Option<PathBuf>,
}

/// The positions that have one combination of the columns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CountRow {
    /// One for each column. What was not solved in time is the text `unknown`.
    pub fields: Vec<Field>,
    /// Each orientation counts, unless the selection is [canonical](Selection::canonical).
    pub positions: u64,
    /// `None` if a column is not the same throughout a class.
    pub classes: Option<u64>,
}

impl Counter {
    /// Without columns it gives one row.
    pub fn new(selection: Selection) -> Self {
        Self { selection, by: Vec::new(), engine: Engine::Auto, work: None }
    }

    /// A row for each combination of these that occurs.
    pub fn by(self, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { by: columns.into_iter().collect(), ..self }
    }

    /// Solves the whole game with this engine, even where a scan would be quicker.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Solves the whole game through this [work folder](Analyzer::work).
    pub fn work<P: AsRef<Path>>(self, folder: Option<P>) -> Self {
        Self { work: folder.map(|folder| folder.as_ref().into()), ..self }
    }

    /// The rows, in the order of their columns.
    ///
    /// Where it solves the whole game, it may take what memory is free unless the oracle was given a
    /// [limit](Oracle::memory), and it goes through the disk if that is not enough.
    pub fn count(&self, oracle: &Oracle) -> Result<Vec<CountRow>> {
        oracle
            .start()
            .game()
            .require_small("count the positions; `analyze` counts those of an endgame")?;
        let scope = Scope::new(self.selection.clone(), oracle);
        self.check(&scope)?;
        let mut groups = Groups::new(&scope, &self.by);
        if let Some(approach) = self.approach(&scope)? {
            tallies(approach, oracle.progress)?.iter().for_each(|tally| groups.add_tally(tally));
        } else {
            if self.needs_values() {
                oracle.expect_each(scope.classes())?;
            }
            let of_task = |least: &[_]| {
                let mut groups = Groups::new(&scope, &self.by);
                groups.add_boards(least).map(|()| groups)
            };
            scope.for_each_task(of_task, |more| groups.absorb(more))?;
        }
        if groups.undecided > 0 {
            oracle.progress.warn(&format!(
                "{} positions are left out, since they were not solved in time and may or may not pass the filters",
                grouped(groups.undecided)
            ));
        }
        if self.by.is_empty() {
            groups.counts.entry(Vec::new()).or_default();
        }
        let has_classes = groups.has_classes();
        let row = |(codes, Count { positions, classes }): (Vec<_>, _)| CountRow {
            fields: self.by.iter().zip(codes).map(|(column, code)| column.field(code)).collect(),
            positions,
            classes: has_classes.then_some(classes),
        };
        Ok(groups.counts.into_iter().map(row).collect())
    }

    fn needs_values(&self) -> bool {
        self.selection.needs_values() || self.by.iter().any(|column| column.needs_values())
    }

    fn is_tallied(&self) -> bool {
        !self.selection.zugzwangs
            && self.selection.tactics.is_empty()
            && self.by.iter().all(|it| it.is_tallied())
    }

    fn must_solve(&self) -> bool {
        self.engine != Engine::Auto || self.work.is_some()
    }

    fn check(&self, scope: &Scope) -> Result<()> {
        let game = scope.start.game();
        let problem = |(place, column): (usize, &Column)| match *column {
            _ if self.by[..place].contains(column) => {
                Some(format!("{column} is named twice; name it once"))
            }
            Column::ValueOf(cell) if cell >= game.cells() => {
                Some(format!("{game} has no {column}; its cells are 0 to {}", game.cells() - 1))
            }
            _ => None,
        };
        let needs_a_scan = (self.must_solve() && !self.is_tallied()).then(|| {
            "tactics, zugzwangs and single moves need a scan, which has no engine and no work folder; leave those out".into()
        });
        self.by
            .iter()
            .enumerate()
            .find_map(problem)
            .or(needs_a_scan)
            .map_or(Ok(()), |problem| Err(Error::InvalidOptions(problem)))
    }

    /// The way to solve the whole game, unless a scan is needed or quicker.
    fn approach(&self, scope: &Scope) -> Result<Option<Approach>> {
        let (oracle, mut scanning) = (scope.oracle, scope.core_seconds());
        let least = scanning;
        let is_whole_game = (scope.start.ply()..=scope.start.game().last_ply())
            .all(|ply| self.selection.plies.has(ply));
        if self.needs_values() && !scope.possible_plies().all(|ply| oracle.has_stored(ply)) {
            scanning += scope.classes() * SECONDS_PER_LOOKUP;
        }
        let asks_about_moves =
            |column: &Column| matches!(column, Column::LegalCount | Column::BestCount);
        let by_moves = self.selection.best_moves.is_some() || self.by.iter().any(asks_about_moves);
        let mut options =
            Analyzer::starting_from(scope.start).engine(self.engine).for_tallies(by_moves);
        (options.work, options.memory) = (self.work.clone(), oracle.given_memory);
        if self.must_solve() {
            return Approach::checked(&options).map(Some);
        } else if self.is_tallied() && scanning > BRIEF {
            match Approach::checked(&options) {
                Ok(approach) if approach.core_seconds() < scanning => return Ok(Some(approach)),
                Ok(_) => {}
                // Only of some plies can a scan hope to do what an engine cannot.
                Err(Error::TooLarge(_)) if least < LONGEST_SCAN && !is_whole_game => {}
                Err(Error::TooLarge(why)) => {
                    return Err(Error::TooLarge(format!(
                        "{why}, or count fewer plies or from a later start"
                    )));
                }
                Err(error) => return Err(error),
            }
        }
        if least < LONGEST_SCAN {
            return Ok(None);
        }
        Err(Error::TooLarge(format!(
            "this count must look at about {} classes, which takes one core over {}; choose fewer plies, or a later start",
            abbreviated(scope.classes()),
            Seconds(least)
        )))
    }
}

fn tallies(approach: Approach, progress: &dyn Progress) -> Result<Vec<PlyTally>> {
    warn_if_long(approach.core_seconds(), "solving the whole game", progress);
    let folder = approach.own_work_folder();
    if let Some(folder) = &folder {
        progress.warn(&format!(
            "memory is short, so the count goes through {}, where it resumes if it is cut off",
            folder.display()
        ));
    }
    let tallies = Solving::begin(approach)?.tally(progress)?;
    // The folders above it stay if they hold anything.
    let _ = folder.iter().flat_map(|it| it.ancestors().skip(1)).try_for_each(std::fs::remove_dir);
    Ok(tallies)
}
