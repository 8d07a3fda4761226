//! Input that is due to the program though no caller has asked for it.

/// At most one task sends it, from [`start`](Self::start) until it finds nothing left.
#[derive(Default)]
pub struct Outbox {
    /// What was typed ahead, and a far shell has handed back to be typed again.
    handed_back: Vec<u8>,
    is_sending: bool,
}

impl Outbox {
    pub fn is_sending(&self) -> bool {
        self.is_sending
    }

    pub fn hand_back(&mut self, input: &[u8]) {
        self.handed_back.extend(input);
    }

    /// Returns whether the caller is to start the task. The emulator holds the answers to queries.
    pub fn start(&mut self, has_answers: bool) -> bool {
        self.is_due(has_answers) && !std::mem::replace(&mut self.is_sending, true)
    }

    /// Gives the task what was handed back. If nothing is due, the task must end.
    pub fn take(&mut self, has_answers: bool) -> Vec<u8> {
        self.is_sending = self.is_due(has_answers);
        std::mem::take(&mut self.handed_back)
    }

    fn is_due(&self, has_answers: bool) -> bool {
        has_answers || !self.handed_back.is_empty()
    }
}
