use std::path::{Path, PathBuf};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::{QUIET, WAIT_TIMEOUT};
use crate::operation::{Call, CallSite, Effects, Operation, Period, Printout};
use crate::snapshot::{Form, Mask, Options, Region, Verdict};
use crate::{Locator, Result, Scope, snapshot};

/// Compare the screen with a baseline file
///
/// It waits for the screen to rest and to match. A missing or different baseline fails, and leaves
/// NAME.actual.txt, or NAME.actual.png and NAME.diff.png, beside it. On the xvfb backend a PNG
/// holds xterm's pixels, and its baseline is NAME.xvfb.png.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(extend("required" = ["file"]))]
pub struct Snapshot {
    /// A name that ends in .txt, for text and style, or in .png, for pixels
    pub file: PathBuf,
    /// Write the baseline if it is missing or differs
    #[arg(long)]
    pub update: bool,
    /// Leave out each match, such as a clock
    #[arg(long, value_name = "REGEX")]
    #[serde(deserialize_with = "crate::operation::values::one_or_many")]
    pub mask: Vec<String>,
    /// Leave out a rectangle of cells, such as 70,0+10x2
    #[arg(long, value_name = "COLUMN,ROW+SIZE")]
    pub mask_region: Vec<Region>,
    /// Leave out the box that is drawn around this text
    #[arg(long, value_name = "TEXT")]
    #[serde(deserialize_with = "crate::operation::values::one_or_many")]
    pub mask_box: Vec<String>,
    /// Leave out each match of these locators.
    #[arg(skip)]
    pub mask_locator: Vec<Locator>,
    /// Compare only a region such as 0,2+40x10, or the box that is drawn around a text
    #[arg(long, value_name = "REGION|TEXT", value_parser = str::parse::<Scope>)]
    pub within: Option<Scope>,
    /// For .txt: leave out styles and the cursor
    #[arg(long)]
    pub text_only: bool,
    /// For .png: how far red, green and blue may each differ, from 0 to 255
    #[arg(long, value_name = "N")]
    pub tolerance: Option<u8>,
    /// How long the screen must stay unchanged
    #[arg(long)]
    pub quiet: Option<Period>,
    /// How long to wait for a match
    #[arg(long)]
    pub timeout: Option<Period>,
}

/// A comparison that passed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Compared {
    /// The baseline's file.
    pub baseline: PathBuf,
    /// What became of it.
    pub result: BaselineChange,
    /// The characters that were drawn as placeholders.
    pub missing: Vec<char>,
}

/// Whether a baseline was left alone or written.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BaselineChange {
    Matched,
    Created,
    Updated,
}

impl Snapshot {
    fn options(&self) -> Result<Options> {
        let options = Options {
            masks: self.mask_region.iter().copied().map(Mask::Region).collect(),
            within: self.within.clone(),
            text_only: self.text_only,
            tolerance: self.tolerance.unwrap_or_default(),
            quiet: Period::or(self.quiet, QUIET),
            timeout: Period::or(self.timeout, WAIT_TIMEOUT),
            update: self.update,
        };
        let boxes = self.mask_box.iter().map(|text| Scope::from(Locator::text(&**text)).into());
        let options = boxes.chain(self.mask_locator.clone()).fold(options, Options::mask_locator);
        Form::of(&self.file)?.check(&options)?;
        self.mask.iter().try_fold(options, |options, regex| options.mask(regex))
    }
}

impl Operation for Snapshot {
    const NAME: &str = "snapshot";
    const EXAMPLE: &str = "ttydrive snapshot menu.txt --update\nttydrive snapshot menu.png --mask '[0-9]+:[0-9]+'\nttydrive snapshot dialog.txt --within 'Are you sure?'";
    const EFFECTS: Effects = Effects::NO_INPUT;
    const DEFAULT_TIMES: &[(&str, Duration)] = &[("quiet", QUIET), ("timeout", WAIT_TIMEOUT)];
    type Output = Compared;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        self.options()?;
        site.resolve(&mut self.file)
    }

    async fn run(self, call: Call<'_>) -> Result<Compared> {
        let session = call.session()?;
        session.kept.mismatch.lock().take();
        session.kept.compared.lock().take();
        let checked = snapshot::check_within_a_step(&session, &self.file, &self.options()?).await?;
        *session.kept.compared.lock() = Some(checked.screen);
        let result = match checked.verdict {
            Verdict::Matched => BaselineChange::Matched,
            Verdict::Created => BaselineChange::Created,
            Verdict::Updated => BaselineChange::Updated,
            Verdict::Failed(error, mismatch) => {
                *session.kept.mismatch.lock() = mismatch.pictures;
                return Err(error);
            }
        };
        Ok(Compared { baseline: checked.baseline, result, missing: checked.missing })
    }

    fn print(&self, compared: &Compared) -> Printout {
        let printed = match compared.result {
            BaselineChange::Matched => Printout::default(),
            BaselineChange::Created => {
                Printout::lines(format!("created {}", compared.baseline.display()))
            }
            BaselineChange::Updated => {
                Printout::lines(format!("updated {}", compared.baseline.display()))
            }
        };
        printed.undrawn(&compared.missing)
    }

    fn file(&self) -> Option<&Path> {
        Some(&self.file)
    }
}
