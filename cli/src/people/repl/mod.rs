mod complete;
mod journal;
mod shell;

use std::io::IsTerminal;

use rustyline::error::ReadlineError;
use rustyline::{CompletionType, Config, Editor};
use ttydrive::operation::Printout;
use ttydrive::{Result, folders};

use self::complete::Completion;
use self::shell::{Next, Shell};
use super::terminal;
use crate::local::{Context, LocalCommand};
use crate::print::Emit;

const HISTORY_LINES: usize = 1000;

/// Type verbs at a prompt, with history, completion and a current session
///
/// `save FILE` writes what was done as a script. `reply -` asks for a password without showing it.
/// Text for a password prompt is kept out of the history and the script.
#[derive(clap::Args)]
pub struct Repl {}

impl LocalCommand for Repl {
    const NAME: &str = "repl";
    const EXAMPLE: &str = "ttydrive repl\nttydrive repl -s build";

    fn run(self, context: &Context) -> Result<u8> {
        let mut shell = Shell::new(context)?;
        let config = Config::builder().completion_type(CompletionType::List);
        let config = config.max_history_size(HISTORY_LINES).map_err(terminal::failed)?.build();
        let mut editor = Editor::with_config(config).map_err(terminal::failed)?;
        editor.set_helper(Some(Completion { command_line: context.grammar.command_line() }));
        let history = folders::config_file().with_file_name("history");
        let is_person = std::io::stdin().is_terminal();
        if is_person {
            // The REPL works without a history file, of which there is none at first.
            _ = history.parent().map(std::fs::create_dir_all);
            _ = editor.load_history(&history);
            Printout::lines("ttydrive: `help` lists the verbs, Tab completes, Ctrl+D leaves")
                .emit();
        }
        loop {
            let prompt = format!("{}> ", shell.session);
            let color = if terminal::has_color() { ";36" } else { "" };
            let text = match editor.readline(&(&prompt, &format!("\x1b[1{color}m{prompt}\x1b[0m")))
            {
                Ok(text) => text,
                Err(ReadlineError::Interrupted) => continue,
                Err(ReadlineError::Eof) => return Ok(if is_person { 0 } else { shell.last_code }),
                Err(cause) => return Err(terminal::failed(cause)),
            };
            // A paste can hold several lines.
            for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
                match shell.obey(line) {
                    Next::Quit => return Ok(0),
                    Next::Remember if is_person => {
                        _ = editor
                            .add_history_entry(line)
                            .and_then(|_| editor.append_history(&history));
                    }
                    Next::Remember | Next::Forget => {}
                }
            }
        }
    }
}
