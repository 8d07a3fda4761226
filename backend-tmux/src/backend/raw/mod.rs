//! Raw tmux commands on the backend's own server.

mod guard;
mod words;

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ttydrive_core::backend::{Environment, NOT_INHERITED, Socket};
use ttydrive_core::os::process::{Family, Services};
use ttydrive_core::{Error, ErrorKind, Result, Size, Step, hint, limits};
use words::{Name, Parsed, Words};

use super::home::ServerHome;
use super::launch::Launch;
use super::pane_folder::PaneFolder;
use super::server::HIDDEN;
use super::{TmuxBackend, recover};
use crate::client::{Command, TmuxError, format_literal};

const TIMEOUT: Duration = Duration::from_secs(60);
const NEW_SESSION: Name = Name("new-session", "new", "new-s");
const LISTS: &[Name] = &[
    Name("list-sessions", "ls", "list-s"),
    Name("list-windows", "lsw", "list-w"),
    Name("list-panes", "lsp", "list-p"),
];

/// What a raw tmux command printed, and how it ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RawOutput {
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
    /// Its exit code.
    pub code: i32,
}

impl TmuxBackend {
    /// Runs a tmux command on this backend's server, for a caller in `cwd` with the variables `env`.
    ///
    /// A single argument is split as a command string. The sessions that it creates are returned
    /// by the next [`recover`](ttydrive_core::backend::TerminalBackend::recover). A command that
    /// tmux rejects is no error here: see [`RawOutput::code`].
    pub async fn run_raw(
        &self,
        args: &[String],
        cwd: &Path,
        env: &Environment,
    ) -> Result<RawOutput> {
        let commands = parse(args)?;
        if commands == [["-V"]] {
            let client = match self.running_server().await? {
                Some(server) => server.plain.clone(),
                None => self.client_for(Socket::Name(HIDDEN.into()))?,
            };
            let stdout = format!("tmux {}\n", client.version().await?);
            return Ok(RawOutput { stdout, ..RawOutput::default() });
        }
        commands.iter().try_for_each(|words| guard::check(words))?;
        let cwd = &folder(cwd, Path::new("."))?;
        let newest = self.visible_panes().await?.into_iter().max_by_key(|pane| pane.id);
        if newest.is_none() && !commands.iter().any(|words| NEW_SESSION.is(words)) {
            // With no visible session, tmux would aim the command at our hidden one.
            let only_lists = commands.iter().all(|words| LISTS.iter().any(|name| name.is(words)));
            let stderr = if only_lists { "" } else { "no sessions\n" }.to_owned();
            return Ok(RawOutput { stdout: String::new(), stderr, code: (!only_lists).into() });
        }
        let server = self.server().await?;
        let home = &server.home;
        let mut env = env.clone();
        env.retain(|name, _| !NOT_INHERITED.iter().any(|unwanted| name == unwanted));

        // A session takes these variables from the client that creates it, for its later windows.
        let names = env.keys().map(|name| name.as_os_str()).collect::<Vec<_>>().join(" ".as_ref());
        let mut list =
            vec![Command::new(["set-option", "-g", "--", "update-environment"]).arg(names)];
        let mut pane_folders = Vec::new();
        let run = async {
            for words in &commands {
                list.push(rewrite(words, home, cwd, &env, &mut pane_folders)?);
            }
            env.insert(Family::VARIABLE.into(), home.helpers.marker().into());
            // A command without a target means this pane, or else the newest session.
            let newest = newest.filter(|_| pane_folders.is_empty());
            env.extend(newest.map(|pane| ("TMUX_PANE".into(), pane.id.to_string().into())));
            let mut invocation = server.plain.prepare("-N", &list, Vec::new())?;
            (invocation.env, invocation.cwd) = (Some(env), Some(cwd.clone()));
            let client = server.plain.clone().with_timeout(TIMEOUT);
            client.execute(invocation).await.map_err(|error| match error {
                TmuxError::Timeout => Error::new(
                    ErrorKind::Timeout,
                    format!("the tmux command was stopped after {} s", TIMEOUT.as_secs()),
                    hint!["wait with ", Wait.in_full(), " in place of tmux"],
                ),
                error => error.into(),
            })
        };
        let finished = run.await;
        if !pane_folders.is_empty() {
            let mut found = self.found.lock().await;
            found.extend(recover::connect_all(&server, pane_folders).await?);
        }
        let finished = finished?;
        let visible = |bytes| {
            let text = String::from_utf8_lossy(bytes);
            text.split_inclusive('\n').filter(|line| !line.contains(HIDDEN)).collect()
        };
        let (stdout, stderr) = (visible(&finished.stdout), visible(&finished.stderr));
        Ok(RawOutput { stdout, stderr, code: finished.code })
    }
}

