//! The place where typed text appears.

use regex::regex;

use super::words::{DELIMITERS, MASKS, has_question_sign, offers_keys};
use super::{background, has_words, is_a_symbol, is_blank, is_border, text_of, unframed};
use crate::{Cell, Row, Screen, Style};

/// What programs that hide the cursor draw in its place, if they do not invert a cell.
const CARETS: [char; 3] = ['█', '▏', '▌'];
/// How many rows of hints may stand under a field that draws its own caret.
const ROWS_BELOW: usize = 6;
/// A field that scrolls still shows this many characters.
const NARROWEST: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Field {
    /// The line up to the caret, inside any box.
    pub before: String,
    /// Text follows the caret in the style of the text before it, so it is content and not a
    /// placeholder.
    pub has_text_after: bool,
    /// A word goes on under the caret: a suggestion, which Enter may well accept.
    pub has_suggestion: bool,
    /// The nearest words above.
    pub label: String,
    /// The rows with words that follow right below, without the signs before them.
    below: Vec<String>,
    /// It has a box, a background or a caret of its own, as opposed to being just where the cursor
    /// is.
    pub is_drawn: bool,
    /// The caret's row and column.
    pub(super) caret: (usize, usize),
    /// Nothing stands before the caret, and not because the row above was full.
    has_left_its_line: bool,
    /// The lines of the screen up to the caret, as [`squeezed`] gives them.
    lines: Vec<String>,
}

impl Field {
    pub(super) fn read(screen: &Screen) -> Option<Self> {
        let (row, col) = real_caret(screen).or_else(|| drawn_caret(screen))?;
        let cells = &screen.rows[row].cells;
        let first =
            (0..row).rev().take_while(|row| screen.rows[*row].wrapped).last().unwrap_or(row);
        let line: String = screen.rows[first..row].iter().map(|row| text_of(&row.cells)).collect();
        let line = line + &text_of(&cells[..col]);
        let before = line.rsplit(is_border).next().unwrap_or_default().trim_start().to_owned();
        let is_boxed =
            line.contains(is_border) && cells[col..].iter().any(|cell| is_border(cell.ch));
        let background_in =
            |row: usize| screen.rows[row].cells.get(col).map(|it| background(it.style));
        let is_plain_letter = |it: &Cell| it.ch.is_alphanumeric() && it.style == Style::default();
        let is_in_a_word = cells[..col].last().is_some_and(is_plain_letter)
            && cells.get(col).is_some_and(|cell| cell.ch.is_alphanumeric());
        // The plain row below an editor's title bar is no bar itself, nor is a lit suggestion.
        let is_a_bar = row > 0
            && !is_in_a_word
            && background_in(row - 1) != background_in(row)
            && background_in(row) != Some(background(<_>::default()));
        let follows = |(left, right): (&Cell, &Cell)| {
            !is_blank(right)
                && right.ch != '_'
                && !CARETS.contains(&right.ch)
                && left.style == right.style
        };
        let next = cells.get(col + usize::from(!screen.cursor.visible));
        let above = || screen.rows[..first].iter().map(Row::text);
        let label = above().rfind(|text| has_words(text)).unwrap_or_default();
        Some(Self {
            has_text_after: cells[..col].last().zip(next).is_some_and(follows),
            has_suggestion: cells.get(col).is_some_and(|cell| cell.ch.is_alphanumeric()),
            below: (screen.rows[row + 1..].iter().map(Row::text))
                .take_while(|text| has_words(text))
                .map(|text| without_sign(unframed(&text)).to_lowercase())
                .collect(),
            label: unframed(&label).to_owned(),
            is_drawn: is_boxed || is_a_bar || !screen.cursor.visible,
            caret: (row, col),
            has_left_its_line: before.is_empty() && !(row > 0 && is_full(&screen.rows[row - 1])),
            lines: above().chain([before.clone()]).map(|line| squeezed(&line)).collect(),
            before,
        })
    }

    /// The place of a cursor that is hidden, for a question that draws no caret instead.
    pub fn at_hidden_cursor(mut screen: Screen) -> Option<Self> {
        screen.cursor.visible = true;
        Self::read(&screen).filter(|_| !screen.alternate)
    }

