//! Times ttydrive beside the floors and its peers, in one run. Each result is checked before its
//! time counts.

mod agent;
mod bare;
mod clients;
mod command_line;
mod features;
mod idle;
mod library;
mod mcp;
mod peers;
mod questions;
mod samples;
mod scaling;
mod screens;
mod services;
mod table;
mod wide;
mod xterm;
mod zmq;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tokio::runtime::Runtime;
use ttydrive::{Backend, Builder};

use self::table::Row;
use crate::cli::{Cli, output_of};

const PATIENCE: Duration = Duration::from_secs(600);

type Group = fn(&Lab) -> Result<Vec<Row>>;
const GROUPS: &[(&str, Group)] = &[
    ("exec", library::exec),
    ("cli", command_line::rows),
    ("mcp", mcp::rows),
    ("clients", clients::rows),
    ("key", library::key),
    ("open", library::open),
    ("flood", library::flood),
    ("watch", command_line::flood),
    ("screens", screens::rows),
    ("png", library::png),
    ("large-png", screens::beside_the_release),
    ("xterm", xterm::rows),
    ("notice", library::notice),
    ("prompts", questions::prompts),
    ("ssh", questions::behind_ssh),
    ("long", questions::long_command),
    ("idle", idle::rows),
    ("zmq", zmq::rows),
];

/// Print a table of ttydrive's times beside the floors and its peers
#[derive(clap::Args)]
pub struct Bench {
    /// Only these groups: exec cli mcp clients key open flood watch screens png large-png xterm notice
    /// prompts ssh long idle zmq, or with --wide: interfaces features scaling, or with --agent:
    /// scaffold stage rebase debug serve install ssh edit repl kill
    groups: Vec<String>,
    /// Time each interface and backend on small and large inputs instead
    #[arg(long)]
    wide: bool,
    /// Count an agent's calls and bytes for ten jobs over MCP instead
    #[arg(long, conflicts_with = "wide")]
    agent: bool,
    /// The binary of release 0.1.0 [default: built from its commit]
    #[arg(long, requires = "agent", value_name = "PATH")]
    released: Option<PathBuf>,
    /// Print each call and its result
    #[arg(long, requires = "agent")]
    verbose: bool,
    /// Runs one flood in a process of its own, whose peak memory then means something.
    #[arg(long, hide = true, num_args = 2)]
    flood_alone: Vec<String>,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        if self.agent {
            return agent::print(&self.groups, self.released, self.verbose);
        }
        let lab = Lab::new()?;
        if let [backend, file] = &self.flood_alone[..] {
            return library::flood_alone(&lab, backend.parse()?, file);
        }
        let is_chosen =
            |name: &str| self.groups.is_empty() || self.groups.iter().any(|it| it == name);
        if self.wide {
            is_chosen("interfaces").then(|| wide::print(&lab)).transpose()?;
            is_chosen("features").then(|| features::print(&lab)).transpose()?;
            return is_chosen("scaling").then(|| scaling::print(&lab)).transpose().map(drop);
        }
        println!("{}", Row::HEAD);
        for (_, group) in GROUPS.iter().filter(|(name, _)| is_chosen(name)) {
            group(&lab)?.iter().for_each(|row| println!("{row}"));
        }
        Ok(())
    }
}

pub struct Lab {
    folder: tempfile::TempDir,
    runtime: Runtime,
}

impl Lab {
    fn new() -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir()?, runtime: Runtime::new()? })
    }

    fn folder(&self) -> &Path {
        self.folder.path()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.folder().join(name);
        path.parent().map(std::fs::create_dir_all).transpose()?;
        std::fs::write(&path, content)?;
        Ok(path)
    }

    /// Runs a script that sets a job up or checks it.
    fn sh(&self, script: &str) -> Result<String> {
        output_of(peers::isolated(self.folder(), "sh").args(["-ec", script]))
    }

    fn prepare(&self, builder: Builder, backend: Backend) -> Builder {
        builder.backend(backend).hermetic(true).cwd(self.folder()).env("PATH", "/usr/bin:/bin")
    }

    /// Awaits from outside the runtime's workers, as a user's `#[tokio::main]` does.
    fn wait<T>(&self, future: impl Future<Output = ttydrive::Result<T>>) -> Result<T> {
        Ok(self.runtime.block_on(future)?)
    }

    fn with_cli<T>(&self, work: impl FnOnce(&Cli) -> Result<T>) -> Result<T> {
        let cli = Cli::new(self.folder())?;
        let worked = work(&cli);
        cli.stop().and(worked)
    }
}

/// How many milliseconds `job` takes.
fn timed(job: impl FnOnce() -> Result<()>) -> Result<f64> {
    let started = Instant::now();
    job()?;
    Ok(started.elapsed().as_secs_f64() * 1000.0)
}

/// The median of what `measure` gives in `rounds` rounds.
fn median_of(rounds: usize, measure: impl FnMut(usize) -> Result<f64>) -> Result<f64> {
    let mut figures = (0..rounds).map(measure).collect::<Result<Vec<_>>>()?;
    figures.sort_by(f64::total_cmp);
    Ok(figures[rounds / 2])
}

/// The median time of `job`, in milliseconds.
fn median(rounds: usize, mut job: impl FnMut(usize) -> Result<()>) -> Result<f64> {
    median_of(rounds, |round| timed(|| job(round)))
}

fn eventually(mut holds: impl FnMut() -> Result<bool>) -> Result<()> {
    let started = Instant::now();
    while !holds()? {
        ensure!(started.elapsed() < Duration::from_secs(30), "it did not happen in time");
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}
