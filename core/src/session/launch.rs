//! Turns what a caller asks for into a running session.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::{mpsc, watch};

use super::pump::Pump;
use super::record::Observed;
use super::{Record, Session, Shared, deadline};
use crate::backend::{
    Connection, DisplaySpec, NOT_INHERITED, Recovered, SpawnSpec, Target, TerminalBackend,
    find_program,
};
use crate::exec::Exchange;
use crate::patterns::Patterns;
use crate::process::{private_in, random_hex, scratch_folder};
use crate::queue::Queue;
use crate::shell::{self, ShellKind};
use crate::{Error, Result, Size, State, limits};

/// A shell has usually marked its first prompt by now, so the kernel is not asked sooner.
const FIRST_LOOK: Duration = Duration::from_millis(20);

/// What sessions share.
#[derive(Clone, Default)]
pub struct Context {
    /// The prompts that have been taught.
    pub patterns: Arc<Patterns>,
    /// Where each `exec` is listed while it lasts.
    pub queue: Arc<Queue>,
    /// Where a session that outlives this process keeps its files.
    pub lasting_folder: Option<PathBuf>,
}

impl Context {
    /// Removes from the lasting folder the files of all but `sessions`: those of sessions that
    /// ended while nobody owned them. No session may be opening meanwhile.
    pub fn keep_only_files_of(&self, sessions: &[Session]) {
        let folders = self.lasting_folder.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let is_used = |name: &OsString| {
            sessions
                .iter()
                .filter_map(|session| session.0.home.0.as_ref())
                .any(|home| home.ends_with(name))
        };
        folders
            .filter(|folder| !is_used(&folder.file_name()))
            .for_each(|folder| Home(Some(folder.path())).remove());
    }
}

/// What to open.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// A program and its arguments, run with no shell between. Empty for an interactive shell.
    pub command: Vec<OsString>,
    /// Which interactive shell. By default `$SHELL`, or `bash` when hermetic.
    pub shell: Option<OsString>,
    /// The terminal's size.
    pub size: Size,
    /// The working folder. By default this process's.
    pub cwd: Option<PathBuf>,
    /// The environment to start from. By default this process's.
    pub inherited: Option<BTreeMap<OsString, OsString>>,
    /// Variables to set on top of it.
    pub env: BTreeMap<OsString, OsString>,
    /// No rc files, the prompt `$ `, an empty home folder, a fixed locale and time zone, and of
    /// the inherited environment only `PATH`.
    pub hermetic: bool,
    /// How a real terminal should look.
    pub display: DisplaySpec,
}

impl OpenOptions {
    /// Finds the faults that can be found without starting anything.
    pub fn check(&self) -> Result<()> {
        resolve("check", self.clone()).map(drop)
    }
}

/// A session's own folder, if it needs one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Home(Option<PathBuf>);

impl Home {
    pub fn remove(&self) {
        // What stays is removed with the folder around it.
        self.0.as_ref().map(std::fs::remove_dir_all);
    }
}

/// What a later owner needs to know of a session.
#[derive(Serialize, Deserialize)]
struct Label {
    nonce: String,
    shell: Option<ShellKind>,
    home: Home,
}

impl Default for Label {
    fn default() -> Self {
        Self { nonce: random_hex::<6>(), shell: None, home: Home::default() }
    }
}

/// Refuses a session name that has characters other than letters, digits, `_` and `-`.
pub fn check_name(name: &str) -> Result<()> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    if (1..=128).contains(&name.len()) && name.bytes().all(allowed) {
        return Ok(());
    }
    let shown: String = name.chars().take(140).collect();
    Err(Error::usage(
        format!("{shown:?} is not a session name"),
        "use 1 to 128 letters, digits, _ and -",
    ))
}

impl Session {
    /// Starts a program on `backend`. For a shell, it returns once the shell is ready.
    pub async fn open(
        backend: &dyn TerminalBackend,
        name: &str,
        options: OpenOptions,
        context: Context,
    ) -> Result<Self> {
        let (is_shell, hermetic) = (options.command.is_empty(), options.hermetic);
        if options.display != DisplaySpec::default() && !backend.capabilities().real_pixels {
            return Err(Error::usage(
                format!("the {} backend has no display or font", backend.name()),
                "use the xvfb backend, or choose the font size when you take a screenshot",
            ));
        }
        let mut spec = resolve(name, options)?;
        let mut label = Label::default();
        let kind = ShellKind::of(&spec.program);
        // The folder is removed again if anything fails before the session owns it.
        let folder = match &context.lasting_folder {
            _ if kind.is_none() && !hermetic => None,
            Some(parent) => Some(private_in(parent, "")?),
            None => Some(scratch_folder()?),
        };
        if let Some(folder) = folder.as_ref().map(|folder| folder.path()) {
            if hermetic && !spec.env.contains_key(std::ffi::OsStr::new("HOME")) {
                let home = folder.join("home");
                std::fs::create_dir(&home).map_err(|cause| Error::file("create", &home, cause))?;
                spec.env.insert("HOME".into(), home.into());
            }
            if let Some(kind) = kind {
                spec.env.insert("HISTFILE".into(), folder.join("history").into());
                if is_shell {
                    shell::inject(kind, &mut spec, folder, &label.nonce, hermetic)?;
                    label.shell = Some(kind);
                }
            }
            label.home = Home(Some(folder.to_owned()));
        }
        spec.label = serde_json::to_string(&label).unwrap_or_default();
        let connection = backend.spawn(spec).await?;
        _ = folder.map(tempfile::TempDir::keep);
        let session =
            Self::start(backend, name, connection, Label { shell: None, ..label }, context);
        if is_shell {
            let started = |verdict: &crate::ready::Verdict| verdict.state != State::Running;
            let mut unclaimed = Unclaimed(Some(session.clone()));
            session.settle(FIRST_LOOK, deadline(limits::EXEC_TIMEOUT), started).await;
            unclaimed.0 = None;
        }
        Ok(session)
    }

