//! Moving a selection to the item that an answer names, one step at a time.

use std::collections::HashSet;

use tokio::time::Instant;

use super::dialogue::{Dialogue, Effect, Ending};
use super::typing::Typed;
use crate::form::{Form, Menu, Tick, best_fit};
use crate::ready::timing::FRAME;
use crate::{Error, Key, KeyCode, Result, hint};

/// How many items a refusal names.
const ITEMS_NAMED: usize = 12;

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
        let start = self.menu(layout).unwrap_or_default();
        if !start.items.is_empty() && start.tick() == Some(Tick::Box) {
            let hint =
                hint!["use ", Press, " to move and tick, and ", ReplyWithEnter, " to confirm"];
            return Err(
                self.refusal("the items are to be ticked, so selecting one is no answer", hint)
            );
        }
        let is_stacked = matches!(layout, Layout::Stacked);
        let fitting = match start.find(label).len() {
            count @ 0 if !may_scroll => Some(count),
            count if !is_stacked => Some(count),
            _ => self.bring_into_sight(label).await?,
        };
        if fitting == Some(1) && self.move_to(layout, label).await? {
            return self.confirm_item(layout, label).await;
        }
        let in_sight = self.menu(layout).map_or(0, |menu| menu.find(label).len());
        // The search has moved the selection, so put it back.
        if may_scroll && !start.items.is_empty() {
            self.scroll_until(|menu| menu.items.iter().any(|it| it == start.current())).await?;
            self.move_to(layout, start.current()).await?;
        }
        Err(self.not_picked(layout, &start, fitting.map(|count| count.max(in_sight))))
    }

    /// Confirms the selection, which is on `label`. A radio button is first turned on.
    async fn confirm_item(&mut self, layout: Layout, label: &str) -> Result<Ending> {
        let is_chosen = |form: &Form| {
            let is_default_button = form.buttons.as_ref().is_none_or(|it| it.selected == 0);
            layout.of(form).is_some_and(|it| {
                it.find(label) == [it.selected]
                    && it.tick().is_none_or(|it| it == Tick::Radio { is_on: true })
            }) && (is_default_button || matches!(layout, Layout::SideBySide))
        };
        if self.menu(layout).is_some_and(|it| it.tick() == Some(Tick::Radio { is_on: false })) {
            self.step(" ", Effect::Visible, is_chosen).await?;
        }
        self.confirm(String::new(), is_chosen).await
    }

    /// Why nothing was picked from the menu that was at first like `start`. `fitting` is how many
    /// items the label fits, or `None` if not all were seen.
    fn not_picked(&self, layout: Layout, start: &Menu, fitting: Option<usize>) -> Error {
        let mut cause = match fitting {
            _ if self.form.is_none() => "the question went away".to_owned(),
            None => "the time ran out before the whole list was seen".to_owned(),
            Some(0) => "no item has that label".to_owned(),
            Some(1) => "the selection does not move to that item".to_owned(),
            Some(count) => format!("{count} items have that label"),
        };
        let now = self.form.as_ref().and_then(|form| layout.of(form));
        if let Some(now) =
            now.filter(|now| !start.items.is_empty() && now.current() != start.current())
        {
            cause += &format!("; the selection is now on {:?}", now.current());
        }
        let shown = now.or(layout.of(&self.asked.form));
        let items: Vec<_> = shown.iter().flat_map(|menu| &menu.items).take(ITEMS_NAMED).collect();
        let hint = hint![format!("give a whole label, such as one of {items:?}, or use "), Press];
        self.refusal(&cause, hint)
    }

    /// Scrolls to the item that `label` fits best, and returns how many items it fits that well.
    /// Short of an exact fit, a better one may be out of sight, so the whole list must be seen.
    /// `None` if time runs out first.
    async fn bring_into_sight(&mut self, label: &str) -> Result<Option<usize>> {
        let looseness = |menu: &Menu| best_fit(&menu.items, label).map(|(looseness, _)| looseness);
        // Some items show a hint only while selected, so each is noted as it looks then.
        let mut seen = HashSet::new();
        let is_exact = |menu: &Menu| {
            seen.insert(menu.current().to_owned());
            looseness(menu) == Some(0)
        };
        if self.scroll_until(is_exact).await? {
            return Ok(Some(1));
        } else if Instant::now() >= self.until {
            return Ok(None);
        }
        let Some((best, places)) = best_fit(&Vec::from_iter(seen), label) else {
            return Ok(Some(0));
        };
        let is_as_good = |menu: &Menu| looseness(menu).is_some_and(|it| it <= best);
        let is_settled = places.len() > 1 || self.scroll_until(is_as_good).await?;
        Ok(is_settled.then_some(places.len()))
    }

    /// Moves the selection round the list, or to one end and then the other, until what is in sight
    /// `is_enough`.
    async fn scroll_until(&mut self, mut is_enough: impl FnMut(&Menu) -> bool) -> Result<bool> {
        for is_forward in [true, false] {
            let mut passed = HashSet::new();
            while let Some(menu) = self.menu(Layout::Stacked) {
                if is_enough(&menu) {
                    return Ok(true);
                } else if Instant::now() >= self.until || !passed.insert(menu.clone()) {
                    return Ok(false);
                } else if !self.move_on(Layout::Stacked, &menu, is_forward).await? {
                    break;
                }
            }
        }
        Ok(false)
    }

    /// Moves the selection until it is on `label`, which is in sight.
    async fn move_to(&mut self, layout: Layout, label: &str) -> Result<bool> {
        let mut passed = HashSet::new();
        while let Some(menu) = self.menu(layout).filter(|menu| passed.insert(menu.clone())) {
            let [at] = menu.find(label)[..] else { break };
            if at == menu.selected {
                return Ok(true);
            }
            self.move_on(layout, &menu, at > menu.selected).await?;
        }
        Ok(false)
    }

    /// Presses an arrow key at `menu`, and returns whether that has changed it.
    async fn move_on(&mut self, layout: Layout, menu: &Menu, is_forward: bool) -> Result<bool> {
        let key = self.session.key_for(layout.key(is_forward), &self.asked.kernel);
        let has_moved = |form: &Form| layout.of(form).is_some_and(|now| now != menu);
        self.step(&key, Effect::Visible, has_moved).await
    }

    fn menu(&self, layout: Layout) -> Option<Menu> {
        layout.of(self.form.as_ref()?).cloned()
    }
}
