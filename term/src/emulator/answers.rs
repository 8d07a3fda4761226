//! What the emulator has to say: answers to the program's queries, and the window's title.

use std::sync::mpsc::Sender;

use alacritty_terminal::event::{Event, EventListener, WindowSize};

use super::Emulator;
use crate::{CELL_PIXELS, Size};

/// How many bytes of answers may wait for a program that does not read them.
const MAX_ANSWERS: usize = 64 << 10;

impl Emulator {
    /// Whether answers to the program's queries wait to be sent.
    pub fn has_answers(&self) -> bool {
        self.answers.as_ref().is_some_and(|answers| !answers.is_empty())
    }

    /// Removes and returns those answers.
    pub fn take_answers(&mut self) -> Vec<u8> {
        self.answers.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(super) fn take_notices(&mut self) {
        while let Ok(notice) = self.notices.try_recv() {
            let Size { cols, rows } = self.size();
            let answer = match notice {
                Event::PtyWrite(answer) => answer,
                Event::TextAreaSizeRequest(format) => format(WindowSize {
                    num_cols: cols,
                    num_lines: rows,
                    cell_width: CELL_PIXELS.0,
                    cell_height: CELL_PIXELS.1,
                }),
                Event::Title(title) => {
                    self.title = title.chars().filter(|ch| !ch.is_control()).collect();
                    continue;
                }
                _ => {
                    self.title.clear();
                    continue;
                }
            };
            self.answer(&answer);
        }
    }

    pub(super) fn has_room_for_answers(&self) -> bool {
        self.answers.as_ref().is_some_and(|all| all.len() < MAX_ANSWERS)
    }

    pub(super) fn answer(&mut self, answer: &str) {
        if let Some(answers) = self.answers.as_mut().filter(|all| all.len() < MAX_ANSWERS) {
            answers.extend(answer.as_bytes());
        }
    }
}

pub struct Listener(pub Sender<Event>);

impl EventListener for Listener {
    fn send_event(&self, event: Event) {
        use Event::{PtyWrite, ResetTitle, TextAreaSizeRequest, Title};
        if let PtyWrite(_) | TextAreaSizeRequest(_) | Title(_) | ResetTitle = event {
            _ = self.0.send(event);
        }
    }
}
