//! iTerm2's inline images: `ESC ] 1337 ; File = arguments : base64 BEL`, or the same in parts.

use alacritty_terminal::event::EventListener;

use super::bitmap::{Extent, checked, fitted, scaled};
use super::surface::{Laying, Surface};
use super::transfer::Transfer;
use super::{Bitmap, Fault, Protocol, number, split_at_first};

/// One sequence, with what follows its name.
pub enum Message<'a> {
    Whole(&'a [u8]),
    Start(&'a [u8]),
    Part(&'a [u8]),
    End,
}

impl<'a> Message<'a> {
    /// Reads what follows `ESC ]`.
    pub fn parse(body: &'a [u8]) -> Option<Self> {
        let rest = body.strip_prefix(b"1337;")?;
        (rest.strip_prefix(b"File=").map(Self::Whole))
            .or_else(|| rest.strip_prefix(b"MultipartFile=").map(Self::Start))
            .or_else(|| rest.strip_prefix(b"FilePart=").map(Self::Part))
            .or_else(|| rest.starts_with(b"FileEnd").then_some(Self::End))
    }
}

/// The image that is coming in parts, if any.
#[derive(Default)]
pub struct Iterm(Option<(Arguments, Transfer)>);

impl Iterm {
    pub fn take(
        &mut self,
        body: &[u8],
        surface: &mut Surface<'_, impl EventListener>,
    ) -> Result<(), Fault> {
        let mut start = |arguments| self.0 = Some((Arguments::parse(arguments), Transfer::new()));
        let (data, is_last) = match Message::parse(body).ok_or(Fault::Unreadable)? {
            Message::Whole(rest) => {
                let (arguments, data) = split_at_first(rest, b':');
                start(arguments);
                (data, true)
            }
            Message::Start(arguments) => {
                start(arguments);
                return Ok(());
            }
            Message::Part(data) => (data, false),
            Message::End => (&[][..], true),
        };
        self.0.as_mut().ok_or(Fault::Unreadable)?.1.push(data);
        // What is not inline is a download, and output may not write files.
        match self.0.take_if(|_| is_last).filter(|(arguments, _)| arguments.is_inline) {
            Some((arguments, transfer)) => show(&arguments, &transfer.finish()?, surface),
            None => Ok(()),
        }
    }

    /// Notes that a part is missing from the image that is coming.
    pub fn lose_part(&mut self, fault: Fault) {
        self.0.iter_mut().for_each(|(_, transfer)| transfer.fail(fault));
    }
}

#[derive(Default)]
struct Arguments {
    is_inline: bool,
    width: Option<Length>,
    height: Option<Length>,
    stretches: bool,
    keeps_cursor: bool,
}

impl Arguments {
    fn parse(text: &[u8]) -> Self {
        let mut arguments = Self::default();
        for (name, value) in text.split(|byte| *byte == b';').map(|it| split_at_first(it, b'=')) {
            match name {
                b"inline" => arguments.is_inline = value == b"1",
                b"width" => arguments.width = Length::parse(value),
                b"height" => arguments.height = Length::parse(value),
                b"preserveAspectRatio" => arguments.stretches = value == b"0",
                b"doNotMoveCursor" => arguments.keeps_cursor = value == b"1",
                _ => {}
            }
        }
        arguments
    }

    /// The room that they give to an `image` on a `screen`, of which `left` pixels are right of the
    /// cursor.
    fn room(
        &self,
        image: Extent,
        cell: Extent,
        screen: Extent,
        left: u32,
    ) -> Result<Extent, Fault> {
        let width = self.width.map(|length| length.pixels(cell.0, screen.0));
        let height = self.height.map(|length| length.pixels(cell.1, screen.1));
        let with_width = |width: u32| (width.into(), scaled(image.1, width, image.0));
        let (width, height) = match (width, height) {
            (Some(width), Some(height)) => (width.into(), height.into()),
            (Some(width), None) => with_width(width),
            (None, Some(height)) => (scaled(image.0, height, image.1), height.into()),
            (None, None) => with_width(image.0.min(left)),
        };
        checked(width, height)
    }
}

#[derive(Clone, Copy)]
enum Length {
    Cells(u32),
    Pixels(u32),
    Percent(u32),
}

impl Length {
    /// `None` for `auto`, and for whatever else is no length.
    fn parse(text: &[u8]) -> Option<Self> {
        let positive = |digits| number(digits).filter(|count| *count > 0);
        match text {
            [digits @ .., b'p', b'x'] => positive(digits).map(Self::Pixels),
            [digits @ .., b'%'] => positive(digits).map(Self::Percent),
            digits => positive(digits).map(Self::Cells),
        }
    }

    fn pixels(self, cell: u32, screen: u32) -> u32 {
        match self {
            Self::Cells(count) => count.saturating_mul(cell),
            Self::Pixels(count) => count,
            Self::Percent(percent) => screen.saturating_mul(percent).div_ceil(100),
        }
    }
}

fn show(
    arguments: &Arguments,
    file: &[u8],
    surface: &mut Surface<'_, impl EventListener>,
) -> Result<(), Fault> {
    let bitmap = Bitmap::decode(file)?;
    let (start, cell, screen) = (surface.cursor(), surface.cell, surface.extent());
    let left = screen.0 - u32::from(start.col) * cell.0;
    let room = arguments.room(bitmap.extent(), cell, screen, left)?;
    let extent = if arguments.stretches { room } else { fitted(bitmap.extent(), room) };
    let cells = (room.0.div_ceil(cell.0) as u16, room.1.div_ceil(cell.1) as u16);
    let placement = surface.single(Protocol::Iterm2, bitmap, extent, start.col);
    let moves_cursor = !arguments.keeps_cursor;
    surface.lay(placement, start.row, Laying { cells, moves_cursor, replaces: true });
    if moves_cursor {
        surface.move_to(start.col + cells.0);
    }
    Ok(())
}
