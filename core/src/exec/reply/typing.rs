//! Typing an answer at a program that reads keys, and may act on any of them.
//!
//! The first key is a test. Only if it shows up in a field, or the field is one that shows nothing,
//! does the rest follow.

use super::dialogue::{Dialogue, Effect, Ending};
use crate::exec::command_line::KILL_LINE;
use crate::form::{Field, Form, Readings, asks, offers_keys, shows_a_document, yes_or_no};
use crate::{Key, KeyCode, Result, Session, hint};
use ttydrive_term::input::encode_key;

/// How many keys go out one by one, where each can be seen to be taken. Such a program may read a
/// fixed number of them, or throw away what waits when it reads the next.
pub const SINGLE_KEYS: usize = 256;
/// An answer of this many bytes may not fit on its row.
const LONG_TEXT: usize = 24;
/// The most Backspaces to send. Anything longer is a document, not a field.
const MAX_FILLED: usize = 4096;

/// How the typing of an answer ended.
pub enum Typed {
    /// All of it shows, in the field that looked like this when it was empty.
    Shown(Field),
    Hidden,
    Stopped(Ending),
}

impl<'a> Dialogue<'a> {
    pub async fn type_answer(&mut self, text: &str) -> Result<Ending> {
        let before = self.session.screen().text();
        match self.type_in(text).await? {
            Typed::Shown(empty) => {
                // A list of suggestions may have come up, and Enter would take the selected one.
                let suggestions = self.form.as_ref().and_then(|form| form.menu.as_ref());
                let is_new = |item: &&String| !before.contains(*item);
                let is_suggested =
                    |item: &String| item.to_lowercase().contains(&text.to_lowercase());
                let earlier = self.asked.form.field.clone().unwrap_or_default();
                let field = self.form.as_ref().and_then(|form| form.field.as_ref());
                let is_narrowed = field.is_some_and(|it| it.has_narrowed_a_list(&earlier, text))
                    && Readings::of(&self.session.own_screen()).offer(text);
                let has_list = is_narrowed
                    || suggestions.is_some_and(|menu| {
                        let mut new = menu.items.iter().filter(is_new);
                        new.any(|item| menu.items.len() > 1 || is_suggested(item))
                    });
                let check = self.check(text);
                if (has_list || field.is_some_and(|it| it.has_narrowed_a_list(&earlier, text)))
                    && self.is_only_completed(&empty, text).await?
                {
                    return self.confirm_past_completions(&empty, text).await;
                } else if has_list {
                    return self.pick_among_matches(text).await;
                }
                let shows = |form: &Form| match &form.field {
                    Some(field) if field.has_narrowed_a_list(&earlier, text) => false,
                    Some(field) if field.has_suggestion => check.is_overflowed(&empty, text),
                    _ => check.shows(form, &empty, text),
                };
                self.confirm(format!("{}{text}", empty.before), shows).await
            }
            Typed::Hidden => {
                let asked = self.asked.form.clone();
                self.confirm(String::new(), |form| is_unchanged(form, &asked)).await
            }
            Typed::Stopped(ending) => Ok(ending),
        }
    }

