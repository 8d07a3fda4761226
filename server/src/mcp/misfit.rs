//! Whether a text has the words that a step is waiting for.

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
            !goes_on(wanted.chars().next(), before, is_a_name)
                && !goes_on(wanted.chars().next_back(), after, is_a_name)
        };
        if !text.contains(&wanted) {
            return Some(Self::Lacks(lacks));
        }
        let is_part = !text.match_indices(&wanted).any(|(at, _)| is_whole(at));
        is_part.then(|| Self::Unclear(format!("{words:?} is there only as part of a longer word")))
    }
}

/// Whether the word that has the character `edge` goes on with those `beyond` it.
fn goes_on(edge: Option<char>, mut beyond: impl Iterator<Item = char>, is_a_name: bool) -> bool {
    // Scripts without letter case mostly have no spaces between their words either.
    let is_part = |ch: char| ch.is_numeric() || ch.is_lowercase() || ch == '_';
    edge.is_some_and(is_part)
        && match beyond.next() {
            Some('.' | '-') if is_a_name => beyond.next().is_some_and(is_part),
            next => next.is_some_and(is_part),
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn part_of_a_longer_name_neither_fits_nor_is_passed_over() {
        let misfit = |text, words| Misfit::of(text, words, String::new());
        for other in ["data.log?", "a.log2?", "a.log.bak?", "my-a.log?"] {
            assert!(matches!(misfit(other, "a.log"), Some(Misfit::Unclear(_))), "{other}");
        }
        assert_eq!(misfit("b.log?", "a.log"), Some(Misfit::Lacks(String::new())));
        for (text, words) in
            [("'logs/A.log'?", "a.log"), ("2.keep", "keep"), ("删除文件吗", "文件")]
        {
            assert_eq!(misfit(text, words), None, "{text}");
        }
    }
}
