//! Carries out the REPL's lines.

use std::ffi::OsString;
use std::io::{IsTerminal, Read};

use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio::signal::unix::{SignalKind, signal};
use ttydrive::{Error, Result};

use super::journal::{Journal, Verdict};
use crate::args::{self, Globals, Invocation};
use crate::caller::Caller;
use crate::host::{self, DEFAULT_SESSION};
use crate::operation::Request;
use crate::people::{link, terminal};
use crate::report::{self, Printed};
use crate::verbs::ls::{Listing, Ls};

/// The verbs whose `text` may be `-`, to be asked for without being shown.
const TYPING: [&str; 3] = ["reply", "type", "paste"];
const CTRL_C: u8 = 3;

/// What becomes of a line.
#[derive(PartialEq)]
pub enum Next {
    Remember,
    /// It may hold a password.
    Forget,
    Quit,
}

pub struct Shell {
    pub session: String,
    pub last_code: u8,
    json: bool,
    journal: Journal,
    runtime: Runtime,
}

impl Shell {
    pub fn new(globals: &Globals) -> Result<Self> {
        Ok(Self {
            session: globals.session.clone().unwrap_or(DEFAULT_SESSION.into()),
            last_code: 0,
            json: globals.json,
            journal: Journal::default(),
            runtime: host::runtime()?,
        })
    }

    pub fn obey(&mut self, line: &str) -> Next {
        let line = line.strip_prefix("ttydrive ").unwrap_or(line).trim_start();
        let words = shlex::split(line)
            .ok_or_else(|| Error::usage("a quote is not closed", "keep each command on one line"));
        let verb = line.split_whitespace().next().unwrap_or_default();
        words.and_then(|words| self.obey_words(line, words)).unwrap_or_else(|error| {
            self.show(report::failure(&error, verb, self.json));
            // A password is easily typed with no verb before it, or with a quote in it.
            if self.password_is_wanted() { Next::Forget } else { Next::Remember }
        })
    }

    fn obey_words(&mut self, line: &str, mut words: Vec<String>) -> Result<Next> {
        words
            .iter_mut()
            .take(1)
            .filter(|it| !it.starts_with('-'))
            .for_each(|it| it.make_ascii_lowercase());
        match Vec::from_iter(words.iter().map(String::as_str))[..] {
            [] => return Ok(Next::Forget),
            ["quit" | "exit"] => return Ok(Next::Quit),
            ["help" | "?"] => self.show(Printed::text(help())),
            ["use", name] => self.session = ttydrive::check_name(name).map(|()| name.into())?,
            ["save", file] if !file.starts_with('-') => {
                self.show(self.journal.save(file.as_ref(), false)?)
            }
            ["save", "--replace", file] | ["save", file, "--replace"] => {
                self.show(self.journal.save(file.as_ref(), true)?);
            }
            [own @ ("use" | "save" | "quit"), ..] | ["help", own @ ("use" | "save" | "quit")] => {
                return Err(Error::usage(format!("`{own}` takes other arguments"), "see `help`"));
            }
            _ => {
                let words = Vec::from_iter(words.into_iter().map(OsString::from));
                match args::parse(&words, &Caller::default())? {
                    (_, Invocation::Help(text)) => self.show(Printed::text(text)),
                    (_, Invocation::Local(_)) => self.run_child(&words)?,
                    (globals, Invocation::Operation(request)) => {
                        let asks = TYPING.contains(&request.verb())
                            && Caller::of_process(&words).reads_stdin;
                        return self.operate(line, &globals, request, asks);
                    }
                }
            }
        }
        Ok(Next::Remember)
    }

    fn operate(
        &mut self,
        line: &str,
        globals: &Globals,
        mut request: Box<dyn Request>,
        may_ask: bool,
    ) -> Result<Next> {
        let (verb, json) = (request.verb(), self.json || globals.json);
        let session = globals.session.clone().unwrap_or_else(|| self.session.clone());
        let mut params = request.params()?;
        let asks = may_ask && params["text"] == "-";
        if asks {
            params["text"] = read_unseen()?.into();
        }
        link::start_daemon()?;
        let (verdict, secret) = loop {
            match self.unless_interrupted(link::call(verb, params, Some(&session)))? {
                None => {
                    let remark = "stopped waiting; `interrupt` stops the program itself";
                    self.show(Printed::lines("\n").note(remark).code(report::STILL_RUNNING));
                    break (Verdict::Unfinished, TYPING.contains(&verb));
                }
                Some(Err(error)) => {
                    self.show(report::failure(&error, verb, json));
                    let sends_text = TYPING.contains(&verb) || matches!(verb, "exec" | "press");
                    // A reply that fails was meant for a prompt that is no longer there to be seen.
                    let secret = verb == "reply" || sends_text && self.password_is_wanted();
                    break (Verdict::of_error(verb, &error), secret);
                }
                Some(Ok(result)) => {
                    let next = request.follow_up(&result);
                    let printed = request.print(result.clone(), json)?;
                    if let Some(next) = next {
                        printed.emit();
                        (params, request) = (next.params()?, next);
                        continue;
                    }
                    let verdict = Verdict::of_result(&result, &printed);
                    self.show(match result["exit_code"].as_i64() {
                        Some(code) if printed.code != 0 && !json => {
                            printed.note(format!("exit code {code}"))
                        }
                        _ => printed,
                    });
                    break (verdict, was_secret(verb, &result));
                }
            }
        };
        if verdict == Verdict::Passed && matches!(verb, "open" | "adopt") {
            self.session.clone_from(&session);
        }
        if !(secret || asks) {
            self.journal.note(line, &session, verdict);
        } else if verdict != Verdict::Refused {
            self.journal.note_secret();
        }
        Ok(if secret && !asks { Next::Forget } else { Next::Remember })
    }

