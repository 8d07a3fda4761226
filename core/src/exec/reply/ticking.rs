//! Ticking a checklist so that exactly the named items end up ticked.

use std::collections::HashMap;

use super::choosing::first_of;
use super::dialogue::{Dialogue, Effect, Ending};
use super::moving::{Found, Layout, Miss, only_fit};
use super::typing::Typed;
use crate::form::{Form, Menu, TickKind, best_fit, says_enter_ticks};
use crate::{KeyCode, Result, hint};

/// How often one item is toggled. Ticking a group may undo what was done to its members.
const TRIES: usize = 2;

/// All items of a list, and those that are to be ticked.
struct Goal {
    all: Vec<String>,
    wanted: Vec<String>,
    /// Those that cannot be unticked without a wanted one: its group's heading, or its members.
    implied: Vec<String>,
    /// Ticking comes first, for a list that must keep one item ticked, until a list proves to have a
    /// maximum.
    unticks_first: bool,
}

impl Goal {
    /// Whether `item` is to be ticked. It may lack the hint that it has while it is selected.
    fn wants(&self, item: &str) -> bool {
        let has_hint =
            |full: &String| full.strip_prefix(item).is_some_and(|it| it.starts_with(' '));
        match self.all.iter().any(|it| it == item) {
            true => self.wanted.iter().any(|it| it == item),
            false => self.wanted.iter().any(has_hint),
        }
    }

    fn count_wanted_ticks(&self, menu: &Menu) -> usize {
        let ticked = (0..menu.items.len()).filter(|at| menu.is_ticked(*at) == Some(true));
        ticked.filter(|at| self.wants(&menu.items[*at])).count()
    }

    /// The nearest item in sight whose tick is wrong.
    fn next_wrong(&self, menu: &Menu) -> Option<usize> {
        let wrong = (0..menu.items.len())
            .filter(|at| menu.is_ticked(*at) != Some(self.wants(&menu.items[*at])))
            .filter(|at| !self.implied.contains(&menu.items[*at]));
        wrong.min_by_key(|at| {
            (menu.is_ticked(*at) != Some(self.unticks_first), at.abs_diff(menu.selected))
        })
    }
}

