//! Replaces a result folder's files all together or not at all, and only those that are ours.
//!
//! New files grow in a hidden folder inside it. Once they are complete, a manifest there marks
//! them as ready and they are moved out, the manifest last. A run that was killed during those few
//! renames is completed by the next one.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::manifest::{self, Earlier, FileRecord};
use crate::solved::{Analyzer, BookPlies};
use crate::support::durable;
use crate::support::error::{Error, IoContext, Result, quoted};
use crate::support::lock::Lock;
use crate::support::setting::Setting;
use crate::support::tasks;
use crate::support::whole_file::{create_successor, refuse_read_only};

pub(super) const BOOK: &str = "book.kinrow";
/// The default book has all that a smaller one has.
const LARGE_BOOK: u64 = 64_000_000;
const STAGING: &str = ".kinrow-partial";
const LOCK: &str = ".kinrow-lock";
const MANIFEST_DRAFT: &str = "manifest.draft";

/// A folder of results from which other runs are kept out.
pub(super) struct OutFolder {
    path: PathBuf,
    /// The folders that had to be made, from `path` upwards.
    made: usize,
    lock: Option<Lock>,
}

impl OutFolder {
    /// Changes nothing that is in the folder.
    pub fn take(path: &Path) -> Result<Self> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let made = path.ancestors().take_while(is_missing).count();
        fs::create_dir_all(path).cannot("create the folder", path)?;
        let lock = Lock::try_take(&path.join(LOCK))?.ok_or_else(|| {
            in_the_way(path, "another kinrow is writing here, and has the folder until it ends")
        })?;
        Ok(Self { path: path.into(), made, lock: Some(lock) })
    }

    /// Fails now, before any work, if the results of `options` could not be put into the folder
    /// as the files `names`.
    pub fn stage(self, options: &Analyzer, names: &[&str]) -> Result<Staging> {
        let this = Staging { staging: self.path.join(STAGING), folder: self };
        if this.staging.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            if let Some(ready) = this.ready_files() {
                this.move_out(&ready)?;
            }
            fs::remove_dir_all(&this.staging).cannot("remove", &this.staging)?;
        }
        this.folder.refuse_other_results(options)?;
        this.replaceable(names)?.iter().try_for_each(|old| refuse_read_only(old))?;
        fs::create_dir(&this.staging).cannot("write in", &this.folder.path)?;
        // Whoever writes one of these later finds it there, and so leaves its permissions alone.
        let drafts = names.iter().map(|&name| (name, name));
        for (draft, name) in drafts.chain([(MANIFEST_DRAFT, manifest::NAME)]) {
            let (draft, replaced) = (this.path_of(draft), this.folder.path.join(name));
            if replaced.exists() {
                create_successor(&draft, &replaced).cannot("write", &draft)?;
            }
        }
        Ok(this)
    }

    /// A folder that has the game's name may not be the user's choice, so there only the same
    /// analysis is replaced. And in no folder does a part of a game replace the whole.
    fn refuse_other_results(&self, options: &Analyzer) -> Result<()> {
        let Some(earlier) = Earlier::read(&self.path.join(manifest::NAME)) else { return Ok(()) };
        let (game, from) = (options.start.shown().game(), earlier.options.from.as_str());
        let has_games_name = self.path.ends_with(game.file_name())
            || self.path.ends_with(options.start.shown().folder_name());
        let other = match earlier.is_of(game) {
            true if from == options.start.shown().to_string() => {
                return self.refuse_shorter_book(&earlier, options);
            }
            true if from == game.start().to_string() => "the whole game".into(),
            _ if !has_games_name => return Ok(()),
            true => format!("the position {}", quoted(from)),
            false => format!("another game, called {}", quoted(&earlier.game)),
        };
        let problem =
            format!("this holds the results of {other}, and is in the way until it is moved");
        Err(in_the_way(&self.path, &problem))
    }

    /// A large book that the user has asked for does not give way to the default one.
    fn refuse_shorter_book(&self, earlier: &Earlier, options: &Analyzer) -> Result<()> {
        let (plies, book) = (&earlier.options.book_plies, self.path.join(BOOK));
        if options.book_plies == BookPlies::Auto
            && *plies != BookPlies::Auto.to_string()
            && book.metadata().is_ok_and(|found| found.len() > LARGE_BOOK)
        {
            let problem = format!(
                "this book has the plies {}, so the default one does not replace it; remove it, \
                 or name the book's plies again",
                quoted(plies)
            );
            return Err(in_the_way(&book, &problem));
        }
        Ok(())
    }
}

