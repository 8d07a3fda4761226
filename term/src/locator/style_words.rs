//! Style words as a condition: each says one thing of a style, and leaves the rest open.

use crate::{Error, Result, Style};

pub struct StyleWords(Vec<Condition>);

enum Condition {
    /// One of the style's own words.
    Has(String),
    /// The start of a word that the style must not have. An empty one allows no word at all.
    Lacks(String),
}

impl StyleWords {
    /// Each of `written` holds one word or more.
    pub fn read(written: &[String]) -> Result<Self> {
        if written.iter().any(|words| words.trim().is_empty()) {
            return Err(Error::usage("a style has no words", "give some, such as fg=red bold"));
        }
        let condition = |word: &str| {
            // One colour has several spellings, and a style's own words are the usual ones.
            Ok(match word.parse::<Style>()?.words().pop() {
                Some(usual) => Condition::Has(usual),
                None => Condition::Lacks(
                    word[..word.find('=').map_or(0, |at| at + 1)].to_ascii_lowercase(),
                ),
            })
        };
        let words = written.iter().flat_map(|words| words.split_whitespace());
        words.map(condition).collect::<Result<_>>().map(Self)
    }

    pub fn fit(&self, style: &Style) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let own = style.words();
        self.0.iter().all(|condition| match condition {
            Condition::Has(word) => own.contains(word),
            Condition::Lacks(start) => !own.iter().any(|word| word.starts_with(start)),
        })
    }
}