fn parse(args: &[String]) -> Result<Vec<Words>> {
    limits::check_input("the tmux command", args.iter().map(String::len).sum())?;
    let mut commands = match args {
        [text] => words::from_string(text)?,
        _ => words::from_arguments(args),
    };
    if let Some(first) = commands.first_mut().filter(|words| words.len() > 1 && words[0] == "tmux")
    {
        first.remove(0);
    }
    if commands.is_empty() {
        return Err(Error::usage(
            "no tmux command was given",
            hint!["try ", Step::command("tmux list-sessions").in_full()],
        ));
    }
    Ok(commands)
}

/// The command to send in place of `words`. Adds a folder to `pane_folders` if it creates a session.
fn rewrite(
    words: &[String],
    home: &ServerHome,
    cwd: &Path,
    env: &Environment,
    pane_folders: &mut Vec<PaneFolder>,
) -> Result<Command> {
    if LISTS.iter().any(|name| name.is(words)) {
        let mut parsed = Parsed::new(words, "FfOt");
        let wanted = parsed.values('f').last().map_or("1", |filter| filter);
        let filter = format!("#{{?#{{m:{HIDDEN}*,#{{session_name}}}},0,{wanted}}}");
        // Of two filters, the later one counts.
        return Ok(Command::new(parsed.head()).args(["-f", &filter]).args(parsed.arguments));
    }
    let mut parsed = Parsed::new(words, "cefFnstxy");
    // With -t, the session shares the windows of another and runs nothing new.
    if !NEW_SESSION.is(words) || parsed.has('t') {
        return Ok(Command::new(words));
    }
    let start = parsed.values('c').last().filter(|start| !start.contains('#'));
    let start = start.map(|start| folder(cwd, start.as_ref())).transpose()?;
    let mut env = env.clone();
    let added = parsed.values('e').filter_map(|entry| entry.split_once('='));
    env.extend(added.map(|(name, value)| (name.into(), value.into())));
    let shell = env.get(&OsString::from("SHELL")).cloned().unwrap_or("/bin/sh".into());
    let command = match &parsed.arguments[..] {
        [] => vec![shell, "-l".into()],
        [line] => vec![shell, "-c".into(), line.into()],
        words => words.iter().map(OsString::from).collect(),
    };
    let Size { cols, rows } = Size::default();
    let mut side = |flag, default: u16| {
        parsed.values(flag).last().map_or(default.to_string(), |side| side.clone())
    };
    let size = format!("{}x{}", side('x', cols), side('y', rows)).parse()?;
    let launch = Launch { command, cwd: None, env: &env, label: "" };
    let mut pane_folder = PaneFolder::create(
        &home.panes(),
        &home.claims,
        &launch,
        &home.new_family(Services::Spare)?,
    )?;
    let start = start.into_iter().flat_map(|start| ["-c".into(), format_literal(start)]);
    let command = Command::new(parsed.head()).args(start).arg("--").args(pane_folder.command());
    pane_folder.size = Some(size);
    pane_folders.push(pane_folder);
    Ok(if parsed.has('e') { command.private() } else { command })
}

/// The folder `path` in `cwd`. Given one that is missing, tmux starts elsewhere without a word.
fn folder(cwd: &Path, path: &Path) -> Result<std::path::PathBuf> {
    let folder: std::path::PathBuf = cwd.join(path).components().collect();
    if !folder.is_dir() {
        return Err(Error::usage(
            format!("{} is not a folder", folder.display()),
            "create it first",
        ));
    }
    Ok(folder)
}
