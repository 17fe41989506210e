//! The one error type of the library.

use std::io;
use std::path::{Path, PathBuf};

use super::setting::Setting;

/// The result of anything in this library that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Each message names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text does not name a game.
    #[error("{0}")]
    InvalidGame(String),
    /// The text is not a board of this game.
    #[error("{0}")]
    InvalidPosition(String),
    /// The board cannot arise in legal play.
    #[error("{0}")]
    Unreachable(String),
    /// The text is not a move.
    #[error("{0}")]
    InvalidMove(String),
    /// The move is not allowed in this position.
    #[error("{0}")]
    IllegalMove(String),
    /// The options do not fit the game or one another.
    #[error("{0}")]
    InvalidOptions(String),
    /// The work cannot go on until the caller sets or changes one thing.
    #[error("{problem}")]
    #[non_exhaustive]
    NeedsSetting {
        /// What is wrong, in words that suit any caller.
        problem: String,
        /// What would put it right.
        setting: Setting,
    },
    /// The work needs more memory or disk than there is, or passes a stated limit.
    #[error("{0}")]
    TooLarge(String),
    /// The work does not fit in its [limit of memory](crate::Memory). A higher one would do.
    #[error("{0}")]
    LacksMemory(String),
    /// A file or folder is damaged, foreign, in use or in the way.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    BadFile {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
        /// What would put it right, if the file is not at fault by itself.
        setting: Option<Setting>,
    },
    /// A file of a work folder is damaged or missing, and solving its block again did not mend it.
    #[error("{} is damaged or missing, and stays so when it is made again; check the disk", path.display())]
    #[non_exhaustive]
    DamagedBlock {
        /// The file.
        path: PathBuf,
    },
    /// The operating system refused to read or write.
    #[error("cannot {action} {}: {cause}{}", path.display(), remedy(action, cause))]
    #[non_exhaustive]
    Io {
        /// What was tried, as a verb.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The operating system's error.
        cause: io::Error,
    },
    /// Two strategies gave different results for one position.
    #[error("{0}")]
    Disagreement(String),
    /// An agent that was being scored hung, died or played an illegal move.
    #[error("{0}")]
    Agent(String),
    /// A search has used up its time or its nodes. A strategy passes it on from
    /// [`Search::visit`](crate::Search::visit), and its solver makes an open result of it.
    #[error("the search reached its limit")]
    LimitReached,
    /// The caller's [`Progress`](crate::Progress) asked for the work to stop.
    #[error("stopped before the work was finished")]
    Stopped,
}

impl Error {
    #[cfg_attr(
        all(feature = "numpy", feature = "parquet"),
        allow(dead_code, reason = "it has them")
    )]
    pub(crate) fn without_feature(feature: &str) -> Self {
        Self::InvalidOptions(format!(
            "this kinrow was built without its `{feature}` feature; use CSV"
        ))
    }

    pub(crate) fn bad_file(path: &Path, problem: impl Into<String>) -> Self {
        Self::BadFile { path: path.to_owned(), problem: problem.into(), setting: None }
    }

    /// The setting that would put this right, for a front end to name in its own way.
    pub fn setting(&self) -> Option<Setting> {
        match *self {
            Self::NeedsSetting { setting, .. } => Some(setting),
            Self::BadFile { setting, .. } => setting,
            _ => None,
        }
    }
}

fn remedy(action: &str, cause: &io::Error) -> &'static str {
    use io::ErrorKind::*;
    match cause.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => "; free some space or write elsewhere",
        PermissionDenied | ReadOnlyFilesystem if action != "read" => {
            "; choose a folder that you may write to"
        }
        NotFound | NotADirectory | IsADirectory | AlreadyExists => "; check the path",
        _ => "",
    }
}

/// Names the file in an input or output error.
pub(crate) trait IoContext<T> {
    fn cannot(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> IoContext<T> for Result<T, E> {
    fn cannot(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { action, path: path.to_owned(), cause: cause.into() })
    }
}

/// Quotes a user's text for a message: short, and without control characters.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    let mut shown = String::new();
    for letter in text.chars().take(LONGEST) {
        if letter.is_control() { shown.extend(letter.escape_debug()) } else { shown.push(letter) }
    }
    let cut = if text.chars().nth(LONGEST).is_some() { "…" } else { "" };
    format!("`{shown}{cut}`")
}
