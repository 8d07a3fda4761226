//! What a result needs of the screen, so that it shows a question and says nothing twice.

use ttydrive_term::emulator::CursorLine;
use ttydrive_term::stream::{moves_up, paints_screen};

use super::Outcome;
use crate::limits::LONG_OUTPUT;
use crate::ready::Readiness;
use crate::session::SessionState;
use crate::{DecidedBy, Row, Screen, ShownMenu, State};

/// What the terminal shows while a command is under way.
pub enum Showing {
    /// A drawing such as a menu, or anything at all while the state is unknown.
    Screen {
        screen: Screen,
        /// It is a full-screen program's, on either screen.
        is_painted: bool,
        /// See [`ShownMenu::read`].
        menu: Option<(ShownMenu, bool)>,
    },
    /// A question in plain lines.
    Question(CursorLine),
}

impl Showing {
    /// `raw` is the command's output. `None` if that says all there is to say.
    pub fn now(state: &mut SessionState, readiness: &Readiness, raw: &[u8]) -> Option<Self> {
        // As in gdb's text interface, where the answer is only painted.
        let is_full_screen_repl = !readiness.kernel.relayed
            && readiness.prompt.as_ref().is_some_and(|it| it.is_painted && !it.profile.is_shell());
        if !matches!(readiness.state, State::NeedsInput | State::Running) && !is_full_screen_repl {
            return None;
        }
        let (screen, raw) = (state.screen(), &raw[raw.len().saturating_sub(LONG_OUTPUT)..]);
        let asks = readiness.state == State::NeedsInput;
        let is_painted = screen.alternate || asks && paints_screen(raw);
        if is_painted || readiness.decided_by == DecidedBy::Unknown || is_drawn(&screen, raw) {
            let takes_keys = asks && readiness.kernel.modes.is_none_or(|modes| !modes.canonical);
            let own = takes_keys.then(|| state.without_earlier_rows(screen.clone()));
            let menu = own.and_then(|own| ShownMenu::read(&own));
            return Some(Self::Screen { screen, is_painted, menu });
        }
        (asks && readiness.prompt.is_none()).then(|| Self::Question(state.cursor_line()))
    }

    /// Adds to `outcome` what its output lacks.
    pub fn complete(self, outcome: &mut Outcome) {
        let output = &mut outcome.output;
        match self {
            Self::Screen { screen, is_painted, menu } => {
                let is_in_output = !is_painted && is_shown_by(output, &screen);
                let (menu, is_all) = menu.unzip();
                if !is_in_output && !screen.alternate {
                    leave_to_screen(outcome, &screen);
                }
                // Among lines, a menu lacks its question.
                let is_in_menu = is_painted && is_all == Some(true);
                outcome.screen = (!is_in_output && !is_in_menu).then(|| screen.text());
                outcome.menu = menu;
            }
            // Its start came before this output did.
            Self::Question(line) if !line.before.trim().is_empty() => {
                let start = line.before.trim_end().strip_suffix(output.trim_end());
                if !output.contains('\n') && start.is_some_and(|start| !start.trim().is_empty()) {
                    *output = line.before;
                }
            }
            Self::Question(line) => {
                if output.is_empty() && outcome.already_given > 0 {
                    *output = line.above + "\n";
                }
            }
        }
    }
}

/// Takes the lines that `screen` shows off the end of the outcome's output.
fn leave_to_screen(outcome: &mut Outcome, screen: &Screen) {
    let mut rows =
        screen.rows.iter().rev().flat_map(|row| backwards(&row.text()).collect::<Vec<_>>());
    let is_shown = |line: &&str| backwards(line).all(|ch| rows.next() == Some(ch));
    let shown: usize =
        outcome.output.split_inclusive('\n').rev().take_while(is_shown).map(str::len).sum();
    if shown > 0 {
        outcome.whole_output.get_or_insert_with(|| outcome.output.clone());
        outcome.output.truncate(outcome.output.len() - shown);
    }
}

/// The characters of `text` from the last to the first, without the blanks that wrapping changes.
fn backwards(text: &str) -> impl Iterator<Item = char> {
    text.chars().rev().filter(|ch| !ch.is_whitespace())
}

/// Whether the program has drawn a picture, such as a menu, as opposed to printing lines.
fn is_drawn(screen: &Screen, raw: &[u8]) -> bool {
    let below = &screen.rows[usize::from(screen.cursor.position.row) + 1..];
    !screen.cursor.visible || below.iter().any(|row| !row.text().is_empty()) || moves_up(raw)
}

/// Whether `output` ends as the screen does, from the last text at or above the cursor on.
fn is_shown_by(output: &str, screen: &Screen) -> bool {
    let above = &screen.rows[..=usize::from(screen.cursor.position.row)];
    let first = above.iter().rposition(|row| !row.text().is_empty()).unwrap_or(0);
    let shown: String = screen.rows[first..].iter().map(Row::text).collect();
    let mut printed = backwards(output);
    backwards(&shown).all(|ch| printed.next() == Some(ch))
}
