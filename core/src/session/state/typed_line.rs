//! A line that was typed by hand. Later keys and blank lines leave it in place until its result has
//! been reported.

use crate::shell::Run;

#[derive(Clone, Debug)]
pub struct TypedLine {
    pub text: String,
    /// The output offset before which its command cannot have printed.
    pub offset: u64,
    /// The command that it has started or gone to, once that has ended.
    pub run: Option<Run>,
    /// It was typed while a command ran, which may have left it for the shell.
    is_ahead: bool,
    /// Where the prompt ends that has followed `run`.
    next_prompt: Option<u64>,
}

impl TypedLine {
    pub(super) fn new(text: &str, offset: u64, is_ahead: bool) -> Self {
        Self { text: text.to_owned(), offset, run: None, is_ahead, next_prompt: None }
    }

    pub(super) fn note_prompt(&mut self, offset: u64) {
        self.next_prompt = self.next_prompt.or(self.run.as_ref().map(|_| offset));
    }

    /// A later run with no marked start is that of a blank line, unless this one was still waiting.
    pub(super) fn note_run(&mut self, run: &Run) {
        if self.run.is_none() || self.is_ahead || run.started_at.is_some() {
            self.offset = self.next_prompt.take().unwrap_or(self.offset);
            self.run = Some(run.clone());
        }
    }

    /// After a blank line, a further run need not be this line's.
    pub(super) fn note_blank_line(&mut self) {
        self.is_ahead = false;
    }
}
