//! Confirming the item or button that a label names.

use tokio::time::Instant;

use super::dialogue::{Dialogue, Effect, Ending};
use super::moving::{Layout, Miss};
use super::typing::Typed;
use crate::form::{Field, Form, Menu, asks, has_keys_to_tick_and_confirm};
use crate::ready::timing::FRAME;
use crate::{Error, Result, hint};

/// How many items a refusal names.
const ITEMS_NAMED: usize = 12;

/// The label to head for first. There is none when a checklist is to be cleared.
pub fn first_of<'a>(labels: &[&'a str]) -> &'a str {
    labels.first().copied().unwrap_or_default()
}

impl Dialogue<'_> {
    pub async fn pick_button(&mut self, label: &str) -> Result<Ending> {
        let layout = Layout::SideBySide;
        let start = self.menu(&layout).unwrap_or_default();
        let miss = match start.find(label).len() {
            1 if self.move_to_label(&layout, label).await? => {
                return self.confirm_item(&layout, label).await;
            }
            1 => Miss::Unreachable,
            count => Miss::Fits(count),
        };
        Err(self.not_picked(&layout, &start, label, miss))
    }

    /// Confirms `label` among the words on `row`, once their selection has been seen to move.
    pub async fn pick_along_row(&mut self, row: usize, label: &str) -> Result<Ending> {
        let layout = Layout::AlongRow(row);
        let start = self.menu(&layout).unwrap_or_default();
        let neighbour = start.selected.checked_sub(1).unwrap_or(1);
        let can_move = start.find(label) != [start.selected]
            || self.move_to(&layout, |_| Some(neighbour)).await?;
        match can_move && self.move_to_label(&layout, label).await? {
            true => self.confirm_item(&layout, label).await,
            false => Err(self.not_picked(&layout, &start, label, Miss::Unreachable)),
        }
    }

    /// Confirms the one item of a menu that `labels` name, or ticks a checklist to match them.
    pub async fn pick_items(&mut self, labels: &[&str]) -> Result<Ending> {
        let (layout, start) = self.find_selection(first_of(labels)).await?;
        if start.ticks.is_some() {
            return self.tick_exactly(&layout, &start, labels).await;
        }
        if has_keys_to_tick_and_confirm(&self.session.own_screen()) {
            self.move_back(&layout, &start).await?;
            let hint = hint!["tick with ", Press, ", and confirm with ", ReplyWithEnter];
            return Err(self.refusal("it is a checklist whose ticks cannot be read", hint));
        }
        let [label] = labels else {
            self.move_back(&layout, &start).await?;
            let hint = hint!["give one label, or if it is a checklist with no boxes, use ", Press];
            return Err(self.refusal("the menu seems to take one item", hint));
        };
        // A list with a field beside it is narrowed by typing, however long it is.
        if start.find(label).is_empty() && self.has_filter() {
            match self.type_in(label).await? {
                Typed::Shown(_) => {
                    self.await_matches(label).await?;
                    return self.pick(&layout, None, label).await;
                }
                Typed::Stopped(ending) if self.form.is_none() => return Ok(ending),
                Typed::Hidden | Typed::Stopped(_) => {}
            }
        }
        self.pick(&layout, Some(&start), label).await
    }

    /// Picks from a list that has come up for what was typed.
    pub async fn pick_among_matches(&mut self, label: &str) -> Result<Ending> {
        self.await_matches(label).await?;
        let (layout, _) = self.find_selection(label).await?;
        self.pick(&layout, None, label).await
    }

    /// Whether the caret stands behind a prompt. One that was only left somewhere is no place to type,
    /// and letters could be hot keys.
    pub fn has_filter(&self) -> bool {
        let form = &self.asked.form;
        let is_prompted = |it: &Field| it.is_filter() || asks(&it.before) || form.is_filled_in();
        form.field.as_ref().is_some_and(|field| !field.before.is_empty() && is_prompted(field))
    }

    /// Waits for a list to be narrowed by what was typed, which may take it a moment.
    pub async fn await_matches(&mut self, label: &str) -> Result<()> {
        let session = self.session;
        let has_it = |form: &Form| {
            form.menu.as_ref().is_some_and(|it| !it.find(label).is_empty())
                || crate::form::Readings::of(&session.own_screen()).offer(label)
        };
        self.step("", Effect::Visible, has_it).await?;
        self.await_rest().await
    }

    /// Waits until the screen has stayed the same for as long as a reaction takes.
    pub async fn await_rest(&mut self) -> Result<()> {
        while Instant::now() < self.until {
            let before = self.form.clone();
            tokio::time::sleep(FRAME).await;
            if !self.step("", Effect::Doubtful, |form| Some(form) != before.as_ref()).await? {
                break;
            }
        }
        Ok(())
    }

    /// Confirms `label` in a list that was at first like `start`, or else has been narrowed to it.
    async fn pick(&mut self, layout: &Layout, start: Option<&Menu>, label: &str) -> Result<Ending> {
        let narrowed = self.menu(layout).unwrap_or_default();
        let found = match start.is_none() && narrowed.find(label).is_empty() {
            true => Err(Miss::Fits(0)),
            false => self.select(layout, label).await?,
        };
        let Err(miss) = found else { return self.confirm_item(layout, label).await };
        if let Some(start) = start {
            self.move_back(layout, start).await?;
        }
        Err(self.not_picked(layout, start.unwrap_or(&narrowed), label, miss))
    }

    /// Confirms the selection, which is on `label`. A radio button is first turned on.
    async fn confirm_item(&mut self, layout: &Layout, label: &str) -> Result<Ending> {
        let session = self.session;
        let is_chosen = |form: &Form| {
            layout.of(session, form).is_some_and(|it| {
                it.find(label) == [it.selected] && it.is_ticked(it.selected) != Some(false)
            }) && (form.has_default_button() || !matches!(layout, Layout::Stacked(_)))
        };
        if self.menu(layout).is_some_and(|it| it.is_ticked(it.selected) == Some(false)) {
            self.step(" ", Effect::Visible, is_chosen).await?;
        }
        self.confirm_list(layout, is_chosen).await
    }

    /// Why `label` was not picked from the menu that was at first like `start`.
    pub fn not_picked(&self, layout: &Layout, start: &Menu, label: &str, miss: Miss) -> Error {
        let mut cause = match miss {
            _ if self.form.is_none() => "the question went away".to_owned(),
            Miss::OutOfTime => "the time ran out before the whole list was seen".to_owned(),
            Miss::Unreachable => format!("the selection does not move to {label:?}"),
            Miss::Stuck => format!("the tick of {label:?} does not stay as it should be"),
            Miss::Fits(0) => format!("no item has the label {label:?}"),
            Miss::Fits(count) => format!("{count} items have the label {label:?}"),
        };
        let now = self.menu(layout);
        if let Some(now) =
            now.as_ref().filter(|now| !start.items.is_empty() && now.current() != start.current())
        {
            cause += &format!("; the selection is now on {:?}", now.current());
        }
        let shown = now.as_ref().or(self.asked.form.menu.as_ref()).unwrap_or(start);
        let items: Vec<_> = shown.items.iter().take(ITEMS_NAMED).collect();
        let hint = match miss {
            Miss::Fits(_) => {
                hint![format!("give a whole label, such as one of {items:?}, or use "), Press]
            }
            _ => hint!["see which keys the screen names, and use ", Press],
        };
        self.refusal(&cause, hint)
    }
}
