//! Animated GIF files, written as the frames come.

use std::io::Write;
use std::time::Duration;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use ttydrive_term::{Error, ErrorKind, Result, Screen, Size};

use crate::palette::Indexed;
use crate::{RenderOptions, Scene, Stage};

/// The unit of a GIF's delays.
const TICK: Duration = Duration::from_millis(10);
/// Browsers stretch a shorter frame to a tenth of a second.
const FEWEST_TICKS: u16 = 2;

/// Writes screens as a GIF that plays in a loop. Its memory does not grow with the recording.
///
/// A screen that is replaced within 20 ms is skipped and its time goes to the next, because viewers
/// cannot show it. One screen is held for at most 655 seconds. A screen that is larger than the
/// canvas is drawn in a smaller font.
///
/// ```
/// use std::time::Duration;
/// use ttydrive_term::{Screen, Size};
/// use ttydrive_render::{GifWriter, RenderOptions};
///
/// let screen = Screen::blank(Size::new(20, 2));
/// let mut gif = GifWriter::new(Vec::new(), screen.size, &RenderOptions::default())?;
/// gif.frame(&screen, Duration::from_secs(1))?;
/// assert!(gif.finish()?.starts_with(b"GIF89a"));
/// # Ok::<(), ttydrive_term::Error>(())
/// ```
pub struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    /// It shows what a viewer does after the frames written so far.
    stage: Stage,
    /// The newest scene, which is written once it is known for how long it stays.
    pending: Scene,
    /// The time that has been given and not yet written.
    owed: Duration,
}

impl<W: Write> GifWriter<W> {
    /// Starts a GIF with room for `canvas` cells. It makes many small writes, so buffer a file.
    pub fn new(writer: W, canvas: Size, options: &RenderOptions) -> Result<Self> {
        Self::on(writer, Stage::new(canvas, options, <_>::default())?)
    }

    /// Starts a GIF of what `stage` draws.
    pub fn on(writer: W, stage: Stage) -> Result<Self> {
        let (width, height) = stage.size();
        let mut encoder = Encoder::new(writer, width as u16, height as u16, &[]).map_err(failed)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
        Ok(Self { encoder, pending: stage.blank(), stage, owed: Duration::ZERO })
    }

    /// Adds `screen`, to be shown for `shown_for`.
    pub fn frame(&mut self, screen: &Screen, shown_for: Duration) -> Result<()> {
        self.scene(&screen.clone().into(), shown_for)
    }

    /// Like [`frame`](Self::frame), with the pointer and the keys.
    pub fn scene(&mut self, scene: &Scene, shown_for: Duration) -> Result<()> {
        scene.screen.size.checked()?;
        if !self.stage.shows_alike(scene, &self.pending) {
            if self.owed >= TICK * FEWEST_TICKS.into() {
                self.write_pending()?;
            }
            self.pending.clone_from(scene);
        }
        self.owed = self.owed.saturating_add(shown_for).min(TICK * u16::MAX.into());
        Ok(())
    }

    /// Writes the last screen, however briefly it was shown, and the end of the file.
    pub fn finish(mut self) -> Result<W> {
        self.write_pending()?;
        let mut writer = self.encoder.into_inner().map_err(failed)?;
        writer.flush().map_err(|cause| failed(cause.into()))?;
        Ok(writer)
    }

    fn write_pending(&mut self) -> Result<()> {
        let delay = ((self.owed.as_millis() / TICK.as_millis()) as u16).max(FEWEST_TICKS);
        self.owed = self.owed.saturating_sub(TICK * delay.into());
        // A frame cannot be empty, and its time must pass even if no pixel changed.
        let (columns, lines) = self.stage.show(&self.pending).unwrap_or((0..1, 0..1));
        let rows = self
            .stage
            .pixels()
            .chunks(self.stage.size().0 as usize)
            .take(lines.end)
            .skip(lines.start);
        let changed = rows.map(|line| &line[columns.clone()]).collect::<Vec<_>>().concat();
        let indexed = Indexed::nearest(&changed);
        let frame = Frame {
            delay,
            dispose: DisposalMethod::Keep,
            left: columns.start as u16,
            top: lines.start as u16,
            width: columns.len() as u16,
            height: lines.len() as u16,
            palette: Some(indexed.palette()),
            buffer: indexed.indices.into(),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(failed)
    }
}

impl GifWriter<Vec<u8>> {
    /// Removes and returns the bytes that have been written so far.
    pub fn take_written(&mut self) -> Vec<u8> {
        std::mem::take(self.encoder.get_mut())
    }

    /// The bytes that would complete the file if `last` were added now. Nothing changes.
    pub fn ending(&self, last: &Scene, shown_for: Duration) -> Result<Vec<u8>> {
        let encoder = Encoder::new(Vec::new(), 1, 1, &[]).map_err(failed)?;
        let (stage, pending) = (self.stage.clone(), self.pending.clone());
        let mut copy = Self { encoder, stage, pending, owed: self.owed };
        copy.take_written();
        copy.scene(last, shown_for)?;
        copy.finish()
    }
}

fn failed(cause: EncodingError) -> Error {
    Error::new(
        ErrorKind::File,
        format!("cannot write the GIF: {cause}"),
        "check the file's permissions and the free space",
    )
}
