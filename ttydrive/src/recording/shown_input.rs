//! The keys and the pointer that a recording shows, and for how long.

use std::time::Duration;

use crate::render::Scene;
use crate::{InputSummary, Key, MouseAction, Position, Update};

/// The keys stay this long after the last of them, as the recording plays.
const KEYS_STAY: Duration = Duration::from_millis(1200);
/// So long stays the ring of a click, after the button is up.
const CLICK_STAYS: Duration = Duration::from_millis(400);
const MOST_KEYS: usize = 6;

#[derive(Default)]
pub struct ShownInput {
    /// Each with how often it was pressed in a row.
    keys: Vec<(Key, usize)>,
    keys_end: Option<Duration>,
    pointer: Option<Position>,
    /// `Duration::MAX` while a button is down.
    click_end: Option<Duration>,
}

impl ShownInput {
    pub fn note(&mut self, time: Duration, update: &Update) {
        match update {
            Update::Pressed(key) => {
                match self.keys.last_mut().filter(|(last, _)| last == key) {
                    Some((_, count)) => *count += 1,
                    None => self.keys.push((*key, 1)),
                }
                self.keys.drain(..self.keys.len().saturating_sub(MOST_KEYS));
                self.keys_end = Some(time + KEYS_STAY);
            }
            Update::Input(InputSummary::Mouse(event)) => {
                self.pointer = Some(event.position);
                match event.action {
                    MouseAction::Press(button) if button.is_wheel() => {}
                    MouseAction::Press(_) => self.click_end = Some(Duration::MAX),
                    MouseAction::Release(_) => self.click_end = Some(time + CLICK_STAYS),
                    MouseAction::Drag(_) | MouseAction::Move => {}
                }
            }
            _ => {}
        }
    }

    /// Takes away what is the first to end, if that is by `time`. Returns when it did.
    pub fn fade_one(&mut self, time: Duration) -> Option<Duration> {
        let ends = [self.keys_end, self.click_end].into_iter().flatten();
        let first = ends.min().filter(|first| *first <= time)?;
        self.click_end.take_if(|end| *end == first);
        if self.keys_end.take_if(|end| *end == first).is_some() {
            self.keys.clear();
        }
        Some(first)
    }

    pub fn add_to(&self, scene: &mut Scene) {
        let name = |(key, count): &(Key, usize)| match count {
            1 => key.to_string(),
            _ => format!("{key} ×{count}"),
        };
        scene.keys = self.keys.iter().map(name).collect();
        (scene.pointer, scene.is_clicking) = (self.pointer, self.click_end.is_some());
    }
}
