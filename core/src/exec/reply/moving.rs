//! Finding a menu's selection, and moving it one step at a time.

use std::collections::HashSet;

use tokio::time::Instant;

use super::dialogue::{Dialogue, Effect};
use crate::form::{Form, Menu, Readings, Selection, best_fit};
use crate::{Key, KeyCode, Result, Session, hint};

/// How many disabled rows in a run the selection is moved across.
const ROWS_CROSSED: usize = 8;

/// Where a menu's items are, and how its selection is told.
pub enum Layout {
    Stacked(Selection),
    SideBySide,
    /// Side by side on this row, though a look alone would not call it a menu.
    AlongRow(usize),
}

/// Why a label was not chosen.
#[derive(Clone, Copy)]
pub enum Miss {
    /// It fits this many items, and not one.
    Fits(usize),
    OutOfTime,
    Unreachable,
    /// Its tick does not change, or changes back.
    Stuck,
}

pub type Found<T = ()> = std::result::Result<T, Miss>;

impl Layout {
    pub fn of(&self, session: &Session, form: &Form) -> Option<Menu> {
        match self {
            Self::Stacked(selection) => selection.read(&session.own_screen()),
            Self::SideBySide => form.buttons.clone(),
            Self::AlongRow(row) => Menu::along_row(&session.own_screen(), *row),
        }
    }
}

