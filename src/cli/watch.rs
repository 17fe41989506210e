//! Keeps a search from running in silence: its time limit, and notes on the position at hand.

use std::fmt::Display;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::args::{MemoryLimit, Threads};
use super::terminal::Bar;
use crate::units::{Seconds, grouped};
use crate::{Book, Oracle, Progress};

/// A position that is solved sooner is never worth a note.
const BRIEF: Duration = Duration::from_millis(5);

/// A position that takes this long gets a note. The pause between notes doubles from here.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(super) struct OracleArgs {
    /// Mark a position `unknown` after searching it this long, such as 10, 0.5s or 2m [default: never, but 2 beyond 64 cells]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<Seconds>,
    #[command(flatten)]
    pub memory: MemoryLimit,
    #[command(flatten)]
    threads: Threads,
}

#[derive(clap::Args)]
pub(super) struct ValueOnly {
    /// Find just values and no distances, which is many times quicker where it has to search
    #[arg(long)]
    value_only: bool,
}

impl OracleArgs {
    /// Also sets the threads.
    pub fn watch(&self, bar: Bar) -> anyhow::Result<Watch> {
        self.threads.set_globally()?;
        Ok(Watch::new(bar, (self.timeout, "--timeout"), &self.memory))
    }
}

/// A bar, and notes on long searches, which also reach a log where no bar is drawn.
pub(super) struct Watch {
    pub bar: Bar,
    timeout: Option<Seconds>,
    value_only: bool,
    memory: Option<u64>,
    done: AtomicU64,
    state: Mutex<State>,
}

struct State {
    stage: Option<(String, u64)>,
    last_note: Instant,
    pause: Duration,
    /// The flag that sets the time limit, until it has been named once.
    flag: Option<&'static str>,
}

impl Watch {
    /// `flag` is the one that gives `timeout`.
    pub fn new(
        bar: Bar,
        (timeout, flag): (Option<Seconds>, &'static str),
        memory: &MemoryLimit,
    ) -> Self {
        let flag = timeout.is_none().then_some(flag);
        let state = State { stage: None, last_note: Instant::now(), pause: FIRST_PAUSE, flag };
        Self {
            bar,
            timeout,
            value_only: false,
            memory: memory.given(),
            done: AtomicU64::new(0),
            state: Mutex::new(state),
        }
    }

    pub fn for_values(self, flag: &ValueOnly) -> Self {
        Self { value_only: flag.value_only, ..self }
    }

    pub fn oracle<'a>(&'a self, book: &'a Book) -> Oracle<'a> {
        if book.game().is_large() {
            // It has a limit anyway.
            self.state().flag = None;
        }
        let timeout = self.timeout.map(Duration::from);
        Oracle::new(book)
            .timeout(timeout)
            .value_only(self.value_only)
            .memory(self.memory)
            .followed_by(self)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Watch {
    fn begin(&self, stage: &str, total: u64) {
        self.state().stage = Some((stage.into(), total));
        self.done.store(0, Relaxed);
        self.bar.begin(stage, total);
    }

    fn advance(&self, units: u64) {
        self.done.fetch_add(units, Relaxed);
        self.bar.advance(units);
    }

    fn searching(&self, subject: &dyn Display, time: Duration) {
        if time < BRIEF {
            return;
        }
        let mut state = self.state();
        // Thousands of shorter searches can add up to hours too.
        let is_long = time >= FIRST_PAUSE;
        let pause = if is_long { state.pause } else { LONGEST_PAUSE };
        if state.last_note.elapsed() < pause || !is_long && state.stage.is_none() {
            return;
        }
        (state.last_note, state.pause) = (Instant::now(), LONGEST_PAUSE.min(2 * state.pause));
        let stage = state.stage.as_ref().map(|(stage, total)| {
            format!(" ({stage}: {} of {} done)", grouped(self.done.load(Relaxed)), grouped(*total))
        });
        let advice =
            state.flag.take().map(|flag| format!(" {flag} sets a limit for each position."));
        let [stage, advice] = [stage, advice].map(Option::unwrap_or_default);
        let time = Seconds(time.as_secs_f64());
        self.bar.note(format!("Still searching {subject} after {time}{stage}.{advice}"));
    }

    fn warn(&self, message: &str) {
        self.bar.warn(message);
    }

    fn should_stop(&self) -> bool {
        self.bar.should_stop()
    }
}
