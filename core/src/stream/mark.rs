use crate::shell::{Receipt, ShellKind, Traits};

/// What a marked shell says about itself: `OSC 133 ; LETTER ; ttydrive=NONCE.LEVEL ; VALUE ; DETAIL`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mark {
    /// `A`: a prompt is being drawn, perhaps again. `code` is the last command's.
    PromptStart { code: Option<i32> },
    /// `B`: the prompt is drawn and the shell reads a command.
    PromptEnd { kind: ShellKind, traits: Traits },
    /// `C`: the command's output starts. It `is_direct` if it did not go through standard error.
    CommandStart { is_direct: bool },
    /// `D`, or `L` if it is late: the command has ended. See [`Run`](crate::shell::Run).
    CommandEnd { code: Option<i32>, cwd: Option<String>, is_late: bool, is_traced: bool },
    /// `E`: what follows, up to the command's end, is the shell's own.
    Filler,
    /// `P`: the shell wants more of the command.
    Continuation,
    /// `R`, `F`, `T`, `O` or `N`.
    Receipt(Receipt),
    /// `U`: the command left this input unread, and the shell has taken it out of the terminal.
    Unread(Vec<u8>),
}

impl Mark {
    /// Reads the text between `OSC` and its terminator. Without our nonce it is no mark. Also
    /// returns the level of the shell that printed it.
    pub fn parse(payload: &[u8], nonce: &str) -> Option<(u32, Self)> {
        let payload = String::from_utf8_lossy(payload.strip_prefix(b"133;")?);
        let mut fields = payload.splitn(4, ';');
        let (letter, sender) = (fields.next()?, fields.next()?.strip_prefix("ttydrive=")?);
        let (claimed, level) = sender.split_once('.').unwrap_or((sender, "0"));
        if nonce.is_empty() || claimed != nonce {
            return None;
        }
        let (value, detail) =
            (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
        let mark = match letter {
            "A" => Self::PromptStart { code: value.parse().ok() },
            "B" => {
                Self::PromptEnd { kind: ShellKind::named(value)?, traits: Traits::parse(detail) }
            }
            "C" => Self::CommandStart { is_direct: value == "direct" },
            "D" | "L" => {
                let (code, options) = value.split_once(',').unwrap_or((value, ""));
                Self::CommandEnd {
                    code: code.parse().ok(),
                    cwd: (!detail.is_empty()).then(|| detail.to_owned()),
                    is_late: letter == "L",
                    is_traced: options.contains(['v', 'x']),
                }
            }
            "E" => Self::Filler,
            "P" => Self::Continuation,
            "R" => Self::Receipt(Receipt::Requested),
            "F" => Self::Receipt(Receipt::Spoilt),
            "T" => Self::Receipt(Receipt::Taken),
            "O" => Self::Receipt(Receipt::Occupied(detail.to_owned())),
            "N" => Self::Receipt(Receipt::Rejected),
            "U" => Self::Unread(
                detail.split(' ').filter_map(|hex| u8::from_str_radix(hex, 16).ok()).collect(),
            ),
            _ => return None,
        };
        Some((level.parse().ok()?, mark))
    }
}
