//! Carries out the REPL's lines.

use std::ffi::OsString;
use std::io::{IsTerminal, Read};

use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};
use tokio::runtime::Runtime;
use tokio::signal::unix::{SignalKind, signal};
use ttydrive::operation::{
    CallSite, DEFAULT_SESSION, Input, Printout, Request, SessionUse, exit_code, table,
};
use ttydrive::operations::{Listing, Ls};
use ttydrive::{Error, Result};
use ttydrive_script::{Ending, Globals, Grammar, Invocation};
use ttydrive_server::daemon::Client;
use ttydrive_server::runtime;

use super::journal::{Entry, Journal};
use crate::local::Context;
use crate::people::{link, terminal};
use crate::print;
use crate::print::Emit;

/// What the REPL adds to the command line's verbs: name, arguments and meaning.
pub const OWN_VERBS: [(&str, &str, &str); 4] = [
    ("use", "NAME", "Make NAME the current session; `open -s NAME` does so too"),
    ("save", "[--replace] FILE", "Write what was done as a .tty script"),
    ("help", "[VERB]", "Show this, or a verb's options"),
    ("quit", "", "Leave, as Ctrl+D does; the sessions stay open"),
];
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
    grammar: Grammar,
    journal: Journal,
    runtime: Runtime,
}

impl Shell {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self {
            session: context.session.clone().unwrap_or(DEFAULT_SESSION.into()),
            last_code: 0,
            json: context.json,
            grammar: context.grammar,
            journal: Journal::default(),
            runtime: runtime()?,
        })
    }

    pub fn obey(&mut self, line: &str) -> Next {
        let line = line.strip_prefix("ttydrive ").unwrap_or(line).trim_start();
        let words = shlex::split(line)
            .ok_or_else(|| Error::usage("a quote is not closed", "keep each command on one line"));
        let verb = line.split_whitespace().next().unwrap_or_default();
        words.and_then(|words| self.obey_words(line, words)).unwrap_or_else(|error| {
            self.show(print::failure(&error, verb, self.json));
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
            ["help" | "?"] => self.show(Printout::text(help(self.grammar))),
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
                match self.grammar.parse(&words, &CallSite::default())? {
                    (_, Invocation::Help(text)) => self.show(Printout::text(text)),
                    (_, Invocation::Other(..)) => self.run_child(&words)?,
                    (globals, Invocation::Operation(request)) => {
                        let asks = CallSite::of_process(&words).reads_stdin;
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
        let session = globals.session.clone().unwrap_or_else(|| self.session.clone());
        let (effects, mut asks) = (request.effects(), false);
        if let Some(text) = request.text_mut().filter(|text| may_ask && *text == "-") {
            (*text, asks) = (read_unseen()?, true);
        }
        link::start_daemon()?;
        let (entry, secret) = self.carry_out(request, &session, self.json || globals.json)?;
        if entry == Entry::AsItIs && effects.session == SessionUse::Opens {
            self.session.clone_from(&session);
        }
        if !(secret || asks) {
            self.journal.note(line, &session, entry, self.grammar);
        } else if entry != Entry::LeftOut {
            self.journal.note_secret();
        }
        Ok(if secret && !asks { Next::Forget } else { Next::Remember })
    }

    /// Sends `request` and prints its result. Returns how to write it down, and whether it may have
    /// held a password.
    fn carry_out(
        &mut self,
        mut request: Box<dyn Request>,
        session: &str,
        json: bool,
    ) -> Result<(Entry, bool)> {
        let effects = request.effects();
        let response = loop {
            let response = match self
                .unless_interrupted(Client::watcher(Some(session)).send(&*request))?
            {
                Some(Ok(result)) => request.read(result)?,
                Some(Err(error)) => {
                    self.show(print::failure(&error, request.name(), json));
                    // A reply that fails was meant for a prompt that is no longer there to be seen.
                    let is_reply = effects.input == Input::Text && effects.passes_on_exit_code;
                    let has_text = effects.can_enter_password() || effects.input == Input::Command;
                    let secret = is_reply || has_text && self.password_is_wanted();
                    return Ok((Entry::from(&Ending::of_error(effects, error)), secret));
                }
                None => {
                    let remark = "stopped waiting; `interrupt` stops the program itself";
                    self.show(Printout::lines("\n").note(remark).code(exit_code::STILL_RUNNING));
                    return Ok((Entry::AsComment, effects.input == Input::Text));
                }
            };
            let Some(next) = response.follow_up() else { break response };
            print::response(&*response, json).emit();
            request = next;
        };
        let printout = print::response(&*response, json);
        let (ending, code) = (Ending::of_response(effects, &*response, &printout), printout.code);
        let tells_code = matches!(ending, Ending::Exited(_)) && !json;
        self.show(if tells_code { printout.note(format!("exit code {code}")) } else { printout });
        let has_text = effects.can_enter_password() || effects.input == Input::Command;
        Ok((Entry::from(&ending), has_text && response.password_offset().is_some()))
    }

    /// A command such as `attach` takes over signals and the terminal, so it gets its own process.
    fn run_child(&mut self, words: &[OsString]) -> Result<()> {
        let status = self.runtime.block_on(async {
            // Ctrl+C is then the child's alone.
            let _interrupts = signal(SignalKind::interrupt())?;
            let mut command =
                tokio::process::Command::new(ttydrive_core::os::process::own_executable()?);
            command.args(words).env("TTYDRIVE_SESSION", &self.session).status().await
        });
        self.last_code =
            status.map_err(terminal::failed)?.code().map_or(exit_code::BROKEN, |it| it as u8);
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
    fn show(&mut self, printed: Printout) {
        let stdout = Printout::lines(printed.stdout).stdout;
        self.last_code = Printout { stdout, ..printed }.emit();
    }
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

fn help(grammar: Grammar) -> String {
    let command_line = grammar.command_line();
    let verbs = command_line.get_subcommands().filter(|it| it.get_name() != "repl");
    let verbs =
        verbs.map(|it| vec![it.get_name().into(), it.get_about().unwrap_or_default().to_string()]);
    let own =
        OWN_VERBS.map(|(verb, arguments, about)| vec![format!("{verb} {arguments}"), about.into()]);
    table(&Vec::from_iter(verbs)) + "\n" + &table(&own)
}
