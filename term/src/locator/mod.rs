//! Locators: what to look for on a screen, as plain data.

mod boxes;
mod explain;
mod resolve;
mod runs;
mod scope;
mod similar;
mod style_words;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::OnceLock;

pub use resolve::Resolution;
use schemars::JsonSchema;
pub use scope::Scope;
use serde::{Deserialize, Serialize};

use self::style_words::StyleWords;
use crate::limits::MAX_LOCATOR_DEPTH;
use crate::{Error, ErrorKind, Needle, Result, Step, hint};

/// What to look for on a screen.
///
/// The candidates are the matches of `text`, or those of the locator `of`. With neither, they are the
/// runs of cells that have the `style` or `link`, or else the area of `within` itself. The other
/// fields narrow them down, and `nth` or `last` then picks one.
///
/// ```
/// # use ttydrive_term::{Locator, Position, Replay, Size};
/// let mut terminal = Replay::new(Size::new(20, 2))?;
/// terminal.feed(b"Ada [Delete]\r\nBob [Delete]");
/// let (screen, button) = (terminal.screen(), Locator::text("Delete").beside("Bob"));
/// assert_eq!(button.resolve(&screen)?.matches[0].start, Position::new(5, 1));
/// # Ok::<(), ttydrive_term::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Locator {
    /// The text to find, also across a wrapped line.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// That text is a regular expression.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    regex: bool,
    /// In place of a text: the step before this one in a chain.
    #[serde(skip_serializing_if = "Option::is_none")]
    of: Option<Box<Locator>>,
    /// Words such as `bold` or `fg=red`, which all of a match must have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    style: Vec<String>,
    /// The target of the link that a match must be part of.
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<String>,
    /// The region or the drawn box in which a match must lie.
    #[serde(skip_serializing_if = "Option::is_none")]
    within: Option<Scope>,
    /// What a match must follow, in reading order.
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<Box<Locator>>,
    /// What a match must precede, in reading order.
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Box<Locator>>,
    /// What a match must share a row with.
    #[serde(skip_serializing_if = "Option::is_none")]
    beside: Option<Box<Locator>>,
    /// Only the match with this index, from 0, in reading order.
    #[serde(skip_serializing_if = "Option::is_none")]
    nth: Option<usize>,
    /// Only the last match.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    last: bool,
    /// `text`, compiled once. One that was given as a `Needle` keeps its own options.
    #[serde(skip)]
    needle: OnceLock<Result<Needle>>,
}

/// How a match must stand to another locator's.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    After,
    Before,
    Beside,
}

impl Locator {
    /// Each place where `needle` is.
    pub fn text(needle: impl Into<Needle>) -> Self {
        let needle = needle.into();
        let (text, regex) = match &needle {
            Needle::Text(text) => (text.clone(), false),
            Needle::Regex(regex) => (regex.as_str().to_owned(), true),
        };
        Self { text: Some(text), regex, needle: Ok(needle).into(), ..Self::default() }
    }

    /// Only what has all of these style words, such as `fg=red bold`.
    #[must_use]
    pub fn style(self, words: &str) -> Self {
        let mut step = self.next_step(|_| false);
        step.style.push(words.to_owned());
        step
    }

    /// Only what is part of a link to `url`.
    #[must_use]
    pub fn link(self, url: &str) -> Self {
        Self { link: Some(url.to_owned()), ..self.next_step(|it| it.link.is_some()) }
    }

    /// The region that its last step keeps to, if it names one.
    pub fn region(&self) -> Option<crate::Region> {
        if let Some(Scope::Region(region)) = self.within { Some(region) } else { None }
    }

    /// Only what lies in a region, or in the box that is drawn around a text.
    #[must_use]
    pub fn within(self, scope: impl Into<Scope>) -> Self {
        Self { within: Some(scope.into()), ..self.next_step(|it| it.within.is_some()) }
    }

    /// Only what follows `other` in reading order.
    #[must_use]
    pub fn after(self, other: impl Into<Self>) -> Self {
        Self { after: Some(Box::new(other.into())), ..self.next_step(|it| it.after.is_some()) }
    }

    /// Only what precedes `other` in reading order.
    #[must_use]
    pub fn before(self, other: impl Into<Self>) -> Self {
        Self { before: Some(Box::new(other.into())), ..self.next_step(|it| it.before.is_some()) }
    }

    /// Only what is on a row with `other`.
    #[must_use]
    pub fn beside(self, other: impl Into<Self>) -> Self {
        Self { beside: Some(Box::new(other.into())), ..self.next_step(|it| it.beside.is_some()) }
    }

    /// Only the match with this index, from 0.
    #[must_use]
    pub fn nth(self, index: usize) -> Self {
        Self { nth: Some(index), ..self.next_step(|_| false) }
    }

