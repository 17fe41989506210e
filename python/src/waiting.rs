//! Lets Ctrl-C end long work. Python runs its signal handlers only on the main thread, and only
//! when asked to.

use std::panic::resume_unwind;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use kinrow::{Error, MOST_THREADS, Progress};
use pyo3::prelude::*;
use rayon::{ThreadBuilder, ThreadPoolBuilder};

use crate::errors::raise;

pub const PULSE: Duration = Duration::from_millis(50);

/// Stops the work once Python has raised an exception, and keeps that exception.
pub struct Signals {
    caller: ThreadId,
    last_look: Mutex<Instant>,
    exception: OnceLock<PyErr>,
}

impl Signals {
    pub fn new() -> Self {
        Self {
            caller: thread::current().id(),
            last_look: Mutex::new(Instant::now()),
            exception: OnceLock::new(),
        }
    }

    fn stop_with(&self, exception: PyErr) -> Error {
        let _ = self.exception.set(exception);
        Error::Stopped
    }

    pub fn explain<T>(&self, result: kinrow::Result<T>) -> PyResult<T> {
        match self.exception.get() {
            Some(exception) => Err(Python::attach(|py| exception.clone_ref(py))),
            None => result.map_err(raise),
        }
    }

    fn look(&self) {
        let mut last_look = self.last_look.lock().unwrap_or_else(PoisonError::into_inner);
        if last_look.elapsed() >= PULSE {
            *last_look = Instant::now();
            let _ = Python::attach(|py| py.check_signals())
                .map_err(|exception| self.stop_with(exception));
        }
    }
}

impl Progress for Signals {
    fn warn(&self, message: &str) {
        let warn = |py: Python| py.import("warnings")?.call_method1("warn", (message,)).map(drop);
        let _ = Python::attach(warn).map_err(|exception| self.stop_with(exception));
    }

    fn should_stop(&self) -> bool {
        if thread::current().id() == self.caller {
            self.look();
        }
        self.exception.get().is_some()
    }
}

/// Runs `work` on another thread without the interpreter lock, while this one watches for signals.
pub fn interruptibly<T: Send>(
    py: Python,
    work: impl FnOnce(&dyn Progress) -> kinrow::Result<T> + Send,
) -> PyResult<T> {
    serving(py, |()| Ok(()), |progress, _| work(progress))
}

/// Runs work that uses rayon [`interruptibly`], on a pool of its own.
pub fn on_threads<T: Send>(
    py: Python,
    threads: Option<usize>,
    work: impl FnOnce(&dyn Progress) -> kinrow::Result<T> + Send,
) -> PyResult<T> {
    interruptibly(py, |progress| in_pool(threads, || work(progress)))
}

/// Runs `work` on a new pool. The global one would hang a forked process, which lacks its threads.
pub fn in_pool<T: Send>(
    threads: Option<usize>,
    work: impl FnOnce() -> kinrow::Result<T> + Send,
) -> kinrow::Result<T> {
    if threads.is_some_and(|threads| !(1..=MOST_THREADS).contains(&threads)) {
        return Err(Error::InvalidOptions(format!("threads must be from 1 to {MOST_THREADS}")));
    }
    ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .build_scoped(ThreadBuilder::run, |pool| pool.install(work))
        .map_err(|why| Error::TooLarge(format!("cannot start the threads ({why}); use fewer")))?
}

/// Puts a question to the thread that called from Python, and waits for the reply.
pub type Ask<Question, Reply> = Arc<dyn Fn(Question) -> kinrow::Result<Reply> + Send + Sync>;

/// Like [`interruptibly`], but this thread also replies to the work's questions.
pub fn serving<Question: Send + 'static, Reply: Send + 'static, T: Send>(
    py: Python,
    reply: impl Fn(Question) -> PyResult<Reply> + Sync,
    work: impl FnOnce(&dyn Progress, Ask<Question, Reply>) -> kinrow::Result<T> + Send,
) -> PyResult<T> {
    let signals = &Signals::new();
    let result = py.detach(|| {
        thread::scope(|scope| {
            let ((questions, asked), (replies, replied)) = (channel(), channel());
            let replied = Mutex::new(replied);
            let ask = Arc::new(move |question| {
                let replied = replied.lock().unwrap_or_else(PoisonError::into_inner);
                questions.send(question).map_err(|_| Error::Stopped)?;
                replied.recv().unwrap_or(Err(Error::Stopped))
            });
            let worker = scope.spawn(move || work(signals, ask));
            loop {
                match asked.recv_timeout(PULSE) {
                    Ok(question) => {
                        let found = reply(question).map_err(|raised| signals.stop_with(raised));
                        let _ = replies.send(found);
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                signals.look();
            }
            worker.join().unwrap_or_else(|panic| resume_unwind(panic))
        })
    });
    signals.explain(result)
}
