//! The window, the keys and the pointer. All their measures follow from the height of a cell.

use ttydrive_term::{Replay, Size};
use zeno::{Command, Join, PathBuilder, Stroke};

use super::Trimmings;
use super::sheet::Sheet;
use crate::color::{Rgb, blend, channels};
use crate::inks::Inks;
use crate::metrics::Metrics;
use crate::{RenderOptions, render};

/// Flat, since a gradient or a shadow would use up a GIF's colours.
const BACKDROP: Rgb = 0x59688a;
const BUTTONS: [Rgb; 3] = [0xf2645a, 0xf5b83d, 0x3fc555];
const CLICK: Rgb = 0xffc400;
/// The pointer's corners from its tip, in twentieths of a cell's height.
const ARROW: [[f32; 2]; 7] =
    [[0.0, 0.0], [0.0, 17.0], [4.2, 13.2], [7.0, 19.5], [9.8, 18.2], [7.1, 12.1], [12.5, 12.1]];

#[derive(Clone)]
pub struct Layout {
    pub width: usize,
    pub height: usize,
    /// The top left corner of the terminal's picture.
    pub origin: (usize, usize),
    /// That picture's width and height.
    terminal: (usize, usize),
    metrics: Metrics,
    has_frame: bool,
    /// The top of the keys.
    keys_top: usize,
}

impl Layout {
    pub fn new(metrics: Metrics, size: Size, Trimmings { frame, input }: Trimmings) -> Self {
        let (unit, (width, height)) = (metrics.cell_height as usize, metrics.picture(size));
        let terminal = (width as usize, height as usize);
        let (margin, bar, sill) =
            if frame { (unit * 3 / 2, unit * 3 / 2, unit / 2) } else { (0, 0, 0) };
        let bottom = margin + bar + terminal.1 + sill;
        let keys_top = bottom + if frame { unit * 2 / 3 } else { 0 };
        Self {
            width: terminal.0 + 2 * margin,
            height: if input { keys_top + unit * 2 } else { bottom + margin },
            origin: (margin, margin + bar),
            terminal,
            metrics,
            has_frame: frame,
            keys_top,
        }
    }

    /// All that stays while the screen and the input change.
    pub fn backdrop(&self, inks: &Inks, title: &str, options: &RenderOptions) -> Sheet {
        let (ink, paper) = inks.of_cell(&<_>::default(), false);
        let mut sheet =
            Sheet::new(self.width, self.height, if self.has_frame { BACKDROP } else { paper });
        if !self.has_frame {
            return sheet;
        }
        let (unit, margin) = (self.metrics.cell_height, self.origin.0 as f32);
        let (bar, radius) = ((self.origin.1 - self.origin.0) as f32, (unit / 2.0).floor());
        let (width, height) = (self.terminal.0 as f32, bar + self.terminal.1 as f32 + radius);
        let (edge, bar_color) = (blend(paper, ink, 2), blend(paper, ink, 1));
        sheet.fill(&rounded([margin - 1.0; 2], [width + 2.0, height + 2.0], radius + 1.0), edge);
        sheet.fill(&rounded([margin; 2], [width, height], radius), paper);
        // The terminal covers this one's lower corners.
        sheet.fill(&rounded([margin; 2], [width, bar + radius], radius), bar_color);
        for (place, color) in (1..).map(|nth| unit * 0.9 * nth as f32).zip(BUTTONS) {
            if place + unit / 2.0 < width {
                sheet.fill(&circle([margin + place, margin + bar / 2.0], unit * 0.28), color);
            }
        }
        let room = ((width - unit * 7.0) / self.metrics.cell_width) as u16;
        if let Some((pixels, length)) =
            label(title, room, (blend(bar_color, ink, 6), bar_color), options)
        {
            let top = self.origin.0 + (bar - unit) as usize / 2;
            sheet.paste(&pixels, length, ((self.width - length) / 2, top));
        }
        sheet
    }

