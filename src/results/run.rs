//! Writes a solved game's folder, or takes the folder first and solves into it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::folder::{BOOK, OutFolder, Staging};
use super::{Analysis, manifest, tables};
use crate::solved::{Analyzer, Approach, BookPlies, Solved, Solving};
use crate::support::error::Result;
use crate::support::parallel::with_threads;
use crate::support::progress::Progress;
use crate::support::tasks;

impl Analyzer {
    /// Solves every position and writes the tables, the book and the manifest.
    ///
    /// The files are those of [`solve`](Self::solve) and [`Solved::write`], but a folder that cannot
    /// be written fails before any work, and the book goes to its file as it is made. If it fails,
    /// an earlier result in the folder stays whole.
    pub fn run(&self) -> Result<Analysis> {
        self.run_with(&())
    }

    /// Does what [`run`](Self::run) does, followed by `progress`.
    pub fn run_with(&self, progress: &dyn Progress) -> Result<Analysis> {
        with_threads(self.threads, || {
            let (solving, staging) = self.take_folders()?;
            staging.solve(solving, progress)
        })
    }

    /// Fails now, before any work, for whatever can be known to fail. The work folder may lie
    /// inside the other, and so must be dropped first.
    pub(crate) fn take_folders(&self) -> Result<(Solving, Staging)> {
        let approach = Approach::checked(self)?;
        // Nothing is cleared until both locks are held.
        let folder = OutFolder::take(&self.folder())?;
        let solving = Solving::begin(approach)?;
        match folder.stage(self, &self.file_names()) {
            Ok(staging) => Ok((solving, staging)),
            Err(error) => {
                solving.abandon();
                Err(error)
            }
        }
    }

    fn outputs(&self) -> Vec<tables::Output> {
        let of_properties = if self.properties { &tables::OF_PROPERTIES[..] } else { &[] };
        let description = (!self.start.shown().game().is_built_in()).then_some(tables::DESCRIPTION);
        let outputs = [&tables::ALWAYS, of_properties, description.as_slice()].concat();
        #[cfg(feature = "charts")]
        let outputs = [&outputs[..], &super::report::FILES].concat();
        outputs
    }

    fn file_names(&self) -> Vec<&'static str> {
        let book = (self.book_plies != BookPlies::None).then_some(BOOK);
        self.outputs().into_iter().map(|(name, _)| name).chain(book).collect()
    }
}

impl Solved {
    /// Writes the tables, the book and the manifest into `folder`.
    ///
    /// If it fails, an earlier result in the folder stays whole.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<Analysis> {
        let options = self.options.clone().out(folder);
        options.check()?;
        let staging = OutFolder::take(&options.folder())?.stage(&options, &options.file_names())?;
        self.book().as_bytes().iter().try_for_each(|bytes| staging.write(BOOK, bytes))?;
        with_threads(options.threads, || staging.complete(self, options.folder(), &()))
    }
}

impl Staging {
    /// Solves what is left, puts the results in place and clears the work folder.
    pub(crate) fn solve(self, solving: Solving, progress: &dyn Progress) -> Result<Analysis> {
        let (solved, work) = solving.finish(Some(&self.path_of(BOOK)), progress)?;
        let analysis = self.complete(&solved, solved.options.folder(), progress)?;
        if let Some(work) = work {
            // Or a power cut could lose both the results and the work.
            self.sync()?;
            work.clear()?;
        }
        Ok(analysis)
    }

    /// Adds the tables and the report to the book, and puts them all in place.
    fn complete(
        &self,
        solved: &Solved,
        folder: PathBuf,
        progress: &dyn Progress,
    ) -> Result<Analysis> {
        let (began, Solved { options, method, findings, .. }) = (Instant::now(), solved);
        let write = |(name, text): tables::Output| self.write(name, text(findings).as_bytes());
        tasks::try_map(options.outputs(), write)?;
        let files = tasks::try_map(options.file_names(), |name| self.seal(name))?;
        let time = solved.time + began.elapsed();
        progress.step(0)?;
        self.commit(&manifest::text(solved, &files, time), &files)?;
        Ok(Analysis { findings: findings.clone(), method: method.clone(), folder, files, time })
    }
}
