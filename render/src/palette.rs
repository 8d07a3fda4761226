//! Pictures as indices into a short list of colours.

use std::collections::HashMap;

use crate::color::{Rgb, channels};
use crate::strips::Strips;

/// The most colours in a PNG's or a GIF's palette.
const MOST_COLORS: usize = 256;
/// Enough that two colours of a full palette seldom want the same slot.
const SLOTS: usize = 4096;
/// No colour has this value.
const VACANT: u32 = u32::MAX;
/// How many pixels are checked at once for being all alike.
const BLOCK: usize = 16;

pub struct Indexed {
    pub colors: Vec<Rgb>,
    /// One for each pixel.
    pub indices: Vec<u8>,
}

impl Indexed {
    /// The same pixels, if they have few enough colours.
    pub fn exact(picture: &mut impl Strips) -> Option<Self> {
        let (mut table, (width, height)) = (Table::new(), picture.size());
        let mut indices = Vec::with_capacity(width as usize * height as usize);
        for index in 0..picture.count() {
            table.append(picture.strip(index), &mut indices)?;
        }
        Some(Self { colors: table.colors, indices })
    }

    /// The same pixels if possible, or else the nearest of a selection of their colours.
    ///
    /// Each round selects the colour that is worst off, by its area and its distance from those
    /// selected. So backgrounds and text stay exact, and the error goes to the edges of glyphs.
    pub fn nearest(pixels: &[Rgb]) -> Self {
        let (mut table, mut indices) = (Table::new(), Vec::new());
        if table.append(pixels, &mut indices).is_some() {
            return Self { colors: table.colors, indices };
        }
        let runs = || pixels.chunk_by(|left, right| left == right);
        let mut places = HashMap::new();
        let mut shades = Vec::new();
        let run_places: Vec<usize> = runs()
            .map(|run| {
                let place = *places.entry(run[0]).or_insert_with(|| {
                    shades.push(Shade { color: run[0], area: 0, error: u32::MAX, index: 0 });
                    shades.len() - 1
                });
                shades[place].area += run.len() as u64;
                place
            })
            .collect();
        let mut colors = Vec::new();
        while colors.len() < MOST_COLORS
            && let Some(worst) =
                shades.iter().max_by_key(|shade| shade.area * u64::from(shade.error))
        {
            let (color, index) = (worst.color, colors.len() as u8);
            for shade in &mut shades {
                let error = distance(shade.color, color);
                if error < shade.error {
                    (shade.error, shade.index) = (error, index);
                }
            }
            colors.push(color);
        }
        let mut indices = Vec::with_capacity(pixels.len());
        for (run, place) in runs().zip(run_places) {
            indices.resize(indices.len() + run.len(), shades[place].index);
        }
        Self { colors, indices }
    }

    /// Red, green and blue of each colour in turn.
    pub fn palette(&self) -> Vec<u8> {
        self.colors.iter().copied().flat_map(channels).collect()
    }
}

/// A colour of the picture, and the selected one that is nearest to it so far.
struct Shade {
    color: Rgb,
    area: u64,
    error: u32,
    index: u8,
}

/// Squared, and weighted roughly as the eye does.
fn distance(one: Rgb, other: Rgb) -> u32 {
    let gaps = channels(one).into_iter().zip(channels(other)).map(|(a, b)| a.abs_diff(b));
    gaps.zip([3, 4, 2]).map(|(gap, weight)| u32::from(gap).pow(2) * weight).sum()
}

/// Gives each colour an index as it first appears. This runs for most pixels, where `HashMap` is
/// too slow.
struct Table {
    slots: [(Rgb, u8); SLOTS],
    colors: Vec<Rgb>,
}

impl Table {
    fn new() -> Self {
        Self { slots: [(VACANT, 0); SLOTS], colors: Vec::new() }
    }

    /// Appends an index for each of `pixels`, unless they bring too many colours.
    fn append(&mut self, pixels: &[Rgb], indices: &mut Vec<u8>) -> Option<()> {
        let start = indices.len();
        indices.resize(start + pixels.len(), 0);
        for (block, indices) in pixels.chunks(BLOCK).zip(indices[start..].chunks_mut(BLOCK)) {
            if block.iter().fold(0, |bits, pixel| bits | (pixel ^ block[0])) == 0 {
                indices.fill(self.index(block[0])?);
            } else {
                for (pixel, index) in block.iter().zip(indices) {
                    *index = self.index(*pixel)?;
                }
            }
        }
        Some(())
    }

    #[inline]
    fn index(&mut self, color: Rgb) -> Option<u8> {
        let mut slot = (color.wrapping_mul(0x9e37_79b1) >> (u32::BITS - SLOTS.ilog2())) as usize;
        while self.slots[slot].0 != color {
            if self.slots[slot].0 == VACANT {
                self.slots[slot] = (color, u8::try_from(self.colors.len()).ok()?);
                self.colors.push(color);
            } else {
                slot = (slot + 1) % SLOTS;
            }
        }
        Some(self.slots[slot].1)
    }
}
