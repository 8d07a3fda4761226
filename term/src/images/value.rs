//! A screen's images as a value.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Framed;
use crate::{Position, Region};

/// The images on a screen.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Images {
    /// Those that show, lowest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shown: Vec<Image>,
    /// Why others do not, of those that were sent since the screen was last cleared.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub dropped: BTreeSet<DroppedImage>,
}

impl Images {
    /// Whether none is shown and none was dropped.
    pub fn is_empty(&self) -> bool {
        self.shown.is_empty() && self.dropped.is_empty()
    }

    /// What shows of them in `region`, counted from its corner.
    pub(crate) fn crop(&self, region: Region) -> Self {
        let cut = |part: &Part| {
            let CellArea { col, row, cols, rows } = part.area;
            let kept = Region { col, row, cols, rows }.shared_with(region)?;
            let from =
                Position::new(part.from.col + kept.col - col, part.from.row + kept.row - row);
            let (col, row) = (kept.col - region.col, kept.row - region.row);
            Some(Part { area: CellArea { col, row, cols: kept.cols, rows: kept.rows }, from })
        };
        let shown = self.shown.iter().filter_map(|image| {
            let parts: Vec<_> = image.parts.iter().filter_map(cut).collect();
            let area = parts.iter().map(|part| part.area).reduce(CellArea::union)?;
            Some(Image { area, parts, ..image.clone() })
        });
        Self { shown: shown.collect(), dropped: self.dropped.clone() }
    }
}

/// An image on a screen. Its JSON says where it is, and leaves out the pixels.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Image {
    /// How it was sent.
    pub protocol: Protocol,
    /// The smallest rectangle around the cells in which it shows.
    #[serde(flatten)]
    pub area: CellArea,
    /// Its width in pixels, before any scaling.
    pub width: u32,
    /// Its height in pixels, before any scaling.
    pub height: u32,
    /// Changes when its pixels or their scaling do.
    pub checksum: u32,
    /// Higher images cover lower ones. Below 0, the text covers it too.
    pub z: i32,
    /// The cells in which it shows. There is one part, unless text has cut into it.
    pub parts: Vec<Part>,
    /// What to draw. A screen that was read from JSON does not have it.
    #[serde(skip)]
    pub pixels: Option<Arc<Framed>>,
}

/// The checksum stands for the pixels, so that comparing screens stays quick.
impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        let facts = |it: &Self| (it.protocol, it.area, it.width, it.height, it.checksum, it.z);
        facts(self) == facts(other) && self.parts == other.parts
    }
}

impl Eq for Image {}

/// A rectangle of cells that shows a piece of an [`Image`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ImagePart")]
pub struct Part {
    /// Where it is on the screen.
    #[serde(flatten)]
    pub area: CellArea,
    /// Which of the image's own cells is at its top left.
    pub from: Position,
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CellArea {
    /// The first column.
    pub col: u16,
    /// The first row.
    pub row: u16,
    /// The number of columns.
    pub cols: u16,
    /// The number of rows.
    pub rows: u16,
}

impl CellArea {
    /// The smallest rectangle around both.
    pub(super) fn union(self, other: Self) -> Self {
        let (col, row) = (self.col.min(other.col), self.row.min(other.row));
        let cols = (self.col + self.cols).max(other.col + other.cols) - col;
        let rows = (self.row + self.rows).max(other.row + other.rows) - row;
        Self { col, row, cols, rows }
    }

    pub(super) fn has_col(self, col: u32) -> bool {
        (self.col.into()..u32::from(self.col + self.cols)).contains(&col)
    }

    pub(super) fn has_row(self, row: u32) -> bool {
        (self.row.into()..u32::from(self.row + self.rows)).contains(&row)
    }
}

/// A way to send an image to a terminal.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ImageProtocol")]
pub enum Protocol {
    /// DEC's sixel.
    Sixel,
    /// Kitty's graphics protocol.
    Kitty,
    /// iTerm2's inline images.
    Iterm2,
}

impl Protocol {
    /// All three.
    pub const ALL: &[Self] = &[Self::Sixel, Self::Kitty, Self::Iterm2];
}

/// One or more images that were sent and do not show.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct DroppedImage {
    /// How they were sent.
    pub protocol: Protocol,
    /// Why they do not show.
    pub reason: Fault,
}

/// Why an image does not show.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ImageFault")]
#[non_exhaustive]
pub enum Fault {
    /// The backend's terminal does not have its protocol.
    Backend,
    /// It is past a limit on bytes or pixels.
    TooLarge,
    /// It had to make room for newer ones.
    TooMany,
    /// Its data is cut off, corrupt or in an unknown format.
    Unreadable,
    /// It names a file or shared memory, which output may never make ttydrive read.
    NamesFile,
    /// It is an animation, or is placed relative to another image.
    Unsupported,
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sixel => "sixel",
            Self::Kitty => "kitty",
            Self::Iterm2 => "iTerm2",
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Backend => "this backend shows only sixel; the pty backend shows all kinds",
            Self::TooLarge => "it is past the limit on an image's size",
            Self::TooMany => "it had to make room for newer images",
            Self::Unreadable => "its data is cut off, corrupt or in an unknown format",
            Self::NamesFile => "it names a file or shared memory, which is never read",
            Self::Unsupported => "animation and relative placement are not supported",
        })
    }
}

impl fmt::Display for DroppedImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} image not shown: {}", self.protocol, self.reason)
    }
}

/// As `COLUMN,ROW+COLUMNSxROWS`, then what it is.
impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { protocol, width, height, checksum, .. } = self;
        let CellArea { col, row, cols, rows } = self.area;
        write!(f, "{col},{row}+{cols}x{rows} {protocol} image {width}x{height} #{checksum:08x}")
    }
}

/// A line for each image, and for each reason why some were dropped.
impl fmt::Display for Images {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shown.iter().try_for_each(|image| writeln!(f, "{image}"))?;
        self.dropped.iter().try_for_each(|dropped| writeln!(f, "{dropped}"))
    }
}
