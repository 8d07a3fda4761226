//! Confirming a text for which a list of completions has come up, and not one of those.

use super::dialogue::{Dialogue, Effect, Ending};
use crate::form::{Field, Form};
use crate::{KeyCode, Result};

impl Dialogue<'_> {
    /// Whether the list that has come up for `text` holds only completions. Moving into such a list
    /// writes an item into the field, so Enter takes what the field shows. The move is undone.
    pub async fn is_only_completed(&mut self, empty: &Field, text: &str) -> Result<bool> {
        if empty.is_drawn || empty.is_filter() {
            return Ok(false);
        }
        self.await_rest().await?;
        let (session, check) = (self.session, self.check(text));
        let shows = |_: &Form| check.shows(&Form::read_field(&session.own_screen()), empty, text);
        let (down, up) = (self.key_of(KeyCode::Down), self.key_of(KeyCode::Up));
        let screen = session.own_screen();
        if !self.step(&down, Effect::Visible, |_| session.own_screen() != screen).await? {
            return Ok(false);
        }
        self.await_rest().await?;
        let is_written = self.form.as_ref().is_some_and(|form| !shows(form));
        let is_back = |form: &Form| shows(form) && (is_written || session.own_screen() == screen);
        Ok(self.step(&up, Effect::Visible, is_back).await? && is_written)
    }

    /// Confirms `text`. The first Enter may only close the list, and leave the question as it was.
    pub async fn confirm_past_completions(&mut self, empty: &Field, text: &str) -> Result<Ending> {
        let (session, check) = (self.session, self.check(text));
        let (echo, open) = (format!("{}{text}", empty.before), session.own_screen());
        let shows = |form: &Form| check.shows(form, empty, text);
        let ending = self.confirm(echo.clone(), shows).await?;
        let has_closed = |form: &Form| {
            let now = session.own_screen();
            let down_to_the_caret = ..=usize::from(open.cursor.position.row);
            shows(form)
                && now.cursor == open.cursor
                && now.rows.get(down_to_the_caret) == open.rows.get(down_to_the_caret)
                && now.rows.iter().skip(down_to_the_caret.end + 1).all(|row| row.text().is_empty())
        };
        if ending == Ending::Entered && self.step("", Effect::Visible, has_closed).await? {
            self.await_rest().await?;
            if self.form.as_ref().is_some_and(has_closed) {
                return self.confirm(echo, has_closed).await;
            }
        }
        // The question as it was answered is what a redraw is then waited for.
        self.form = Some(Form::read(&open));
        Ok(ending)
    }
}
