//! Whether a text has the words that a step is waiting for.

/// The signs that can stand next to a file's name. Any other makes it another name, as in `a.log~`.
const BEFORE_A_NAME: &str = " \t\n'\"`([{<>=:+-,/";
const AFTER_A_NAME: &str = " \t\n'\"`([)]}>=:;?!.-,";

/// Why a step is not taken.
#[derive(Debug, PartialEq, Eq)]
pub enum Misfit {
    Lacks(String),
    /// The words are only part of a longer name, as `a.log` is of `data.log`.
    Unclear(String),
}

impl Misfit {
    /// `None` if `text` has `words` in any case. `lacks` says that it has nothing like them.
    pub fn of(text: &str, words: &str, lacks: String) -> Option<Self> {
        let (text, wanted) = (text.to_lowercase(), words.to_lowercase());
        let is_a_name = wanted.contains(['.', '-']);
        let is_whole = |at: usize| {
            let (before, after) = (text[..at].chars().rev(), text[at + wanted.len()..].chars());
            !(goes_on(wanted.chars().next(), before, is_a_name.then_some(BEFORE_A_NAME))
                || goes_on(wanted.chars().next_back(), after, is_a_name.then_some(AFTER_A_NAME))
                || is_part_of_a_quote(&text[..at], &wanted, &text[at + wanted.len()..]))
        };
        if !text.contains(&wanted) {
            return Some(Self::Lacks(lacks));
        }
        let is_part = !text.match_indices(&wanted).any(|(at, _)| is_whole(at));
        is_part.then(|| {
            Self::Unclear(format!("{words:?} is there only as part of a longer word or quote"))
        })
    }
}

/// Whether the word that has the character `edge` goes on with those `beyond` it. A name does,
/// unless one of its `bounds` comes.
fn goes_on(
    edge: Option<char>,
    mut beyond: impl Iterator<Item = char>,
    bounds: Option<&str>,
) -> bool {
    edge.is_some_and(is_part)
        && match (beyond.next(), bounds) {
            (Some(sign), Some(bounds)) if sign.is_ascii() => {
                !bounds.contains(sign) || ".-,".contains(sign) && beyond.next().is_some_and(is_part)
            }
            (next, _) => next.is_some_and(is_part),
        }
}

/// Whether `words`, between `before` and `after`, share their quotes with other words, or with a
/// file's extension.
fn is_part_of_a_quote(before: &str, words: &str, after: &str) -> bool {
    const QUOTES: [char; 4] = ['\'', '"', '‘', '’'];
    let line = before.rsplit('\n').next().unwrap_or_default();
    let last_quote = line.rsplit_once(QUOTES);
    let is_open = last_quote.is_some_and(|(rest, _)| rest.is_empty() || rest.ends_with(' '));
    let has_extension = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_part));
    is_open
        && !words.contains(QUOTES)
        && (before.ends_with(' ') || after.starts_with(' ') || has_extension)
}

/// Scripts without letter case mostly have no spaces between their words either.
fn is_part(ch: char) -> bool {
    ch.is_numeric() || ch.is_lowercase() || "_~".contains(ch)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn part_of_a_longer_name_neither_fits_nor_is_passed_over() {
        let misfit = |text, words| Misfit::of(text, words, String::new());
        for other in [
            "data.log?",
            "a.log2?",
            "a.log.bak?",
            "my-a.log?",
            "a.log~?",
            "a.log,v",
            ".a.log",
            "'my a.log'?",
        ] {
            assert!(matches!(misfit(other, "a.log"), Some(Misfit::Unclear(_))), "{other}");
        }
        for other in ["'notes copy.txt'?", "‘old notes’?", "'notes.txt'?"] {
            assert!(matches!(misfit(other, "notes"), Some(Misfit::Unclear(_))), "{other}");
        }
        assert_eq!(misfit("b.log?", "a.log"), Some(Misfit::Lacks(String::new())));
        for (text, words) in
            [("'logs/A.log'?", "a.log"), ("'d/2.keep'", "keep"), ("删除文件吗", "文件")]
        {
            assert_eq!(misfit(text, words), None, "{text}");
        }
    }
}