    /// A command such as `attach` takes over signals and the terminal, so it gets its own process.
    fn run_child(&mut self, words: &[OsString]) -> Result<()> {
        let status = self.runtime.block_on(async {
            // Ctrl+C is then the child's alone.
            let _interrupts = signal(SignalKind::interrupt())?;
            let mut command = tokio::process::Command::new(std::env::current_exe()?);
            command.args(words).env("TTYDRIVE_SESSION", &self.session).status().await
        });
        self.last_code =
            status.map_err(terminal::failed)?.code().map_or(report::BROKEN, |it| it as u8);
        Ok(())
    }

    /// `None` if the person presses Ctrl+C first.
    fn unless_interrupted<T>(&self, work: impl Future<Output = T>) -> Result<Option<T>> {
        self.runtime.block_on(async {
            let mut interrupts = signal(SignalKind::interrupt()).map_err(terminal::failed)?;
            tokio::select! {
                done = work => Ok(Some(done)),
                _ = interrupts.recv() => Ok(None),
            }
        })
    }

    fn password_is_wanted(&self) -> bool {
        let listed = self.runtime.block_on(link::ask(Ls::default(), None));
        matches!(listed, Ok(Listing::Sessions(all)) if all.iter().any(|it| it.secret))
    }

    /// The next prompt starts on a line of its own.
    fn show(&mut self, printed: Printed) {
        let stdout = Printed::lines(printed.stdout).stdout;
        self.last_code = Printed { stdout, ..printed }.emit();
    }
}

fn was_secret(verb: &str, result: &Value) -> bool {
    // In a command's result, `secret` says that it now asks for a password.
    let field = if matches!(verb, "type" | "paste" | "press") { "secret" } else { "sent_secret" };
    result[field] == true
}

/// Reads a line from the person without showing it.
fn read_unseen() -> Result<String> {
    let stdin = std::io::stdin();
    let usual =
        stdin.is_terminal().then(|| tcgetattr(&stdin)).transpose().map_err(terminal::failed)?;
    if let Some(mut unseen) = usual.clone() {
        unseen.local_modes -= LocalModes::ECHO | LocalModes::ISIG;
        // Ctrl+C ends the line, so that no signal can leave the echo off.
        unseen.special_codes[SpecialCodeIndex::VEOL] = CTRL_C;
        tcsetattr(&stdin, OptionalActions::Now, &unseen).map_err(terminal::failed)?;
        _ = terminal::write("text (hidden): ");
    }
    let (mut line, mut end) = (Vec::new(), None);
    for byte in stdin.lock().bytes().map_while(std::io::Result::ok) {
        if matches!(byte, b'\n' | CTRL_C) {
            end = Some(byte);
            break;
        }
        line.push(byte);
    }
    if let Some(usual) = usual {
        tcsetattr(&stdin, OptionalActions::Now, &usual).map_err(terminal::failed)?;
        terminal::write("\n")?;
    }
    let line = String::from_utf8(line).ok().filter(|_| end == Some(b'\n'));
    line.ok_or_else(|| Error::refused("nothing was sent", "type the text in UTF-8, then Enter"))
}

fn help() -> String {
    let command_line = args::command_line();
    let verbs = command_line.get_subcommands().filter(|it| it.get_name() != "repl");
    let verbs =
        verbs.map(|it| vec![it.get_name().into(), it.get_about().unwrap_or_default().to_string()]);
    let own = super::OWN_VERBS
        .map(|(verb, arguments, about)| vec![format!("{verb} {arguments}"), about.into()]);
    report::table(&Vec::from_iter(verbs)) + "\n" + &report::table(&own)
}