impl Drop for OutFolder {
    fn drop(&mut self) {
        self.lock = None;
        if self.made > 0 {
            // Succeeds only if the folder is empty.
            let _ = fs::remove_dir(&self.path);
        }
    }
}

/// The hidden folder in which the new files grow.
pub(crate) struct Staging {
    folder: OutFolder,
    staging: PathBuf,
}

impl Staging {
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.staging.join(name)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path_of(name);
        let mut file = File::create(&path).cannot("write", &path)?;
        file.write_all(bytes).and_then(|()| durable::close(file)).cannot("write", &path)
    }

    /// Makes sure that a finished file has reached the disk, and describes it.
    pub(super) fn seal(&self, name: &str) -> Result<FileRecord> {
        let (synced, record) = tasks::join(
            || durable::sync_file(&self.path_of(name)),
            || FileRecord::of(&self.staging, name),
        );
        synced.and(record)
    }

    pub(super) fn commit(&self, manifest: &str, files: &[FileRecord]) -> Result<()> {
        self.write(MANIFEST_DRAFT, manifest.as_bytes())?;
        self.seal(MANIFEST_DRAFT)?;
        fs::rename(self.path_of(MANIFEST_DRAFT), self.path_of(manifest::NAME))
            .cannot("write in", &self.folder.path)?;
        self.move_out(files)
    }

    /// Waits until the committed names, and the folders that lead to them, would outlast a power cut.
    pub fn sync(&self) -> Result<()> {
        let path = &self.folder.path;
        let whole = std::path::absolute(path).cannot("write in", path)?;
        // The run that began the work may have made the folder, so its parent is always synced.
        whole.ancestors().take(1 + self.folder.made.max(1)).try_for_each(durable::sync_folder)
    }

    fn ready_files(&self) -> Option<Vec<FileRecord>> {
        Earlier::read(&self.path_of(manifest::NAME)).map(|ready| ready.files)
    }

    /// Safe to repeat from wherever it was cut off.
    fn move_out(&self, files: &[FileRecord]) -> Result<()> {
        let names = files.iter().map(|file| file.name.as_str());
        let waiting: Vec<&str> = names.filter(|name| self.path_of(name).exists()).collect();
        for old in self.replaceable(&waiting)? {
            fs::remove_file(&old).cannot("remove", &old)?;
        }
        for name in waiting.into_iter().chain([manifest::NAME]) {
            let target = self.folder.path.join(name);
            fs::rename(self.path_of(name), &target).cannot("write", &target)?;
        }
        Ok(())
    }

    /// The files of the earlier result, its manifest last. Fails if any other is called `names`.
    fn replaceable(&self, names: &[&str]) -> Result<Vec<PathBuf>> {
        let listed =
            Earlier::read(&self.folder.path.join(manifest::NAME)).map(|earlier| earlier.files);
        let intact = listed.iter().flatten().filter(|file| file.is_intact_in(&self.folder.path));
        let manifest = listed.as_ref().map(|_| manifest::NAME);
        let ours: Vec<&str> = intact.map(|file| file.name.as_str()).chain(manifest).collect();
        for name in names.iter().chain([&manifest::NAME]).filter(|name| !ours.contains(name)) {
            let path = self.folder.path.join(name);
            if path.symlink_metadata().is_ok() {
                let problem = "kinrow did not write this file, or it has changed since, so it is \
                               not replaced, and is in the way until it is moved";
                return Err(in_the_way(&path, problem));
            }
        }
        Ok(ours.into_iter().map(|name| self.folder.path.join(name)).collect())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // A result that is ready stays for the next run to move out. Whatever else cannot be
        // removed now is removed then.
        if self.ready_files().is_none() && !self.staging.is_symlink() {
            let _ = fs::remove_dir_all(&self.staging);
        }
    }
}

fn in_the_way(path: &Path, problem: &str) -> Error {
    Error::BadFile { path: path.into(), problem: problem.into(), setting: Some(Setting::Out) }
}
