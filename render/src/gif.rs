//! Animated GIF files, written as the frames come.

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::Range;
use std::time::Duration;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use ttydrive_term::{Error, ErrorKind, Result, Screen, Size};

use crate::color::Rgb;
use crate::glyph::Atlas;
use crate::images::Pieces;
use crate::inks::Inks;
use crate::layout::{RowLayout, cursor_in, rows};
use crate::metrics::Metrics;
use crate::palette::Indexed;
use crate::raster::paint_row;
use crate::{RenderOptions, Theme};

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
    canvas: Canvas,
    /// The newest screen, which is written once it is known for how long it stays.
    pending: Screen,
    /// The time that has been given and not yet written.
    owed: Duration,
}

impl<W: Write> GifWriter<W> {
    /// Starts a GIF with room for `canvas` cells. It makes many small writes, so buffer a file.
    pub fn new(writer: W, canvas: Size, options: &RenderOptions) -> Result<Self> {
        let metrics = Metrics::for_pixels(options.font_size, canvas)?;
        let (width, height) = metrics.picture(canvas);
        let mut encoder = Encoder::new(writer, width as u16, height as u16, &[]).map_err(failed)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
        Ok(Self {
            encoder,
            pending: Screen::blank(canvas),
            canvas: Canvas {
                theme: options.theme.clone(),
                metrics,
                width: width as usize,
                pixels: vec![0; width as usize * height as usize],
                shown: None,
            },
            owed: Duration::ZERO,
        })
    }

    /// Adds `screen`, to be shown for `shown_for`.
    pub fn frame(&mut self, screen: &Screen, shown_for: Duration) -> Result<()> {
        screen.size.checked()?;
        if !(screen.rows == self.pending.rows && screen.cursor == self.pending.cursor)
            || screen.images != self.pending.images
        {
            if self.owed >= TICK * FEWEST_TICKS.into() {
                self.write_pending()?;
            }
            self.pending.clone_from(screen);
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
        let (columns, lines) = self.canvas.show(&self.pending).unwrap_or((0..1, 0..1));
        let rows = self.canvas.pixels.chunks(self.canvas.width).take(lines.end).skip(lines.start);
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
    pub fn ending(&self, last: &Screen, shown_for: Duration) -> Result<Vec<u8>> {
        let encoder = Encoder::new(Vec::new(), 1, 1, &[]).map_err(failed)?;
        let (canvas, pending) = (self.canvas.clone(), self.pending.clone());
        let mut copy = Self { encoder, canvas, pending, owed: self.owed };
        copy.take_written();
        copy.frame(last, shown_for)?;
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

/// The columns and the lines of a rectangle of pixels.
type Area = (Range<usize>, Range<usize>);

/// What a viewer shows after the frames written so far.
#[derive(Clone)]
struct Canvas {
    theme: Theme,
    metrics: Metrics,
    width: usize,
    pixels: Vec<Rgb>,
    shown: Option<Screen>,
}

impl Canvas {
    /// Paints the rows of `screen` that changed, and returns the area of the pixels that did.
    fn show(&mut self, screen: &Screen) -> Option<Area> {
        let (canvas_width, canvas_height) = (self.width, self.pixels.len() / self.width);
        let metrics = self.metrics.shrunk_until(screen.size, |width, height| {
            width as usize <= canvas_width && height as usize <= canvas_height
        });
        let inks = Inks::new(&self.theme, screen);
        let (grid, background) = (metrics.grid(), inks.background);
        let before = self
            .shown
            .replace(screen.clone())
            .filter(|old| old.size == screen.size && old.colors == screen.colors);
        let mut area = None;
        if before.is_none() {
            self.pixels.fill(background);
            area = Some((0..canvas_width, 0..canvas_height));
        }
        let stride = metrics.picture(screen.size).0 as usize;
        let mut band = vec![background; stride * grid.cell_height as usize];
        Atlas::with(metrics, |atlas| {
            for (row, cells) in rows(screen).enumerate() {
                let cursor = cursor_in(screen, row);
                let images = Pieces::in_row(screen, row);
                if before.as_ref().is_some_and(|old| {
                    old.rows.get(row) == screen.rows.get(row)
                        && cursor_in(old, row) == cursor
                        && Pieces::in_row(old, row) == images
                }) {
                    continue;
                }
                band.fill(background);
                let layout = RowLayout::new(cells, cursor, &inks);
                paint_row(&mut band, &layout, &images, atlas, &mut BTreeSet::new());
                let top = grid.top as usize + row * grid.cell_height as usize;
                for (y, line) in (top..canvas_height).zip(band.chunks(stride)) {
                    self.update_line(y, &line[..stride.min(canvas_width)], &mut area);
                }
            }
        });
        area
    }

    /// Sets the start of line `y`, and grows `area` over what that changes.
    fn update_line(&mut self, y: usize, new: &[Rgb], area: &mut Option<Area>) {
        let old = &mut self.pixels[y * self.width..][..new.len()];
        let differs = |(old, new): (&Rgb, &Rgb)| old != new;
        let Some(first) = old.iter().zip(new).position(differs) else { return };
        let end = old.iter().zip(new).rposition(differs).unwrap_or(first) + 1;
        old.copy_from_slice(new);
        let (columns, lines) = area.get_or_insert((first..end, y..y + 1));
        *columns = columns.start.min(first)..columns.end.max(end);
        lines.end = lines.end.max(y + 1);
    }
}