    /// Only the first match.
    #[must_use]
    pub fn first(self) -> Self {
        self.nth(0)
    }

    /// Only the last match.
    #[must_use]
    pub fn last(self) -> Self {
        Self { last: true, ..self.next_step(|_| false) }
    }

    /// Finds the faults that no screen could mend, such as an empty text or an unknown style word.
    pub fn check(&self) -> Result<()> {
        self.check_at(0)
    }

    /// Whether it picks one of its matches.
    fn picks(&self) -> bool {
        self.nth.is_some() || self.last
    }

    /// Itself, if one more condition can be added there, and otherwise a step that follows it.
    fn next_step(self, is_taken: impl Fn(&Self) -> bool) -> Self {
        if self.picks() || is_taken(&self) {
            return Self { of: Some(Box::new(self)), ..Self::default() };
        }
        self
    }

    fn needle(&self) -> Result<Option<&Needle>> {
        let Some(text) = &self.text else { return Ok(None) };
        let needle = self.needle.get_or_init(|| Needle::new(text, self.regex));
        needle.as_ref().map(Some).map_err(Clone::clone)
    }

    fn relations(&self) -> impl Iterator<Item = (Relation, &Self)> {
        let all = [
            (Relation::After, &self.after),
            (Relation::Before, &self.before),
            (Relation::Beside, &self.beside),
        ];
        all.into_iter().filter_map(|(relation, other)| Some((relation, other.as_deref()?)))
    }

    fn check_at(&self, depth: usize) -> Result<()> {
        if depth > MAX_LOCATOR_DEPTH {
            let message = format!("a locator is nested more than {MAX_LOCATOR_DEPTH} deep");
            return Err(Error::new(ErrorKind::Limit, message, "use fewer steps"));
        }
        let has_source = self.text.is_some()
            || self.of.is_some()
            || !self.style.is_empty()
            || self.link.is_some()
            || self.within.is_some();
        let leave_out = |option| hint!["leave out ", Step::option(option)];
        let fault = if self.text.as_deref() == Some("") {
            Some(("an empty text is found anywhere", "give the text to look for".into()))
        } else if self.link.as_deref() == Some("") {
            Some(("a link's target cannot be empty", leave_out("link")))
        } else if !has_source {
            Some(("there is nothing to look for", "give a text, a style or a link".into()))
        } else if self.text.is_some() && self.of.is_some() {
            Some(("a locator has both a text and `of`", "give one of them".into()))
        } else if self.regex && self.text.is_none() {
            Some(("there is no text to be a regular expression", leave_out("regex")))
        } else if self.nth.is_some() && self.last {
            Some(("a match cannot be picked both by its number and as the last", leave_out("last")))
        } else {
            None
        };
        if let Some((message, hint)) = fault {
            return Err(Error::usage(message, hint));
        }
        self.needle()?;
        StyleWords::read(&self.style)?;
        let boxed = self.within.as_ref().and_then(Scope::locator);
        let mut parts = self.relations().map(|(_, it)| it).chain(self.of.as_deref()).chain(boxed);
        parts.try_for_each(|part| part.check_at(depth + 1))
    }
}

impl From<&str> for Locator {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

impl From<String> for Locator {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

impl From<Needle> for Locator {
    fn from(needle: Needle) -> Self {
        Self::text(needle)
    }
}

/// The area itself.
impl From<Scope> for Locator {
    fn from(scope: Scope) -> Self {
        Self::default().within(scope)
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::After => "after",
            Self::Before => "before",
            Self::Beside => "beside",
        })
    }
}

/// In words, such as `the last "Delete" in the box around "Confirm"`.
impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.nth {
            Some(0) => f.write_str("the first ")?,
            Some(index) => write!(f, "match {index} of ")?,
            None if self.last => f.write_str("the last ")?,
            None => {}
        }
        let mut within = self.within.as_ref();
        match (&self.text, &self.of) {
            (Some(text), _) if self.regex => write!(f, "/{text}/")?,
            (Some(text), _) => write!(f, "{text:?}")?,
            (None, Some(earlier)) => write!(f, "{earlier}")?,
            _ if !self.style.is_empty() || self.link.is_some() => f.write_str("text")?,
            _ => within.take().map_or(Ok(()), |scope| write!(f, "{scope}"))?,
        }
        if !self.style.is_empty() {
            write!(f, " styled {}", self.style.join(" "))?;
        }
        self.link.iter().try_for_each(|url| write!(f, " linked to {url}"))?;
        self.relations().try_for_each(|(relation, other)| write!(f, " {relation} {other}"))?;
        within.iter().try_for_each(|scope| write!(f, " in {scope}"))
    }
}
