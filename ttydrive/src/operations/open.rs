use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::window::{Window, Windowed};
use crate::backend::DisplaySpec;
use crate::operation::{
    Call, CallSite, Effects, Inherited, Operation, OsText, Printout, ThemeChoice, environment,
};
use crate::{
    Backend, Error, OpenOptions, Result, Services, Size, State, Status, Survivor, Widths, hint,
};

/// Start a shell, or a program, in a new session
///
/// The session gets your folder and environment. For a shell, this returns when it is ready.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Open {
    /// pty, tmux or xvfb [default: $TTYDRIVE_BACKEND, the config file, or pty]
    #[arg(long)]
    pub backend: Option<Backend>,
    /// Columns by rows [default: 80x24]
    #[arg(long)]
    pub size: Option<Size>,
    /// How text is measured: codepoint, or grapheme as if the program had set mode 2027 [default: codepoint]
    #[arg(long)]
    pub widths: Option<Widths>,
    /// The working folder
    #[arg(long, value_name = "FOLDER")]
    pub cwd: Option<PathBuf>,
    /// Set an environment variable, written NAME=VALUE
    #[arg(long, value_name = "NAME=VALUE", value_parser = clap::value_parser!(OsText))]
    pub env: Vec<OsText>,
    /// The shell, such as zsh [default: $SHELL, or bash when hermetic]
    #[arg(long, conflicts_with = "command")]
    pub shell: Option<String>,
    /// No rc files; a fixed prompt, locale and time zone; an empty home; only PATH inherited
    #[arg(long)]
    pub hermetic: bool,
    /// Run `integrate` in each new shell that appears: after ssh, su, sudo -i or docker exec
    #[arg(long)]
    pub integrate: bool,
    /// Close a session of the same name first
    #[arg(long)]
    pub replace: bool,
    /// dark, light, classic, dracula, gruvbox, nord, xterm, or a .toml file [default: dark]
    #[arg(long, value_name = "NAME|FILE")]
    pub theme: Option<ThemeChoice>,
    /// xvfb: the display's size in pixels, which the terminal fills
    #[arg(long, alias = "display-size", value_name = "WIDTHxHEIGHT", value_parser = pixels, conflicts_with = "size")]
    pub display: Option<(u16, u16)>,
    /// xvfb: the font family
    #[arg(long)]
    pub font: Option<String>,
    /// xvfb: the font's size in points
    #[arg(long, value_name = "POINTS", value_parser = crate::operation::values::font_size)]
    pub font_size: Option<f32>,
    /// Also open a desktop terminal that is attached to it, as `window` does
    #[arg(long)]
    pub window: bool,
    /// With --window: the terminal application
    #[arg(long, value_name = "COMMAND", requires = "window")]
    pub terminal_app: Option<String>,
    /// The request for that window, as the caller has prepared it.
    #[arg(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prepared_window: Option<Window>,
    /// A program and its arguments, run with no shell between
    #[arg(value_name = "PROGRAM", value_parser = clap::value_parser!(OsText))]
    pub command: Vec<OsText>,
    /// The caller's environment.
    #[arg(skip)]
    pub inherited: Option<Inherited>,
}

/// The new session.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Opened {
    /// What it is doing.
    #[serde(flatten)]
    pub status: Status,
    /// Its desktop terminal, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<Windowed>,
    /// The shared services of the session that it replaced, which live on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spared: Vec<Survivor>,
}

fn pixels(text: &str) -> Result<(u16, u16)> {
    let sides = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    sides.ok_or_else(|| {
        Error::usage(format!("{text:?} is not a display size"), "write pixels, such as 1920x1080")
    })
}

fn is_open_but(error: Error) -> Error {
    error.prefixed("the session is open, but ")
}

impl Open {
    fn window_request(&self) -> Option<Window> {
        let asked = || Window { terminal_app: self.terminal_app.clone(), ..Window::default() };
        self.prepared_window.clone().or_else(|| self.window.then(asked))
    }

    fn variables(&self) -> Result<Vec<(OsString, OsString)>> {
        let split = |OsText(setting): &OsText| {
            let mut parts =
                setting.as_bytes().splitn(2, |byte| *byte == b'=').map(std::ffi::OsStr::from_bytes);
            let pair =
                parts.next().zip(parts.next()).map(|(name, value)| (name.into(), value.into()));
            pair.ok_or_else(|| {
                Error::usage(format!("--env {setting:?} has no `=`"), "write NAME=VALUE")
            })
        };
        self.env.iter().map(split).collect()
    }
}

impl Operation for Open {
    const NAME: &str = "open";
    const EXAMPLE: &str = "ttydrive open\nttydrive open -s edit --size 100x30 -- vim notes.txt";
    const EFFECTS: Effects = Effects::OPENS;
    type Output = Opened;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        self.variables()?;
        ThemeChoice::prepare(&mut self.theme, site)?;
        site.resolve(self.cwd.get_or_insert_default())?;
        self.backend = Some(self.backend.map_or_else(|| site.default_backend(), Ok)?);
        self.hermetic |= site.hermetic;
        self.inherited.get_or_insert_with(|| site.environment());
        self.prepared_window = self.window_request();
        self.prepared_window.as_mut().map(|window| window.prepare(site)).transpose()?;
        Ok(())
    }

    async fn run(self, call: Call<'_>) -> Result<Opened> {
        let window = self.window_request();
        let options = OpenOptions {
            env: self.variables()?.into_iter().collect(),
            command: self.command.into_iter().map(|word| word.0).collect(),
            shell: self.shell.map(Into::into),
            size: self.size.unwrap_or_default(),
            widths: self.widths.unwrap_or_default(),
            cwd: self.cwd,
            inherited: self.inherited.map(environment),
            hermetic: self.hermetic,
            integrate: self.integrate,
            theme: ThemeChoice::or(self.theme.as_ref(), &<_>::default())?,
            display: DisplaySpec {
                pixels: self.display,
                font: self.font,
                font_size: self.font_size,
            },
        };
        let (name, backend) = (call.name(), self.backend.unwrap_or_default());
        let old = call.session().ok();
        let opened = call.driver()?.open(name, backend, options, self.replace).await;
        let mut spared = Vec::new();
        if let Some(old) = old.filter(|old| old.is_closed()) {
            spared = old.core.close_with(Services::Spare).await.unwrap_or_default();
            let finished = old.finish_files().await;
            opened.clone().and(finished.map_err(is_open_but))?;
        }
        let status = opened?.glance().await;
        let window = match window {
            Some(window) => Some(window.run(call).await.map_err(is_open_but)?),
            None => None,
        };
        Ok(Opened { status, window, spared })
    }

    fn conceal(&mut self) {
        self.inherited = None;
        for OsText(setting) in &mut self.env {
            let name = setting.to_string_lossy().split('=').next().unwrap_or_default().to_owned();
            *setting = format!("{name}=…").into();
        }
    }

    fn print(&self, Opened { status, window, spared }: &Opened) -> Printout {
        let printed = window.as_ref().map(Windowed::print).unwrap_or_default().spared(spared);
        let printed = printed.notes(status.warning.clone());
        if self.command.is_empty() && status.state != State::Ready {
            let doing = status.state.in_words();
            return printed
                .note(hint![format!("the shell shows no prompt, and {doing}; see "), Screen]);
        }
        printed
    }
}
