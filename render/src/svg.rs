//! SVG files: glyphs as outlines, under a layer of invisible text to select and search.

use std::collections::HashMap;
use std::fmt::{self, Write};

use ttydrive_term::{Cell, Result, Screen, markup};
use zeno::{Command, Point};

use crate::RenderOptions;
use crate::color::OPAQUE;
use crate::glyph::{Atlas, Layer};
use crate::images::{Depth, Pieces};
use crate::inks::Inks;
use crate::layout::{RowLayout, cursor_in, rows};
use crate::metrics::Metrics;

/// An SVG file of `screen` that looks like [`render`](crate::render)'s picture and needs no font.
///
/// Its text can be selected and searched, except for hidden text, which is left out.
pub fn svg(screen: &Screen, options: &RenderOptions) -> Result<String> {
    let metrics = Metrics::checked(options.font_size)?;
    screen.size.checked()?;
    let mut file = String::new();
    Atlas::with(metrics, |atlas| write_svg(&mut file, screen, options, atlas))
        .expect("writing to a string cannot fail");
    Ok(file)
}

fn write_svg(
    file: &mut String,
    screen: &Screen,
    options: &RenderOptions,
    atlas: &mut Atlas,
) -> fmt::Result {
    let metrics = atlas.metrics();
    let ((width, height), grid) = (metrics.picture(screen.size), metrics.grid());
    let inks = Inks::new(&options.theme, screen);
    let layouts = || {
        let rows = rows(screen).enumerate();
        rows.map(|(row, cells)| RowLayout::new(cells, cursor_in(screen, row), &inks))
    };
    writeln!(
        file,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
    )?;
    let background = inks.background;
    writeln!(file, r##"<rect width="{width}" height="{height}" fill="#{background:06x}"/>"##)?;

    let (mut numbers, mut outlines) = (HashMap::new(), Vec::new());
    for stamp in layouts().flat_map(|layout| layout.stamps) {
        numbers.entry(stamp.glyph).or_insert_with_key(|glyph| {
            outlines
                .push(atlas.shape(glyph).layers.iter().map(Layer::to_string).collect::<String>());
            outlines.len() - 1
        });
    }
    // Pictures that are inlined in one HTML page share their ids, so those depend on the outlines.
    let mut checksum = flate2::Crc::new();
    checksum.update(outlines.join("\n").as_bytes());
    let id = format!("g{:08x}", checksum.sum());
    file.push_str("<defs>\n");
    for (number, outline) in outlines.iter().enumerate() {
        writeln!(file, r#"<g id="{id}{number}">{outline}</g>"#)?;
    }
    file.push_str("</defs>\n");

    let x = |col: usize| col as u32 * grid.cell_width;
    let top = |row: usize| grid.top + row as u32 * grid.cell_height;
    let images = Pieces::in_rows(screen, 0..screen.size.rows);
    let origin = (grid.left.into(), grid.top.into());
    images.write_svg(Depth::UnderBackgrounds, file, grid, origin)?;
    for (row, layout) in layouts().enumerate() {
        write!(file, r#"<g transform="translate({} {})">"#, grid.left, top(row))?;
        for (cols, color) in &layout.backgrounds {
            let (left, width, height) = (x(cols.start), x(cols.len()), grid.cell_height);
            write!(
                file,
                r##"<rect x="{left}" width="{width}" height="{height}" fill="#{color:06x}"{CRISP}/>"##
            )?;
        }
        let above = i64::from(top(row) - grid.top);
        Pieces::in_row(screen, row).write_svg(Depth::UnderText, file, grid, (0, -above))?;
        for run in layout.stamps.chunk_by(|left, right| left.color == right.color) {
            write!(file, r##"<g fill="#{:06x}">"##, run[0].color)?;
            for stamp in run {
                let (number, left) = (numbers[&stamp.glyph], x(stamp.col));
                write!(file, r##"<use href="#{id}{number}" x="{left}"/>"##)?;
            }
            file.push_str("</g>");
        }
        file.push_str("</g>\n");
    }
    images.write_svg(Depth::OverText, file, grid, origin)?;

    let size = metrics.font_size;
    writeln!(file, r#"<g font-family="monospace" font-size="{size}" fill-opacity="0">"#)?;
    for (row, cells) in rows(screen).enumerate() {
        let shows = |cell: &Cell| cell.ch != ' ' && !cell.style.hidden;
        let Some(last) = cells.iter().rposition(shows) else { continue };
        let (left, y) = (grid.left, top(row) + metrics.baseline as u32);
        let length = x(last + usize::from(cells[last].width));
        write!(file, r#"<text x="{left}" y="{y}" textLength="{length}" xml:space="preserve">"#)?;
        write_text(file, &cells[..=last]);
        file.push_str("</text>\n");
    }
    file.push_str("</g>\n</svg>\n");
    Ok(())
}

/// Keeps a viewer that scales the picture from drawing seams between neighbours.
const CRISP: &str = r#" shape-rendering="crispEdges""#;

fn write_text(file: &mut String, cells: &[Cell]) {
    let mut text = String::new();
    for cell in cells {
        if cell.style.hidden { text.push(' ') } else { cell.push_text(&mut text) }
    }
    file.push_str(&markup::escape(&text));
}

impl Layer {
    /// Its outline in the notation of SVG.
    pub fn path_data(&self) -> String {
        let mut data = String::new();
        for command in &self.path {
            let (letter, points): (char, &[Point]) = match *command {
                Command::MoveTo(to) => ('M', &[to]),
                Command::LineTo(to) => ('L', &[to]),
                Command::QuadTo(control, to) => ('Q', &[control, to]),
                Command::CurveTo(first, second, to) => ('C', &[first, second, to]),
                Command::Close => ('Z', &[]),
            };
            data.push(letter);
            for (index, value) in points.iter().flat_map(|point| [point.x, point.y]).enumerate() {
                let space = if index == 0 { "" } else { " " };
                _ = write!(data, "{space}{}", (value * 100.0).round() / 100.0);
            }
        }
        data
    }
}

/// As a `path` element.
impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"<path d="{}""#, self.path_data())?;
        if let Some(color) = self.color {
            write!(f, r##" fill="#{color:06x}""##)?;
        }
        if self.opacity < OPAQUE {
            write!(f, r#" fill-opacity="{}""#, f32::from(self.opacity) / f32::from(OPAQUE))?;
        }
        write!(f, "{}/>", if self.crisp { CRISP } else { "" })
    }
}