impl Dialogue<'_> {
    pub async fn tick_exactly(
        &mut self,
        layout: &Layout,
        start: &Menu,
        labels: &[&str],
    ) -> Result<Ending> {
        if labels.is_empty()
            && (start.ticks_counted().is_some() || says_enter_ticks(&self.session.own_screen()))
        {
            self.move_back(layout, start).await?;
            let cause = "with nothing ticked, this list takes its selected item";
            return Err(self.refusal(cause, hint!["to leave it, use ", Press, " or ", Interrupt]));
        }
        let done = match start.ticks_counted() {
            Some(0) if self.has_filter() => self.tick_by_filter(layout, labels).await?,
            _ => self.tick_by_walking(layout, start, labels).await?,
        };
        let ticked = done.map_err(|(label, miss)| self.not_picked(layout, start, &label, miss))?;
        let session = self.session;
        let is_right = |form: &Form| {
            form.has_default_button() && layout.of(session, form).is_some_and(|it| it == ticked)
        };
        self.confirm_list(layout, is_right).await
    }

    /// Goes through the whole list, since any item may be ticked. Returns it as it is then.
    async fn tick_by_walking(
        &mut self,
        layout: &Layout,
        start: &Menu,
        labels: &[&str],
    ) -> Result<Ticked> {
        let all = match self.survey(layout, |_| false).await? {
            Ok(all) => all,
            Err(miss) => return Ok(Err((first_of(labels).to_owned(), miss))),
        };
        let mut wanted = Vec::new();
        for label in labels {
            let found = match start.find(label).len() {
                count @ 2.. if best_fit(&start.items, label).is_some_and(|it| it.0 == 0) => {
                    Err(Miss::Fits(count))
                }
                _ => only_fit(&all, label),
            };
            match found {
                Ok((_, item)) => wanted.push(item),
                Err(miss) => {
                    self.move_back(layout, start).await?;
                    return Ok(Err(((*label).to_owned(), miss)));
                }
            }
        }
        let scrolls = all.iter().any(|item| !start.items.iter().any(|it| item.starts_with(it)))
            || all.len() > start.items.len();
        let mut goal = Goal { all, wanted, implied: Vec::new(), unticks_first: false };
        let mut tries = HashMap::new();
        loop {
            if scrolls {
                self.scroll_until(layout, |menu| goal.next_wrong(menu).is_some()).await?;
            }
            let menu = match (self.check_walk(layout), self.menu(layout)) {
                (Ok(()), Some(menu)) => menu,
                (walk, _) => {
                    return Ok(Err((
                        first_of(labels).to_owned(),
                        walk.err().unwrap_or(Miss::Unreachable),
                    )));
                }
            };
            let Some(at) = goal.next_wrong(&menu) else {
                return self.rest_on_a_tick(layout, menu, &goal).await;
            };
            let item = menu.items[at].clone();
            let count = tries.entry(item.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count > TRIES {
                return Ok(Err((item, Miss::Stuck)));
            } else if !self.move_to(layout, |menu| goal.next_wrong(menu)).await? {
                return Ok(Err((item, Miss::Unreachable)));
            }
            let before = self.menu(layout).unwrap_or_default();
            if let Err(miss) = self.toggle(layout).await?
                && std::mem::replace(&mut goal.unticks_first, true)
            {
                return Ok(Err((item, miss)));
            }
            let has_undone = |now: Menu| {
                now.items.len() == before.items.len()
                    && goal.count_wanted_ticks(&now) < goal.count_wanted_ticks(&before)
            };
            if !goal.wants(&item) && self.menu(layout).is_some_and(has_undone) {
                goal.implied.push(item);
                tries.clear();
            }
        }
    }

    /// Moves the selection of `menu` to a ticked item, since in some lists Enter ticks the selected
    /// one.
    async fn rest_on_a_tick(&mut self, layout: &Layout, menu: Menu, goal: &Goal) -> Result<Ticked> {
        let Some(wanted) = goal.wanted.first().filter(|_| menu.ticks_counted().is_none()) else {
            return Ok(Ok(menu));
        };
        let nearest = |menu: &Menu| {
            let ticked = (0..menu.items.len()).filter(|at| menu.is_ticked(*at) == Some(true));
            ticked.min_by_key(|at| at.abs_diff(menu.selected))
        };
        let is_there = self.scroll_until(layout, |menu| nearest(menu).is_some()).await?
            && self.move_to(layout, nearest).await?;
        let menu = self.menu(layout).filter(|it| is_there && goal.next_wrong(it).is_none());
        Ok(menu.ok_or_else(|| (wanted.clone(), Miss::Unreachable)))
    }

    /// Ticks a finder's list, in which nothing is ticked yet. Its count vouches for the items that
    /// are out of sight, so it need not be walked.
    async fn tick_by_filter(&mut self, layout: &Layout, labels: &[&str]) -> Result<Ticked> {
        let mut count = 0;
        for label in labels {
            let is_exact = |menu: Menu| best_fit(&menu.items, label).is_some_and(|it| it.0 == 0);
            let is_filtered = !self.menu(layout).is_some_and(is_exact)
                && matches!(self.type_in(label).await?, Typed::Shown(_));
            if is_filtered {
                self.await_matches(label).await?;
            }
            let mut done = match self.menu(layout) {
                Some(_) => self.select(layout, label).await?,
                None => Err(Miss::Fits(0)),
            };
            let is_off = |menu: Menu| menu.is_ticked(menu.selected) == Some(false);
            if done.is_ok() && self.menu(layout).is_some_and(is_off) {
                (done, count) = (self.toggle(layout).await?, count + 1);
            }
            if is_filtered {
                self.clear_filter(label).await?;
            }
            if let Err(miss) = done {
                return Ok(Err(((*label).to_owned(), miss)));
            }
        }
        let menu = self.menu(layout).filter(|menu| menu.ticks_counted() == Some(count));
        Ok(menu.ok_or_else(|| (first_of(labels).to_owned(), Miss::Stuck)))
    }

    async fn clear_filter(&mut self, typed: &str) -> Result<()> {
        let keys = self.key_of(KeyCode::Backspace).repeat(typed.chars().count());
        let text = |form: &Form| form.field.as_ref().map(|field| field.before.clone());
        let empty = text(&self.asked.form);
        self.step(&keys, Effect::Visible, |form| text(form) == empty).await?;
        self.await_rest().await
    }

    /// Changes the tick of the selected item.
    pub async fn toggle(&mut self, layout: &Layout) -> Result<Found> {
        let Some(before) = self.menu(layout) else { return Ok(Err(Miss::Unreachable)) };
        let is_counted =
            matches!(&before.ticks, Some(it) if matches!(it.kind, TickKind::Counted(_)));
        let session = self.session;
        let has_changed = |form: &Form| {
            layout.of(session, form).is_some_and(|now| match is_counted {
                true => now.ticks_counted() != before.ticks_counted(),
                false => now.ticks != before.ticks && now.items.len() >= before.items.len(),
            })
        };
        let key = if is_counted { "\t" } else { " " };
        if self.step(key, Effect::Visible, has_changed).await? {
            return Ok(Ok(()));
        }
        // The key may have gone into a filter.
        let is_narrowed = |form: &Form| {
            layout.of(session, form).is_none_or(|it| it.items.len() < before.items.len())
        };
        if self.form.as_ref().is_some_and(is_narrowed) {
            let backspace = self.key_of(KeyCode::Backspace);
            self.step(&backspace, Effect::Visible, |form| !is_narrowed(form)).await?;
        }
        Ok(Err(Miss::Stuck))
    }
}

/// The list with its ticks right, or the label that stood in the way.
type Ticked = std::result::Result<Menu, (String, Miss)>;
