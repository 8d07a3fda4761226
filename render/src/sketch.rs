//! Screens as data from which a web page draws them, with no font of its own.

use std::collections::HashMap;
use std::hash::Hash;

use serde::{Serialize, Serializer};
use ttydrive_term::{Cell, Cursor, Row, Screen, Size, Style, Theme};

use crate::color::{OPAQUE, Rgb};
use crate::glyph::{Atlas, Glyph};
use crate::images::{Depth, Pieces};
use crate::inks::Inks;
use crate::layout::RowLayout;
use crate::metrics::Metrics;

/// The outlines are scaled when they are drawn. This size gives a cell of 12 by 26.
const FONT_SIZE: f32 = 20.0;

/// What many [`Sketch`]es share. Each row, style, glyph and picture is in it once.
///
/// ```
/// use ttydrive_term::{Screen, Size};
///
/// let mut book = ttydrive_render::Sketchbook::new(Default::default());
/// let sketch = book.add(&Screen::blank(Size::new(20, 2)));
/// assert_eq!(sketch.rows, [0, 0]);
/// ```
#[derive(Serialize)]
pub struct Sketchbook {
    /// The width and height of a cell, in the units of the outlines.
    cell: (f32, f32),
    rows: Numbered<RowSketch>,
    styles: Numbered<StyleSketch>,
    /// For each glyph its layers: an SVG path, a colour unless it has the text's, and an opacity.
    outlines: Vec<Vec<(String, Option<Rgb>, f32)>>,
    /// PNG files, in base64.
    pictures: Numbered<String>,
    #[serde(skip)]
    glyphs: Numbered<Glyph>,
    #[serde(skip)]
    theme: Theme,
    /// Most rows of a screen were somewhere on the one before.
    #[serde(skip)]
    latest: Option<(Screen, Vec<usize>)>,
}

/// One screen, whose rows are in a [`Sketchbook`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sketch {
    /// The number of each row. Rows that are alike have the same.
    pub rows: Vec<usize>,
    size: Size,
    background: Rgb,
    foreground: Rgb,
    cursor: Cursor,
    #[serde(skip_serializing_if = "String::is_empty")]
    title: String,
}

#[derive(Default, PartialEq, Eq, Hash, Serialize)]
struct RowSketch {
    /// A character for each cell, but for those in `clusters`. Hidden text is left out.
    text: String,
    /// The cells that do not hold one character in one column: column, text and width.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    clusters: Vec<(usize, String, u8)>,
    /// The runs of cells that are not plain: column, length and style.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    runs: Vec<(usize, usize, usize)>,
    /// Column, length and target.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    links: Vec<(usize, usize, String)>,
    /// The backgrounds: column, length and colour.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fills: Vec<(usize, usize, Rgb)>,
    /// Glyphs in neighbouring cells: column, colour and their numbers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stamps: Vec<(usize, Rgb, Vec<usize>)>,
    /// Pieces of images: depth from 0 to 2, column, length and picture.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    images: Vec<(u8, u16, u16, usize)>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    wrapped: bool,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
struct StyleSketch {
    words: String,
    ink: Rgb,
    paper: Rgb,
}

impl Sketchbook {
    /// An empty one, for screens in the colours of `theme`.
    pub fn new(theme: Theme) -> Self {
        let Metrics { cell_width, cell_height, .. } = Metrics::new(FONT_SIZE);
        let (rows, styles, outlines, pictures, glyphs, latest) = Default::default();
        let cell = (cell_width, cell_height);
        Self { cell, rows, styles, outlines, pictures, glyphs, theme, latest }
    }