impl Dialogue<'_> {
    /// Proves which item is selected by moving the selection, if it can towards `label`. Also
    /// returns the menu as it was before.
    pub async fn find_selection(&mut self, label: &str) -> Result<(Layout, Menu)> {
        let screen = self.session.own_screen();
        let guess = Readings::of(&screen).guess();
        let likely = guess.as_ref().and_then(|it| it.read(&screen));
        let is_forward = likely.as_ref().is_none_or(|menu| match menu.find(label)[..] {
            [at] if at != menu.selected => at > menu.selected,
            _ => menu.selected + 1 < menu.items.len(),
        });
        let is_lone = likely.as_ref().is_some_and(|menu| menu.items.len() == 1);
        let mut step = None;
        for is_forward in [is_forward, !is_forward] {
            if step.is_none() && !is_lone {
                step = self.watch_a_step(is_forward).await?;
            }
        }
        let proven = step.and_then(|(before, moved)| moved.proven(&before));
        let is_readable = likely.is_some_and(|menu| menu.ticks.is_some() || !menu.has_boxes());
        let selection = proven.or(guess.filter(|_| is_lone && is_readable));
        let found = selection.filter(|_| self.form.is_some()).and_then(|selection| {
            let start =
                selection.read(&screen).or_else(|| selection.read(&self.session.own_screen()));
            Some((Layout::Stacked(selection), start?))
        });
        found.ok_or_else(|| {
            let cause =
                "the screen does not show which item is selected, or its arrow keys move none";
            self.refusal(cause, hint!["look at it with ", Screen, ", and use ", Press])
        })
    }

    /// Presses an arrow key. Returns the readings before it, and those that have moved, if any.
    async fn watch_a_step(&mut self, is_forward: bool) -> Result<Option<(Readings, Readings)>> {
        let before = Readings::of(&self.session.own_screen());
        if before.is_empty() {
            return Ok(None);
        }
        let moved = self.step_readings(&before, is_forward).await?;
        if moved.is_empty() {
            return Ok(None);
        } else if !before.leave_doubt(&moved, is_forward) {
            return Ok(Some((before, moved)));
        }
        // If a second key does nothing, the list does not wrap round, which tells the way it went.
        let screen = self.session.own_screen();
        let again = self.step_readings(&moved, is_forward).await?;
        if self.session.own_screen() != screen {
            return Ok(Some((moved, again)));
        }
        let moved = before.went_along(&moved, is_forward);
        Ok(Some((before, moved)))
    }

    async fn step_readings(&mut self, before: &Readings, is_forward: bool) -> Result<Readings> {
        let session = self.session;
        let moved = || before.moved(&Readings::of(&session.own_screen()));
        let guess = before.guess();
        let is_off_the_list =
            |_: &Form| guess.as_ref().is_some_and(|it| it.read(&session.own_screen()).is_none());
        let arrows = [KeyCode::Down, KeyCode::Up];
        // A pointer on a row with no box must not make a plain menu of a checklist.
        let is_checklist = guess.as_ref().is_some_and(Selection::has_ticks);
        let has_moved =
            |form: &Form| !(moved().is_empty() || is_checklist && is_off_the_list(form));
        self.press_arrow(arrows, is_forward, has_moved, is_off_the_list).await?;
        Ok(moved())
    }

    /// Moves the selection to the one item that `label` fits best.
    pub async fn select(&mut self, layout: &Layout, label: &str) -> Result<Found> {
        let looseness = |menu: &Menu| best_fit(&menu.items, label).map(|(looseness, _)| looseness);
        // Short of an exact fit, a better one may be out of sight, so the whole list must be seen.
        let seen = self.survey(layout, |menu| looseness(menu) == Some(0)).await?;
        if self.menu(layout).is_none_or(|menu| looseness(&menu) != Some(0)) {
            let best = match seen.and_then(|seen| only_fit(&seen, label)) {
                Ok((best, _)) => best,
                Err(miss) => return Ok(Err(miss)),
            };
            self.scroll_until(layout, |menu| looseness(menu).is_some_and(|it| it <= best)).await?;
        }
        Ok(match self.menu(layout).map_or(0, |menu| menu.find(label).len()) {
            count @ 2.. => Err(Miss::Fits(count)),
            _ if self.move_to_label(layout, label).await? => Ok(()),
            _ => Err(Miss::Unreachable),
        })
    }

    /// The items of the whole list, or those passed until what is in sight `is_enough`. Some show a
    /// hint only while selected, so each is noted as it looks then.
    pub async fn survey(
        &mut self,
        layout: &Layout,
        is_enough: impl Fn(&Menu) -> bool,
    ) -> Result<Found<Vec<String>>> {
        let mut seen = HashSet::new();
        let note = |menu: &Menu| {
            seen.insert(menu.current().to_owned());
            is_enough(menu)
        };
        self.scroll_until(layout, note).await?;
        Ok(self.check_walk(layout).map(|()| Vec::from_iter(seen)))
    }

    /// Whether a walk through the list ended because the list did.
    pub fn check_walk(&self, layout: &Layout) -> Found {
        match self.menu(layout) {
            _ if Instant::now() >= self.until => Err(Miss::OutOfTime),
            None => Err(Miss::Unreachable),
            Some(_) => Ok(()),
        }
    }

    /// Moves the selection round the list, or to one end and then the other, until what is in sight
    /// `is_enough`.
    pub async fn scroll_until(
        &mut self,
        layout: &Layout,
        mut is_enough: impl FnMut(&Menu) -> bool,
    ) -> Result<bool> {
        for is_forward in [true, false] {
            let mut passed = HashSet::new();
            while let Some(menu) = self.menu(layout) {
                if is_enough(&menu) {
                    return Ok(true);
                } else if Instant::now() >= self.until || !passed.insert(menu.clone()) {
                    return Ok(false);
                } else if !self.move_on(layout, &menu, is_forward).await? {
                    break;
                }
            }
        }
        Ok(false)
    }

    /// Puts the selection back where it was at the `start`.
    pub async fn move_back(&mut self, layout: &Layout, start: &Menu) -> Result<()> {
        self.scroll_until(layout, |menu| !menu.find(start.current()).is_empty()).await?;
        self.move_to_label(layout, start.current()).await.map(drop)
    }

    pub async fn move_to_label(&mut self, layout: &Layout, label: &str) -> Result<bool> {
        let place = |menu: &Menu| if let [at] = menu.find(label)[..] { Some(at) } else { None };
        self.move_to(layout, place).await
    }

    /// Moves the selection until it is at the `place` of an item that is in sight.
    pub async fn move_to(
        &mut self,
        layout: &Layout,
        place: impl Fn(&Menu) -> Option<usize>,
    ) -> Result<bool> {
        let mut passed = HashSet::new();
        while let Some(menu) = self.menu(layout).filter(|menu| passed.insert(menu.clone())) {
            let Some(at) = place(&menu) else { break };
            if at == menu.selected {
                return Ok(true);
            }
            self.move_on(layout, &menu, at > menu.selected).await?;
        }
        Ok(false)
    }

    /// Presses an arrow key at `menu`, and returns whether that has changed it.
    async fn move_on(&mut self, layout: &Layout, menu: &Menu, is_forward: bool) -> Result<bool> {
        let arrows = match layout {
            Layout::Stacked(_) => [KeyCode::Down, KeyCode::Up],
            Layout::SideBySide | Layout::AlongRow(_) => [KeyCode::Right, KeyCode::Left],
        };
        let session = self.session;
        let has_moved = |form: &Form| layout.of(session, form).is_some_and(|now| now != *menu);
        let is_off_the_list = |form: &Form| layout.of(session, form).is_none();
        self.press_arrow(arrows, is_forward, has_moved, is_off_the_list).await
    }

    /// Presses the first of `arrows`, or else the second, and returns whether the selection
    /// `has_moved`. Some lists let it rest on a disabled row, which is no item. It is then taken on
    /// to the next item, or back if there is none.
    async fn press_arrow(
        &mut self,
        arrows: [KeyCode; 2],
        is_forward: bool,
        has_moved: impl Fn(&Form) -> bool,
        is_off_the_list: impl Fn(&Form) -> bool,
    ) -> Result<bool> {
        let [on, back] = [!is_forward, is_forward].map(|at| self.key_of(arrows[usize::from(at)]));
        let mut crossed = 0;
        while crossed < ROWS_CROSSED {
            let screen = self.session.own_screen();
            if self.step(&on, Effect::Visible, &has_moved).await? {
                return Ok(true);
            } else if !self.form.as_ref().is_some_and(&is_off_the_list) {
                return Ok(false);
            } else if self.session.own_screen() == screen {
                break;
            }
            crossed += 1;
        }
        for _ in 0..crossed {
            self.step(&back, Effect::Visible, |form| !is_off_the_list(form)).await?;
        }
        Ok(false)
    }

    pub fn key_of(&self, code: KeyCode) -> String {
        self.session.key_for(Key::plain(code), &self.asked.kernel)
    }

    pub fn menu(&self, layout: &Layout) -> Option<Menu> {
        layout.of(self.session, self.form.as_ref()?)
    }
}

/// How loosely `label` fits the one of `items` that it names, and that item.
pub fn only_fit(items: &[String], label: &str) -> Found<(usize, String)> {
    match best_fit(items, label) {
        Some((looseness, places)) if let [at] = places[..] => Ok((looseness, items[at].clone())),
        other => Err(Miss::Fits(other.map_or(0, |(_, places)| places.len()))),
    }
}