    /// Gets `text`, and nothing else, into the field.
    pub async fn type_in(&mut self, text: &str) -> Result<Typed> {
        let (asked, check) = (self.asked.form.clone(), self.check(text));
        // An escape sequence is one key.
        let first =
            text.char_indices().find(|(_, ch)| *ch != ' ').filter(|(_, ch)| !ch.is_control());
        let first = first.map_or(text.len(), |(at, ch)| at + ch.len_utf8());
        let unmarked =
            || Field::at_hidden_cursor(self.session.own_screen()).filter(Field::looks_empty);
        let mut empty = asked.field.clone().or_else(unmarked).unwrap_or_default();
        self.erase_hidden_answer().await?;

        let may_show_nothing = asked.asks_password && empty.masks() == 0;
        let effect = if may_show_nothing { Effect::Doubtful } else { Effect::Visible };
        let (key, screen) = (&text[..first], self.session.own_screen());
        // Where the content is selected, the first key takes its place.
        let starts = [Some(empty.clone()), empty.emptied()];
        let start = |form: &Form| starts.iter().flatten().find(|it| check.shows(form, it, key));
        let has_scrolled =
            |form: &Form| form.field.as_ref().is_some_and(|it| it.has_scrolled(&empty, key));
        let is_shown =
            self.step(key, effect, |form| start(form).is_some() || has_scrolled(form)).await?;
        // A default that the key has replaced needs no erasing.
        let rest = self.form.as_ref().filter(|_| is_shown).and_then(|form| {
            let rest =
                form.field.as_ref()?.without(key).filter(|it| empty.before.starts_with(&it.before));
            rest.filter(|_| !check.may_replace_line).or(start(form).cloned())
        });
        empty = rest.unwrap_or(empty);
        let is_hidden =
            !is_shown && empty.masks() == 0 && self.hides_its_answer(first == text.len());
        // Only a program that takes single keys leaves their echo to the kernel.
        let is_taken =
            first == text.len() && self.asked.kernel.modes.is_some_and(|modes| modes.echo);
        if !is_shown && !is_hidden || is_taken && self.pace.is_zero() {
            // A field for numbers may put its limit in the place of a digit.
            let field = self.form.as_ref().and_then(|form| form.field.as_ref());
            let is_altered = !is_taken && field.is_some_and(|it| it.has_grown_from(&empty));
            let is_cut_off = (first < text.len() || is_altered)
                && !offers_keys(&asked.question)
                && yes_or_no(text).is_none();
            let is_ignored = self.session.own_screen() == screen;
            let is_pending = !is_taken && field.is_some_and(|it| it.holds_pending(&empty, key));
            return Ok(self.stopped(&text[first..], is_ignored || is_cut_off || is_pending));
        }
        let mut typed = first;
        if self.form.as_ref().and_then(|form| form.field.as_ref()).is_some_and(|it| it.masks() > 0)
            && !key.ends_with(|ch: char| !ch.is_alphanumeric())
        {
            self.keep_secret();
        }
        if is_hidden {
            self.keep_secret();
            self.exchange.hidden_in = Some(asked.question.clone());
        } else if let Some(count) = self.keys_to_erase(&empty, text) {
            let Some(emptied) = self.erase(count).await? else {
                if count == 0 {
                    // The key has gone into an editor's text.
                    let keys = self.key_of(KeyCode::Backspace).repeat(key.chars().count());
                    self.step(&keys, Effect::Visible, |form| form.field == asked.field).await?;
                    let cause = "the text would join the editor's own, and was taken back";
                    return Err(self.refusal(cause, hint!["use ", Press, " or ", Type]));
                }
                return Ok(self.stopped(&text[first..], count != 1));
            };
            // In vi's insert mode, Backspace takes only what was typed.
            if emptied.holds_an_answer() {
                return Ok(self.stopped(text, true));
            }
            (empty, typed) = (emptied, 0);
        }

        let is_stepwise = self.asked.kernel.wait().is_some_and(|wait| wait.sole);
        while let Some(next) = text[typed..].chars().next() {
            let end = if is_stepwise && typed < SINGLE_KEYS {
                typed + next.len_utf8()
            } else {
                text.len()
            };
            let (keys, so_far) = (&text[std::mem::replace(&mut typed, end)..end], &text[..end]);
            let is_right = |form: &Form| {
                is_hidden && is_unchanged(form, &asked) || check.shows(form, &empty, so_far)
            };
            if !self.step(keys, Effect::Visible, is_right).await? {
                let field = self.form.as_ref().and_then(|form| form.field.as_ref());
                let is_same = field
                    .is_some_and(|it| it.label == empty.label || it.holds_pending(&empty, so_far));
                return Ok(self.stopped(&text[end..], is_same));
            }
        }
        let is_still_hidden =
            is_hidden && self.form.as_ref().is_some_and(|form| is_unchanged(form, &asked));
        Ok(if is_still_hidden { Typed::Hidden } else { Typed::Shown(empty) })
    }

