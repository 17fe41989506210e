//! A solved game as a folder: tables, manifest and report.

mod folder;
mod manifest;
mod overview;
#[cfg(feature = "charts")]
pub(crate) mod report;
mod run;
mod tables;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use folder::Staging;
use manifest::FileRecord;
pub use overview::Overview;
#[cfg(feature = "charts")]
pub use report::DiagramFile;

use crate::solved::{Findings, Method};

/// A solved game that has been written to a folder.
#[derive(Clone, Debug)]
pub struct Analysis {
    findings: Findings,
    method: Method,
    folder: PathBuf,
    files: Vec<FileRecord>,
    time: Duration,
}

impl Analysis {
    /// The number of reachable positions.
    pub fn positions(&self) -> u64 {
        self.findings().summary().all.positions
    }

    /// The tables.
    pub fn findings(&self) -> &Findings {
        &self.findings
    }

    /// How the game was solved.
    pub fn method(&self) -> &Method {
        &self.method
    }

    /// How long it took to solve the game and write the files.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// Where the files are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The name and the bytes of each file that `manifest.json` lists.
    pub fn files(&self) -> impl Iterator<Item = (&str, u64)> {
        self.files.iter().map(|file| (file.name.as_str(), file.bytes))
    }
}
