//! Lists whose items are picked by a key or number that stands before them.

use std::collections::BTreeMap;

use regex::regex;

use super::labels::places_of;
use super::{has_words, unframed};
use crate::{Row, Screen};

/// How many rows of other text may stand between the list and the cursor's row.
const ROWS_BETWEEN: usize = 1;

/// Keys, and the label that each stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Legend {
    pub keys: Vec<String>,
    pub labels: Vec<String>,
}

impl Legend {
    /// Rows such as `1) Apple` or `[b] Banana`, right above the question.
    pub fn above_cursor(screen: &Screen) -> Option<Self> {
        let rows = screen.rows[..screen.cursor.position.row.into()].iter().rev();
        Self::among(rows, <[_]>::reverse)
    }

    /// The same, or else such rows right below it, where prompt libraries draw them.
    pub fn at_cursor(screen: &Screen) -> Option<Self> {
        let below = screen.rows[usize::from(screen.cursor.position.row) + 1..].iter();
        Self::above_cursor(screen)
            .or_else(|| Self::among(below, |_| {}).filter(|_| !screen.alternate))
    }

    /// Keys such as `Y Yes` that an editor lights in the rows right under its `question`.
    pub fn under(question: &str, screen: &Screen) -> Option<Self> {
        let rows = screen.rows[usize::from(screen.cursor.position.row) + 1..].iter();
        let rows =
            rows.take_while(|row| row.cells.iter().any(|it| it.style.inverse && !it.is_space()));
        let text = Vec::from_iter(rows.map(Row::text)).join("  ");
        let entry = regex!(r"^([A-Z]) (\w.*)$");
        let found = text.split("  ").filter_map(|it| entry.captures(it.trim()));
        let (keys, labels): (Vec<_>, Vec<_>) =
            found.map(|it| (it[1].to_owned(), it[2].to_owned())).unzip();
        (question.contains('?') && keys.len() > 1).then_some(Self { keys, labels })
    }

