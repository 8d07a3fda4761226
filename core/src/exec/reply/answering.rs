//! Which way an answer is given, by the kind of question on the screen.

use regex::regex;

use super::dialogue::{Dialogue, Effect, Ending};
use crate::exec::ExchangeKind;
use crate::form::{
    Field, Form, Legend, Menu, Readings, ShownMenu, asks, asks_for_a_key, asks_to_pick,
    has_set_answers, help_key, is_closed, lists_single_keys, offers_keys, yes_or_no,
};
use crate::limits::LONG_OUTPUT;
use crate::os::tty::LineModes;
use crate::ready::Evidence;
use crate::{Error, Format, Result, Row, Screen, hint};

/// The keys that a screen lists, and how they bear on its question.
struct Keys {
    legend: Legend,
    /// The question itself names them.
    are_its_own: bool,
    /// The question is answered with one of them.
    are_wanted: bool,
    /// Nothing but a sign asks, on a screen where each key is a command.
    are_commands: bool,
}

/// A question that a full screen has put on its last row, with no field to type in. Any list above it
/// is then out of use, and an arrow key would be taken for the answer.
fn question_on_the_last_row(screen: &Screen) -> Option<String> {
    let (row, cursor) = (screen.rows.last()?, screen.cursor);
    let (before, after) = row.cells.split_at_checked(cursor.position.col.into())?;
    let is_behind_it = usize::from(cursor.position.row) + 1 == screen.rows.len()
        && !before.is_empty()
        && after.iter().all(|cell| cell.is_space());
    let is_asked = screen.alternate && !cursor.visible && is_behind_it;
    Some(row.text())
        .filter(|text| is_asked && regex!(r"[\w')\]]\?( |$)").is_match(text))
        .filter(|_| Form::read_field(screen).field.is_none_or(|field| !field.is_filter()))
}

/// The one row of a full screen on which `label` stands beside a word that is lit, if no list has it.
fn row_with(label: &str, screen: &Screen) -> Option<usize> {
    let has_it =
        |row: &usize| Menu::along_row(screen, *row).is_some_and(|it| it.find(label).len() == 1);
    let rows = 0..if screen.alternate { screen.rows.len() } else { 0 };
    let [row] = Vec::from_iter(rows.filter(has_it))[..] else { return None };
    (!Readings::of(screen).offer(label)).then_some(row)
}

