use crate::Sent;
use crate::ready::{LineModes, Prompt};
use crate::session::Record;
use crate::shell::{Phase, Run, ShellKind};

/// One line that was sent, and the circumstances that tell its echo from its output.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    /// The prompt that it was typed at.
    pub prompt: Option<Prompt>,
    pub typed: String,
    pub is_reply: bool,
    /// No Enter has followed its text, so no editor has echoed a line for it.
    pub lacks_enter: bool,
    /// It holds no command, so the shell reports the code of the one before.
    pub is_comment: bool,
    /// If its text went ahead of the Enter, the receipt for that, moved past any plain echo.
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
    /// It stands for whatever was running when an earlier owner went away.
    pub is_resumed: bool,
    /// The unmarked prompt at which it was seen to end.
    pub ended_at_prompt: Option<Prompt>,
    /// Its result has been handed out.
    pub collected: bool,
}

impl Exchange {
    pub fn at(prompt: Option<Prompt>, typed: &str) -> Self {
        Self { prompt, typed: typed.to_owned(), ..Self::default() }
    }

    pub fn resumed() -> Self {
        Self { is_resumed: true, is_reply: true, left_running_at: Some(0), ..Self::default() }
    }

    /// Stands for a command that was typed key by key, of which only the shell knows more.
    pub fn by_hand(record: &Record) -> Self {
        let typing = &record.typing;
        let is_since_input = |run: &Run| typing.at.is_some() && run.ended_at >= Some(typing.offset);
        let mut run = record.shell.last_run.clone().filter(is_since_input);
        let is_dash = record.shell.kind == Some(ShellKind::Dash) && !typing.echo.trim().is_empty();
        // An empty line runs nothing, and the shell repeats an older code.
        run.iter_mut()
            .filter(|run| run.started_at.is_none() && !is_dash)
            .for_each(|run| run.code = None);
        let is_idle = typing.at.is_none()
            || run.is_none() && matches!(record.shell.phase, Phase::Prompt { .. });
        let offset = if is_idle { record.transcript.end() } else { typing.offset };
        let offset = run.as_ref().and_then(|run| run.started_at).unwrap_or(offset);
        let typed = typing.echo.trim_end().to_owned();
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
        self.full_screen = record.is_full_screen();
        self.inputs = record.typing.count;
        if self.sent.secret {
            self.typed.clear();
        }
    }
}
