//! Draws screens and checks the pixels, and the files made from them.

mod compare;
mod gif;
mod images;
mod limits;
mod png;
mod seams;
mod styles;
mod svg;
mod text;

use ttydrive_render::{RenderOptions, render};
use ttydrive_term::Pixels;
use ttydrive_term::{Cell, Color, Screen, Size};
use unicode_width::UnicodeWidthChar;

const INK: u32 = rgb(Color::FOREGROUND);
const PAPER: u32 = rgb(Color::BACKGROUND);

const fn rgb([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

/// A screen just large enough for `text`, laid out as a terminal would, all in `style`.
fn styled(text: &str, style: &str) -> Screen {
    let width = |ch: char| ch.width().unwrap_or(1);
    let cols = text.lines().map(|line| line.chars().map(width).sum()).max().unwrap_or(0);
    let mut screen = Screen::blank(Size::new(cols.max(2usize) as u16, text.lines().count() as u16));
    let style = style.parse().unwrap();
    for (row, line) in screen.rows.iter_mut().zip(text.lines()) {
        let (mut latest, mut col) = (0, 0);
        for ch in line.chars() {
            if width(ch) == 0 {
                let marks = &mut row.cells[latest].marks;
                *marks = Some(format!("{}{ch}", marks.as_deref().unwrap_or_default()).into());
                continue;
            }
            row.cells[col..col + width(ch)].fill(Cell { width: 0, style, ..Cell::default() });
            row.cells[col] = Cell { ch, width: width(ch) as u8, style, ..Cell::default() };
            (latest, col) = (col, col + width(ch));
        }
    }
    screen
}

fn plain(text: &str) -> Screen {
    styled(text, "plain")
}

/// One row of cells, each with a background of its own.
fn gradient() -> Screen {
    let mut screen = plain(&"x".repeat(100));
    for (col, cell) in (0..).zip(&mut screen.rows[0].cells) {
        cell.style.bg = Color::Rgb(2 * col, 200 - 2 * col, 90);
    }
    screen
}

fn sized(font_size: f32) -> RenderOptions {
    RenderOptions { font_size, ..RenderOptions::default() }
}

fn draw(screen: &Screen) -> Pixels {
    render(screen, &RenderOptions::default()).unwrap().pixels
}

/// The lines of pixels of the cell at `col`, `row`.
fn cell(pixels: &Pixels, col: u32, row: u32) -> Vec<Vec<u32>> {
    let grid = pixels.grid.unwrap();
    let (left, top) = (grid.left + col * grid.cell_width, grid.top + row * grid.cell_height);
    let line = |y| &pixels.data[(y * pixels.width + left) as usize..][..grid.cell_width as usize];
    (top..top + grid.cell_height).map(|y| line(y).to_vec()).collect()
}

fn count(pixels: &Pixels, color: u32) -> usize {
    pixels.data.iter().filter(|pixel| **pixel == color).count()
}

fn inked(pixels: &Pixels) -> usize {
    pixels.data.len() - count(pixels, PAPER)
}

fn assert_all_differ(pictures: impl IntoIterator<Item = (String, Pixels)>) {
    let mut seen = std::collections::HashMap::new();
    for (name, pixels) in pictures {
        assert_eq!(seen.insert(pixels.data, name.clone()), None, "{name} looks like another");
    }
}