    /// Adds `screen`, to be drawn as [`render`](crate::render) would.
    pub fn add(&mut self, screen: &Screen) -> Sketch {
        let inks = Inks::new(&self.theme, screen);
        let latest = self.latest.take().filter(|(old, _)| {
            old.colors == screen.colors && old.images.is_empty() && screen.images.is_empty()
        });
        let (mut rows, mut next) = (Vec::new(), 0);
        for (index, row) in screen.rows.iter().enumerate() {
            let known = latest.as_ref().and_then(|(old, numbers)| {
                let mut places = [index, next].into_iter().chain(0..old.rows.len());
                let place = places.find(|place| old.rows.get(*place) == Some(row))?;
                next = place + 1;
                Some(numbers[place])
            });
            rows.push(known.unwrap_or_else(|| {
                let mut sketch = self.written(row, &inks);
                self.paint(&mut sketch, row, &Pieces::in_row(screen, index), &inks);
                self.rows.number(sketch)
            }));
        }
        self.latest = Some((screen.clone(), rows.clone()));
        let (foreground, background) = inks.of_cell(&Style::default(), false);
        let (size, cursor, title) = (screen.size, screen.cursor, screen.title.clone());
        Sketch { rows, size, background, foreground, cursor, title }
    }

    /// Adds only the text and styles of `rows`, which stand above `screen`. Returns their numbers.
    pub fn add_text(&mut self, rows: &[Row], screen: &Screen) -> Vec<usize> {
        let inks = Inks::new(&self.theme, screen);
        let add = |row| {
            let sketch = self.written(row, &inks);
            self.rows.number(sketch)
        };
        rows.iter().map(add).collect()
    }

    fn written(&mut self, row: &Row, inks: &Inks) -> RowSketch {
        let mut sketch = RowSketch { wrapped: row.wrapped, ..RowSketch::default() };
        let shows = |cell: &Cell| !cell.is_space() && !cell.style.hidden;
        let length = row.cells.iter().rposition(shows).map_or(0, |last| last + 1);
        for (col, cell) in row.cells[..length].iter().enumerate() {
            sketch.text.push(if shows(cell) { cell.ch } else { ' ' });
            if shows(cell) && (cell.width == 2 || cell.marks.is_some()) {
                let mut text = String::new();
                cell.push_text(&mut text);
                sketch.clusters.push((col, text, cell.width));
            }
        }
        let mut col = 0;
        for run in row.cells.chunk_by(|left, right| left.style == right.style) {
            let style = run[0].style;
            if style != Style::default() {
                let (ink, paper) = inks.of_cell(&style, false);
                let style = StyleSketch { words: style.to_string(), ink, paper };
                sketch.runs.push((col, run.len(), self.styles.number(style)));
            }
            col += run.len();
        }
        sketch.links =
            row.links().map(|(cols, url)| (cols.start, cols.len(), url.into())).collect();
        sketch
    }

    fn paint(&mut self, sketch: &mut RowSketch, row: &Row, images: &Pieces<'_>, inks: &Inks) {
        let (layout, metrics) = (RowLayout::new(&row.cells, None, inks), Metrics::new(FONT_SIZE));
        let fills = layout.backgrounds.into_iter();
        sketch.fills = fills.map(|(cols, color)| (cols.start, cols.len(), color)).collect();
        for stamp in layout.stamps {
            let number = self.glyphs.number(stamp.glyph.clone());
            if number == self.outlines.len() {
                let layers = Atlas::with(metrics, |atlas| atlas.shape(&stamp.glyph)).layers;
                let share = |opacity| f32::from(opacity) / f32::from(OPAQUE);
                let layers = layers.iter().map(|it| (it.path_data(), it.color, share(it.opacity)));
                self.outlines.push(layers.collect());
            }
            match sketch.stamps.last_mut() {
                Some((col, color, run))
                    if (*col + run.len(), *color) == (stamp.col, stamp.color) =>
                {
                    run.push(number);
                }
                _ => sketch.stamps.push((stamp.col, stamp.color, vec![number])),
            }
        }
        for depth in [Depth::UnderBackgrounds, Depth::UnderText, Depth::OverText] {
            for (area, png) in images.encoded(depth, Metrics::new(15.0).grid()) {
                sketch.images.push((depth as u8, area.col, area.cols, self.pictures.number(png)));
            }
        }
    }
}

/// Distinct values, numbered in the order in which they came, and serialised as a list.
struct Numbered<T>(HashMap<T, usize>);

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Eq + Hash> Numbered<T> {
    fn number(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }
}

impl<T: Serialize> Serialize for Numbered<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut values = Vec::from_iter(&self.0);
        values.sort_unstable_by_key(|(_, number)| **number);
        serializer.collect_seq(values.into_iter().map(|(value, _)| value))
    }
}
