//! Solves a game: the engine, then the look-ups for the tables, then the properties.

use std::path::Path;
use std::time::{Duration, Instant};

use super::findings::incomplete_in_words;
use super::{Analyzer, Approach, Engine, Findings};
use crate::book::{BookBytes, BookWriter, Header, Packer, Packet};
use crate::engines::enumerate::properties;
use crate::engines::sweep::Vectors;
use crate::engines::{BookSink, PlyTally};
use crate::oracle::Book;
use crate::support::error::{Error, Result};
use crate::support::memory;
use crate::support::parallel::with_threads;
use crate::support::progress::Progress;
use crate::work::{OnDisk, WorkFolder};

/// A solved game, in memory. [`write`](Self::write) makes a folder of it.
#[derive(Debug)]
pub struct Solved {
    pub(crate) options: Analyzer,
    pub(crate) method: Method,
    pub(crate) findings: Findings,
    /// Until the findings were complete.
    pub(crate) time: Duration,
    book: Book,
}

impl Solved {
    /// Its tables.
    pub fn findings(&self) -> &Findings {
        &self.findings
    }

    /// How it was solved.
    pub fn method(&self) -> &Method {
        &self.method
    }

    /// Its book, which is empty under [`BookPlies::None`](super::BookPlies::None).
    pub fn book(&self) -> &Book {
        &self.book
    }

    /// Its book, without the rest.
    pub fn into_book(self) -> Book {
        self.book
    }
}

/// How a game was solved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Method {
    /// Never [`Engine::Auto`].
    pub engine: Engine,
    /// The instructions of a sweep.
    pub vectors: Option<Vectors>,
    /// The number of threads.
    pub threads: usize,
    /// The number of blocks, if it went through a work folder.
    pub blocks: Option<u64>,
    /// The last ply that the book stores, if there is a book.
    pub book_last_ply: Option<usize>,
    /// From the first check to the engine's end.
    pub engine_time: Duration,
}

impl Analyzer {
    /// Solves every position, and keeps the result in memory.
    ///
    /// It touches no disk unless a [work folder](Self::work) is named, or the sweep does not fit
    /// without one. The book counts against the [memory](Self::memory), as it does not in
    /// [`run`](Self::run).
    pub fn solve(&self) -> Result<Solved> {
        self.solve_with(&())
    }

    /// Does what [`solve`](Self::solve) does, followed by `progress`.
    pub fn solve_with(&self, progress: &dyn Progress) -> Result<Solved> {
        with_threads(self.threads, || {
            let approach = Approach::checked(&self.clone().without_folder())?;
            let (solved, work) = Solving::begin(approach)?.finish(None, progress)?;
            work.map_or(Ok(()), WorkFolder::clear).map(|()| solved)
        })
    }
}

/// Owns the work folder, if there is one. Until [`Self::finish`], others may solve its blocks.
pub(crate) struct Solving {
    pub approach: Approach,
    work: Option<WorkFolder>,
    began: Instant,
}

pub(crate) struct EngineOutput {
    tallies: Vec<PlyTally>,
    wanted_book: Option<BookBytes>,
    /// That one, or the guide.
    pub longest_book: BookBytes,
}

impl Solving {
    pub fn begin(approach: Approach) -> Result<Self> {
        let this = Self { began: Instant::now(), work: approach.claim()?, approach };
        this.on_disk().map_or(Ok(()), OnDisk::migrate).map(|()| this)
    }

