use std::collections::BTreeMap;
use std::path::PathBuf;

use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::Deserialize;
use ttydrive::operation::{OsText, Period, one_or_many};
use ttydrive::operations::{Adopt, Open, TmuxServer};
use ttydrive::{Backend, Error, Result, Size, hint};

use super::{Exec, Wait};
use crate::mcp::action::after;
use crate::mcp::agent::Agent;
use crate::mcp::arguments::Word;
use crate::mcp::sequel::Sequel;
use crate::mcp::tool::Tool;
use crate::mcp::view::View;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Launch {
    /// A program to run, such as "vim notes.txt". Omit for a shell
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "String")]
    command: Vec<String>,
    /// A first command for its shell or REPL, as in terminal_exec
    run: Option<String>,
    /// Return once that, or the program, has printed this
    until: Option<String>,
    regex: bool,
    timeout: Option<Word<Period>>,
    /// As in terminal_exec
    then: Vec<JsonObject>,
    /// Omit for a unique name and a session that closes when you disconnect. Named ones persist
    session: Option<String>,
    cwd: Option<PathBuf>,
    env: BTreeMap<String, String>,
    /// Default 80x24
    size: Option<Word<Size>>,
    /// Default pty; xvfb is a real xterm
    #[schemars(extend("enum" = ["pty", "tmux", "xvfb"]))]
    backend: Option<Word<Backend>>,
    shell: Option<String>,
    /// No rc files, minimal environment
    hermetic: bool,
    /// Keep exit codes and questions exact in each new shell: ssh, su, docker exec
    integrate: bool,
    /// Close a session of that name first
    replace: bool,
    /// Adopt this existing tmux pane (work:1.0, %3) instead; needs socket or socket_name
    target: Option<String>,
    /// As tmux -S
    socket: Option<PathBuf>,
    /// As tmux -L
    socket_name: Option<String>,
}

impl Tool for Launch {
    const NAME: &str = "terminal_launch";
    const DESCRIPTION: &str = "Start here: open a terminal with a shell or a program, and take \
        first steps in it. Returns its session name, state, and first screen or output.";
    type Output = View;

    async fn run(self, agent: &Agent) -> Result<View> {
        let adopts = self.target.is_some() || self.socket.is_some() || self.socket_name.is_some();
        let starts = !(self.command.is_empty() && self.env.is_empty())
            || self.cwd.is_some()
            || self.size.is_some()
            || self.shell.is_some()
            || self.hermetic
            || self.integrate;
        if adopts && (starts || self.target.is_none()) {
            return Err(Error::usage(
                "a pane is adopted as it is, by target and socket or socket_name",
                hint![
                    "pass only those and session; ",
                    Ls,
                    " with the same socket lists the targets"
                ],
            ));
        }
        let Self { run, until, regex, timeout, .. } = self;
        let (first, printed) = match (run, until) {
            (Some(command), until) => {
                (Some(Exec { command, until, regex, timeout, ..Exec::default() }.action()?), None)
            }
            (None, text @ Some(_)) => {
                let wait = Wait { text, regex, timeout, since: Some(0), ..Wait::default() };
                (None, Some(wait.condition()?))
            }
            (None, None) => (None, None),
        };
        let sequel = Sequel::read(self.then)?;
        let claim = if let Some(target) = self.target {
            let server = TmuxServer { socket: self.socket, socket_name: self.socket_name };
            agent.claim(self.session, Adopt { server, target, replace: self.replace }).await?
        } else {
            let text = |text: String| OsText(text.into());
            let open = Open {
                command: words(self.command).into_iter().map(text).collect(),
                env: self.env.iter().map(|(name, value)| text(format!("{name}={value}"))).collect(),
                cwd: self.cwd,
                size: self.size.map(|it| it.0),
                backend: self.backend.map(|it| it.0),
                shell: self.shell,
                hermetic: self.hermetic,
                integrate: self.integrate,
                replace: self.replace,
                ..Open::default()
            };
            agent.claim(self.session, open).await?
        };
        let session = claim.name.clone();
        agent.keep(claim);
        let steps = async {
            let view = match (first, printed) {
                (Some(command), _) => command.perform(&session).await,
                (_, Some(printed)) => printed.met(&session).await,
                // If an answer follows, its output starts with all that the program has printed.
                _ => (View::settled(&session).await)
                    .map(|view| View { span: (!adopts).then_some(0..0), ..view }),
            };
            Ok(View { is_new: true, ..sequel.follow(&session, view?).await? })
        };
        steps.await.map_err(|error| after(&[&format!("the launch of {session}")], error))
    }
}

/// A plain command line runs with no shell between, so that a missing program is an error.
fn words(command: Vec<String>) -> Vec<String> {
    let [line] = &command[..] else { return command };
    let is_plain = !line.contains(|ch| "|&;<>()$`*?[{~#\n".contains(ch));
    let words = shlex::split(line).filter(|_| is_plain);
    let words = words.filter(|words| words.first().is_none_or(|first| !first.contains('=')));
    words.unwrap_or_else(|| vec!["/bin/sh".into(), "-c".into(), line.clone()])
}