    /// The list with which `rows` start. `put_in_order` gets them from top to bottom.
    fn among<'a>(
        rows: impl Iterator<Item = &'a Row>,
        put_in_order: fn(&mut [Vec<(String, String)>]),
    ) -> Option<Self> {
        let rows = rows.map(Row::text);
        let entries = |row: &str| -> Vec<(String, String)> {
            let entry = regex!(r"^(?:[\[(] ?)?([0-9]{1,3}|[a-zA-Z])(?:[\]).:]| -) +([^ ].*)$");
            // A shell's `select` sets a long list in columns.
            let found = unframed(row).split("  ").filter_map(|it| entry.captures(it.trim()));
            found.map(|it| (it[1].to_owned(), it[2].to_owned())).collect()
        };
        let mut rows = rows.filter(|row| has_words(row)).map(|row| entries(&row)).peekable();
        (0..ROWS_BETWEEN).for_each(|_| _ = rows.next_if(Vec::is_empty));
        let mut rows: Vec<_> = rows.take_while(|entries| !entries.is_empty()).collect();
        put_in_order(&mut rows);
        let (keys, labels): (Vec<_>, Vec<_>) = rows.into_iter().flatten().unzip();
        (keys.len() > 1).then_some(Self { keys, labels })
    }

    /// The keys that a program's help has listed somewhere in `printed`, if that help includes the
    /// `help_key` itself. Such a list is in groups, and may be taller than the screen.
    pub fn in_help(printed: &str, help_key: &str) -> Option<Self> {
        let entry = regex!(r"(?m)^[ \t]*([a-zA-Z?])(?:\t| [ =-]|[):])[ \t]*([^ \t\n].*)$");
        // Where the help was printed more than once, the newest counts.
        let newest: BTreeMap<_, _> = entry
            .captures_iter(printed)
            .map(|it| (it[1].to_owned(), it[2].trim_end().to_owned()))
            .collect();
        let is_whole = newest.contains_key(help_key);
        let (keys, labels) = newest.into_iter().unzip();
        is_whole.then_some(Self { keys, labels })
    }

    /// The choices of a `question` that may have begun on the rows above the cursor, each of which
    /// then ends in mid-list.
    pub fn within_rows(question: &str, screen: &Screen) -> Option<Self> {
        let above = screen.rows[..screen.cursor.position.row.into()].iter().rev();
        let above = above.skip_while(|row| row.wrapped).map(Row::text);
        let last_choice = regex!(r"[(\[]\w[)\]][\w ]*$");
        let goes_on_below = regex!(r"^\w*[(\[]\w[)\]]").is_match(question);
        let start = above.take_while(|row| {
            row.ends_with([',', '/', '|'])
                || row.ends_with(" or")
                || goes_on_below && last_choice.is_match(row)
        });
        Self::within(&start.fold(question.to_owned(), |rest, row| format!("{row} {rest}")))
    }

    /// The choices that `question` itself names, as in `(d)elete, d(i)ff or [q] quit now?`.
    fn within(question: &str) -> Option<Self> {
        let choice = regex!(r"(\w*)[(\[](\w|[a-z0-9]{2})[)\]](?:(\w+)|\B (\w+))?");
        let found: Vec<_> = choice.captures_iter(question).collect();
        let ends = found.iter().skip(1).map(|next| next.get_match().start());
        let (mut keys, mut labels, mut count) = (Vec::new(), Vec::new(), 0);
        for (found, end) in found.iter().zip(ends.chain([question.len()])) {
            let [before, key, after] =
                [1, 2, 3].map(|at| found.get(at).map_or("", |it| it.as_str()));
            let mut names = match (before, after, found.get(4)) {
                ("", "", Some(word)) => {
                    let phrase = question[word.start()..end].trim_end_matches(is_separator);
                    let phrase = phrase.trim_end_matches(" or").trim_end_matches(is_separator);
                    let clause = phrase.split([',', ':', '?']).next().unwrap_or(phrase);
                    [word.as_str(), clause, phrase].map(str::to_owned).into()
                }
                ("", "", None) => Vec::new(),
                // A plural, as in `file(s)` or `box(es)`.
                (_, "", _) if key == "s" || key == "es" => Vec::new(),
                _ => vec![[before, key, after].concat()],
            };
            names.dedup();
            count += usize::from(!names.is_empty());
            keys.extend(names.iter().map(|_| key.to_owned()));
            labels.extend(names);
        }
        let is_a_list = count > 1 && keys.iter().any(|key| key.chars().count() == 1);
        // A choice can also be named by all of its words, as `Save (A)ll` can.
        for phrase in question.split([',', '/', ':', '?']).map(str::trim) {
            let label = phrase.replace(['(', ')', '[', ']'], "");
            if let [only] = &Vec::from_iter(choice.captures_iter(phrase))[..]
                && only.get(3).is_some()
                && !labels.contains(&label)
            {
                keys.push(only[2].to_owned());
                labels.push(label);
            }
        }
        is_a_list.then_some(Self { keys, labels })
    }

    /// The key of the one item that `text` names, unless `text` is a key itself.
    pub fn key_for(&self, text: &str) -> Option<&str> {
        match places_of(&self.labels, text)[..] {
            [at] if !self.has_key(text) => Some(&self.keys[at]),
            _ => None,
        }
    }

    pub fn is_key_and_other_label(&self, text: &str) -> bool {
        let is_text = |word: &String| word.eq_ignore_ascii_case(text);
        let mut items = self.keys.iter().zip(&self.labels);
        self.has_key(text) && items.any(|(key, label)| is_text(label) && !is_text(key))
    }

    pub fn has_key(&self, text: &str) -> bool {
        self.keys.iter().any(|key| key.eq_ignore_ascii_case(text))
    }

    /// Whether a key has several letters, so that the program cannot act on the first alone.
    pub fn has_words_for_keys(&self) -> bool {
        let is_word =
            |key: &&String| key.len() > 1 && key.bytes().all(|it| it.is_ascii_lowercase());
        // That one names an arrow key.
        self.keys.iter().filter(is_word).any(|key| key != "up")
    }
}

fn is_separator(ch: char) -> bool {
    " ,/|:?>".contains(ch)
}

#[cfg(test)]
mod tests {
    use super::super::tests::screen;
    use super::*;

    #[test]
    fn lit_keys_belong_to_the_question_right_above() {
        let keys = "\n     \x1b[7mY\x1b[m Yes\n\x1b[7m^C\x1b[m Cancel  \x1b[7mN\x1b[m No\x1b[1;7H";
        let legend = Legend::under("Save? ", &screen(&format!("Save? {keys}"))).unwrap();
        assert_eq!((legend.key_for("no"), legend.key_for("notes.txt")), (Some("N"), None));
        assert_eq!(Legend::under("Save? ", &screen(&format!("Save? \n{keys}"))), None);
        assert_eq!(Legend::under("Name: ", &screen(&format!("Name: {keys}"))), None);
    }
}
