//! `manifest.json`: what was run, and which files it made. It marks a finished run.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::tables;
use crate::game::Game;
use crate::solved::Solved;
use crate::support::error::{IoContext, Result};

pub(super) const NAME: &str = "manifest.json";
const PROGRAM: &str = "kinrow";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct FileRecord {
    pub name: String,
    pub bytes: u64,
    crc32: String,
}

pub(super) fn text(solved: &Solved, files: &[FileRecord], total: Duration) -> String {
    let Solved { options, method, findings, .. } = solved;
    let manifest = serde_json::json!({
        "program": PROGRAM,
        "version": env!("CARGO_PKG_VERSION"),
        "game": options.start.shown().game().to_string(),
        "options": {
            "from": options.start.shown().to_string(),
            "engine": method.engine.name(),
            "vectors": method.vectors.map(|vectors| vectors.name()),
            "threads": method.threads,
            "memory": options.memory,
            "blocks": method.blocks,
            "book_plies": options.book_plies.to_string(),
            "book_last_ply": method.book_last_ply,
            "compression": options.compression,
            "properties": options.properties,
            "count_games": options.count_games.name(),
        },
        "games_uncounted": findings.why_uncounted(),
        "properties_incomplete": findings.why_incomplete(),
        "timings": {
            "solve_seconds": method.engine_time.as_secs_f64(),
            "total_seconds": total.as_secs_f64(),
        },
        "files": files,
    });
    format!("{manifest:#}\n")
}

/// What a later run needs of a manifest.
#[derive(Deserialize)]
pub(super) struct Earlier {
    program: String,
    pub game: String,
    pub options: EarlierOptions,
    pub files: Vec<FileRecord>,
}

#[derive(Deserialize)]
pub(super) struct EarlierOptions {
    pub from: String,
    pub book_plies: String,
}

impl Earlier {
    /// `None` if there is no manifest at `path`, or not one of ours.
    pub fn read(path: &Path) -> Option<Self> {
        let file = path.symlink_metadata().ok()?.is_file().then(|| File::open(path))?.ok()?;
        let this: Self = serde_json::from_reader(io::BufReader::new(file.take(1 << 20))).ok()?;
        // A name with a folder in it could lead a clean-up anywhere.
        let is_plain =
            |file: &FileRecord| Path::new(&file.name).file_name() == Some(file.name.as_ref());
        (this.program == PROGRAM && this.files.iter().all(is_plain)).then_some(this)
    }

    /// The name is not enough, since game files may share one.
    pub fn is_of(&self, game: Game) -> bool {
        let recorded = self.files.iter().find(|file| file.name == tables::DESCRIPTION.0);
        let description = (!game.is_built_in()).then(|| tables::description(game));
        let checksum = description.map(|text| spelt(crc32fast::hash(text.as_bytes())));
        self.game == game.to_string() && recorded.map(|file| &file.crc32) == checksum.as_ref()
    }
}

fn spelt(checksum: u32) -> String {
    format!("{checksum:08x}")
}

impl FileRecord {
    pub(super) fn of(folder: &Path, name: &str) -> Result<Self> {
        let path = folder.join(name);
        let mut file = File::open(&path).cannot("read", &path)?;
        let (mut checksum, mut bytes, mut buffer) = (crc32fast::Hasher::new(), 0, vec![0; 1 << 16]);
        while let len @ 1.. = file.read(&mut buffer).cannot("read", &path)? {
            checksum.update(&buffer[..len]);
            bytes += len as u64;
        }
        Ok(Self { name: name.into(), bytes, crc32: spelt(checksum.finalize()) })
    }

    /// Whether `folder` still has the file as it was recorded.
    pub(super) fn is_intact_in(&self, folder: &Path) -> bool {
        let found = folder.join(&self.name).symlink_metadata();
        found.is_ok_and(|found| found.is_file() && found.len() == self.bytes)
            && Self::of(folder, &self.name).is_ok_and(|now| now == *self)
    }
}
