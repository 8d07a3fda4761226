//! Acting for another process, as a daemon does for each of its callers.
//!
//! While a task [acts for](acting_for) a caller, the programs that it starts and the files that it
//! writes get that caller's [`Settings`] and not this process's, and tools are looked for on that
//! caller's `PATH`.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;

use tokio::task::JoinHandle;

use crate::backend::Environment;
use crate::os::process::Settings;

/// What a process would pass on by itself, if it did the work that it asks for.
#[derive(Clone, Debug)]
pub struct CallerState {
    /// Its umask, limits and priority.
    pub settings: Settings,
    /// Those of its variables that say where things are.
    pub variables: Environment,
    /// Where it keeps taught patterns.
    pub patterns_file: PathBuf,
}

tokio::task_local! {
    static CURRENT: Option<Arc<CallerState>>;
}

/// Does `work` for `caller`, or with `None` for this process itself.
pub async fn acting_for<F: Future>(caller: Option<Arc<CallerState>>, work: F) -> F::Output {
    CURRENT.scope(caller, work).await
}

/// Whom this task acts for.
pub fn current() -> Option<Arc<CallerState>> {
    CURRENT.try_with(Clone::clone).ok().flatten()
}

/// The settings of whom this task acts for.
pub fn settings() -> Option<Settings> {
    current().map(|caller| caller.settings)
}

/// A variable of whom this task acts for, or else of this process.
pub fn variable(name: &str) -> Option<OsString> {
    match current() {
        Some(caller) => caller.variables.get(OsStr::new(name)).cloned(),
        None => std::env::var_os(name),
    }
}

/// The known variables of whom this task acts for, or else all those of this process.
pub(crate) fn variables() -> Environment {
    current().map_or_else(|| std::env::vars_os().collect(), |caller| caller.variables.clone())
}

/// Does blocking `work` on another thread, for the same caller as this task.
pub fn spawn_blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> JoinHandle<T> {
    let caller = current();
    tokio::task::spawn_blocking(|| CURRENT.sync_scope(caller, work))
}

/// Starts a task that acts for the same caller as this one.
pub fn spawn<F: Future<Output: Send> + Send + 'static>(work: F) -> JoinHandle<F::Output> {
    tokio::spawn(CURRENT.scope(current(), work))
}
