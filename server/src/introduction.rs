//! How the daemon learns what each caller would pass on to a child of its own.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde::{Deserialize, Serialize};
use ttydrive::backend::Environment;
use ttydrive::folders;
use ttydrive::operation::{Inherited, environment, inherited};
use ttydrive_core::os::caller::CallerState;
use ttydrive_core::os::process::Settings;

/// What our own clients say of themselves with each request.
#[derive(Serialize, Deserialize)]
pub struct Introduction {
    settings: Settings,
    variables: Inherited,
}

impl Introduction {
    pub fn of_this_process() -> Self {
        let mut variables = folders::variables();
        let tmux = variables.get_mut(OsStr::new("TTYDRIVE_TMUX"));
        if let Some(tmux) = tmux.filter(|tmux| tmux.as_bytes().contains(&b'/')) {
            *tmux = std::path::absolute(&tmux).map_or(tmux.clone(), Into::into);
        }
        Self { settings: Settings::of_this_process(), variables: inherited(variables) }
    }

    pub fn state(self) -> CallerState {
        state(self.settings, environment(self.variables))
    }
}

/// That of a client that does not introduce itself, as far as the system shows it.
pub fn state_of(pid: u32) -> Option<CallerState> {
    let mut all = ttydrive_core::os::process::variables_of(pid);
    let variables =
        folders::VARIABLES.into_iter().filter_map(|it| all.remove_entry(OsStr::new(it)));
    Some(state(Settings::of(pid)?, variables.collect()))
}

fn state(settings: Settings, variables: Environment) -> CallerState {
    CallerState { settings, patterns_file: folders::patterns_file_for(&variables), variables }
}