    /// Whether this field, which looked like `empty` before the typing, now holds exactly `text` or
    /// masks for it. With `may_replace_line`, the text may have taken the place of the prompt, as
    /// `:wq` does.
    pub fn shows(&self, empty: &Self, text: &str, may_replace_line: bool) -> bool {
        let (wanted, prompt) = (squeezed(text), squeezed(&empty.before));
        if wanted.is_empty() {
            return self.before == [&empty.before, text].concat() && self.caret != empty.caret;
        }
        // Some questions count the characters so far.
        let counter = regex!(r"[(\[][0-9/]+[)\]]");
        // A default that stood after the question may go as a whole, but the question stays.
        let plain = |text: &str| {
            let text = without_sign(&counter.replace_all(text, "()")).to_owned();
            // The delimiter that closes it may change once there is an answer.
            text.strip_suffix(DELIMITERS).map(|words| format!("{words}:")).unwrap_or(text)
        };
        let cuts = empty.before.match_indices([' ', '(', '[']).map(|(at, _)| &empty.before[..at]);
        let mut questions: Vec<_> =
            cuts.map(|it| plain(&squeezed(it))).filter(|it| !it.is_empty()).collect();
        // So may a hint before its colon.
        let hinted = regex!(r"^([^(\[]*\w)[(\[][^)\]]*[)\]]:").captures(&prompt);
        questions.extend(hinted.map(|it| plain(&it[1]) + ":"));
        let is_prompt = |start: &str| {
            let start = plain(start);
            start == plain(&prompt)
                || questions.contains(&start)
                || may_replace_line && start.is_empty()
        };
        let is_stray = |start: &str| !has_words(start) && start.len() > prompt.len();
        if self.has_left_its_line {
            return false;
        }
        let mut shown = String::new();
        for (index, line) in self.lines.iter().enumerate().rev() {
            shown.insert_str(0, line);
            if let Some(start) = shown.strip_suffix(&wanted)
                && is_prompt(start)
                && !is_stray(start)
            {
                return may_replace_line || self.keeps_label_of(empty, index);
            } else if shown.len() > prompt.len() + wanted.len() {
                break;
            }
        }
        let last = self.lines.len() - 1;
        let count = text.chars().count();
        let is_masked = self.masks() >= count.clamp(1, 2 * NARROWEST) + empty.masks()
            && is_prompt(self.lines[last].trim_end_matches(MASKS));
        // A field that scrolls, or a text taller than the screen, shows only the end.
        let common = self.lines[last].chars().zip(prompt.chars()).take_while(|(a, b)| a == b);
        let end = &self.lines[last][common.map(|(ch, _)| ch.len_utf8()).sum()..];
        let end = end.trim_start_matches(['<', '…', '$']);
        let is_scrolled = end.chars().count() >= NARROWEST && wanted.ends_with(end);
        (is_masked || is_scrolled) && self.keeps_label_of(empty, last)
    }

    /// Like [`shows`](Self::shows), for a text that does not fit on one row. Programs misplace the
    /// caret in such a text, or cut it off at the edge, so this goes by the rows alone.
    pub fn is_overflowed(screen: &Screen, empty: &Self, text: &str) -> bool {
        let (wanted, prompt) = (squeezed(text), squeezed(&empty.before));
        let rows = screen.rows.iter().filter(|row| has_words(&row.text()));
        let rows: Vec<_> = rows.map(|row| (squeezed(&row.text()), is_full(row))).collect();
        let start: String = wanted.chars().take(2 * NARROWEST).collect();
        let Some(first) = rows.iter().rposition(|(row, _)| row.contains(&start)) else {
            return false;
        };
        let (head, is_full) = &rows[first];
        let (before, shown) = head.split_at(head.find(&start).unwrap_or(0));
        let mut whole = rows[first + 1..].iter().scan(shown.to_owned(), |whole, (row, _)| {
            *whole += row;
            Some(*whole == wanted)
        });
        let is_last = first + 1 == rows.len();
        without_sign(&prompt).starts_with(without_sign(before))
            && (*is_full && (shown == wanted || is_last && wanted.starts_with(shown))
                || whole.any(|is_whole| is_whole))
    }

    /// Whether the screen reads `prompt` and then `text` up to the caret, however it is wrapped.
    pub fn ends_with(&self, prompt: &str, text: &str) -> bool {
        // A theme may redraw the rest of its prompt at any time.
        let sign = prompt.split_whitespace().last().unwrap_or_default();
        self.lines.concat().ends_with(&squeezed(&[sign, text].concat()))
    }

    /// Whether the field that starts on line `index` has the same label above it as `earlier`. That
    /// matters only for a drawn field with no words of its own, where nothing else tells two
    /// questions apart.
    fn keeps_label_of(&self, earlier: &Self, index: usize) -> bool {
        let label = self.lines[..index].iter().rfind(|line| has_words(line));
        has_words(&earlier.before)
            || !earlier.is_drawn
            || without_sign(label.map_or("", |it| it)) == without_sign(&squeezed(&earlier.label))
    }

