//! DEC's sixel: `ESC P parameters q data ESC \`, where each letter of the data is six pixels in a
//! column. It behaves as in xterm.

use alacritty_terminal::event::EventListener;
use icy_sixel::{DcsSettings, SixelDecoder};

use super::bitmap::{Extent, checked};
use super::surface::{Laying, Surface};
use super::{Bitmap, Fault, Protocol, number};
use crate::Position;
use crate::limits::MAX_IMAGE_PIXELS;
use crate::stream::parameters;

/// How many colours an image can define.
const REGISTERS: u32 = 256;
/// The side of the largest square image.
const LARGEST_SQUARE: u32 = MAX_IMAGE_PIXELS.isqrt() as u32;
/// Seven bytes can paint a whole band again, so the work needs a limit of its own.
const MOST_PAINTED: u64 = 8 * MAX_IMAGE_PIXELS;
/// The second parameter's value for leaving unset pixels as they are.
const TRANSPARENT: u16 = 1;
const BAND: u64 = 6;

/// The private modes that say where an image and the cursor go.
#[derive(Clone, Copy, Default)]
pub struct Modes {
    /// Mode 80: it goes to the top left, and the cursor stays.
    at_home: bool,
    /// Mode 8452: the cursor ends right of it, and not in the column where it began.
    cursor_right: bool,
}

impl Modes {
    /// Follows `sequence`, which sets or resets private modes.
    pub fn follow(&mut self, sequence: &[u8]) {
        for mode in parameters(sequence) {
            match mode {
                80 => self.at_home = sequence.ends_with(b"h"),
                8452 => self.cursor_right = sequence.ends_with(b"h"),
                _ => {}
            }
        }
    }
}

/// Where the data starts in what follows `ESC P`, if that is sixel.
pub fn data_start(body: &[u8]) -> Option<usize> {
    let end = body.iter().take(64).position(|byte| !matches!(byte, b'0'..=b'9' | b';'))?;
    (body[end] == b'q').then_some(end + 1)
}

/// Shows the image whose sequence has `body` between its introducer and its terminator.
pub fn show(
    body: &[u8],
    modes: Modes,
    surface: &mut Surface<'_, impl EventListener>,
) -> Result<(), Fault> {
    let (header, data) = body.split_at(data_start(body).ok_or(Fault::Unreadable)?);
    let background = header[..header.len() - 1].split(|byte| *byte == b';').nth(1).and_then(number);
    // Programs send an image with no pixels to find out how the cursor moves.
    let Some(extent) = measure(data)? else { return Ok(()) };
    let bitmap = decode(data, extent)?;
    let replaces = background != Some(TRANSPARENT) || bitmap.pixels().iter().all(|it| it[3] > 0);
    let start = if modes.at_home { Position::default() } else { surface.cursor() };
    let placement = surface.single(Protocol::Sixel, bitmap, extent, start.col);
    let cells = placement.framed.cells();
    surface.lay(placement, start.row, Laying { cells, moves_cursor: !modes.at_home, replaces });
    if !modes.at_home {
        surface.move_or_wrap_to(start.col + if modes.cursor_right { cells.0 } else { 0 });
    }
    Ok(())
}

/// The image's extent, found without decoding it. Sixel need not declare one, and may draw past
/// the one that it declares.
pub fn measure(data: &[u8]) -> Result<Option<Extent>, Fault> {
    // As in the decoder, some controls end the image and the others count for nothing.
    let bytes =
        data.iter().copied().take_while(|it| !matches!(it, 0x18 | 0x1a | 0x1b | 0x80..0xa0));
    let mut bytes = bytes.filter(|byte| !byte.is_ascii_control()).peekable();
    let (mut width, mut height, mut lowest_band, mut painted) = (0, 0, 0, 0);
    let (mut x, mut y, mut repeat) = (0, 0, 1);
    while let Some(byte) = bytes.next() {
        let mut argument = |has_more: bool| {
            let mut value = 0;
            while let Some(digit) = bytes.next_if(u8::is_ascii_digit) {
                value = (value * 10 + u64::from(digit - b'0')).min(u32::MAX.into());
            }
            bytes.next_if(|next| has_more && *next == b';');
            value
        };
        match byte {
            b'?'..=b'~' => {
                let dots = byte - b'?';
                if dots != 0 {
                    height = height.max(y + u64::from(dots.ilog2()) + 1);
                }
                painted += repeat * u64::from(dots.count_ones());
                x += std::mem::replace(&mut repeat, 1);
                (width, lowest_band) = (width.max(x), y);
            }
            b'!' => repeat = argument(false).max(1),
            b'$' => x = 0,
            b'-' => (x, y) = (0, y + BAND),
            b'"' => {
                let [_, _, across, down] = [true; 4].map(argument);
                (width, height) = (width.max(across), height.max(down));
            }
            _ => {}
        }
    }
    // The decoder makes room for blank bands too.
    checked(width.max(1), height.max(lowest_band + 1))?;
    if painted > MOST_PAINTED {
        return Err(Fault::TooLarge);
    }
    Ok(checked(width, height).ok())
}

fn decode(data: &[u8], (width, height): Extent) -> Result<Bitmap, Fault> {
    // Unset pixels are always left clear, so that the cells' own background shows there.
    let settings = DcsSettings::new(None, Some(TRANSPARENT), None);
    let image = SixelDecoder::new().decode_from_dcs(data, settings);
    let mut image = image.ok().filter(|it| it.width == width as usize).ok_or(Fault::Unreadable)?;
    // The decoder rounds the height up to whole bands, which could cost a row of cells.
    image.pixels.truncate(4 * image.width * height as usize);
    image.pixels.shrink_to_fit();
    Bitmap::new((width, height), image.pixels)
}

/// The answer to XTSMGRAPHICS, `CSI ? item ; action ; value S`, on a screen of `screen` pixels.
/// Nothing can be changed, so a request to set something fails.
pub fn report(sequence: &[u8], screen: Extent) -> String {
    let mut numbers = parameters(sequence);
    let (item, action) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
    let result = match (item, action) {
        (1, 1 | 2 | 4) => format!("0;{REGISTERS}"),
        (2, 1 | 2) => {
            format!("0;{};{}", screen.0.min(LARGEST_SQUARE), screen.1.min(LARGEST_SQUARE))
        }
        (2, 4) => format!("0;{LARGEST_SQUARE};{LARGEST_SQUARE}"),
        (1 | 2, 3) => "3;0".into(),
        (1 | 2, _) => "2;0".into(),
        _ => "1;0".into(),
    };
    format!("\x1b[?{item};{result}S")
}
