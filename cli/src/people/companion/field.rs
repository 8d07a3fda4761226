//! One line of text that is being edited.

use ttydrive::KeyCode;

use super::keyboard::Stroke;

#[derive(Clone, Default)]
pub struct Field {
    pub text: String,
    /// A byte offset into `text`.
    pub cursor: usize,
}

impl Field {
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { cursor: text.len(), text }
    }

    pub fn edit(&mut self, stroke: &Stroke) {
        let (before, after) = self.text.split_at(self.cursor);
        let previous = self.cursor - before.chars().next_back().map_or(0, char::len_utf8);
        let next = self.cursor + after.chars().next().map_or(0, char::len_utf8);
        match stroke {
            Stroke::Key(KeyCode::Char(ch)) => {
                self.replace(self.cursor..self.cursor, &ch.to_string())
            }
            Stroke::Paste(text) => {
                self.replace(self.cursor..self.cursor, &text.replace(char::is_control, ""));
            }
            Stroke::Key(KeyCode::Backspace) => self.replace(previous..self.cursor, ""),
            Stroke::Key(KeyCode::Delete) => self.replace(self.cursor..next, ""),
            Stroke::Ctrl('u') => self.replace(0..self.cursor, ""),
            Stroke::Ctrl('k') => self.text.truncate(self.cursor),
            Stroke::Key(KeyCode::Left) => self.cursor = previous,
            Stroke::Key(KeyCode::Right) => self.cursor = next,
            Stroke::Key(KeyCode::Home) | Stroke::Ctrl('a') => self.cursor = 0,
            Stroke::Key(KeyCode::End) | Stroke::Ctrl('e') => self.cursor = self.text.len(),
            _ => {}
        }
    }

    fn replace(&mut self, range: std::ops::Range<usize>, text: &str) {
        self.cursor = range.start + text.len();
        self.text.replace_range(range, text);
    }
}
