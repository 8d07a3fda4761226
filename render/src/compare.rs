//! Compares two pictures, and shows where they differ.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use ttydrive_term::{CellGrid, Pixels};

use crate::color::{OPAQUE, Rgb, blend, channels};

const FADED_TO: Rgb = 0x202020;
const IGNORED: Rgb = 0x2848a0;
const CHANGED: Rgb = 0xffe600;
const FRAME: Rgb = 0xff1f8f;
const FRAME_WIDTH: u32 = 3;
/// What is framed in pictures whose cells are not known.
const TILES: CellGrid = CellGrid { left: 0, top: 0, cell_width: 12, cell_height: 12 };

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PixelRect {
    /// The left edge.
    pub x: u32,
    /// The top edge.
    pub y: u32,
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
}

impl PixelRect {
    /// The columns and rows of it that lie in a picture of `width` by `height`.
    fn within(&self, width: u32, height: u32) -> (Range<usize>, Range<usize>) {
        let cut = |start: u32, length, limit| {
            start.min(limit) as usize..start.saturating_add(length).min(limit) as usize
        };
        (cut(self.x, self.width, width), cut(self.y, self.height, height))
    }
}

/// How two pictures differ. Its `Display` says so in a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// How many pixels differ, including those that only one picture has.
    pub pixels: u64,
    /// The smallest rectangle around them.
    pub bounds: PixelRect,
    /// The expected and the actual width and height, if they are not the same.
    pub size_mismatch: Option<((u32, u32), (u32, u32))>,
    /// The cells in which they lie. Neighbours in a row are joined.
    pub areas: Vec<PixelRect>,
    /// The actual picture, faded, with differing pixels in yellow, their cells framed in pink, and
    /// ignored areas in blue.
    pub image: Pixels,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PixelRect { x, y, width, height } = self.bounds;
        match (self.size_mismatch, self.pixels) {
            (Some((expected, actual)), _) => write!(
                f,
                "the picture is {}x{} pixels instead of {}x{}",
                actual.0, actual.1, expected.0, expected.1
            ),
            (None, 1) => write!(f, "the pixel at {x},{y} differs"),
            (None, count) => write!(f, "{count} pixels differ, within {width}x{height} at {x},{y}"),
        }
    }
}

/// Finds the pixels outside `ignore` in which red, green or blue differs by more than `tolerance`.
///
/// Pictures of different sizes always differ. The diff image of such a pair covers both, or only
/// `actual` if that would take more than [`MAX_PIXELS`](crate::MAX_PIXELS).
pub fn compare(
    expected: &Pixels,
    actual: &Pixels,
    tolerance: u8,
    ignore: &[PixelRect],
) -> Option<Difference> {
    let sizes = ((expected.width, expected.height), (actual.width, actual.height));
    let (width, height) = (expected.width.max(actual.width), expected.height.max(actual.height));
    let pair = Pair { expected, actual, tolerance, ignore };
    let (mut pixels, mut left, mut top, mut right, mut bottom) = (0, width, height, 0, 0);
    pair.for_each_change(|x, y| {
        pixels += 1;
        (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), bottom.max(y));
    });
    let fits = u64::from(width) * u64::from(height) <= crate::MAX_PIXELS;
    let areas = if pixels > 0 { pair.changed_cells() } else { return None };
    Some(Difference {
        pixels,
        bounds: PixelRect { x: left, y: top, width: right - left + 1, height: bottom - top + 1 },
        size_mismatch: (sizes.0 != sizes.1).then_some(sizes),
        image: pair.image(if fits { (width, height) } else { sizes.1 }, &areas),
        areas,
    })
}

struct Pair<'a> {
    expected: &'a Pixels,
    actual: &'a Pixels,
    tolerance: u8,
    ignore: &'a [PixelRect],
}

/// Empty below the picture.
fn row(pixels: &Pixels, y: u32) -> &[Rgb] {
    let width = pixels.width as usize;
    pixels.data.get(y as usize * width..(y as usize + 1) * width).unwrap_or_default()
}

