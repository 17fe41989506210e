//! Writes a proof, children first. It checks each step as it goes, so no false proof is written.

use std::collections::HashMap;
use std::fmt;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::checker::Checker;
use super::steps::{
    Answer, Defence, Goal, Link, Opening, Permutation, ProofStep, StepId, ThreatAnswer, View,
};
use super::text::Spelt;
use super::{MAGIC, MOST_STEPS, Proved, is_proof};
use crate::game::{Cells, Game, Player, Position, Wide, Width};
use crate::support::error::{Error, IoContext, Result};
use crate::support::units::{Bytes, grouped};
use crate::support::whole_file::{WholeFile, folder_of};

/// What the search keeps to find a step again, at the moment when its tables grow.
const SEARCH_BYTES_PER_STEP: u64 = 220;

/// The place for a proof, which [`Solver::write_proof`](crate::Solver::write_proof) fills.
///
/// Create it before a long search, to learn at once if it cannot be written. The file appears when
/// the proof is whole, and until then nothing has its name.
pub struct ProofFile {
    path: PathBuf,
    file: WholeFile,
    older: Option<PathBuf>,
}

impl ProofFile {
    /// A name that ends in `.gz` gets a compressed file. Its folder must exist.
    ///
    /// It replaces only a proof, and [moves that aside](Self::older) now.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !folder_of(path).exists() {
            return Err(Error::bad_file(
                path,
                "there is no such folder; make it, or name another file",
            ));
        }
        let file = WholeFile::create(path)?;
        // A device or an open descriptor is written as it stands.
        let replaces =
            file.growing_at() != file.path() && path.metadata().is_ok_and(|found| found.len() > 0);
        if replaces && !is_proof(path) {
            return Err(Error::bad_file(
                path,
                "this is not a proof, so it is not replaced; choose another name",
            ));
        }
        let older = replaces.then(|| move_aside(file.path())).transpose()?;
        Ok(Self { path: path.into(), file, older })
    }

    /// Where the proof that had this name now lies, so that it cannot pass for the new one, however
    /// the search ends. It is removed once the new one is whole.
    pub fn older(&self) -> Option<&Path> {
        self.older.as_deref()
    }
}

/// To `NAME.older`, or else `NAME.older.older` and so on.
fn move_aside(path: &Path) -> Result<PathBuf> {
    let mut aside = path.with_added_extension("older");
    while aside.symlink_metadata().is_ok() {
        aside.add_extension("older");
    }
    fs::rename(path, &aside).cannot("move", path).map(|()| aside)
}

impl fmt::Debug for ProofFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ProofFile({:?})", self.path)
    }
}

/// The file appears in [`Self::claim`]. Dropping the writer before that leaves nothing.
pub(crate) struct Writer<W: Width> {
    /// It knows the steps so far, so a search can ask it what they already cover.
    pub checker: Checker<W>,
    position: Position,
    within: Option<usize>,
    path: PathBuf,
    older: Option<PathBuf>,
    text: BufWriter<Sink>,
    symmetries: HashMap<usize, StepId>,
    plans: HashMap<Cells<W>, StepId>,
    /// What the steps may take in memory, and what they do.
    room: u64,
    taken: u64,
}

impl<W: Width> Writer<W> {
    /// For a claim of a win `within` so many plies, if any. The format is the first that has all it
    /// may need, such as nodes of `threats`.
    pub fn new(
        ProofFile { path, file, older }: ProofFile,
        position: Position,
        within: Option<usize>,
        threats: bool,
        room: u64,
    ) -> Result<Self> {
        let mut text = BufWriter::new(match path.extension() {
            Some(ending) if ending == "gz" => {
                Sink::Gzip(Box::new(GzEncoder::new(file, Compression::default())))
            }
            _ => Sink::Plain(file),
        });
        let format = match within.is_some() || position.game().rules().has_zugzwang() {
            true => 3,
            false => 1 + u8::from(threats || W::IS_WIDE),
        };
        let game = position.game().bare().definition();
        writeln!(text, "{MAGIC}{format}\ngame {game}\nposition {position}")
            .cannot("write", &path)?;
        let (checker, (symmetries, plans)) = (Checker::new(position), Default::default());
        Ok(Self { checker, position, within, path, older, text, symmetries, plans, room, taken: 0 })
    }

    pub fn game(&self) -> Game {
        self.position.game()
    }

