//! One job's connection to one server, in a folder of its own, and the count of what it costs.

use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::bench::mcp::Mcp;
use crate::bench::peers::{self, Tmux};
use crate::bench::{Lab, eventually};
use crate::cli::Cli;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ours,
    Released,
    Peer,
}

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub calls: usize,
    /// What a model reads at the least: of a result's text and its fields, the shorter.
    pub bytes: usize,
    /// Both together.
    pub sent: usize,
    time: Duration,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} / {} / {:.1}", self.calls, self.bytes, self.time.as_secs_f64())
    }
}

// The fields are dropped in this order: the server, what it has left running, and then the folder.
pub struct Agent {
    pub side: Side,
    server: Mcp,
    host: Host,
    pub lab: Lab,
    cost: Cost,
    verbose: bool,
}

enum Host {
    Daemon(Cli),
    Tmux(Tmux),
}

impl Drop for Host {
    fn drop(&mut self) {
        if let Self::Daemon(cli) = self {
            _ = cli.stop();
        }
    }
}

impl Agent {
    pub fn start(side: Side, released: &Path, verbose: bool) -> Result<Self> {
        let lab = Lab::new()?;
        for file in [".bashrc", ".bash_profile"] {
            lab.write(file, "PS1='$ '\n")?;
        }
        lab.write(
            ".gitconfig",
            "[user]\nname = A\nemail = a@example.invalid\n[core]\neditor = vim\n",
        )?;
        let (server, host) = if side == Side::Peer {
            let tmux = Tmux::unstarted(&lab);
            let mut command = peers::libtmux(&lab, &tmux)?;
            (Mcp::start(command.env("SHELL", "/bin/bash"))?, Host::Tmux(tmux))
        } else {
            let own = std::env::current_exe()?.with_file_name("ttydrive");
            let cli =
                Cli::of(if side == Side::Ours { own } else { released.into() }, lab.folder())?;
            (Mcp::start(&mut cli.command(&["mcp"]))?, Host::Daemon(cli))
        };
        Ok(Self { side, server, host, lab, cost: Cost::default(), verbose })
    }

    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// Makes a call, and returns its text.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String> {
        if self.verbose {
            eprintln!(">>> {:?} {tool} {arguments}", self.side);
        }
        let started = Instant::now();
        let result = self.server.call(tool, arguments)?;
        self.cost.time += started.elapsed();
        let blocks = result["content"].as_array().into_iter().flatten();
        let text: String = blocks.filter_map(|block| block["text"].as_str()).collect();
        let fields = result.get("structuredContent").map(|fields| fields.to_string().len());
        self.cost.calls += 1;
        self.cost.bytes += fields.unwrap_or(usize::MAX).min(text.len());
        self.cost.sent += fields.unwrap_or(0) + text.len();
        if self.verbose {
            eprintln!("{text}");
        }
        Ok(text)
    }

    /// Calls `terminal_TOOL`, after which the agent needs to have seen `needed`. If the result came
    /// too early for that, a wait follows, as it would from an agent.
    pub fn step(&mut self, tool: &str, arguments: Value, needed: &str) -> Result<String> {
        let text = self.call(&format!("terminal_{tool}"), arguments)?;
        if text.contains(needed) {
            return Ok(text);
        }
        self.call("terminal_wait", json!({ "text": needed, "timeout": "30s" }))
    }

    /// With the peer: makes a session, and then goes on as [`keys`](Self::keys).
    pub fn keys_in_new_session(&mut self, keys: &str, needed: &str) -> Result<String> {
        self.call("create_session", json!({}))?;
        self.keys(keys, needed)
    }

    /// With the peer: sends all of `keys` in one call, and then [looks](Self::look).
    pub fn keys(&mut self, keys: &str, needed: &str) -> Result<String> {
        let arguments = json!({ "pane_id": "%0", "keys": keys, "literal": true, "enter": false });
        self.call("send_keys", arguments)?;
        self.look(needed)
    }

    /// With the peer: captures the pane once, at the first moment at which it shows `needed`. Its
    /// own wait misses early text and full screens, so this is its best case.
    pub fn look(&mut self, needed: &str) -> Result<String> {
        let Host::Tmux(tmux) = &self.host else { anyhow::bail!("only the peer has a pane") };
        let (started, mut shown) = (Instant::now(), String::new());
        let waited = eventually(|| {
            shown = tmux.call(&["capture-pane", "-p", "-t", "%0"])?;
            Ok(shown.contains(needed))
        });
        waited.with_context(|| format!("no {needed:?} in\n{shown}"))?;
        self.cost.time += started.elapsed();
        self.call("capture_pane", json!({ "pane_id": "%0" }))
    }
}