    pub fn on_disk(&self) -> Option<OnDisk<'_>> {
        Some(OnDisk::new(self.approach.sweep.as_deref()?, self.work.as_ref()?))
    }

    /// Runs the engine for its tallies alone, and clears the work folder.
    pub fn tally(self, progress: &dyn Progress) -> Result<Vec<PlyTally>> {
        let tallies = self.run_engine(None, progress)?.tallies;
        self.work.map_or(Ok(()), WorkFolder::clear).map(|()| tallies)
    }

    /// Gives up before any work. A work folder stays only if it was there before.
    pub fn abandon(self) {
        let is_new = self.approach.work.is_some_and(|work| work.begun.is_none());
        if let Some(work) = self.work.filter(|_| is_new) {
            // An empty work folder that stays does no harm.
            let _ = work.clear();
        }
    }

    /// If the book goes to a `book_file`, the result has an empty one. The caller clears the work
    /// folder, once the result is safe.
    pub fn finish(
        self,
        book_file: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<(Solved, Option<WorkFolder>)> {
        let lack = self.approach.lack_for_graph();
        lack.iter().for_each(|why| progress.warn(&incomplete_in_words(why)));
        let EngineOutput { tallies, wanted_book, longest_book } =
            self.run_engine(book_file, progress)?;
        let Self { approach, work, began } = self;
        let (for_lookups, for_properties) = approach.memory_after_engine();
        let (options, uncounted) = (approach.options.clone(), approach.uncounted());
        // An endgame counts its plies from its own start.
        let earlier_plies = options.start.shown().ply() - options.start.ply();
        let method = Method {
            engine: approach.engine(),
            vectors: approach.sweep.is_some().then(|| options.chosen_vectors()),
            threads: approach.threads,
            blocks: approach.work.as_ref().map(|work| work.footprint.blocks),
            book_last_ply: approach.book.wanted_end_ply.map(|end| earlier_plies + end - 1),
            engine_time: began.elapsed(),
        };
        // Each phase gives its memory back before the next.
        drop(approach);
        let book = longest_book.open_within(for_lookups)?;
        let mut findings = Findings::gather(options.start, &tallies, uncounted, &book, progress)?;
        drop(book);
        if options.properties {
            let memory = for_properties.min(memory::available());
            let graph = match lack {
                Some(why) => Err(why),
                None => match properties::find(options.start, &tallies, memory, progress) {
                    Err(Error::TooLarge(why)) => {
                        Err(why).inspect_err(|why| progress.warn(&incomplete_in_words(why)))
                    }
                    found => Ok(found?),
                },
            };
            findings.add_properties(&tallies, graph);
        }
        findings.count_plies_from(earlier_plies);
        let in_memory = wanted_book.filter(|_| book_file.is_none());
        let book =
            in_memory.map_or(Ok(Book::empty(options.start.shown().game())), BookBytes::open)?;
        Ok((Solved { options, method, findings, time: began.elapsed(), book }, work))
    }

    pub fn run_engine(
        &self,
        book_file: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<EngineOutput> {
        let approach @ Approach { options, book, .. } = &self.approach;
        let writer = |end_ply, file| {
            let (start, arrangement) = (options.start, approach.solver().arrangement());
            BookWriter::new(Header { start, end_ply, arrangement }, file)
        };
        let is_wanted = book.wanted_end_ply == Some(book.end_ply);
        let mut longest = writer(book.end_ply, book_file.filter(|_| is_wanted))?;
        let shorter = book.wanted_end_ply.filter(|_| !is_wanted);
        let mut shorter = shorter.map(|end_ply| writer(end_ply, book_file)).transpose()?;
        let mut sink = BookSink {
            end_ply: book.end_ply,
            packer: Packer { level: options.compression },
            take: &mut |packet: &Packet| {
                shorter.iter_mut().chain([&mut longest]).try_for_each(|writer| writer.add(packet))
            },
        };
        let mut tallies = match self.on_disk() {
            Some(on_disk) => on_disk.run(approach.room(), &mut sink, progress),
            None => approach.solver().run(approach.room(), &mut sink, progress),
        }?;
        if let Some(sweep) = approach.sweep.as_ref().filter(|_| approach.counts_games) {
            sweep.count_games(&mut tallies, progress)?;
        }
        let (longest_book, shorter) = (longest.finish()?, shorter.map(BookWriter::finish));
        let wanted_book = shorter.transpose()?.or(is_wanted.then(|| longest_book.clone()));
        Ok(EngineOutput { tallies, wanted_book, longest_book })
    }
}
