//! Moving a selection to the item that an answer names, one step at a time.

use std::collections::HashSet;

use tokio::time::Instant;

use super::dialogue::{Dialogue, Effect, Ending};
use super::typing::Typed;
use crate::form::{Form, Menu, Tick};
use crate::input::encode_key;
use crate::ready::timing::FRAME;
use crate::{Key, KeyCode, Result};

/// How many items a refusal names.
const LISTED: usize = 12;

#[derive(Clone, Copy)]
enum Layout {
    Stacked,
    SideBySide,
}

impl Layout {
    fn of(self, form: &Form) -> Option<&Menu> {
        match self {
            Self::Stacked => form.menu.as_ref(),
            Self::SideBySide => form.buttons.as_ref(),
        }
    }

    fn key(self, is_forward: bool) -> Key {
        Key::plain(match (self, is_forward) {
            (Self::Stacked, true) => KeyCode::Down,
            (Self::Stacked, false) => KeyCode::Up,
            (Self::SideBySide, true) => KeyCode::Right,
            (Self::SideBySide, false) => KeyCode::Left,
        })
    }
}

impl Dialogue<'_> {
    pub async fn pick_button(&mut self, label: &str) -> Result<Ending> {
        self.pick(Layout::SideBySide, label, false).await
    }

    pub async fn pick_item(&mut self, label: &str) -> Result<Ending> {
        let asked = self.asked.form.clone();
        let is_in_sight = asked.menu.as_ref().is_some_and(|menu| !menu.find(label).is_empty());
        // A list with a field beside it is narrowed by typing, however long it is.
        if !is_in_sight && asked.field.as_ref().is_some_and(|field| !field.before.is_empty()) {
            match self.type_in(label).await? {
                Typed::Shown(_) => return self.pick_among_matches(label).await,
                Typed::Stopped(ending) if self.form.is_none() => return Ok(ending),
                Typed::Hidden | Typed::Stopped(_) => {}
            }
        }
        self.pick(Layout::Stacked, label, true).await
    }

    /// Picks from a list that is being narrowed by what was typed, which may take it a moment.
    pub async fn pick_among_matches(&mut self, label: &str) -> Result<Ending> {
        let has_it = |form: &Form| form.menu.as_ref().is_some_and(|it| !it.find(label).is_empty());
        self.step("", Effect::Visible, has_it).await?;
        self.await_rest().await?;
        self.pick(Layout::Stacked, label, false).await
    }

    /// Waits until the screen has stayed the same for as long as a reaction takes.
    async fn await_rest(&mut self) -> Result<()> {
        while Instant::now() < self.until {
            let before = self.form.clone();
            tokio::time::sleep(FRAME).await;
            if !self.step("", Effect::Doubtful, |form| Some(form) != before.as_ref()).await? {
                break;
            }
        }
        Ok(())
    }

    async fn pick(&mut self, layout: Layout, label: &str, may_scroll: bool) -> Result<Ending> {
        let menu = |form: &Option<Form>| form.as_ref().and_then(|form| layout.of(form)).cloned();
        let start = menu(&self.form).unwrap_or_default();
        if !start.items.is_empty() && start.tick() == Some(Tick::Box) {
            let hint = "use `press` to move and tick, and `reply ''` to confirm";
            return Err(
                self.refusal("the items are to be ticked, so selecting one is no answer", hint)
            );
        }
        let is_found = self.seek(layout, label, may_scroll).await?;
        let is_off =
            menu(&self.form).is_some_and(|it| it.tick() == Some(Tick::Radio { is_on: false }));
        let is_chosen = |form: &Form| {
            let is_default_button = form.buttons.as_ref().is_none_or(|it| it.selected == 0);
            layout.of(form).is_some_and(|it| {
                it.find(label) == [it.selected]
                    && it.tick().is_none_or(|it| it == Tick::Radio { is_on: true })
            }) && (is_default_button || matches!(layout, Layout::SideBySide))
        };
        if is_found && is_off {
            self.step(" ", Effect::Visible, is_chosen).await?;
        }
        if is_found {
            return self.confirm(String::new(), is_chosen).await;
        }
        let count = menu(&self.form).map_or(0, |menu| menu.find(label).len());
        if may_scroll && !start.items.is_empty() {
            self.seek(layout, start.current(), true).await?;
        }
        let cause = match count {
            _ if self.form.is_none() => "the question went away".to_owned(),
            0 if Instant::now() >= self.until => {
                "the time ran out before the item was found".to_owned()
            }
            0 => "no item has that label".to_owned(),
            1 => "the selection does not move to that item".to_owned(),
            count => format!("{count} items have that label"),
        };
        let now = menu(&self.form)
            .filter(|now| !start.items.is_empty() && now.current() != start.current());
        let moved = now.map(|now| format!("; the selection is now on {:?}", now.current()));
        let cause = cause + &moved.unwrap_or_default();
        let shown =
            self.form.as_ref().and_then(|form| layout.of(form)).or(layout.of(&self.asked.form));
        let items: Vec<_> = shown.iter().flat_map(|menu| &menu.items).take(LISTED).collect();
        Err(self.refusal(
            &cause,
            &format!("give a whole label, such as one of {items:?}, or use `press`"),
        ))
    }

    /// Moves the selection until it is on `label`. If that is not in sight and the list
    /// `may_scroll`, it goes to one end and then the other.
    async fn seek(&mut self, layout: Layout, label: &str, may_scroll: bool) -> Result<bool> {
        let (mut tried, mut searches_forward) = (HashSet::new(), true);
        while let Some(menu) = self.form.as_ref().and_then(|form| layout.of(form)).cloned() {
            let is_forward = match menu.find(label)[..] {
                [at] if at == menu.selected => return Ok(true),
                [at] => at > menu.selected,
                [] if may_scroll && Instant::now() < self.until => searches_forward,
                _ => break,
            };
            if !tried.insert((menu.clone(), is_forward)) {
                if !std::mem::take(&mut searches_forward) {
                    break;
                }
                continue;
            }
            let key = encode_key(layout.key(is_forward), self.session.modes());
            let has_moved = |form: &Form| layout.of(form).is_some_and(|now| *now != menu);
            self.step(&key, Effect::Visible, has_moved).await?;
        }
        Ok(false)
    }
}
