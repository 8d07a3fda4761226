//! What the companion knows, and what the person has selected.

use std::sync::Arc;

use ttydrive::operations::World;
use ttydrive::patterns::{self, Kind};
use ttydrive::queue::{Entry, Stage};
use ttydrive::{Screen, Status};

use super::dialog::Dialog;
use crate::people::viewport::Viewport;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Sessions,
    Queue,
    Patterns,
}

impl Tab {
    pub const ALL: [Self; 3] = [Self::Sessions, Self::Queue, Self::Patterns];
}

/// A row of the Queue tab.
#[derive(Clone, Copy)]
pub enum Item<'a> {
    Action(&'a Entry),
    Password(&'a Status),
}

/// Names an [`Item`] while rows come and go around it.
#[derive(Clone, PartialEq)]
pub enum ItemId {
    Action(u64),
    Password(String),
}

impl<'a> Item<'a> {
    pub fn id(self) -> ItemId {
        match self {
            Self::Action(action) => ItemId::Action(action.id),
            Self::Password(session) => ItemId::Password(session.name.clone()),
        }
    }

    pub fn needs_person(self) -> bool {
        !matches!(self, Self::Action(Entry { question: None, .. }))
    }

    pub fn session(self) -> Option<&'a str> {
        match self {
            Self::Action(action) => action.session.as_deref(),
            Self::Password(session) => Some(&session.name),
        }
    }
}

/// A row of the Patterns tab.
#[derive(Clone, PartialEq)]
pub struct Rule {
    pub process: String,
    pub kind: Kind,
    pub regex: String,
    pub built_in: bool,
}

/// What came of the person's last command.
pub enum Notice {
    Done(String),
    Failed(String),
}

#[derive(Default)]
pub struct App {
    pub tab: Tab,
    pub world: Arc<World>,
    pub online: bool,
    pub dialog: Option<Dialog>,
    pub notice: Option<Notice>,
    /// The screen of the session that is [`previewed`](Self::previewed).
    pub preview: Option<Screen>,
    pub viewport: Viewport,
    pub session: Option<String>,
    pub item: Option<ItemId>,
    pub rule: usize,
    /// To be selected as soon as it is listed.
    pub expected: Option<Expected>,
}

/// A row that the person has just asked for.
pub enum Expected {
    Session(String),
    Rule(Rule),
}

impl App {
    /// Takes in news, which is `None` while no daemon runs. Returns whether something new needs the
    /// person.
    pub fn learn(&mut self, world: Option<Arc<World>>) -> bool {
        let asked = Vec::from_iter(self.questions().map(Item::id));
        let (row, rule) = (self.session_row().unwrap_or_default(), self.selected_rule());
        (self.online, self.world) = (world.is_some(), world.unwrap_or_default());
        if self.selected_session().is_none() {
            let sessions = &self.world.sessions;
            self.session = sessions.get(row).or(sessions.last()).map(|it| it.name.clone());
        }
        let is_new = |item: &Item<'_>| !asked.contains(&item.id());
        let has_news = self.questions().any(|item| is_new(&item));
        if !self.selected_item().is_some_and(|item| item.needs_person() || !has_news) {
            self.item = self.items().first().map(|item| item.id());
        }
        let rules = self.rules();
        let moved = rules.iter().position(|it| *it == rule && !rule.built_in);
        self.rule = moved.unwrap_or(self.rule.min(rules.len() - 1));
        self.select_expected();
        has_news
    }

    fn select_expected(&mut self) -> Option<()> {
        match self.expected.as_ref()? {
            Expected::Session(name) => self.session = Some(self.world.session(name)?.name.clone()),
            Expected::Rule(rule) => self.rule = self.rules().iter().position(|it| it == rule)?,
        }
        self.expected.take().map(drop)
    }

    /// Those that need the person first, then the pending, then the newest that completed.
    pub fn items(&self) -> Vec<Item<'_>> {
        let actions = || self.world.actions.iter();
        let is_over = |it: &&Entry| it.stage == Stage::Completed;
        let pending = actions().filter(|it| it.question.is_none() && !is_over(it));
        let others = pending.chain(actions().filter(is_over).rev());
        self.questions().chain(others.map(Item::Action)).collect()
    }

    pub fn questions(&self) -> impl Iterator<Item = Item<'_>> {
        let asking = self.world.actions.iter().filter(|it| it.question.is_some());
        let passwords = self.world.sessions.iter().filter(|it| it.secret);
        asking.map(Item::Action).chain(passwords.map(Item::Password))
    }

    /// The taught patterns, then the built-in ones.
    pub fn rules(&self) -> Vec<Rule> {
        let mut rules = Vec::new();
        let mut add = |process: &str, kind, regex: &str, built_in| {
            rules.push(Rule { process: process.into(), kind, regex: regex.into(), built_in });
        };
        for (process, taught) in &self.world.patterns {
            taught.all().for_each(|(kind, regex)| add(process, kind, regex, false));
        }
        patterns::built_in().for_each(|(names, regex)| add(names[0], Kind::Ready, regex, true));
        rules
    }

    pub fn session_row(&self) -> Option<usize> {
        self.world.sessions.iter().position(|it| Some(&it.name) == self.session.as_ref())
    }

    pub fn item_row(&self) -> Option<usize> {
        self.items().iter().position(|it| Some(it.id()) == self.item)
    }

    pub fn selected_session(&self) -> Option<&Status> {
        self.world.session(self.session.as_ref()?)
    }

    pub fn selected_item(&self) -> Option<Item<'_>> {
        Some(self.items()[self.item_row()?])
    }

    pub fn selected_rule(&self) -> Rule {
        self.rules().swap_remove(self.rule)
    }

    /// The session whose screen is shown.
    pub fn previewed(&self) -> Option<&Status> {
        match (&self.dialog, self.tab) {
            (Some(Dialog::Password { session, .. }), _) => self.world.session(session),
            (Some(Dialog::Server(_) | Dialog::Panes(_)), _) => None,
            (None, Tab::Queue) => self.world.session(self.selected_item()?.session()?),
            _ => self.selected_session(),
        }
    }

    /// Selects the session `steps` further on.
    pub fn step_session(&mut self, steps: isize) {
        let row = stepped(self.session_row(), steps, self.world.sessions.len());
        self.session = self.world.sessions.get(row).map(|it| it.name.clone());
    }

    /// Moves the selection in the tab's list.
    pub fn step(&mut self, steps: isize) {
        match self.tab {
            Tab::Sessions => self.step_session(steps),
            Tab::Queue => {
                let items = self.items();
                self.item =
                    items.get(stepped(self.item_row(), steps, items.len())).map(|it| it.id());
            }
            Tab::Patterns => self.rule = stepped(Some(self.rule), steps, self.rules().len()),
        }
    }
}

/// The row `steps` from `row`, round the ends of a list of `length`.
pub fn stepped(row: Option<usize>, steps: isize, length: usize) -> usize {
    row.and_then(|row| (row as isize + steps).checked_rem_euclid(length as isize)).unwrap_or(0)
        as usize
}
