//! The ways in which a session starts: opened, adopted or recovered.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

use super::context::SessionFolder;
use super::options::resolve;
use super::pump::Pump;
use super::state::SharedState;
use super::{Context, Inner, OpenOptions, Session, SessionState, check_name, deadline};
use crate::backend::{Connection, DisplaySpec, Recovered, Target, TerminalBackend};
use crate::os::files::{create_folder, new_private_folder};
use crate::os::process::{random_hex, scratch_folder};
use crate::patterns::Patterns;
use crate::ready::timing::FIRST_LOOK;
use crate::shell::{self, ShellKind};
use crate::{Error, Result, State, Theme, limits};

/// What is stored with a lasting terminal, so that another process can take the session over.
#[derive(Serialize, Deserialize)]
struct Label {
    nonce: String,
    shell: Option<ShellKind>,
    home: SessionFolder,
    /// Its shell takes commands at a key. One that 0.1.0 started does not.
    #[serde(default)]
    takes_commands: bool,
    #[serde(default)]
    widths: crate::Widths,
    /// The file of its opener's patterns.
    #[serde(default)]
    patterns: Option<PathBuf>,
    #[serde(default)]
    theme: Theme,
    #[serde(default)]
    integrates: bool,
    #[serde(skip)]
    is_adopted: bool,
}

impl Default for Label {
    fn default() -> Self {
        let (shell, home, widths, patterns, theme) = Default::default();
        Self {
            nonce: random_hex::<6>(),
            shell,
            home,
            takes_commands: true,
            integrates: false,
            is_adopted: false,
            widths,
            patterns,
            theme,
        }
    }
}

impl Session {
    /// Starts a program on `backend`. For a shell, it returns once the shell is ready.
    pub async fn open(
        backend: &dyn TerminalBackend,
        name: &str,
        options: OpenOptions,
        context: Context,
    ) -> Result<Self> {
        let is_shell = options.command.is_empty();
        let session = Self::spawn(backend, name, options, context).await?;
        if is_shell {
            let mut guard = CloseOnDrop(Some(session.clone()));
            session.first_prompt().await;
            guard.0 = None;
        }
        Ok(session)
    }

    /// Waits until a shell that was just [spawned](Self::spawn) is ready, asks or ends.
    pub async fn first_prompt(&self) {
        let started = |readiness: &crate::ready::Readiness| readiness.state != State::Running;
        self.settle(FIRST_LOOK, deadline(limits::EXEC_TIMEOUT), started).await;
    }

    /// Like [`open`](Self::open), but does not wait for a shell's first prompt.
    pub async fn spawn(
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
        let (widths, theme) = (options.widths, options.theme.clone());
        let integrates = options.integrate;
        let mut spec = resolve(name, options)?;
        let patterns = context.patterns.path().filter(|path| path.to_str().is_some());
        let mut label = Label {
            widths,
            theme,
            patterns: patterns.map(Path::to_owned),
            integrates,
            ..Label::default()
        };
        let kind = if is_shell { ShellKind::of } else { ShellKind::by_name }(&spec.program);
        // The folder is removed again if anything fails before the session owns it.
        let folder = match &context.lasting_folder {
            _ if kind.is_none() && !hermetic => None,
            Some(parent) => Some(new_private_folder(parent, "")?),
            None => Some(scratch_folder()?),
        };
        if let Some(folder) = folder.as_ref().map(|folder| folder.path()) {
            if hermetic && !spec.env.contains_key(std::ffi::OsStr::new("HOME")) {
                let home = folder.join("home");
                create_folder(&home)?;
                spec.env.insert("HOME".into(), home.into());
            }
            if let Some(kind) = kind {
                spec.env.insert("HISTFILE".into(), folder.join("history").into());
                if is_shell {
                    shell::inject(kind, &mut spec, folder, &label.nonce, hermetic)?;
                    label.shell = Some(kind);
                }
            }
            label.home = SessionFolder(Some(folder.to_owned()));
        }
        spec.label = serde_json::to_string(&label).unwrap_or_default();
        let connection = backend.spawn(spec).await?;
        _ = folder.map(|folder| folder.keep());
        Ok(Self::start(backend, name, connection, Label { shell: None, ..label }, context))
    }

    /// Drives a terminal that someone else owns.
    pub async fn adopt(
        backend: &dyn TerminalBackend,
        name: &str,
        target: &Target,
        context: Context,
    ) -> Result<Self> {
        check_name(name)?;
        let label = Label { is_adopted: true, ..Label::default() };
        let session = Self::start(backend, name, backend.adopt(target).await?, label, context);
        session.sync().await?;
        Ok(session)
    }

    /// Takes up the terminals of `backend` that no session drives.
    pub async fn recover(backend: &dyn TerminalBackend, context: &Context) -> Result<Vec<Self>> {
        let mut sessions = Vec::new();
        for recovered in backend.recover().await? {
            sessions.push(Self::resume(backend, recovered, context).await);
        }
        Ok(sessions)
    }

    /// Takes up one terminal that `backend` has recovered.
    pub async fn resume(
        backend: &dyn TerminalBackend,
        found: Recovered,
        context: &Context,
    ) -> Self {
        let label: Label = serde_json::from_str(&found.label).unwrap_or_default();
        let patterns =
            label.patterns.as_deref().map_or_else(|| context.patterns.clone(), Patterns::shared);
        let context = Context { patterns, ..context.clone() };
        let session = Self::start(backend, &found.name, found.connection, label, context);
        // A terminal that fails this soon reports so through its session.
        _ = session.sync().await;
        session
    }

    fn start(
        backend: &dyn TerminalBackend,
        name: &str,
        connection: Connection,
        label: Label,
        context: Context,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let size = connection.size.checked().unwrap_or_default();
        let mut state = SessionState::new(size, backend.capabilities(), label.nonce);
        state.set_widths(label.widths);
        state.set_graphics(connection.control.image_protocols(), connection.control.cell_pixels());
        state.set_palette(*label.theme.palette());
        if let Some(kind) = label.shell {
            state.resume_shell(kind, label.takes_commands);
        }
        let shared = Arc::new(SharedState::new(state));
        let (asker, barriers) = mpsc::unbounded_channel();
        let inner = Arc::new(Inner {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            name: name.to_owned(),
            backend: backend.name(),
            control: connection.control,
            shared: shared.clone(),
            context,
            keyboard: <_>::default(),
            hands: <_>::default(),
            wire: <_>::default(),
            handover: <_>::default(),
            interrupts: <_>::default(),
            interrupts_let_through: <_>::default(),
            turn: <_>::default(),
            cursor: <_>::default(),
            is_adopted: label.is_adopted,
            integration: label.integrates.then(<_>::default),
            barriers: asker,
            theme: label.theme,
            home: label.home,
            closed: <_>::default(),
        });
        let session = Arc::downgrade(&inner);
        tokio::spawn(Pump { events: connection.events, barriers, shared, session }.run());
        Self(inner)
    }
}

/// Closes a session if its opener is cancelled. Only dropping it would leave a lasting terminal
/// running.
struct CloseOnDrop(Option<Session>);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        if let (Some(session), Ok(runtime)) = (self.0.take(), tokio::runtime::Handle::try_current())
        {
            runtime.spawn(async move { session.close().await });
        }
    }
}