    /// Draws as many of the last `keys` as fit, each on a cap.
    pub fn draw_keys(
        &self,
        sheet: &mut Sheet,
        keys: &[String],
        inks: &Inks,
        options: &RenderOptions,
    ) {
        let (text, background) = inks.of_cell(&<_>::default(), false);
        let (unit, face) = (self.metrics.cell_height as usize, blend(background, text, 1));
        let (side, gap, mut total) = (unit / 2, unit / 3, 0);
        let labels = keys.iter().rev().filter_map(|key| label(key, 40, (text, face), options));
        let labels = Vec::from_iter(labels.take_while(|(_, length)| {
            let fits = total + length + 2 * side + gap <= self.width;
            total += if fits { length + 2 * side + gap } else { 0 };
            fits
        }));
        let (mut left, top) = ((self.width - total + gap) / 2, self.keys_top as f32);
        for (pixels, length) in labels.iter().rev() {
            let (x, width) = (left as f32, (length + 2 * side) as f32);
            let (height, radius) = ((unit + unit / 3) as f32, (unit / 4) as f32);
            let rim = rounded([x - 1.0, top - 1.0], [width + 2.0, height + 4.0], radius + 1.0);
            sheet.fill(&rim, blend(background, text, 4));
            sheet.fill(&rounded([x, top], [width, height], radius), face);
            sheet.paste(pixels, *length, (left + side, self.keys_top + unit / 6));
            left += length + 2 * side + gap;
        }
    }

    /// Draws the pointer with its tip at `x`, `y` of the terminal's picture.
    pub fn draw_pointer(&self, sheet: &mut Sheet, [x, y]: [f32; 2], is_clicking: bool) {
        let (x, y) = (x + self.origin.0 as f32, y + self.origin.1 as f32);
        let scale = self.metrics.cell_height / 20.0;
        if is_clicking {
            let ring = circle([x, y], 14.0 * scale);
            sheet.draw(&ring, Stroke::new(5.0 * scale).into(), 0);
            sheet.draw(&ring, Stroke::new(3.0 * scale).into(), CLICK);
        }
        let mut arrow = Vec::<Command>::new();
        arrow.move_to([x, y]);
        ARROW[1..]
            .iter()
            .for_each(|[right, down]| _ = arrow.line_to([x + right * scale, y + down * scale]));
        arrow.close();
        sheet.draw(&arrow, Stroke::new(2.6 * scale).join(Join::Round).into(), 0);
        sheet.fill(&arrow, 0xffffff);
    }
}

fn rounded(corner: [f32; 2], [width, height]: [f32; 2], radius: f32) -> Vec<Command> {
    let mut path = Vec::new();
    path.add_round_rect(corner, width, height, radius, radius);
    path
}

fn circle(middle: [f32; 2], radius: f32) -> Vec<Command> {
    let mut path = Vec::new();
    path.add_circle(middle, radius);
    path
}

/// The first `room` cells of `text` as a picture that is one cell high, and that picture's width.
fn label(
    text: &str,
    room: u16,
    (ink, paper): (Rgb, Rgb),
    options: &RenderOptions,
) -> Option<(Vec<Rgb>, usize)> {
    let mut terminal = Replay::new(Size::new(room, 2)).ok()?;
    let shown = text.chars().filter(|ch| !ch.is_control()).take(usize::from(room - 1));
    terminal.feed(format!("\x1b[?25l{}", String::from_iter(shown)).as_bytes());
    let mut screen = terminal.screen();
    (screen.colors.foreground, screen.colors.background) =
        (Some(channels(ink)), Some(channels(paper)));
    let cells = &screen.rows[0].cells;
    let last = cells.iter().rposition(|cell| !cell.is_space())?;
    let picture = render(&screen, options).ok()?.pixels;
    let grid = picture.grid?;
    let width = (last + usize::from(cells[last].width)) * grid.cell_width as usize;
    let lines = picture.data.chunks(picture.width as usize).skip(grid.top as usize);
    let lines =
        lines.take(grid.cell_height as usize).map(|line| &line[grid.left as usize..][..width]);
    Some((Vec::from_iter(lines).concat(), width))
}
