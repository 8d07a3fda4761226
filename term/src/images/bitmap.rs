//! Decoded pixels, and how they lie on cells.

use std::io::Cursor;
use std::sync::Arc;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits};

use super::Fault;
use crate::limits::{IMAGE_MEMORY, MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE};

/// A width and a height in pixels.
pub type Extent = (u32, u32);

/// Refuses an extent that is empty or past the limits. Decoders call this before they allocate.
pub fn checked(width: u64, height: u64) -> Result<Extent, Fault> {
    if width.max(height) > MAX_IMAGE_SIDE.into() || width * height > MAX_IMAGE_PIXELS {
        Err(Fault::TooLarge)
    } else if width == 0 || height == 0 {
        Err(Fault::Unreadable)
    } else {
        Ok((width as u32, height as u32))
    }
}

/// `length` times `to` over `from`, rounded, and at least 1.
pub fn scaled(length: u32, to: u32, from: u32) -> u64 {
    ((u64::from(length) * u64::from(to) + u64::from(from / 2)) / u64::from(from)).max(1)
}

/// The largest extent with the shape of `image` that `room` holds.
pub fn fitted(image: Extent, room: Extent) -> Extent {
    let width = scaled(image.0, room.1, image.1).min(room.0.into());
    let height = scaled(image.1, room.0, image.0).min(room.1.into());
    (width as u32, height as u32)
}

/// An image's pixels.
pub struct Bitmap {
    extent: Extent,
    rgba: Vec<u8>,
    checksum: u32,
}

impl Bitmap {
    pub(super) fn new(extent: Extent, rgba: Vec<u8>) -> Result<Self, Fault> {
        if rgba.len() as u64 != 4 * u64::from(extent.0) * u64::from(extent.1) {
            return Err(Fault::Unreadable);
        }
        let mut crc = flate2::Crc::new();
        crc.update(&rgba);
        Ok(Self { extent, rgba, checksum: crc.sum() })
    }

    /// Decodes the content of a PNG, JPEG, GIF or TIFF file. Of an animation it takes the first frame.
    pub(super) fn decode(file: &[u8]) -> Result<Self, Fault> {
        let fault = |error| match error {
            ImageError::Limits(_) => Fault::TooLarge,
            _ => Fault::Unreadable,
        };
        let reader = ImageReader::new(Cursor::new(file)).with_guessed_format();
        let (mut reader, mut limits) = (reader.map_err(|_| Fault::Unreadable)?, Limits::default());
        limits.max_alloc = Some(IMAGE_MEMORY as u64);
        reader.limits(limits);
        let mut decoder = reader.into_decoder().map_err(fault)?;
        let (width, height) = decoder.dimensions();
        checked(width.into(), height.into())?;
        if decoder.total_bytes() > IMAGE_MEMORY as u64 {
            return Err(Fault::TooLarge);
        }
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut image = DynamicImage::from_decoder(decoder).map_err(fault)?;
        image.apply_orientation(orientation);
        Self::new((image.width(), image.height()), image.into_rgba8().into_raw())
    }

    /// Its width and height.
    pub fn extent(&self) -> (u32, u32) {
        self.extent
    }

    /// Red, green, blue and alpha of each pixel, row by row. The colours are not premultiplied.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }

    pub(super) fn bytes(&self) -> usize {
        self.rgba.len()
    }

    pub(super) fn whole(&self) -> Rect {
        Rect::at_origin(self.extent)
    }
}

impl std::fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Bitmap({}x{})", self.extent.0, self.extent.1)
    }
}

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The left edge.
    pub x: u32,
    /// The top edge.
    pub y: u32,
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
}

impl Rect {
    pub(super) fn at_origin((width, height): Extent) -> Self {
        Self { x: 0, y: 0, width, height }
    }
}

/// A bitmap as it lies on cells: `source` is stretched over `target`. Neither is empty.
#[derive(Debug)]
#[non_exhaustive]
pub struct Framed {
    /// The pixels.
    pub bitmap: Arc<Bitmap>,
    /// The part of them that shows.
    pub source: Rect,
    /// Where that goes, in the terminal's pixels from the top left of the image's first cell.
    pub target: Rect,
    /// The width and height of a cell in the terminal's pixels.
    pub cell: (u32, u32),
}

impl Framed {
    /// How many columns and rows it reaches into.
    pub(super) fn cells(&self) -> (u16, u16) {
        let Rect { x, y, width, height } = self.target;
        ((x + width).div_ceil(self.cell.0) as u16, (y + height).div_ceil(self.cell.1) as u16)
    }

    pub(super) fn checksum(&self) -> u32 {
        let mut crc = flate2::Crc::new();
        crc.update(&self.bitmap.checksum.to_le_bytes());
        for Rect { x, y, width, height } in [self.bitmap.whole(), self.source, self.target] {
            crc.update([x, y, width, height].map(u32::to_le_bytes).as_flattened());
        }
        crc.sum()
    }
}
