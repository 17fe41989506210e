//! Records the [tasks](super::tasks) of a run, from which `scripts/many_cores.py` replays it.
//!
//! The tasks then run one after another, so that each is timed by itself. A line is a mark and the
//! nanoseconds since 1970:
//!
//! ```text
//! (    some tasks begin, which may run side by side; they may have tasks of their own
//! |    one of them ends, and the next begins
//! )    all have ended
//! ```

use std::fs::File;
use std::io::{BufWriter, Write};
use std::sync::{LazyLock, Mutex};
use std::time::UNIX_EPOCH;

use super::parallel::locked;

/// Names a file that does not exist yet.
const VARIABLE: &str = "KINROW_TASK_LOG";

pub(super) struct TaskLog(Mutex<BufWriter<File>>);

impl TaskLog {
    /// A log that cannot be written is no reason to lose a run; the script finds it missing or cut short.
    pub fn wanted() -> Option<&'static Self> {
        static LOG: LazyLock<Option<TaskLog>> = LazyLock::new(|| {
            let file = File::create_new(std::env::var_os(VARIABLE)?).ok()?;
            Some(TaskLog(BufWriter::new(file).into()))
        });
        LOG.as_ref()
    }

    pub fn run(&self, tasks: usize, fails: &dyn Fn(usize) -> bool) {
        self.mark('(');
        for task in 0..tasks {
            let has_failed = fails(task);
            self.mark('|');
            if has_failed {
                break;
            }
        }
        self.mark(')');
        let _ = locked(&self.0).flush();
    }

    fn mark(&self, mark: char) {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let _ = writeln!(locked(&self.0), "{mark} {now}");
    }
}
