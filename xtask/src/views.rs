//! Runs the readiness cases and the tour as on a host whose kernel shows less.

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::{cli_features, test_threads};

#[derive(Clone, Copy, ValueEnum)]
pub enum View {
    /// System calls are hidden, as under Yama for a process that is not our descendant
    Yama,
    /// Only what macOS and gVisor show: line modes, and the names and states of processes
    Macos,
    /// `/proc` is empty
    NoProc,
}

impl View {
    /// The cases that are about evidence which this view lacks.
    fn beyond(self) -> &'static [&'static str] {
        match self {
            Self::Yama => &[],
            Self::Macos => &["a_reduced_view", "a_foreign_program", "the_next_question"],
            Self::NoProc => &["a_reduced_view", "the_next_question", "what_came_before"],
        }
    }
}

pub fn test(shell: &Shell, view: View) -> Result<()> {
    let name = view.to_possible_value().map(|it| it.get_name().to_owned()).unwrap_or_default();
    let runner = shell.current_dir().join("tests/hide-proc.sh");
    let runner = format!("--config=target.'cfg(unix)'.runner=['{}']", runner.display());
    let runner = matches!(view, View::NoProc).then_some(runner);
    let (features, threads) = (cli_features(), test_threads()?);
    Ok(cmd!(shell, "cargo test {runner...} --workspace --features {features} --test suite")
        .args(["--", "--test-threads", &threads])
        .args(["readiness::pty", "repls::pty", "readiness::tmux::ordinary", "the_tour_runs"])
        .args(view.beyond().iter().flat_map(|case| ["--skip", case]))
        .env("TTYDRIVE_KERNEL_VIEW", name)
        .run()?)
}
