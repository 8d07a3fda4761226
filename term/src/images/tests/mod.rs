//! The protocols as a program sees them: bytes in; screens and answers out.

mod any_output;
mod iterm;
mod kitty;
mod sixel;

use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::{ImageFormat, Rgb, RgbImage};

use super::{CellArea, Fault, Image, Protocol};
use crate::emulator::Emulator;
use crate::spool::NO_STORAGE;
use crate::stream::Filter;
use crate::{Screen, Size};

/// 20 by 6 cells of 10 by 20 pixels.
struct Terminal {
    filter: Filter,
    emulator: Emulator,
}

impl Terminal {
    fn after(output: impl AsRef<[u8]>) -> Self {
        Self::with(Protocol::ALL, output)
    }

    fn with(protocols: &'static [Protocol], output: impl AsRef<[u8]>) -> Self {
        let mut emulator = Emulator::new(Size::new(20, 6), true, NO_STORAGE);
        emulator.set_graphics(protocols, (10, 20));
        let mut terminal = Self { filter: Filter::default(), emulator };
        terminal.print(output);
        terminal
    }

    fn print(&mut self, output: impl AsRef<[u8]>) -> &mut Self {
        self.filter.feed(output.as_ref(), &mut |token| self.emulator.apply(&token));
        self
    }

    fn screen(&mut self) -> Screen {
        self.emulator.screen()
    }

    fn cursor(&mut self) -> (u16, u16) {
        let position = self.screen().cursor.position;
        (position.col, position.row)
    }

    /// The only image.
    fn image(&mut self) -> Image {
        let [image] = self.screen().images.shown.try_into().unwrap();
        image
    }

    /// The parts of all images, each as `COLUMN,ROW+COLUMNSxROWS`.
    fn parts(&mut self) -> String {
        let parts = self.screen().images.shown.into_iter().flat_map(|image| image.parts);
        let word = |CellArea { col, row, cols, rows }| format!("{col},{row}+{cols}x{rows}");
        parts.map(|part| word(part.area)).collect::<Vec<_>>().join(" ")
    }

    fn faults(&mut self) -> Vec<Fault> {
        self.screen().images.dropped.iter().map(|dropped| dropped.reason).collect()
    }

    fn answers(&mut self) -> String {
        String::from_utf8(self.emulator.take_answers()).unwrap()
    }
}

fn first_pixel(image: &Image) -> [u8; 4] {
    image.pixels.as_ref().unwrap().bitmap.pixels()[0]
}

fn base64(bytes: impl AsRef<[u8]>) -> String {
    BASE64_STANDARD.encode(bytes)
}

const RED: [u8; 4] = [255, 0, 0, 255];

/// The content of a file with a red picture.
fn red_file(format: ImageFormat, width: u32, height: u32) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbImage::from_pixel(width, height, Rgb([255, 0, 0])).write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// A red sixel image.
fn red_sixel(width: usize, height: usize) -> String {
    let last = char::from(b'?' + (1 << (height % 6)) - 1);
    let bands = format!("!{width}~-").repeat(height / 6);
    format!("\x1bPq#1;2;100;0;0{bands}!{width}{last}\x1b\\")
}