impl Dialogue<'_> {
    pub async fn answer(&mut self, text: &str) -> Result<Ending> {
        let screen = self.session.own_screen();
        self.answer_among(self.listed_keys(text, false, &screen), text, screen).await
    }

    async fn answer_among(
        &mut self,
        keys: Option<Keys>,
        text: &str,
        screen: Screen,
    ) -> Result<Ending> {
        let key = keys.as_ref().filter(|it| it.are_wanted).and_then(|it| it.legend.key_for(text));
        self.key = key.map(str::to_owned);
        let text = key.unwrap_or(text);
        (self.exchange.typed, self.exchange.length) = (text.to_owned(), text.chars().count());
        if self.asked.kernel.modes.is_some_and(|modes| modes.canonical) {
            return self.answer_in_line_mode(text).await;
        }
        let is_one_key = self.exchange.length == 1 || text.starts_with(char::is_control);
        if !is_one_key && text.contains(char::is_control) {
            let cause =
                "the program reads keys, and would take a tab or other control key for a command";
            return Err(self.refusal(
                cause,
                hint!["use ", Paste, ", and ", ReplyWithEnter, " if the screen shows it"],
            ));
        }
        if let Some(question) = question_on_the_last_row(&screen) {
            return match is_one_key || yes_or_no(text).is_some() && offers_keys(&question) {
                true => self.type_answer(text).await,
                false => Err(self.takes_any_key()),
            };
        }
        if !is_one_key
            && !self.asked.form.is_drawn()
            && self.asked.form.field.is_none()
            && self.asked.full_screen
        {
            self.await_caret().await?;
        }
        let form = self.asked.form.clone();
        let names_a_button = form.buttons.as_ref().is_some_and(|it| !it.find(text).is_empty());
        // A line with a bullet is a menu of one only where there is nowhere to type.
        let lone =
            form.menu.as_ref().filter(|it| form.field.is_none() && !it.find(text).is_empty());
        let has_place = form.field.as_ref().is_some_and(|it| it.is_drawn || !it.before.is_empty());
        let readings = Readings::of(&screen);
        // A look alone makes a menu of what has the answer among its items, or leaves nowhere to type.
        let is_styled = !is_one_key
            && (readings.offer(text) && !names_a_button
                || !has_place && ShownMenu::read(&screen).is_some());
        match form.real_menu().or(lone) {
            Some(menu) if !is_one_key || !menu.find(text).is_empty() => {
                self.pick_items(&[text]).await
            }
            _ if is_styled && self.key.is_none() => self.pick_items(&[text]).await,
            _ if !has_place && (names_a_button || form.buttons.is_some() && !is_one_key) => {
                self.pick_button(text).await
            }
            _ => match self.objection(text, &screen, keys.as_ref()).filter(|_| !is_one_key) {
                Some(cause) => {
                    Err(self
                        .refusal(cause, hint!["give the key itself, or use ", Press, " or ", Type]))
                }
                None => self.type_answer(text).await,
            },
        }
    }

    /// Like [`answer`](Self::answer), but `labels` can only name items, and are never typed as text.
    pub async fn choose(&mut self, labels: &[&str]) -> Result<Ending> {
        let (screen, form) = (self.session.own_screen(), self.asked.form.clone());
        let reads_keys = self.asked.kernel.modes.is_none_or(|modes| !modes.canonical);
        let has_menu = form.real_menu().is_some() || ShownMenu::read(&screen).is_some();
        if let [label] = labels {
            let keys = self.listed_keys(label, true, &screen).filter(|it| it.are_wanted);
            if let Some(Keys { legend, .. }) = &keys {
                if legend.is_key_and_other_label(label) {
                    let cause = format!("{label:?} is one item's key and another's text");
                    return Err(self.refusal(&cause, hint!["send the key with ", Reply]));
                }
                return match legend.key_for(label).is_some() || legend.has_key(label) {
                    true => self.answer_among(keys, label, screen).await,
                    false => Err(self.refusal(
                        &format!("no one item has the label {label:?}"),
                        format!("give a whole label, such as one of {:?}", legend.labels),
                    )),
                };
            } else if form.buttons.is_some()
                && !has_menu
                && form.menu.as_ref().is_none_or(|it| it.find(label).is_empty())
            {
                return self.pick_button(label).await;
            } else if reads_keys && let Some(row) = row_with(label, &screen) {
                return self.pick_along_row(row, label).await;
            }
        }
        if question_on_the_last_row(&screen).is_some() {
            return Err(self.takes_any_key());
        } else if !reads_keys || !Readings::of(&screen).has_a_list() {
            return Err(self.has_no_menu(labels, &screen));
        }
        self.pick_items(labels).await
    }

    fn has_no_menu(&self, labels: &[&str], screen: &Screen) -> Error {
        let legend = Legend::at_cursor(screen).unwrap_or_default();
        let keys: Option<Vec<_>> = labels.iter().map(|label| legend.key_for(label)).collect();
        match keys.filter(|keys| !keys.is_empty()) {
            Some(keys) => self.refusal(
                "the question does not say whether, or how, it takes the keys of its list",
                hint![format!("if it does, send {} with ", keys.join(" and ")), Reply],
            ),
            None => self.refusal(
                "the screen shows no menu with a selection",
                hint![
                    "answer with ",
                    Reply,
                    " or ",
                    Press,
                    "; at a numbered list, give the number"
                ],
            ),
        }
    }

    fn takes_any_key(&self) -> Error {
        let cause = "the last row asks for a single key, and could take any for an answer";
        self.refusal(cause, hint!["give the key itself, or use ", Press])
    }

    /// The keys that are listed for the question to which `text` is the answer. If that `is_a_label`,
    /// the caller has said that there is a list.
    fn listed_keys(&self, text: &str, is_a_label: bool, screen: &Screen) -> Option<Keys> {
        if self.asked.form.real_menu().is_some() {
            return None;
        }
        let Form { question, field, .. } = Form::read_field(screen);
        let help = help_key(&question).and_then(|key| Legend::in_help(&self.printed_since(0), key));
        let are_its_own = help.is_none();
        let own =
            || Legend::within_rows(&question, screen).or_else(|| Legend::under(&question, screen));
        if let Some(legend) = help.or_else(own) {
            // As in `(a)dd, (d)elete. Name of the item:`, which has gone on to something else.
            let are_wanted = !regex!(r"(?i-u)\. (\w+ )*name\b[\w ]*[:?] *$").is_match(&question);
            let are_its_own = are_its_own && are_wanted;
            return Some(Keys { legend, are_its_own, are_wanted, are_commands: false });
        }
        let legend = Legend::at_cursor(screen)?;
        let is_bare = |sign: &str| asks(sign) && !sign.contains(char::is_alphanumeric);
        let are_commands = self.asked.full_screen && field.is_some_and(|it| is_bare(&it.before));
        let are_wanted = are_commands
            || (asks_for_a_key(&question, &legend.keys, text)
                || is_a_label && asks_to_pick(&question))
                && self.is_unanswered(&legend, &question, screen);
        Some(Keys { legend, are_its_own: false, are_wanted, are_commands })
    }

    /// The newest output, from `offset` at the earliest.
    fn printed_since(&self, offset: u64) -> String {
        let since = offset.max(self.session.offset().saturating_sub(LONG_OUTPUT as u64));
        self.session.output(since, None, Format::Clean).output
    }

    /// Whether the list above `question` was printed for it. One that was there before the last
    /// input belongs to an earlier question, unless that same question is now asked again.
    fn is_unanswered(&self, list: &Legend, question: &str, screen: &Screen) -> bool {
        let last_input = self.session.state().typing().offset;
        let printed = self.printed_since(last_input);
        let mut above = screen.rows[..screen.cursor.position.row.into()].iter().map(Row::text);
        let is_asked_again = above
            .rfind(|row| !row.trim().is_empty())
            .is_some_and(|row| row.starts_with(question.trim_end()));
        // A full screen is not printed again, and loses what no longer applies.
        self.asked.full_screen
            || is_asked_again
            || list.labels.iter().all(|label| printed.contains(label))
    }

    /// Waits for a field to show. A caret that the program draws by itself may be blinking, and off
    /// just now.
    async fn await_caret(&mut self) -> Result<()> {
        let has_caret = |form: &Form| form.field.is_some();
        for _ in 0..2 {
            if self.step("", Effect::Visible, has_caret).await? {
                self.asked.form = self.form.clone().unwrap_or_default();
                break;
            }
        }
        Ok(())
    }

    /// Why the first letter of the word `text` must not be tried: it may be a command, or pick
    /// something that the word does not mean.
    fn objection(&self, text: &str, screen: &Screen, keys: Option<&Keys>) -> Option<&'static str> {
        let Form { question, field, .. } = &self.asked.form;
        let first = String::from_iter(text.chars().next());
        let is_item = |row: &Row| {
            let row = row.text();
            let label = row.rsplit_once([']', ')']).map_or(&*row, |(_, label)| label);
            label.trim_matches(|ch: char| !ch.is_alphanumeric()).eq_ignore_ascii_case(text)
        };
        let is_in_a_list = field.as_ref().is_none_or(|it| {
            it.before.ends_with(['(', '['])
                || !it.is_drawn && it.before.is_empty() && !asks(&it.label)
        });
        // An editor or pager that asks nothing takes each letter for a command.
        let has_text = |row: Option<&Row>| row.is_some_and(|row| !row.text().is_empty());
        let is_framed = has_text(screen.rows.first())
            && has_text(screen.rows[usize::from(screen.cursor.position.row) + 1..].last());
        let is_unasked = (self.asked.full_screen || is_framed)
            && !self.asked.form.is_drawn()
            && !self.asked.form.asks_password
            && !self.may_replace_line(text)
            && !asks(question)
            && !field.as_ref().is_some_and(|it| self.holds_the_last_reply(it))
            && !self.is_at_a_command_line(screen)
            && field.as_ref().is_some_and(|it| !it.is_drawn && !asks(&it.before));
        let is_in_a_document = self.is_in_a_document();
        if is_in_a_document && self.may_replace_line(text) {
            None
        } else if is_unasked || is_in_a_document {
            Some(
                "no question was recognised on the screen, and its program may take each letter for a command",
            )
        } else if keys.is_some_and(|it| it.are_its_own && it.legend.has_words_for_keys()) {
            None
        } else if keys.is_some_and(|it| it.legend.has_key(&first) && !it.legend.has_key(text)) {
            Some(
                "its first character is the key of an item, and it is not clear that this one is meant",
            )
        } else if yes_or_no(text).is_some() || keys.is_some_and(|it| it.legend.has_key(text)) {
            None
        } else if lists_single_keys(question)
            || self.may_take_one_key(text) && text.contains(char::is_alphabetic)
            || keys.is_some_and(|it| it.are_its_own || it.are_commands)
        {
            Some("the question takes a single key, and does not say which one stands for that")
        } else if field.is_none() && !asks(question)
            || is_in_a_list && screen.rows.iter().any(is_item)
        {
            Some("the screen shows neither a field to type in nor a selection to move")
        } else {
            None
        }
    }

    /// Whether the question has set answers, and either its terminal is set up as for reading one
    /// key, or `text` is none that it could mean.
    fn may_take_one_key(&self, text: &str) -> bool {
        let Evidence { kernel, form, bracketed, .. } = &self.asked;
        let (question, is_set_up) =
            (&form.question, kernel.modes.is_some_and(LineModes::suit_single_keys));
        (is_set_up && has_set_answers(question) || is_closed(question) && !question.contains(text))
            && !(*bracketed || self.may_replace_line(text) || form.is_drawn() || form.asks_password)
    }

    /// Whether `field` still shows the reply that was confirmed in it, which was thus rejected.
    fn holds_the_last_reply(&self, field: &Field) -> bool {
        let last = self.session.state().undisturbed_exchange().cloned();
        !self.asked.full_screen
            && !field.before.is_empty()
            && last.is_some_and(|it| it.kind == ExchangeKind::Reply && it.typed == field.before)
    }

    /// Whether the caret follows a label such as `Write file: ` on the last row, where editors ask and
    /// show no text.
    pub fn is_at_a_command_line(&self, screen: &Screen) -> bool {
        usize::from(screen.cursor.position.row) + 1 == screen.rows.len()
            && self.asked.full_screen
            && self.asked.form.is_filled_in()
    }
}