impl Pair<'_> {
    fn for_each_change(&self, mut changed: impl FnMut(u32, u32)) {
        let height = self.expected.height.max(self.actual.height);
        let mut shared_row = Vec::new();
        for y in 0..height {
            let (expected, actual) = (row(self.expected, y), row(self.actual, y));
            if expected == actual {
                continue;
            }
            shared_row.clear();
            shared_row.extend(expected.iter().zip(actual).map(|(&one, &other)| {
                let mut pairs = channels(one).into_iter().zip(channels(other));
                one != other && pairs.any(|(one, other)| one.abs_diff(other) > self.tolerance)
            }));
            for rect in self.ignore {
                let (columns, rows) = rect.within(shared_row.len() as u32, height);
                if rows.contains(&(y as usize)) {
                    shared_row[columns].fill(false);
                }
            }
            (0..expected.len().max(actual.len()))
                .filter(|x| shared_row.get(*x) != Some(&false))
                .for_each(|x| changed(x as u32, y));
        }
    }

    fn changed_cells(&self) -> Vec<PixelRect> {
        let grid = self.actual.grid.or(self.expected.grid);
        let grid = grid.filter(|grid| grid.cell_width > 0 && grid.cell_height > 0).unwrap_or(TILES);
        let (mut cells, mut latest) = (BTreeSet::new(), None);
        self.for_each_change(|x, y| {
            let cell = (
                cell_start(y, grid.top, grid.cell_height),
                cell_start(x, grid.left, grid.cell_width),
            );
            if latest.replace(cell) != Some(cell) {
                cells.insert(cell);
            }
        });
        let mut areas = Vec::<PixelRect>::new();
        for (y, x) in cells {
            match areas.last_mut().filter(|last| (last.y, last.x + last.width) == (y, x)) {
                Some(last) => last.width += grid.cell_width,
                None => {
                    areas.push(PixelRect { x, y, width: grid.cell_width, height: grid.cell_height })
                }
            }
        }
        areas
    }

    fn image(&self, (width, height): (u32, u32), cells: &[PixelRect]) -> Pixels {
        let data = vec![FADED_TO; width as usize * height as usize];
        let grid = self.actual.grid.or(self.expected.grid);
        let mut image = Pixels { width, height, data, grid, drawn_by: String::new() };
        let faded = |x: usize, y: usize| {
            let pixel = row(self.actual, y as u32).get(x);
            pixel.map_or(FADED_TO, |pixel| blend(FADED_TO, *pixel, OPAQUE * 3 / 8))
        };
        paint(&mut image, PixelRect { x: 0, y: 0, width, height }, faded);
        for rect in self.ignore {
            paint(&mut image, *rect, |x, y| blend(faded(x, y), IGNORED, OPAQUE / 2));
        }

        // Each cell is painted over with a border and then restored, which leaves one frame around
        // each group of neighbours.
        let grown = |&PixelRect { x, y, width, height }: &PixelRect, by: u32| PixelRect {
            x: x.saturating_sub(by),
            y: y.saturating_sub(by),
            width: width + by + by.min(x),
            height: height + by + by.min(y),
        };
        cells.iter().for_each(|cell| paint(&mut image, grown(cell, 1 + FRAME_WIDTH), |_, _| FRAME));
        cells.iter().for_each(|cell| paint(&mut image, grown(cell, 1), faded));
        self.for_each_change(|x, y| {
            paint(&mut image, PixelRect { x, y, width: 1, height: 1 }, |_, _| CHANGED);
        });
        image
    }
}

/// Where the cell that holds `pixel` starts. The margin before `first` counts as a cell at 0.
fn cell_start(pixel: u32, first: u32, cell: u32) -> u32 {
    pixel.checked_sub(first).map_or(0, |offset| pixel - offset % cell)
}

fn paint(image: &mut Pixels, rect: PixelRect, color: impl Fn(usize, usize) -> Rgb) {
    let (columns, rows) = rect.within(image.width, image.height);
    for y in rows {
        let line = &mut image.data[y * image.width as usize..];
        columns.clone().for_each(|x| line[x] = color(x, y));
    }
}
