//! Typing a command at a shell that has no marks, and so cannot say what it got.

use std::time::Duration;

use super::command_line::KILL_LINE;
use super::{Exchange, ExchangeKind, not_run};
use crate::form::Form;
use crate::ready::timing::{ONE_KEY, OVERDUE, SHORT_REST};
use crate::ready::{Evidence, Prompt};
use crate::session::deadline;
use crate::shell::{armoured_line, plain_line};
use crate::{Result, Session};
use ttydrive_term::input::encode_paste;

/// A longer line may not fit on the screen.
const MAX_CHECKED: usize = 800;

impl Session {
    /// Enters `command`, after the keys of `prefix`, once the screen shows it unchanged. If an editor
    /// does change it, it is typed again as a quoted word.
    pub(super) async fn enter_unmarked(
        &self,
        prompt: Prompt,
        command: &str,
        prefix: &str,
    ) -> Result<()> {
        let exchange =
            |line: &str| Exchange::new(ExchangeKind::Command, Some(prompt.clone()), line);
        let keys = |line: &str| encode_paste(line, self.modes().bracketed_paste);
        let is_canonical = self.line_modes().is_some_and(|modes| modes.canonical);
        let mut prefix = prefix;
        for line in plain_line(command).into_iter().chain([armoured_line(command)]) {
            let is_last = !line.ends_with(command);
            if is_canonical || line.len() > MAX_CHECKED {
                return self
                    .enter(exchange(&line), format!("{prefix}{}\r", keys(&line)), None)
                    .await
                    .map(drop);
            }
            let sent =
                self.enter(exchange(&line), format!("{prefix}{}", keys(&line)), None).await?;
            if self.comes_to_show(&prompt, &line, sent.offset).await
                || is_last && self.shows_only_the_end(&line, sent.offset)
            {
                return self.enter(exchange(&line), "\r".to_owned(), Some(sent)).await.map(drop);
            }
            self.cancel_line().await?;
            prefix = KILL_LINE;
        }
        self.state().exchanges_mut().forget();
        Err(not_run("the shell's editor does not show it as it was typed")
            .with_screen(self.screen().text()))
    }

    /// Whether the editor, once it has dealt with what was sent at `offset`, shows just `line`.
    async fn comes_to_show(&self, prompt: &Prompt, line: &str, offset: u64) -> bool {
        let conclude = |evidence: Option<&Evidence>, is_last: bool| {
            let Form { field, .. } = Form::read_field(&self.screen());
            if field.is_some_and(|field| field.ends_with(&prompt.text, line)) {
                return Some(true);
            }
            let needed = if self.offset() > offset { SHORT_REST } else { OVERDUE };
            let has_settled = evidence.is_some_and(|it| it.is_steady && it.rest >= needed);
            (is_last || has_settled || self.has_ended()).then_some(false)
        };
        self.watch_until(Duration::ZERO, deadline(ONE_KEY), conclude).await
    }

    /// Whether the editor shows nothing, or has scrolled the start of `line` out of sight.
    fn shows_only_the_end(&self, line: &str, offset: u64) -> bool {
        let before = self.screen().line_before_cursor();
        self.offset() == offset
            || !before.contains("eval \"$(") && before.ends_with(&line[line.len() - 3..])
    }
}