    /// Whether typing `text` into `earlier` has narrowed a list below it, whose first item is
    /// something else. Enter would take that, however the list shows its selection.
    pub fn has_narrowed_a_list(&self, earlier: &Self, text: &str) -> bool {
        let text = text.to_lowercase();
        let is_match = |row: &String| row.contains(&text);
        let is_narrowed = match self.below == earlier.below {
            true => self.below.len() > 1 && self.below.iter().all(is_match),
            false => earlier.below.len() > 1 || self.below.iter().any(is_match),
        };
        is_narrowed && self.below.first().is_some_and(|first| first != without_sign(&text))
    }

    /// Whether this is `earlier` with something added.
    pub fn has_grown_from(&self, earlier: &Self) -> bool {
        (self.caret.0, &self.label) == (earlier.caret.0, &earlier.label)
            && self.before.strip_prefix(&earlier.before).is_some_and(|it| !it.trim().is_empty())
    }

    /// Whether `typed` now stands before the caret in the place of `earlier`, whatever has become of
    /// the question's words.
    pub fn holds_pending(&self, earlier: &Self, typed: &str) -> bool {
        let start = self.before.strip_suffix(typed);
        (self.caret.0 == earlier.caret.0 || self.label == earlier.label)
            && self.before != earlier.before
            && start.is_some_and(|start| !start.ends_with(char::is_alphanumeric))
    }

    /// Whether this is `earlier`, a box that was full, moved along to make room for `key`.
    pub fn has_scrolled(&self, earlier: &Self, key: &str) -> bool {
        let kept = self.before.strip_suffix(key).filter(|kept| kept.len() >= NARROWEST);
        self.is_drawn
            && (self.caret.0, &self.label) == (earlier.caret.0, &earlier.label)
            && kept.is_some_and(|kept| earlier.before.ends_with(kept))
    }

    /// The field as it would be without `key`, which has just been typed.
    pub fn without(&self, key: &str) -> Option<Self> {
        Some(Self { before: self.before.strip_suffix(key)?.to_owned(), ..self.clone() })
    }

    /// The same field with nothing in it, if all that stands before the caret is its content.
    pub fn emptied(&self) -> Option<Self> {
        (self.is_drawn && !self.before.contains(DELIMITERS))
            .then(|| Self { before: String::new(), ..self.clone() })
    }

    /// What follows a plain label, such as the `Ada` of `Name: Ada`.
    pub fn after_label(&self) -> Option<&str> {
        let (label, rest) = self.before.split_once(": ")?;
        label.chars().all(|ch| ch.is_alphabetic() || ch == ' ').then_some(rest)
    }

    /// How many masks stand before the caret.
    pub fn masks(&self) -> usize {
        self.before.chars().rev().take_while(|ch| MASKS.contains(ch)).count()
    }

    /// Whether something stands right before the caret that no question ends with.
    pub fn looks_filled(&self) -> bool {
        let ends_a_question = |ch| DELIMITERS.contains(&ch) || " ])$#%".contains(ch);
        self.before.ends_with(|ch| !ends_a_question(ch))
    }

    /// Whether a word or path stands between the end of the question and the caret.
    pub fn holds_an_answer(&self) -> bool {
        let ends_in_a_word = self.before.ends_with(|ch: char| ch.is_alphanumeric() || ch == '/');
        ends_in_a_word && self.before.contains(DELIMITERS) && !offers_keys(&self.before)
    }

    /// Whether the question surely ends at the caret, as in `Name: `. That of `? Name ` may not.
    pub fn looks_empty(&self) -> bool {
        let words = self.before.trim_end();
        let (signed, words) = (has_question_sign(words), without_sign(words));
        let first_end = words.find(DELIMITERS).map(|at| &words[at..]);
        words.is_empty() && self.masks() == 0
            || words.ends_with(['›', '‣'])
            || first_end.is_some_and(|rest| !signed && !has_words(rest) && self.masks() == 0)
    }

    /// Whether it is the line in which a list is filtered, which has a sign and no question.
    pub fn is_filter(&self) -> bool {
        let sign = self.before.split(' ').next().unwrap_or_default();
        sign.ends_with(['>', '❯', '›']) && !self.before.contains(": ")
    }
}

fn is_full(row: &Row) -> bool {
    row.cells.iter().rev().take(2).any(|cell| !is_blank(cell))
}

