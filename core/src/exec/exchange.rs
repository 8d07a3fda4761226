use crate::Sent;
use crate::ready::{LineModes, Prompt};
use crate::session::Record;
use crate::shell::{Run, ShellKind};

/// One line that was sent, and the circumstances that tell its echo from its output.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    /// The prompt that it was typed at.
    pub prompt: Option<Prompt>,
    pub typed: String,
    pub is_reply: bool,
    /// It holds no command, so the shell reports the code of the one before.
    pub is_comment: bool,
    /// The receipt for its text, if that went ahead of the Enter.
    pub typed_from: Option<Sent>,
    pub sent: Sent,
    pub modes: Option<LineModes>,
    pub bracketed: bool,
    pub full_screen: bool,
    /// Where the output starts of the shell command that was running already.
    pub within: Option<u64>,
    /// The session's count of inputs, this one included.
    pub inputs: u64,
    /// The count of inputs when the caller was last told that it is still running.
    pub left_running_at: Option<u64>,
    /// The first command that a shell has finished since.
    pub run: Option<Run>,
    /// Its result has been handed out.
    pub collected: bool,
}

impl Exchange {
    pub fn at(prompt: Option<Prompt>, typed: &str) -> Self {
        Self { prompt, typed: typed.to_owned(), ..Self::default() }
    }

    /// Stands for a command that was typed key by key, of which only the shell knows more.
    pub fn by_hand(record: &Record) -> Self {
        let typing = &record.typing;
        let is_command =
            |run: &Run| run.started_at.is_some() || record.shell.kind == Some(ShellKind::Dash);
        let run = record
            .shell
            .last_run
            .clone()
            .filter(|run| run.ended_at >= Some(typing.offset) && is_command(run));
        let offset = typing.at.map_or(record.transcript.end(), |_| typing.offset);
        let offset = run.as_ref().and_then(|run| run.started_at).unwrap_or(offset);
        let (typed, run) = (typing.echo.trim_end().to_owned(), run.filter(|_| typing.at.is_some()));
        Self { run, typed, sent: Sent { offset, secret: false }, is_reply: true, ..Self::default() }
    }

    /// The prompt that should come back. Once the command has outlasted its caller's patience, it
    /// may well have started another shell, whose editor need not be like this one.
    pub fn prompt_to_expect(&self) -> Option<Prompt> {
        let prompt = self.prompt.clone()?;
        Some(Prompt { bracketed: prompt.bracketed && self.left_running_at.is_none(), ..prompt })
    }

    /// Whether its command has ended, and one typed by hand has run since.
    pub fn is_overtaken(&self, record: &Record) -> bool {
        let (Some(own), Some(last)) = (&self.run, &record.shell.last_run) else { return false };
        own != last && (last.started_at.is_some() || record.typing.submitted_at >= own.ended_at)
    }

    pub fn begin(&mut self, sent: Sent, modes: Option<LineModes>, record: &Record) {
        self.sent = self.typed_from.unwrap_or(sent);
        self.modes = modes;
        self.within = record.shell.run.started_at;
        self.bracketed = record.emulator.modes().bracketed_paste;
        self.full_screen = record.emulator.is_full_screen();
        self.inputs = record.typing.count;
        if self.sent.secret {
            self.typed.clear();
        }
    }
}
