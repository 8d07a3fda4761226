//! The limits and default times that every interface shares.

use std::time::Duration;

use crate::{Error, ErrorKind, Result};

/// The most columns, and the most rows, of a terminal.
pub const MAX_CELLS_PER_SIDE: u16 = 1000;
/// The most bytes in one input, request, script or code segment.
pub const MAX_INPUT: usize = 16 << 20;
/// How much of a session's newest output is kept.
pub const TRANSCRIPT_BYTES: usize = 32 << 20;
/// How much memory all of a process's sessions share for what they keep. The rest goes to disk.
pub const SHARED_MEMORY: usize = 96 << 20;
/// How many lines that scrolled off the screen are kept.
pub const SCROLLBACK_LINES: usize = 10_000;
/// The longest escape sequence that is interpreted; a longer one is dropped.
pub const MAX_SEQUENCE: usize = 1 << 20;

/// The longest escape sequence that holds an image, or a part of one.
pub const MAX_IMAGE_SEQUENCE: usize = 16 << 20;
/// The most base64 for an image that comes in parts.
pub const MAX_IMAGE_TRANSFER: usize = 64 << 20;
/// The most pixels in an image, as it is sent and as it is shown.
pub const MAX_IMAGE_PIXELS: u64 = 4096 * 4096;
/// The most pixels on one of its sides.
pub const MAX_IMAGE_SIDE: u32 = 16_384;
/// How much memory a session's decoded images may take, at four bytes a pixel.
pub const IMAGE_MEMORY: usize = 128 << 20;
/// How many images a session keeps, and how many placements of them.
pub const MAX_IMAGES: usize = 4096;
/// How many images may lie on top of each other.
pub const MAX_IMAGE_LAYERS: usize = 8;

/// How many changes of state or size a session's timeline keeps for readers that lag.
pub const TIMELINE_CHANGES: usize = 1024;
/// How many inputs, and starts and ends of operations, it keeps beside those.
pub const TIMELINE_ACTIONS: usize = 4096;
/// How many times of output it keeps. Past that, older output that came close together shares one.
pub const TIMELINE_STAMPS: usize = 8192;
/// Output that comes within this time of other output may be given the same time.
pub const TIMELINE_RESOLUTION: Duration = Duration::from_millis(2);
/// How many characters of an operation's subject it keeps.
pub const TIMELINE_SUBJECT: usize = 200;

/// How many of its newest steps a trace keeps.
pub const TRACE_STEPS: usize = 10_000;
/// How many bytes it keeps of a step's output, and of each of its arguments.
pub const TRACE_TEXT: usize = 4096;
/// How many cells a terminal's frames between steps may have in all. Older ones are left out.
pub const TRACE_CELLS: usize = 16 << 20;

/// How long a program may take to finish a synchronized frame before it is shown anyway.
pub const FRAME_TIMEOUT: Duration = Duration::from_secs(1);
/// A synchronized frame of more bytes is shown unfinished.
pub const FRAME_BYTES: usize = 2 << 20;
/// So is one whose sequences may write more cells.
pub const FRAME_CELLS: usize = 8 << 20;
/// The most bytes in a link's target. The text of a longer link is shown without it.
pub const MAX_LINK: usize = 8 << 10;
/// How much memory a session's links may take. Past that, the oldest lose their targets.
pub const LINK_BYTES: usize = 4 << 20;
/// The most bytes of targets in one screen or scrollback, where each run of linked cells counts.
pub const LISTED_LINK_BYTES: usize = 16 << 20;
/// Between side margins that enclose more cells, reverse wrap does nothing.
pub const REVERSE_WRAP_CELLS: usize = 16 << 10;
/// The most combining marks that one cell keeps.
pub const MAX_MARKS: usize = 32;
/// The most bytes of combining marks that one cell keeps in output that is redrawn.
pub const MAX_CELL_BYTES: usize = 256;
/// The most earlier output that is replayed, to learn what the screen held where a text starts.
pub const REPLAYED_OUTPUT: usize = 2 << 20;
/// How far past the end of a page it is checked whether the page's last lines get redrawn.
pub const PAGE_LOOK_AHEAD: usize = 256 << 10;
/// The most bytes that repeats and cursor moves may add to one piece of text.
pub const MAX_PADDING: usize = 32 << 20;
/// More output than this is turned into text on a thread where it holds up no other session.
pub const LONG_OUTPUT: usize = 64 << 10;
/// How deep locators may be nested in one another.
pub const MAX_LOCATOR_DEPTH: usize = 32;
/// The most matches that a result lists.
pub const MAX_MATCHES: usize = 1000;

/// How long a program may take no input at all before a send gives up.
pub const INPUT_STALL: Duration = Duration::from_secs(10);
/// How long a wait lasts unless told otherwise.
pub const WAIT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long `exec` and `reply` wait unless told otherwise.
pub const EXEC_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a screen must stay unchanged to count as idle, unless told otherwise.
pub const QUIET: Duration = Duration::from_millis(100);
/// How long a screen must stay to become a baseline, while its program has a timer pending. It is
/// longer than a button's pressed look, a transition or a clock's second.
pub const STAY: Duration = Duration::from_millis(1500);

/// Refuses `what` when its `length` in bytes is past [`MAX_INPUT`].
pub fn check_input(what: &str, length: usize) -> Result<()> {
    if length <= MAX_INPUT {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Limit,
        format!("{what} is larger than the limit of {} MiB", MAX_INPUT >> 20),
        "split it, or pass the data through a file",
    ))
}
