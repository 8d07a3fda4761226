//! A picture on which shapes and other pictures are laid.

use zeno::{Command, Fill, Mask, Style};

use super::canvas::{Area, grow};
use crate::color::{OPAQUE, Rgb, blend};

#[derive(Clone)]
pub struct Sheet {
    width: usize,
    pub pixels: Vec<Rgb>,
}

impl Sheet {
    pub fn new(width: usize, height: usize, color: Rgb) -> Self {
        Self { width, pixels: vec![color; width * height] }
    }

    /// Lays on it a picture that is `width` wide, with its top left corner at `left`, `top`.
    pub fn paste(&mut self, pixels: &[Rgb], width: usize, (left, top): (usize, usize)) {
        for (line, new) in self.pixels.chunks_mut(self.width).skip(top).zip(pixels.chunks(width)) {
            let line = line.get_mut(left..).unwrap_or_default();
            let length = line.len().min(width);
            line[..length].copy_from_slice(&new[..length]);
        }
    }

    pub fn fill(&mut self, path: &[Command], color: Rgb) {
        self.draw(path, Fill::NonZero.into(), color);
    }

    pub fn draw(&mut self, path: &[Command], style: Style<'_>, color: Rgb) {
        let (mask, place) = Mask::new(path).style(style).render();
        for (y, line) in (place.top..).zip(mask.chunks(place.width.max(1) as usize)) {
            for (x, coverage) in (place.left..).zip(line) {
                let x = usize::try_from(x).ok().filter(|x| *x < self.width);
                let index = x.zip(usize::try_from(y).ok()).map(|(x, y)| y * self.width + x);
                if let Some(pixel) = index.and_then(|index| self.pixels.get_mut(index)) {
                    let opacity = (u32::from(*coverage) * u32::from(OPAQUE) + 127) / 255;
                    *pixel = blend(*pixel, color, opacity as u8);
                }
            }
        }
    }

    /// Where it differs from `old`, which has its size.
    pub fn changes_from(&self, old: Option<&Self>) -> Option<Area> {
        let Some(old) = old else {
            return Some((0..self.width, 0..self.pixels.len() / self.width));
        };
        let (lines, mut area) =
            (old.pixels.chunks(self.width).zip(self.pixels.chunks(self.width)), None);
        lines.enumerate().for_each(|(y, (old, new))| grow(&mut area, y, old, new));
        area
    }
}
