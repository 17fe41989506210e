//! The searches of all requests, within one budget of memory.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::datasets::Play;
use crate::{Book, Error, Oracle, PartialAnswer, Position, Progress, Result};

pub(super) const QUICK_LOOK: Duration = Duration::from_millis(100);

/// Beyond this many searches at once, requests get only a quick look.
const MOST_LONG_SEARCHES: usize = 4;

pub(super) struct Searches {
    book: Book,
    /// A book shares its memory among those who search at once, so this pool keeps the shares large.
    pool: ThreadPool,
    under_way: AtomicUsize,
}

impl Searches {
    pub fn new(book: Book) -> Result<Self, ThreadPoolBuildError> {
        // One thread is always left for the quick looks.
        let pool = ThreadPoolBuilder::new().num_threads(MOST_LONG_SEARCHES + 1).build()?;
        Ok(Self { book, pool, under_way: AtomicUsize::new(0) })
    }

    pub fn book(&self) -> &Book {
        &self.book
    }

    /// What can be found in `time`, unless `client` stops the search.
    pub fn probe(
        &self,
        position: Position,
        time: Duration,
        client: &dyn Progress,
    ) -> Result<PartialAnswer> {
        self.in_turn(time, |time| self.oracle(client).probe_within(position, time))
    }

    /// The moves among which `play` picks with this `luck`. There are none if `time` was too short.
    pub fn choices(
        &self,
        position: Position,
        (play, luck): (Play, f64),
        time: Duration,
        client: &dyn Progress,
    ) -> Result<Vec<usize>> {
        self.in_turn(time, |time| {
            // A player may need many searches, so the limit is on all of them.
            let limited = Limited { client, began: Instant::now(), time };
            match play.choices(position, &self.oracle(&limited), luck) {
                Err(Error::Stopped) if !client.should_stop() => Ok(Vec::new()),
                found => found,
            }
        })
    }

    /// The caches are the book's, so an oracle for each request loses nothing.
    fn oracle<'a>(&'a self, client: &'a dyn Progress) -> Oracle<'a> {
        Oracle::new(&self.book).only_searching().followed_by(client)
    }

    /// Tells `search` how much of `time` it may have.
    fn in_turn<T: Send>(&self, time: Duration, search: impl FnOnce(Duration) -> T + Send) -> T {
        let others = self.under_way.fetch_add(1, Relaxed);
        let time = if others < MOST_LONG_SEARCHES { time } else { time.min(QUICK_LOOK) };
        let found = self.pool.install(|| search(time));
        self.under_way.fetch_sub(1, Relaxed);
        found
    }
}

struct Limited<'a> {
    client: &'a dyn Progress,
    began: Instant,
    time: Duration,
}

impl Progress for Limited<'_> {
    fn should_stop(&self) -> bool {
        self.began.elapsed() >= self.time || self.client.should_stop()
    }
}
