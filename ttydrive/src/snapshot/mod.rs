//! Compares a session's screen with a stored baseline.
//!
//! One comparison serves the `snapshot` verb, [`check`] and the insta macros. It waits for the
//! screen to rest, and while that differs from the baseline, for it to change and rest again.
//!
//! ```
//! use ttydrive::snapshot::{self, Options, Verdict};
//!
//! # #[tokio::main] async fn main() -> ttydrive::Result<()> {
//! # let folder = tempfile::tempdir().unwrap();
//! # let baseline = folder.path().join("date.txt");
//! let options = Options::default().mask(r"\d+")?;
//! let first = ttydrive::command(["date", "+at %N"]).open().await?;
//! snapshot::check(&first, &baseline, &Options { update: true, ..options.clone() }).await?;
//!
//! let second = ttydrive::command(["date", "+at %N"]).open().await?;
//! let checked = snapshot::check(&second, &baseline, &options).await?;
//! assert!(matches!(checked.verdict, Verdict::Matched));
//! # Ok(()) }
//! ```

mod explain;
mod extras;
mod fields;
mod file;
mod frame;
mod imageless;
#[cfg(feature = "insta")]
mod macros;
mod mask;
mod rest;
mod settle;
mod shot;
mod text;

use std::time::Duration;

use crate::{Locator, Needle, Result, Scope, limits};

pub use crate::Region;
#[doc(hidden)]
pub use explain::{cursor_in_words, shortened};
pub(crate) use file::check_within_a_step;
pub use file::{
    Checked, Verdict, baseline_for, check, failure_files, is_baseline, variant_for_xterm,
};
#[cfg(feature = "insta")]
#[doc(hidden)]
pub use macros::{Site, assert_through_insta, insta};
pub use mask::Mask;
pub(crate) use shot::Detail;
pub use shot::{Form, Mismatch, Pictures};

/// How to compare.
#[derive(Clone, Debug)]
pub struct Options {
    /// The cells to leave out, both of the comparison and of the wait for the screen to rest.
    pub masks: Vec<Mask>,
    /// Compare only a region, or the box that is drawn around a text, wherever that box is. Masks
    /// still go by the whole screen's cells.
    pub within: Option<Scope>,
    /// For text: leave out styles and the cursor.
    pub text_only: bool,
    /// For pixels: how far red, green and blue may each be from the baseline's.
    pub tolerance: u8,
    /// How long the screen must stay unchanged before it is looked at. Unless this is more than the
    /// default, a program that is proven to wait for nothing but input is looked at at once.
    pub quiet: Duration,
    /// How long to wait for a match.
    pub timeout: Duration,
    /// Write the baseline if it is missing or differs, from a screen that
    /// [stays](limits::STAY). The insta macros follow insta's policy.
    pub update: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            masks: Vec::new(),
            within: None,
            text_only: false,
            tolerance: 0,
            quiet: limits::QUIET,
            timeout: limits::WAIT_TIMEOUT,
            update: false,
        }
    }
}

impl Options {
    /// Also leaves out each match of a regular expression.
    pub fn mask(mut self, regex: &str) -> Result<Self> {
        self.masks.push(Mask::Matches(Needle::regex(regex)?));
        Ok(self)
    }

    /// Also leaves out each match of `locator`.
    #[must_use]
    pub fn mask_locator(mut self, locator: impl Into<Locator>) -> Self {
        self.masks.push(Mask::Located(Box::new(locator.into())));
        self
    }

    /// Compares only a region, or the box that is drawn around a text.
    #[must_use]
    pub fn within(self, scope: impl Into<Scope>) -> Self {
        Self { within: Some(scope.into()), ..self }
    }

    /// Also leaves out `cols` by `rows` cells, starting at `col`, `row`.
    #[must_use]
    pub fn mask_region(mut self, col: u16, row: u16, cols: u16, rows: u16) -> Self {
        self.masks.push(Mask::Region(Region { col, row, cols, rows }));
        self
    }
}
