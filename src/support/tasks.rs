//! Shares tasks out among the threads of the current pool.
//!
//! A parallel iterator is thousands of lines for the compiler, anew for each closure and each width
//! of key. These functions compile one for all. A task should be worth a few microseconds.

use std::convert::Infallible;
use std::sync::Mutex;

use rayon::prelude::*;

use super::parallel::locked;
use super::task_log::TaskLog;

/// The result of each task, in their order.
pub(crate) fn map<T: Send, R: Send>(
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let Ok(results) = try_map(tasks, |task| Ok::<_, Infallible>(work(task)));
    results
}

/// Like [`map`], but it gives the first failure, and begins no task that comes after one.
pub(crate) fn try_map<T: Send, R: Send, E: Send>(
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let slots: Vec<_> = tasks.into_iter().map(|task| Mutex::new((Some(task), None))).collect();
    until_one_fails(slots.len(), &|number| {
        let (task, result) = &mut *locked(&slots[number]);
        *result = task.take().map(&work);
        matches!(result, Some(Err(_)))
    });
    slots.iter().filter_map(|slot| locked(slot).1.take()).collect()
}

/// Two tasks of different kinds.
pub(crate) fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    let mut results = (None, None);
    let both: [Box<dyn FnOnce() + Send>; 2] =
        [Box::new(|| results.0 = Some(a())), Box::new(|| results.1 = Some(b()))];
    map(both, |task| task());
    results.0.zip(results.1).expect("both have run")
}

/// Like [`try_map`], but a task is made only when a thread is free for it, while the others work.
pub(crate) fn try_map_lazily<T: Send, R: Send, E: Send>(
    tasks: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let most = tasks.size_hint().1.expect("the tasks are counted");
    let tasks = Mutex::new(tasks.enumerate());
    let done = try_map(0..most, |_| {
        let next = locked(&tasks).next();
        next.map(|(number, task)| Ok((number, work(task)?))).transpose()
    })?;
    let mut done = Vec::from_iter(done.into_iter().flatten());
    done.sort_unstable_by_key(|&(number, _)| number);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}

fn until_one_fails(tasks: usize, fails: &(dyn Fn(usize) -> bool + Sync)) {
    if let Some(log) = TaskLog::wanted() {
        return log.run(tasks, fails);
    }
    // Rayon's own pieces are so long that a thread would idle at the end.
    let longest = tasks.div_ceil(256 * rayon::current_num_threads()).max(1);
    (0..tasks).into_par_iter().with_max_len(longest).find_first(|&task| fails(task));
}