fn real_caret(screen: &Screen) -> Option<(usize, usize)> {
    let position = Some(screen.cursor).filter(|cursor| cursor.visible)?.position;
    let (row, col) = (usize::from(position.row), usize::from(position.col));
    let cells = &screen.rows[row].cells;
    // It is only parked at the end of a selection's bar, far from any text.
    let is_padding = |cell: &Cell| cell.is_space() && cell.style.inverse;
    if cells[..col].last_chunk::<8>().is_some_and(|end| end.iter().all(is_padding))
        && cells.get(col + 1).is_some_and(|next| !next.style.inverse)
    {
        return None;
    }
    // The cursor stays on a character that fills the row. In a question that wraps, some programs
    // leave it a column short too.
    let is_last = cells[col + 1..].iter().all(Cell::is_space);
    let is_typed = col + 1 == cells.len() || cells[col].style == Style::default();
    Some((row, col + usize::from(is_last && is_typed && !is_blank(&cells[col]))))
}

/// The lowest lone cell that stands out from both of its neighbours.
fn drawn_caret(screen: &Screen) -> Option<(usize, usize)> {
    let rows = screen.rows.iter().enumerate().rev();
    let rows = rows.skip_while(|(_, row)| row.cells.iter().all(|cell| *cell == Cell::default()));
    rows.take(if screen.alternate { usize::MAX } else { ROWS_BELOW }).find_map(|(index, row)| {
        let blank = Cell::default();
        let is_caret = |col: &usize| {
            let left = col.checked_sub(1).map_or(&blank, |col| &row.cells[col]);
            let (cell, right) = (&row.cells[*col], row.cells.get(col + 1).unwrap_or(&blank));
            let stands_out =
                [left, right].iter().all(|it| background(it.style) != background(cell.style));
            let is_glyph = *col > 0 && CARETS.contains(&cell.ch) && !CARETS.contains(&left.ch);
            // Between two other backgrounds it is a box's shadow, unless it follows selected text.
            let stands_out = stands_out
                && (background(left.style) == background(right.style) || !is_blank(left));
            // In the first column, a lone sign is a list's gutter.
            let is_sign = is_border(cell.ch) || *col == 0 && is_a_symbol(cell.ch);
            stands_out && !is_sign && cell.width == 1 || is_glyph && is_blank(right)
        };
        (0..row.cells.len()).find(is_caret).map(|col| (index, col))
    })
}

/// `text` without what wrapping, boxes and letter case can change.
fn squeezed(text: &str) -> String {
    text.chars()
        .filter(|ch| !ch.is_whitespace() && !is_border(*ch))
        .flat_map(char::to_lowercase)
        .collect()
}

/// `text` from its first word on. The sign before a question changes with the question's state.
fn without_sign(text: &str) -> &str {
    text.trim_start_matches(|ch: char| !ch.is_alphanumeric())
}

#[cfg(test)]
mod tests {
    use super::super::tests::{form, screen};
    use super::Field;

    #[test]
    fn a_word_that_fills_a_row_shows_without_a_caret() {
        let (empty, word) = (form("\x1b[?25lName?\n> █").field.unwrap(), "x".repeat(40));
        let full = screen(&format!("\x1b[?25lName?\n>\n{word}\n\n(enter to confirm)"));
        assert!(Field::is_overflowed(&full, &empty, &word));
        assert!(!Field::is_overflowed(&full, &empty, &(word + "x")));
    }

    #[test]
    fn a_field_shows_an_answer_only_alone_and_under_its_own_question() {
        let caret = "\x1b[?25l█";
        for (empty, now, text, shows) in [
            ("Name: ", "Name: Ada", "Ada", true),
            ("? Name (Bob) ", "? Name Ada", "Ada", true),
            ("Save to ('?' for list): =bob", "Save to: a", "a", true),
            ("Key: ", "Key: ***", "abc", true),
            ("Key: ", "Key: **", "abc", false),
            ("Name: ", "Name: Ad", "Ada", false),
            ("Port: ", "Port: 808080", "8080", false),
            ("> ", "> ./8080", "8080", false),
            ("Sure? ", "Sure? n\n", "n", false),
            ("Sure? ", "Sure? \nDelete? n", "n", false),
            (&format!("Name\n│ {caret}"), &format!("Name\n│ one\n│ two{caret}"), "one two", true),
            (&format!("Name\n│ {caret}"), &format!("Town\n│ n{caret}"), "n", false),
        ] {
            let [before, after] = [empty, now].map(|drawing| form(drawing).field.unwrap());
            assert_eq!(after.shows(&before, text, false), shows, "{now:?}");
        }
    }
}
