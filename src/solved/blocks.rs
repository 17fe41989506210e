//! Decides whether a sweep goes through a work folder, and takes that folder over.

use std::path::PathBuf;

use super::Analyzer;
use super::route::Task;
use crate::engines::{BlockSweep, Cut};
use crate::support::error::{Error, Result};
use crate::support::setting::Setting;
use crate::work::{Footprint, WorkFolder, WorkHeader, unsuitable};

pub(super) struct Blocks {
    pub path: PathBuf,
    pub footprint: Footprint,
    /// The work that an earlier run has left there.
    pub begun: Option<WorkHeader>,
}

impl Blocks {
    /// `None` if the sweep `fits` in memory, no folder is asked for, and there is nothing to resume.
    ///
    /// New work takes the first of the ever finer `cuts` that fits `memory`. Work that has begun
    /// keeps its cut, whose sweep `resumed` makes.
    pub fn for_task<S: BlockSweep>(
        task: &Task,
        memory: u64,
        fits: bool,
        cuts: impl IntoIterator<Item = S>,
        resumed: impl FnOnce(&Cut) -> Option<S>,
    ) -> Result<Option<(S, Self)>> {
        let (options, start) = (&task.options, task.options.start);
        let is_optional = fits && options.work.is_none();
        if !options.may_use_disk || is_optional && !options.writes_folder {
            return Ok(None);
        }
        let path = options.work.clone().unwrap_or_else(|| options.folder().join("work"));
        let begun = match WorkHeader::read(&path) {
            Ok(Some(header)) if header.start == start => Some(header),
            _ if is_optional => return Ok(None),
            Ok(Some(other)) => {
                let game = start.game();
                let other = match other.start.game().to_string() {
                    _ if other.start.game() == game => format!("{game} from {}", other.start),
                    name if name == game.to_string() => format!("another description of {game}"),
                    name => format!("{name}, not {game}"),
                };
                return Err(unsuitable(&path, format!("it holds work on {other}")));
            }
            nothing => nothing?,
        };
        let (sweep, footprint) = match &begun {
            Some(header) => {
                let sweep = resumed(&header.cut).ok_or_else(|| {
                    unsuitable(&path, "its blocks are cut in a way that does not suit the game")
                })?;
                let footprint = Footprint::of(&sweep, task.threads);
                (sweep, footprint)
            }
            None => Footprint::coarsest(cuts, memory, task.threads).expect("there is a cut"),
        };
        Ok(Some((sweep, Self { path, footprint, begun })))
    }

    /// Work that has begun holds the book up to a certain ply, and no further.
    pub fn book_end_ply(&self) -> Option<usize> {
        self.begun.as_ref().map(|header| header.book_end_ply)
    }

    pub fn has_files(&self) -> bool {
        WorkFolder::has_blocks(&self.path)
    }

    pub fn claim(&self, options: &Analyzer, cut: Cut, book_end_ply: usize) -> Result<WorkFolder> {
        let (start, compression) = (options.start, options.compression);
        match self.begun.clone().unwrap_or(WorkHeader::new(start, cut, book_end_ply, compression)) {
            header if header.book_end_ply >= book_end_ply && header.compression == compression => {
                WorkFolder::claim(&self.path, header)
            }
            header => Err(Error::BadFile {
                path: self.path.clone(),
                problem: format!(
                    "this work began with {} book plies and compression {}",
                    header.book_end_ply - 1 - start.ply(),
                    header.compression
                ),
                setting: Some(Setting::AsBegun),
            }),
        }
    }
}