    fn stopped(&self, unsent: &str, is_still_asking: bool) -> Typed {
        let is_still_asking = is_still_asking && self.form.is_some();
        Typed::Stopped(Ending::Stopped { unsent: unsent.chars().count(), is_still_asking })
    }

    pub fn check(&self, text: &str) -> FieldCheck<'a> {
        FieldCheck { session: self.session, may_replace_line: self.may_replace_line(text) }
    }

    /// Editors and pagers open a line of their own for a command such as `:wq` or `/word`.
    pub fn may_replace_line(&self, text: &str) -> bool {
        let form = &self.asked.form;
        // No answer starts with a colon, while one in a drawn field may well be a path.
        let is_a_command = text.starts_with(':')
            && self.asked.full_screen
            && form.buttons.is_none()
            && !asks(&form.question);
        text.starts_with([':', '/', '!'])
            && (!form.is_drawn() || is_a_command || self.is_in_a_document())
            && !self.asked.form.asks_password
            && !self.is_at_a_command_line(&self.session.own_screen())
    }

    /// Whether the only caret, if there is one, is that of an editor's text.
    pub fn is_in_a_document(&self) -> bool {
        let (form, screen) = (&self.asked.form, self.session.own_screen());
        shows_a_document(&screen)
            && !screen.cursor.visible
            && form.buttons.is_none()
            && !asks(&form.question)
    }

    /// Whether a key that changed nothing went into a field that shows nothing.
    fn hides_its_answer(&self, is_whole_answer: bool) -> bool {
        let asked = &self.asked.form;
        let is_label = asked.question.trim_end().ends_with([':', '：'])
            && !asked.question.contains(['[', '('])
            && asked.field.as_ref().is_none_or(|field| field.before == asked.question);
        // A menu ignores letters too, and takes the Enter for its selection.
        let has_no_choices = asked.real_menu().is_none() && asked.buttons.is_none();
        // One key that shows nothing may be all that the program wanted.
        let may_be_password = is_label
            && has_no_choices
            && !offers_keys(&asked.question)
            && !is_whole_answer
            && !self.asked.full_screen;
        // A caller who asks for a pause before the Enter has said that the program needs an Enter.
        let is_vouched_for =
            !self.pace.is_zero() && asked.menu.is_none() && asked.buttons.is_none();
        self.form.as_ref().is_some_and(|form| is_unchanged(form, asked))
            && (asked.asks_password || may_be_password || is_vouched_for)
    }

    /// The most Backspaces to send now that the first key of `text` shows, if any.
    fn keys_to_erase(&self, before: &Field, text: &str) -> Option<usize> {
        let Dialogue { asked, .. } = self;
        let now = self.form.as_ref()?.field.as_ref()?;
        let is_in_a_text = asked.full_screen && !before.is_drawn && asked.form.menu.is_none();
        let is_kernels_echo = asked.kernel.modes.is_some_and(|modes| modes.echo);
        let is_in_sight = asked.kernel.wait().is_some();
        let has_opened_a_line = self.may_replace_line(text) && text.starts_with(&now.before);
        let may_be_filled = !before.looks_empty() && !offers_keys(&before.before)
            || before.is_drawn && !before.before.is_empty();
        if is_kernels_echo || has_opened_a_line {
            None
        } else if is_in_a_text {
            // In an editor, erasing would go on into the text. Without a label, nothing bounds it.
            let content = now.after_label().map_or(0, |content| content.chars().count());
            (before.looks_filled() || now.has_text_after).then_some(content)
        } else if before.looks_filled()
            || now.has_text_after
            || is_in_sight && may_be_filled && !asked.form.asks_password
        {
            Some(MAX_FILLED)
        } else {
            // Behind a relay, a key that the program took at once looks like one that waits for its
            // Enter. One Backspace tells them apart: it erases only a key that waits, and otherwise
            // does no harm.
            let may_be_one_key = text.chars().count() == 1 || offers_keys(&before.before);
            (asked.kernel.relayed && may_be_one_key).then_some(1)
        }
    }

    /// Erases at most `most` characters, one at a time. Returns the field then, or `None` if
    /// nothing could be erased.
    async fn erase(&mut self, most: usize) -> Result<Option<Field>> {
        let field = |form: &Option<Form>| form.as_ref().and_then(|form| form.field.clone());
        let (backspace, end) = (self.key_of(KeyCode::Backspace), self.key_of(KeyCode::End));
        if let Some(before) = field(&self.form).filter(|field| field.has_text_after) {
            // The bound was counted from the caret, so it does not hold from the line's end.
            if most < MAX_FILLED {
                return Ok(None);
            }
            self.step(&end, Effect::Visible, |form| form.field.as_ref() != Some(&before)).await?;
        }
        for erased in 0..most {
            let Some(before) = field(&self.form) else { return Ok(None) };
            let is_due = most > 1 && (erased == 0 || before.looks_filled());
            let effect = if is_due { Effect::Visible } else { Effect::Doubtful };
            let is_shorter =
                |form: &Form| form.field.as_ref().is_some_and(|it| it.before != before.before);
            if !self.step(&backspace, effect, is_shorter).await? {
                return Ok(field(&self.form).filter(|_| erased > 0));
            }
        }
        Ok(field(&self.form).filter(|_| (1..MAX_FILLED).contains(&most)))
    }

    /// Empties a field that shows nothing, since it may hold a default or a rejected answer.
    async fn erase_hidden_answer(&mut self) -> Result<()> {
        let form = &self.asked.form;
        // The toolkits that draw buttons all know this key, which a plain reader may take for text.
        if form.asks_password
            && form.buttons.is_some()
            && form.field.as_ref().is_some_and(Field::looks_empty)
        {
            return self.step(KILL_LINE, Effect::Doubtful, |_| true).await.map(drop);
        }
        let question = Some(&self.asked.form.question);
        let earlier =
            self.session.state().exchange().filter(|it| it.hidden_in.as_ref() == question).cloned();
        // A program that reads keys by itself starts afresh, and may not know Backspace.
        let is_on_event_loop = self.asked.kernel.wait().is_none_or(|wait| !wait.sole);
        let backspace = encode_key(Key::plain(KeyCode::Backspace), self.session.modes());
        if let Some(earlier) = earlier.filter(|_| is_on_event_loop) {
            self.step(&backspace.repeat(earlier.length), Effect::Doubtful, |_| true).await?;
        }
        Ok(())
    }
}

/// Tells whether a field shows a text.
#[derive(Clone, Copy)]
pub struct FieldCheck<'a> {
    session: &'a Session,
    may_replace_line: bool,
}

impl FieldCheck<'_> {
    pub fn shows(self, form: &Form, empty: &Field, text: &str) -> bool {
        let unmarked = || {
            let had_cursor = !empty.is_drawn && !empty.before.is_empty();
            had_cursor.then(|| Field::at_hidden_cursor(self.session.own_screen())).flatten()
        };
        let field = form.field.clone().or_else(unmarked);
        field.is_some_and(|field| field.shows(empty, text, self.may_replace_line))
            || self.is_overflowed(empty, text)
    }

    fn is_overflowed(self, empty: &Field, text: &str) -> bool {
        text.len() > LONG_TEXT && Field::is_overflowed(&self.session.own_screen(), empty, text)
    }
}

/// Whether `form` asks the same as `asked`. A complaint about an earlier answer may have gone.
fn is_unchanged(form: &Form, asked: &Form) -> bool {
    let label = |form: &Form| form.field.as_ref().map(|field| field.label.clone());
    form.question == asked.question && label(form) == label(asked) && form.buttons == asked.buttons
}
