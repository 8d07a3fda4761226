//! Runs many scripts at once.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::{Semaphore, mpsc};

use super::case::Case;
use super::repeat;
use super::suite::Prepared;

/// Scripts spend most of their time waiting, so more of them run than there are cores.
const JOBS_PER_CORE: usize = 4;
/// Each session needs a few open files, of the 1024 that a process usually may have.
const MAX_DEFAULT_JOBS: usize = 32;

/// Runs each test so many `times`, and returns them all in order. `ran` is told of each run, and
/// `finished` of each test as it ends.
pub async fn run_all(
    scripts: Vec<Prepared>,
    jobs: Option<u16>,
    times: NonZeroU32,
    ran: impl Fn() + Clone + Send + Sync + 'static,
    finished: impl Fn(&Case),
) -> Vec<Case> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let jobs = jobs.map_or((cores * JOBS_PER_CORE).min(MAX_DEFAULT_JOBS), usize::from);
    let turns = Arc::new(Semaphore::new(jobs));
    let (sender, mut results) = mpsc::unbounded_channel();
    let starts = async move {
        let mut tasks = tokio::task::JoinSet::new();
        for script in scripts {
            let (turn, sender) = (turns.clone().acquire_owned().await, sender.clone());
            let ran = ran.clone();
            tasks.spawn(async move {
                // One script's runs share its folder, so they take turns.
                for (backend, script) in script.runs {
                    _ = sender.send(repeat::run(script, backend, times.get(), &ran).await);
                }
                drop(turn);
            });
        }
        tasks.join_all().await;
    };
    let (starts, mut cases) = (tokio::spawn(starts), Vec::new());
    while let Some(case) = results.recv().await {
        finished(&case);
        cases.push(case);
    }
    // A test that panicked must not count as one that was never there.
    ttydrive_core::joined(starts.await);
    cases.sort_by_cached_key(|case| (PathBuf::from(&case.script), case.backend));
    cases
}