    /// Drives a terminal that someone else owns.
    pub async fn adopt(
        backend: &dyn TerminalBackend,
        name: &str,
        target: &Target,
        context: Context,
    ) -> Result<Self> {
        check_name(name)?;
        let session =
            Self::start(backend, name, backend.adopt(target).await?, Label::default(), context);
        session.record().typing.dirty = true;
        session.sync().await?;
        Ok(session)
    }

    /// Takes up the terminals of `backend` that no session drives.
    pub async fn recover(backend: &dyn TerminalBackend, context: &Context) -> Result<Vec<Self>> {
        let mut sessions = Vec::new();
        for Recovered { name, label, connection } in backend.recover().await? {
            let label = serde_json::from_str(&label).unwrap_or_default();
            let session = Self::start(backend, &name, connection, label, context.clone());
            // A terminal that fails this soon reports so through its session.
            _ = session.sync().await;
            sessions.push(session);
        }
        Ok(sessions)
    }

    fn start(
        backend: &dyn TerminalBackend,
        name: &str,
        connection: Connection,
        label: Label,
        context: Context,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let answers_queries = !backend.capabilities().answers_queries;
        let size = connection.size.checked().unwrap_or_default();
        let mut record = Record::new(size, answers_queries, label.nonce);
        record.shell.kind = label.shell;
        record.exchange = label.shell.map(|_| Exchange::resumed());
        record.others_can_type = backend.capabilities().adopts;
        let observed =
            Arc::new(Observed { record: Mutex::new(record), changed: watch::Sender::new(()) });
        let (asker, barriers) = mpsc::unbounded_channel();
        let shared = Arc::new(Shared {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            name: name.to_owned(),
            backend: backend.name(),
            control: connection.control,
            observed: observed.clone(),
            context,
            keyboard: <_>::default(),
            turn: <_>::default(),
            barriers: asker,
            home: label.home,
        });
        let session = Arc::downgrade(&shared);
        tokio::spawn(Pump { events: connection.events, barriers, observed, session }.run());
        Self(shared)
    }
}

/// Closes a session whose opener went away, which dropping does not do for a lasting one.
struct Unclaimed(Option<Session>);

impl Drop for Unclaimed {
    fn drop(&mut self) {
        if let (Some(session), Ok(runtime)) = (self.0.take(), tokio::runtime::Handle::try_current())
        {
            runtime.spawn(async move { session.close().await });
        }
    }
}

fn resolve(name: &str, options: OpenOptions) -> Result<SpawnSpec> {
    check_name(name)?;
    let size = options.size.checked()?;
    let cwd = options.cwd.as_deref().unwrap_or(Path::new("."));
    let cwd = std::path::absolute(cwd).ok().filter(|cwd| cwd.is_dir()).ok_or_else(|| {
        Error::usage(format!("the folder {} does not exist", cwd.display()), "check --cwd")
    })?;
    let mut env = options.inherited.unwrap_or_else(|| std::env::vars_os().collect());
    env.retain(|key, _| {
        if options.hermetic { key == "PATH" } else { NOT_INHERITED.iter().all(|it| key != it) }
    });
    if options.hermetic {
        let locale = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
        env.extend(
            [("LANG", locale), ("TZ", "UTC")].map(|(key, value)| (key.into(), value.into())),
        );
    }
    env.insert("PWD".into(), cwd.components().collect::<PathBuf>().into());
    env.extend(options.env);
    let has = |text: &OsString, byte| text.as_encoded_bytes().contains(&byte);
    if env
        .iter()
        .any(|(key, value)| key.is_empty() || has(key, b'=') || has(key, 0) || has(value, 0))
        || options.command.iter().any(|word| has(word, 0))
    {
        return Err(Error::usage(
            "an argument or environment variable is malformed",
            "a variable needs a name without `=`, and nothing may hold a NUL",
        ));
    }
    let find = |program: &OsString| {
        find_program(program, env.get(&OsString::from("PATH")).map(|path| &**path), &cwd)
    };
    let program = match (options.command.first(), &options.shell) {
        (Some(_), Some(_)) => {
            return Err(Error::usage("both a shell and a program were given", "choose one"));
        }
        (Some(program), _) | (_, Some(program)) => find(program).ok_or_else(|| {
            let hint = if has(program, b' ') {
                "give the program and each argument as separate words, or use `sh -c`"
            } else {
                "install it, or give the path of an executable file"
            };
            Error::usage(format!("cannot find the program {program:?}"), hint)
        })?,
        (None, None) => (env.get(&OsString::from("SHELL")).and_then(find))
            .or_else(|| find(&"bash".into()))
            .unwrap_or_else(|| "/bin/sh".into()),
    };
    Ok(SpawnSpec {
        name: name.to_owned(),
        program,
        args: options.command.into_iter().skip(1).collect(),
        cwd,
        env,
        size,
        display: options.display,
        label: String::new(),
    })
}