    /// The step that lists one of the symmetries of the game's lines. It is written on its first use.
    pub fn symmetry(&mut self, symmetry: usize) -> Result<StepId> {
        if let Some(&step) = self.symmetries.get(&symmetry) {
            return Ok(step);
        }
        let map = self.position.game().line_symmetries().map(symmetry);
        let step = self.write(&ProofStep::Symmetry(Permutation(map.to_vec())))?;
        self.symmetries.insert(symmetry, step);
        Ok(step)
    }

    /// The plan to follow up with these ends. It is written on its first use.
    pub fn follow_up(&mut self, ends: Cells<W>) -> Result<Link> {
        if !self.plans.contains_key(&ends) {
            let step = self.write(&ProofStep::FollowUp(ends))?;
            self.plans.insert(ends, step);
        }
        Ok(Link { node: self.plans[&ends], symmetry: None })
    }

    pub fn real(&mut self, goal: Goal, view: View<W>, answers: Vec<Answer<W>>) -> Result<Link> {
        let answers = cut_to(view.zone, answers);
        Ok(Link { node: self.write(&ProofStep::Real { goal, view, answers })?, symmetry: None })
    }

    pub fn breaker(
        &mut self,
        needs: Vec<Cells<W>>,
        pairs: Vec<[usize; 2]>,
        defence: Defence<W>,
    ) -> Result<Link> {
        Ok(Link {
            node: self.write(&ProofStep::Breaker { needs, pairs, defence })?,
            symmetry: None,
        })
    }

    pub fn threats(
        &mut self,
        side: Player,
        stones: [Cells<Wide>; 2],
        answers: Vec<ThreatAnswer>,
    ) -> Result<Link> {
        Ok(Link {
            node: self.write(&ProofStep::Threats { side, stones, answers })?,
            symmetry: None,
        })
    }

    pub fn claim(
        mut self,
        winner: Option<Player>,
        openings: Vec<(Player, Opening)>,
    ) -> Result<Proved> {
        let within = self.within;
        self.write(&ProofStep::Claim { winner, within, openings })?;
        let file = self.text.into_inner().map_err(io::Error::from).and_then(Sink::finish);
        file.cannot("write", &self.path)?.finish()?;
        // One that stays does no harm.
        let _ = self.older.map(fs::remove_file);
        Ok(Proved { position: self.position, winner, within, steps: self.checker.steps() })
    }

    fn write(&mut self, step: &ProofStep<W>) -> Result<StepId> {
        if self.checker.steps() >= MOST_STEPS {
            return Err(super::too_many_steps());
        }
        self.taken += self.checker.bytes_to_keep(step) + SEARCH_BYTES_PER_STEP;
        if self.taken > self.room {
            return Err(Error::LacksMemory(format!(
                "after {} steps the proof has filled the {} of memory that the limit leaves it",
                grouped(self.checker.steps() as u64),
                Bytes(self.room)
            )));
        }
        let accepted = self.checker.accept(step);
        let line = Spelt(step, &self.checker.referee);
        let id = accepted.map_err(|fault| {
            let position = self.position;
            Error::Disagreement(format!(
                "the checker refuses the search's step `{line}` in the proof of {position:?}, \
                 since {fault}; this is a fault in kinrow, so please report it"
            ))
        })?;
        writeln!(self.text, "{line}").cannot("write", &self.path)?;
        Ok(id)
    }
}

/// Cuts the answers to a zone, which a search knows only once it has found them all.
fn cut_to<W: Width>(zone: Cells<W>, mut answers: Vec<Answer<W>>) -> Vec<Answer<W>> {
    answers.retain_mut(|answer| match answer {
        Answer::Play { moves, .. } | Answer::Dominated { moves, .. } => {
            *moves &= zone;
            !moves.is_empty()
        }
        Answer::Images(_) => true,
    });
    answers
}

enum Sink {
    Plain(WholeFile),
    Gzip(Box<GzEncoder<WholeFile>>),
}

impl Sink {
    fn finish(self) -> io::Result<WholeFile> {
        match self {
            Self::Plain(file) => Ok(file),
            Self::Gzip(encoder) => encoder.finish(),
        }
    }

    fn as_write(&mut self) -> &mut dyn Write {
        match self {
            Self::Plain(file) => file,
            Self::Gzip(encoder) => encoder,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.as_write().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.as_write().flush()
    }
}
