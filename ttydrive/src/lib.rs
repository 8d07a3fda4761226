//! Drives real terminal programs, and knows whether each is ready, asking, working or gone.
//!
//! ```
//! use std::time::Duration;
//! use ttydrive::Capture;
//!
//! # #[tokio::main] async fn main() -> ttydrive::Result<()> {
//! let shell = ttydrive::shell().hermetic(true).open().await?;
//! let outcome = shell.exec("echo hi; false", Duration::from_secs(5)).await?;
//! assert_eq!((outcome.output.as_str(), outcome.exit_code), ("hi\n", Some(1)));
//!
//! let png = shell.png(&Default::default()).await?;
//! assert!(png.bytes.starts_with(b"\x89PNG"));
//! # Ok(()) }
//! ```
//!
//! [`shell`] and [`command`] start a [`Session`]. A [`Driver`] keeps many sessions by name. Both can
//! `perform` the [`operations`], which are the command line's verbs as typed requests. Everything
//! runs in this process.
//!
//! For tests, [`Builder::open_blocking`] gives a [`blocking::Session`], and [`snapshot`] compares
//! screens with baselines. The `assert_screen!` and `assert_pixels!` macros (feature `insta`, on by
//! default) do so through insta.

mod backends;
pub mod blocking;
mod builder;
mod capture;
mod death;
mod driver;
pub mod folders;
mod launcher;
mod located;
pub mod operation;
pub mod operations;
pub mod paint;
#[cfg(feature = "zmq")]
mod publishing;
pub mod recording;
mod schema;
mod secrets;
mod session;
pub mod snapshot;
mod theme_file;
pub mod trace;

pub use backends::Backend;
pub use builder::{Builder, command, shell};
pub use capture::{Capture, CaptureOptions, Picture};
pub use death::Death;
pub use driver::{Closed, Driver};
pub use located::Located;
pub use schema::schema;
pub use secrets::Secrets;
pub use session::Session;
/// The tmux client, and the backend on top of it.
#[cfg(feature = "tmux")]
pub use ttydrive_backend_tmux as tmux;
/// The xterm backend.
#[cfg(all(feature = "xvfb", target_os = "linux"))]
pub use ttydrive_backend_xvfb as xvfb;
pub use ttydrive_core::os::process::{Services, Signal, Survivor};
pub use ttydrive_core::{
    Cell, Color, Colors, Cursor, CursorShape, DecidedBy, Error, ErrorKind, Format, Gesture, Hint,
    HintPart, InputSummary, Key, KeyCode, Link, Locator, Match, Modes, Modifiers, MouseAction,
    MouseButton, MouseEncoding, MouseEvent, MouseMode, Needle, OpenOptions, Outcome, Page, Palette,
    Passage, Position, Printed, ReadEnd, Region, Replay, Resolution, Result, Row, Scope, Screen,
    Sent, ShownMenu, Size, Span, State, Status, Step, Style, Subscription, Theme, Underline,
    Update, Widths, backend, check_name, hint, images, limits, patterns, queue,
};
/// Screens as PNG, SVG and GIF.
pub use ttydrive_render as render;
/// Publishing and subscribing over ZeroMQ.
#[cfg(feature = "zmq")]
pub use ttydrive_transport_zmq as zmq;
