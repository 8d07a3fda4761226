//! The marks with which a shell that we have set up reports on itself.

use serde::{Deserialize, Serialize};

/// What a marked shell says about itself: `OSC 133 ; LETTER ; ttydrive=NONCE.LEVEL ; VALUE ; DETAIL`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mark {
    /// `A`: a prompt is being drawn, perhaps again.
    PromptStart {
        /// The last command's exit code.
        code: Option<i32>,
    },
    /// `B`: the prompt is drawn and the shell reads a command.
    PromptEnd {
        /// The shell's name, such as `bash`.
        shell: String,
        /// How it is set up.
        traits: ShellTraits,
    },
    /// `C`: the command's output starts.
    CommandStart {
        /// The mark went straight to the terminal, and not through standard error.
        is_direct: bool,
    },
    /// `D` or `L`: the command has ended.
    CommandEnd {
        /// Its exit code.
        code: Option<i32>,
        /// The shell's working folder.
        cwd: Option<String>,
        /// `L`: the next prompt has been drawn already.
        is_late: bool,
        /// The shell prints what it runs, as under `set -x`.
        is_traced: bool,
    },
    /// `E`: what follows, up to the command's end, is printed by the shell and not by the command.
    Filler,
    /// `P`: the shell wants more of the command.
    Continuation,
    /// `R`, `F`, `T`, `O` or `N`.
    Receipt(Receipt),
    /// `U`: the command left this input unread, and the shell has taken it out of the terminal.
    Unread(Vec<u8>),
    /// `W`: a line of what a far shell's watcher sees of the running command.
    Report(String),
}

/// What a shell answers while a command is handed to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Receipt {
    /// It waits for text from the terminal.
    Requested,
    /// That text did not arrive whole.
    Garbled,
    /// It has the whole command, and is going to run it.
    Taken,
    /// Its command line holds this text already, so it took nothing.
    Occupied(String),
    /// It will not run the command, which lacks its end or is malformed.
    Rejected,
}

/// What a shell says of itself at each prompt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShellTraits {
    /// Its marks are those of this release. A tmux session may have an earlier one's.
    pub is_current: bool,
    /// Its line editor fetches a command when it is sent a certain key.
    pub has_key: bool,
    /// It can read the session's files.
    pub reads_files: bool,
    /// It runs where the local kernel cannot show it, as behind ssh. So it hands back the input
    /// that a command leaves unread.
    pub is_far: bool,
    /// Its prompt does not reach the terminal.
    pub is_muted: bool,
    /// Its output goes through a pipe, and so may reach the terminal after its marks do.
    #[serde(default)]
    pub is_piped: bool,
    /// It is far, and reports whether each command waits for the terminal.
    #[serde(default)]
    pub is_watched: bool,
}

impl ShellTraits {
    fn parse(words: &str) -> Self {
        let has = |word| words.split(',').any(|it| it == word);
        Self {
            is_current: has("v2"),
            has_key: has("key"),
            reads_files: has("file"),
            is_far: has("far"),
            is_muted: has("muted"),
            is_piped: has("piped"),
            is_watched: has("watched"),
        }
    }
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
            "B" => Self::PromptEnd { shell: value.to_owned(), traits: ShellTraits::parse(detail) },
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
            "F" => Self::Receipt(Receipt::Garbled),
            "T" => Self::Receipt(Receipt::Taken),
            "O" => Self::Receipt(Receipt::Occupied(detail.to_owned())),
            "N" => Self::Receipt(Receipt::Rejected),
            "W" => Self::Report(value.to_owned()),
            "U" => Self::Unread(
                detail.split(' ').filter_map(|hex| u8::from_str_radix(hex, 16).ok()).collect(),
            ),
            _ => return None,
        };
        Some((level.parse().ok()?, mark))
    }
}
