//! Reads what an [`Expect`] asks for from its words.

use super::{Expect, Subject};
use crate::operation::Narrowing;
use crate::{
    Cursor, CursorShape, Error, ErrorKind, Locator, Needle, Position, Result, Step, Style, hint,
};

pub enum Claim {
    Output(Wording),
    Code(u8),
    Title(Wording),
    Clipboard(Wording),
    Bell(u64),
    Cursor(Vec<CursorTrait>),
    Count(Locator, usize),
    /// There is a match, and if a style is given, one that has nothing but that.
    Located {
        locator: Locator,
        exactly: Option<Style>,
        goal: String,
    },
}

/// What a text must contain, or be.
pub struct Wording {
    pub written: Needle,
    /// Nothing may stand around it but a line end.
    pub is_whole: bool,
    sought: Needle,
}

#[derive(Clone, Copy)]
pub enum CursorTrait {
    At(Position),
    Visible(bool),
    Shape(CursorShape),
}

impl Wording {
    /// The part of `text` that meets it.
    pub fn find_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        match &self.sought {
            Needle::Text(whole) if self.is_whole => {
                [Some(text), text.strip_suffix('\n')].into_iter().flatten().find(|it| it == whole)
            }
            sought => sought.find_in(text).next().map(|found| &text[found]),
        }
    }
}

impl CursorTrait {
    fn read(word: &str) -> Option<Self> {
        Some(match word.to_ascii_lowercase().as_str() {
            "visible" => Self::Visible(true),
            "hidden" => Self::Visible(false),
            "block" => Self::Shape(CursorShape::Block),
            "bar" => Self::Shape(CursorShape::Bar),
            "underline" => Self::Shape(CursorShape::Underline),
            cell => {
                let (col, row) = cell.split_once(',')?;
                Self::At(Position::new(col.parse().ok()?, row.parse().ok()?))
            }
        })
    }

    pub fn fits(self, cursor: Cursor) -> bool {
        match self {
            Self::At(position) => cursor.position == position,
            Self::Visible(visible) => cursor.visible == visible,
            Self::Shape(shape) => cursor.shape == shape,
        }
    }
}

pub fn unmet(message: String) -> Error {
    Error::new(ErrorKind::Unmet, message, "mend the program, or the expectation")
}

fn usage(message: &str) -> Error {
    Error::usage(message, hint!["see ", Step::help("expect")])
}

impl Expect {
    pub(super) fn claim(&self) -> Result<Claim> {
        self.check_options()?;
        let text = self.text.as_deref().unwrap_or_default();
        match self.what {
            Subject::Output => self.wording().map(Claim::Output),
            Subject::Title => self.wording().map(Claim::Title),
            Subject::Clipboard => self.wording().map(Claim::Clipboard),
            Subject::Code => text
                .parse()
                .map(Claim::Code)
                .map_err(|_| usage("an exit code is a number from 0 to 255")),
            Subject::Bell => text
                .parse()
                .map(Claim::Bell)
                .map_err(|_| usage("bells are counted by a number, from 0")),
            Subject::Cursor => {
                let traits = self.words().split_whitespace().map(CursorTrait::read).collect();
                Option::<Vec<_>>::filter(traits, |it| !it.is_empty()).map(Claim::Cursor).ok_or_else(|| {
                    usage("a cursor has a cell such as 10,4, or is visible, hidden, block, bar or underline")
                })
            }
            Subject::Style => self.style_claim(),
            Subject::Link => {
                let (place, url) = self.place_and_value("a link's target")?;
                let goal = format!("{place} to link to {url}");
                let locator = place.link(url);
                locator.check().map(|()| Claim::Located { locator, exactly: None, goal })
            }
            Subject::Count => {
                let (place, count) = self.place_and_value("a number")?;
                let count =
                    count.parse().map_err(|_| usage("matches are counted by a number, from 0"))?;
                Ok(Claim::Count(place, count))
            }
        }
    }

    /// All that follows the subject.
    pub(super) fn words(&self) -> String {
        Vec::from_iter(self.text.iter().chain(&self.value).map(String::as_str)).join(" ")
    }

    fn check_options(&self) -> Result<()> {
        use Subject::{Clipboard, Count, Cursor, Link, Output, Style, Title};
        let is_place = matches!(self.what, Style | Link | Count);
        let is_text = matches!(self.what, Output | Title | Clipboard);
        let fault = if !self.value.is_empty() && !is_place && self.what != Cursor {
            "only one text can be expected; quote it"
        } else if !self.only.is_empty() && !is_place {
            "only style, link and count look at places on the screen"
        } else if self.regex && !is_text && !is_place {
            "only a text can be a regular expression"
        } else if self.exact && matches!(self.what, Link | Count) {
            "only a style, the output, the title and the clipboard can be exact"
        } else {
            return Ok(());
        };
        Err(usage(fault))
    }

    fn wording(&self) -> Result<Wording> {
        let text = self.text.as_deref().ok_or_else(|| usage("there is no text to expect"))?;
        if text.is_empty() && !self.exact {
            let hint = hint!["to expect that there is none, add ", Step::option("exact")];
            return Err(Error::usage("an empty text is found anywhere", hint));
        }
        let written = Needle::new(text, self.regex)?;
        let sought = match self.exact && self.regex {
            true => Needle::regex(&format!(r"\A(?:{text})\n?\z"))?,
            false => written.clone(),
        };
        Ok(Wording { written, is_whole: self.exact, sought })
    }

    fn place(&self, text: Option<&str>, only: &Narrowing) -> Result<Locator> {
        only.applied_to_written(text, self.regex)?
            .ok_or_else(|| usage("there is no text to look for"))
    }

    /// Where the options say what to look for, the value may stand alone.
    fn place_and_value(&self, value: &str) -> Result<(Locator, &str)> {
        match (&self.text, &self.value[..]) {
            (text, [value]) => Ok((self.place(text.as_deref(), &self.only)?, value)),
            (Some(value), []) if !self.only.is_empty() => {
                Ok((self.place(None, &self.only)?, value))
            }
            _ => Err(usage(&format!("this takes a text and then {value}"))),
        }
    }

    fn style_claim(&self) -> Result<Claim> {
        let mut only = self.only.clone();
        // With no words of its own, those of the option are what it asserts.
        let words = match self.value.is_empty() {
            true => std::mem::take(&mut only.style).join(" "),
            false => self.value.join(" "),
        };
        if words.trim().is_empty() {
            return Err(usage("there is no style after the text, such as fg=red bold"));
        }
        let (place, style) = (self.place(self.text.as_deref(), &only)?, words.parse::<Style>()?);
        let goal = format!("{place} to be {}{words}", if self.exact { "exactly " } else { "" });
        Ok(Claim::Located {
            locator: place.style(&words),
            exactly: self.exact.then_some(style),
            goal,
        })
    }
}
