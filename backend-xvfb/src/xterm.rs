//! One xterm on its display: what it is shown, what is typed into it, and what it has drawn.
//!
//! Each method runs to its end before the next starts, so at most one fence or ping is open.

use std::sync::Arc;

use ttydrive_core::backend::{Area, Pixels};
use ttydrive_core::{Error, Key, MouseAction, MouseButton, MouseEvent, Result, Size};

use crate::answers::Answers;
use crate::devices::{Devices, Motion};
use crate::display::Window;
use crate::filter::Filter;
use crate::keymap::{Chord, Keymap};
use crate::layout::{Extent, Layout};
use crate::link::{FENCE, Link};

/// What [`Xterm`] is made of.
pub struct Parts {
    pub link: Link,
    pub window: Window,
    pub devices: Devices,
    pub keymap: Arc<Keymap>,
    pub layout: Layout,
    /// The display's extent.
    pub display: Extent,
    /// The window's extent.
    pub extent: Extent,
    pub drawn_by: String,
}

pub struct Xterm {
    parts: Parts,
    answers: Answers,
    filter: Filter,
    /// xterm has acted on all output, and its answers are with `answers`.
    caught_up: bool,
    /// The window was drawn in one go since the last change.
    repainted: bool,
}

impl Xterm {
    pub fn new(parts: Parts, answers: Answers) -> Self {
        Self { parts, answers, filter: Filter::default(), caught_up: true, repainted: false }
    }

    /// Passes on the program's `output`.
    pub async fn show(&mut self, output: &[u8]) -> Result<()> {
        (self.caught_up, self.repainted) = (false, false);
        self.parts.link.write(&self.filter.feed(output)).await
    }

    /// Waits for an answer and passes it on. Nothing is lost if the wait is given up.
    pub async fn pass_answer(&mut self) -> Result<()> {
        self.answers.pass(self.parts.link.read().await?);
        Ok(())
    }

    /// Returns once xterm has acted on all output, and its answers are on their way.
    pub async fn catch_up(&mut self) -> Result<()> {
        if !self.caught_up {
            self.fence().await?;
        }
        Ok(())
    }

    async fn fence(&mut self) -> Result<()> {
        self.parts.link.write(FENCE.as_bytes()).await?;
        self.answers.pass(self.parts.link.read_to_fence().await?);
        self.caught_up = true;
        Ok(())
    }

    /// Returns what xterm sent for the X events so far. It must have caught up, or answers to
    /// the program would be mixed in.
    async fn ping(&mut self) -> Result<Vec<u8>> {
        self.parts.window.ping()?;
        self.parts.link.read_to_fence().await
    }

    /// Presses `key`, and returns what xterm sends for it. `None` if the keyboard lacks it.
    pub async fn press(&mut self, key: Key) -> Result<Option<Vec<u8>>> {
        let Some(chord) = self.parts.keymap.chord(key) else { return Ok(None) };
        self.catch_up().await?;
        self.perform(chord, Motion::None).await.map(Some)
    }

    /// Types `text`, and returns what xterm sends for it. `None` if that would not be the text.
    pub async fn type_text(&mut self, text: &str) -> Result<Option<Vec<u8>>> {
        let chords: Option<_> = text.chars().map(|ch| self.parts.keymap.typing(ch)).collect();
        let Some(chords) = chords.filter(|_| !self.filter.keys_modified()) else { return Ok(None) };
        self.catch_up().await?;
        self.parts.window.strike(chords).await?;
        self.ping().await.map(Some)
    }

    /// Works the mouse, and returns xterm's report of `event`, without those of getting there.
    pub async fn mouse(&mut self, event: MouseEvent) -> Result<Vec<u8>> {
        self.catch_up().await?;
        // The pointer cannot leave the display, so a cell beyond it is slid under the pointer.
        let (x, y) = self.parts.layout.middle_of(event.position);
        let Extent { width, height } = self.parts.display;
        let (left, top) = ((i32::from(width) - 1 - x).min(0), (i32::from(height) - 1 - y).min(0));
        if (left, top) == (0, 0) {
            return self.mouse_at(Motion::Point(x, y), event).await;
        }
        self.parts.window.move_to(left, top);
        self.ping().await?;
        let report = self.mouse_at(Motion::Point(x + left, y + top), event).await?;
        self.parts.window.move_to(0, 0);
        self.ping().await?;
        Ok(report)
    }

    async fn mouse_at(&mut self, point: Motion, event: MouseEvent) -> Result<Vec<u8>> {
        use MouseButton::{Left, Middle, Right};

        let keys = self.parts.keymap.holding(event.modifiers);
        let moved = self.perform(keys.clone(), point).await?;
        match event.action {
            MouseAction::Move | MouseAction::Drag(_) => Ok(moved),
            MouseAction::Release(button) => self.perform(keys, Motion::Release(button)).await,
            MouseAction::Press(button) => {
                let report = self.perform(keys, Motion::Press(button)).await?;
                if !matches!(button, Left | Middle | Right) {
                    self.perform(Chord::new(), Motion::Release(button)).await?;
                }
                Ok(report)
            }
        }
    }

    async fn perform(&mut self, keys: Chord, motion: Motion) -> Result<Vec<u8>> {
        self.parts.devices.perform(keys, motion).await?;
        self.ping().await
    }

    /// Makes the window hold `size`, after the output so far and before any more.
    pub async fn resize(&mut self, size: Size) -> Result<()> {
        self.set_extent(self.parts.layout.window_for(size)?).await
    }

    pub async fn set_extent(&mut self, extent: Extent) -> Result<()> {
        if extent != self.parts.extent {
            self.catch_up().await?;
            self.parts.window.resize(extent, !self.parts.display.holds(extent));
            (self.parts.extent, self.repainted) = (extent, false);
            self.ping().await?;
        }
        Ok(())
    }

    /// The picture of all output so far. The inner error is a refusal, which harms nothing.
    pub async fn capture(&mut self, area: Area) -> Result<Result<Pixels>> {
        let Parts { display, extent: window, .. } = self.parts;
        if area == Area::Display && !display.holds(window) {
            return Ok(Err(Error::refused(
                format!("the terminal's {window} pixels do not fit the display's {display}"),
                "capture the window instead, or open the session with a larger display",
            )));
        }
        self.repaint().await?;
        let extent = if area == Area::Window { window } else { display };
        Ok(Ok(Pixels {
            width: extent.width.into(),
            height: extent.height.into(),
            data: self.parts.window.capture(area, extent).await?,
            grid: Some(self.parts.layout.grid()),
            drawn_by: self.parts.drawn_by.clone(),
        }))
    }

    /// Has xterm draw the whole window again. Smoothed glyphs spill into their neighbours, so
    /// otherwise the pixels would depend on the order in which the cells were drawn.
    async fn repaint(&mut self) -> Result<()> {
        if !self.repainted {
            self.catch_up().await?;
            // A ping shows that xterm has been idle, which is when it draws its cursor, and a
            // fence that the server has carried that drawing out.
            self.ping().await?;
            self.fence().await?;
            self.parts.window.wipe();
            self.ping().await?;
            self.fence().await?;
            self.repainted = true;
        }
        Ok(())
    }
}
