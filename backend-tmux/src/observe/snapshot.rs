//! A pane's state at one moment, and the bytes that draw it.

use std::fmt::Write;

use ttydrive_core::backend::Seed;
use ttydrive_core::os::process::random_hex;
use ttydrive_core::{Position, Size};

use super::lines::Lines;
use crate::client::{Command, PaneId, TmuxClient, TmuxError, TmuxResult};

/// The formats that say whether a mode is on, and the sequences that turn it on and off.
const MODES: &[(&str, &str, &str)] = &[
    ("cursor_flag", "", "[?25l"),
    ("wrap_flag", "", "[?7l"),
    ("insert_flag", "[4h", ""),
    ("keypad_cursor_flag", "[?1h", ""),
    ("keypad_flag", "=", ""),
    ("mouse_standard_flag", "[?1000h", ""),
    ("mouse_button_flag", "[?1002h", ""),
    ("mouse_all_flag", "[?1003h", ""),
    ("mouse_utf8_flag", "[?1005h", ""),
    ("mouse_sgr_flag", "[?1006h", ""),
    ("bracket_paste_flag", "[?2004h", ""),
];

const NUMBERS: &str = "#{pane_width} #{pane_height} #{cursor_x} #{cursor_y} #{history_size} \
    #{history_limit} #{alternate_on} #{?alternate_on,#{alternate_saved_x},0} \
    #{?alternate_on,#{alternate_saved_y},0} #{scroll_region_upper} #{scroll_region_lower} \
    #{origin_flag} #{pane_pipe} #{pane_dead}";

/// A pane whose program has set no title has the host's name for one.
const TITLE: &str = "#{?#{==:#{pane_title},#{host}},,#{pane_title}}";

/// How much of the scrollback a snapshot includes.
#[derive(Clone, Copy)]
pub enum Depth {
    /// Enough to find what is new since a recent snapshot.
    Recent,
    /// All of it, for finding what is new.
    Whole,
    /// All of it, for drawing.
    Drawn,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Snapshot {
    pub lines: Lines,
    /// Whether the pane had a pipe.
    pub piped: bool,
    pub dead: bool,
    /// The start of an escape sequence whose end tmux had not read.
    pub pending: String,
    history: String,
    screen: String,
}

impl Snapshot {
    /// Looks at `pane`. The command `then` runs before tmux reads any more of its output.
    pub async fn take(
        client: &TmuxClient,
        pane: PaneId,
        depth: Depth,
        then: Option<Command>,
    ) -> TmuxResult<Self> {
        let capture = |flags: &[&str]| pane.command("capture-pane").arg("-p").args(flags);
        let modes = MODES.iter().map(|(name, on, off)| format!("#{{?{name},{on},{off}}} "));
        let facts = format!("{NUMBERS}\n{}\n{TITLE}", modes.collect::<String>());
        let (plain, drawn) = match depth {
            Depth::Recent => ("-64", "-1"),
            Depth::Whole => ("-", "-1"),
            Depth::Drawn => ("-64", "-"),
        };
        let parts = [
            capture(&["-N", "-S", plain]),
            capture(&["-J", "-S", plain]),
            capture(&["-eJ", "-S", drawn, "-E", "-1"]),
            capture(&["-eJ"]),
            capture(&["-eN"]),
            capture(&["-eJaq"]),
            capture(&["-P"]),
            pane.command("display-message").args(["-p", &facts]),
        ];
        let token = random_hex::<8>();
        let divider = Command::new(["display-message", "-p", &token]);
        let parts = parts.into_iter().flat_map(|part| [part, divider.clone()]);
        let printed = client.run(&parts.chain(then).collect::<Vec<_>>()).await?;
        let parts: Vec<_> = printed.split(&format!("{token}\n")).collect();
        Self::parse(&parts, depth).ok_or_else(|| TmuxError::unexpected("to capture-pane"))
    }

    fn parse(parts: &[&str], depth: Depth) -> Option<Self> {
        let [rows, joined, history, screen, screen_rows, saved, pending, facts, ..] = *parts else {
            return None;
        };
        let [numbers, modes, title] = facts.lines().collect::<Vec<_>>().try_into().ok()?;
        let mut numbers = numbers.split(' ').map(str::parse::<usize>);
        let mut next = || numbers.next()?.ok();
        let [cols, height, col, row, history_size, history_limit] =
            [next()?, next()?, next()?, next()?, next()?, next()?];
        let [alternate, saved_col, saved_row, top, bottom, origin, piped, dead] =
            [next()?, next()?, next()?, next()?, next()?, next()?, next()?, next()?];

        let mut paint = String::new();
        let go_to =
            |col: usize, row: usize| format!("\x1b[{};{}H", row.min(height) + 1, col.min(cols) + 1);
        if alternate == 1 {
            paint += &draw_lines(saved);
            paint += &go_to(saved_col, saved_row);
            paint += "\x1b[?1049h";
            for (index, text) in screen_rows.lines().enumerate() {
                paint += &(go_to(0, index) + text);
            }
        } else {
            paint += &draw_lines(screen);
        }
        _ = write!(paint, "\x1b[m\x0f\x1b[{};{}r", top + 1, bottom + 1);
        let line = if origin == 1 { row.saturating_sub(top) } else { row };
        paint += if origin == 1 { "\x1b[?6h" } else { "" };
        paint += &match screen_rows.lines().nth(row).filter(|_| col >= cols) {
            // Only writing the last cell leaves the cursor about to wrap.
            Some(text) => go_to(0, line) + text + "\x1b[m\x0f",
            None => go_to(col, line),
        };
        modes.split_whitespace().for_each(|mode| _ = write!(paint, "\x1b{mode}"));
        if !title.is_empty() {
            _ = write!(paint, "\x1b]2;{title}\x07");
        }

        let size = Size::new(cols.try_into().ok()?, height.try_into().ok()?);
        let cursor = Position::new(col.try_into().ok()?, row.try_into().ok()?);
        let rows = Lines::rows(rows, joined);
        // Asked for a history that is empty, tmux gives the screen's first row.
        let has_history = history_size > 0 && matches!(depth, Depth::Drawn);
        Some(Self {
            lines: Lines {
                rows,
                size,
                cursor,
                history_size,
                history_limit,
                alternate: alternate == 1,
            },
            piped: piped == 1,
            dead: dead == 1,
            pending: pending.strip_suffix('\n').unwrap_or(pending).to_owned(),
            history: if has_history { draw_lines(history) + "\r\n" } else { String::new() },
            screen: paint,
        })
    }

    /// Whether the two screens look and behave alike.
    pub fn shows_the_same(&self, other: &Self) -> bool {
        self.screen == other.screen && self.lines.size == other.lines.size
    }

    /// What draws this state.
    pub fn seed(&self, keep_scrollback: bool, gap: bool) -> Seed {
        // tmux shifts to the second character set for line drawing.
        let paint = ["\x1b)0", &self.history, &self.screen].concat().into();
        Seed { size: self.lines.size, paint, keep_scrollback, gap }
    }
}

/// Draws captured lines one below the other, letting long ones wrap as they did.
fn draw_lines(captured: &str) -> String {
    // A style goes on from one line to the next, but its background must not fill a new row.
    let line_end = if captured.contains('\x1b') { "\x1b7\x1b[m\r\n\x1b8\r\x1b[B" } else { "\r\n" };
    captured.lines().collect::<Vec<_>>().join(line_end) + "\x1b[m\x0f"
}
