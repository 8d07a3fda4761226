use std::path::PathBuf;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use ttydrive::snapshot::{self, Form, Mask, Options, Pictures, Region, Verdict};
use ttydrive::{Result, limits};

use crate::caller::Caller;
use crate::host::Call;
use crate::operation::Operation;
use crate::report::Printed;
use crate::values::Span;

/// Compare the screen with a baseline file
///
/// It waits for the screen to rest and to match. A missing or different baseline fails, and leaves
/// NAME.actual.txt, or NAME.actual.png and NAME.diff.png, beside it. On the xvfb backend a PNG
/// holds xterm's pixels, and its baseline is NAME.xvfb.png.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Snapshot {
    /// A name that ends in .txt, for text and style, or in .png, for pixels
    pub file: PathBuf,
    /// Write the baseline if it is missing or differs
    #[arg(long)]
    pub update: bool,
    /// Leave out each match, such as a clock
    #[arg(long, value_name = "REGEX")]
    #[serde(deserialize_with = "crate::values::one_or_many")]
    pub mask: Vec<String>,
    /// Leave out a rectangle of cells, such as 70,0+10x2
    #[arg(long, value_name = "COLUMN,ROW+SIZE")]
    pub mask_region: Vec<Region>,
    /// For .txt: leave out styles and the cursor
    #[arg(long)]
    pub text_only: bool,
    /// For .png: how far red, green and blue may each differ, from 0 to 255
    #[arg(long, value_name = "N")]
    pub tolerance: Option<u8>,
    /// How long the screen must stay unchanged [default: 100ms]
    #[arg(long)]
    pub quiet: Option<Span>,
    /// How long to wait for a match [default: 10s]
    #[arg(long)]
    pub timeout: Option<Span>,
}

#[derive(Serialize, Deserialize)]
pub struct Compared {
    pub baseline: PathBuf,
    pub result: Kept,
    /// The characters that were drawn as placeholders.
    pub missing: Vec<char>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kept {
    Matched,
    Created,
    Updated,
}

/// The pictures of the last comparison, if it failed, for a test report.
#[derive(Default)]
pub struct LastPictures(pub Mutex<Option<Pictures>>);

impl Snapshot {
    fn options(&self) -> Result<Options> {
        let options = Options {
            masks: self.mask_region.iter().copied().map(Mask::Region).collect(),
            text_only: self.text_only,
            tolerance: self.tolerance.unwrap_or_default(),
            quiet: Span::or(self.quiet, limits::QUIET),
            timeout: Span::or(self.timeout, limits::WAIT_TIMEOUT),
            update: self.update,
        };
        Form::of(&self.file)?.check(&options)?;
        self.mask.iter().try_fold(options, |options, regex| options.mask(regex))
    }
}

impl Operation for Snapshot {
    const NAME: &str = "snapshot";
    const EXAMPLE: &str =
        "ttydrive snapshot menu.txt --update\nttydrive snapshot menu.png --mask '[0-9]+:[0-9]+'";
    type Output = Compared;

    fn prepare(&mut self, caller: &Caller) -> Result<()> {
        self.options()?;
        caller.resolve(&mut self.file)
    }

    async fn run(self, call: Call) -> Result<Compared> {
        let last = call.host.shared::<LastPictures>();
        last.0.lock().take();
        let checked = snapshot::check(&call.session()?, &self.file, &self.options()?).await?;
        let result = match checked.verdict {
            Verdict::Matched => Kept::Matched,
            Verdict::Created => Kept::Created,
            Verdict::Updated => Kept::Updated,
            Verdict::Failed(error, mismatch) => {
                *last.0.lock() = mismatch.pictures;
                return Err(error);
            }
        };
        Ok(Compared { baseline: checked.baseline, result, missing: checked.missing })
    }

    fn print(&self, compared: Compared) -> Printed {
        let printed = match compared.result {
            Kept::Matched => Printed::default(),
            Kept::Created => Printed::lines(format!("created {}", compared.baseline.display())),
            Kept::Updated => Printed::lines(format!("updated {}", compared.baseline.display())),
        };
        printed.undrawn(&compared.missing)
    }
}
