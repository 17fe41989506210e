//! What every layer may use, and which knows nothing of games.

mod cgroup;
pub(crate) mod durable;
pub(crate) mod error;
pub(crate) mod lock;
pub(crate) mod memory;
pub(crate) mod parallel;
pub(crate) mod progress;
pub(crate) mod setting;
#[cfg(feature = "charts")]
pub(crate) mod svg;
mod task_log;
pub(crate) mod tasks;
pub(crate) mod text;
pub mod units;
pub(crate) mod whole_file;
