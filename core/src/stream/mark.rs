use crate::shell::ShellKind;

/// What an integrated shell says about itself, as `OSC 133 ; LETTER ; ttydrive=NONCE ; FIELDS`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mark {
    /// `A`: a prompt is being drawn, perhaps again. `code` is the last command's.
    PromptStart { code: Option<i32> },
    /// `B`: the prompt is drawn and the shell reads a command. If it `announces`, it prints
    /// something of the user's before each line that it runs.
    PromptEnd { shell: ShellKind, announces: bool },
    /// `C`: the command's output starts.
    CommandStart,
    /// `D`: the command has ended.
    CommandEnd { code: Option<i32>, cwd: Option<String> },
    /// `E`: what follows is no longer the command's output.
    OutputEnd,
    /// `P`: the shell wants more of the command.
    Continuation,
}

impl Mark {
    /// Reads the text between `OSC` and its terminator. Without our nonce it is no mark.
    pub fn parse(payload: &[u8], nonce: &str) -> Option<Self> {
        let payload = String::from_utf8_lossy(payload.strip_prefix(b"133;")?);
        let mut fields = payload.splitn(4, ';');
        let letter = fields.next()?;
        if nonce.is_empty() || fields.next()?.strip_prefix("ttydrive=")? != nonce {
            return None;
        }
        let value = fields.next().unwrap_or_default();
        let detail = fields.next().filter(|detail| !detail.is_empty());
        Some(match letter {
            "A" => Self::PromptStart { code: value.parse().ok() },
            "B" => Self::PromptEnd { shell: ShellKind::named(value)?, announces: detail.is_some() },
            "C" => Self::CommandStart,
            "D" => Self::CommandEnd { code: value.parse().ok(), cwd: detail.map(str::to_owned) },
            "E" => Self::OutputEnd,
            "P" => Self::Continuation,
            _ => return None,
        })
    }
}
