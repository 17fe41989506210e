//! What an analysis would take, without solving anything.

use serde::{Serialize, Serializer};

use super::findings::incomplete_in_words;
use super::{Analyzer, Approach, Engine, Shortfall};
use crate::game::Game;
use crate::support::error::Result;
use crate::support::parallel::with_threads;

/// What [`Analyzer::run`] would take. A sweep's entries and blocks are exact; the rest are
/// estimates. It serializes to what `kinrow plan` prints as JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// The game.
    #[serde(serialize_with = "as_text")]
    pub game: Game,
    /// Never [`Engine::Auto`].
    #[serde(serialize_with = "as_text")]
    pub engine: Engine,
    /// The symmetry classes of the reachable positions.
    pub classes: f64,
    /// What the engine solves. The enumerator's are the classes.
    pub entries: f64,
    /// The ply with the most entries.
    pub largest_ply: usize,
    /// How many it has.
    pub largest_ply_entries: f64,
    /// What they take in a sweep's memory.
    pub largest_ply_bytes: Option<u64>,
    /// Whether the run goes through a work folder.
    pub on_disk: bool,
    /// Whether the run would begin. If not, there is a [`Self::shortfall`].
    pub fits: bool,
    /// The peak over all phases, the properties included.
    pub memory_bytes: u64,
    /// What the peak would be without a work folder.
    pub memory_without_disk_bytes: u64,
    /// What a run through a work folder has, whether this one takes that way or not.
    pub blocks: Option<u64>,
    /// What those blocks take on disk at once, without their part of the book.
    pub work_bytes: Option<u64>,
    /// The book.
    pub book_bytes: u64,
    /// The results and the work folder together.
    pub disk_bytes: u64,
    /// The engine's time on one core.
    pub core_hours: f64,
    /// In words: which properties would be left out and why, if any would.
    pub properties_incomplete: Option<String>,
    /// Why it does not fit.
    #[serde(skip)]
    pub shortfall: Option<Shortfall>,
}

fn as_text<S: Serializer>(value: &impl std::fmt::Display, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(value)
}

impl Analyzer {
    /// Says what [`run`](Self::run) would take and whether it fits, without solving or writing.
    pub fn plan(&self) -> Result<Plan> {
        self.check()?;
        with_threads(self.threads, || {
            let approach = Approach::best_for(self, rayon::current_num_threads())?;
            let Approach { threads, enumerator, sweep, work, book, .. } = &approach;
            let without_disk = match work {
                Some(_) => &approach.instead(&self.clone().without_disk(), *threads)?,
                None => &approach,
            };
            let entries = approach.solver().entries_by_ply();
            let largest =
                (0..entries.len()).max_by(|&a, &b| entries[a].total_cmp(&entries[b])).unwrap_or(0);
            let footprint = (work.as_ref().map(|work| work.footprint))
                .or_else(|| Some(approach.cut(sweep.as_ref()?).1));
            let (shortfall, largest_ply) = (approach.shortfall(), self.start.ply() + largest);
            let shown = self.start.shown();
            Ok(Plan {
                game: shown.game(),
                engine: approach.engine(),
                classes: enumerator.size.sampled().iter().map(|ply| ply.classes).sum(),
                entries: entries.iter().sum(),
                largest_ply: shown.ply() + largest,
                largest_ply_entries: entries[largest],
                largest_ply_bytes: sweep.as_ref().map(|sweep| sweep.bytes_of(largest_ply)),
                on_disk: work.is_some(),
                fits: shortfall.is_none(),
                memory_bytes: approach.peak_memory(),
                memory_without_disk_bytes: without_disk.peak_memory(),
                blocks: footprint.map(|footprint| footprint.blocks),
                work_bytes: footprint.map(|footprint| footprint.disk),
                book_bytes: book.wanted_bytes,
                disk_bytes: approach.disk_bytes(),
                core_hours: approach.core_seconds() / 3600.0,
                properties_incomplete: approach
                    .lack_for_graph()
                    .as_deref()
                    .map(incomplete_in_words),
                shortfall,
            })
        })
    }
}
