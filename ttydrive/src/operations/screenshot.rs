use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::backend::Area;
use crate::images::DroppedImage;
use crate::limits::WAIT_TIMEOUT;
use crate::operation::values::render_options;
use crate::operation::{Call, CallSite, Effects, Operation, Period, Printout, ThemeChoice};
use crate::{CaptureOptions, Error, Locator, Picture, Result, Scope, Step, capture, hint};

/// Save the screen as a PNG or SVG
///
/// On the xvfb backend a PNG holds xterm's own pixels. Otherwise it is drawn with bundled fonts,
/// and is the same on every machine.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Screenshot {
    /// A name that ends in .png or .svg
    #[arg(required = true)]
    pub file: Option<PathBuf>,
    /// A theme as for `open` [default: the session's]
    #[arg(long, value_name = "NAME|FILE")]
    pub theme: Option<ThemeChoice>,
    /// In pixels [default: 15]
    #[arg(long, value_name = "SIZE", value_parser = crate::operation::values::font_size)]
    pub font_size: Option<f32>,
    /// xvfb: the whole display, not only the terminal's window
    #[arg(long, alias = "full")]
    pub display: bool,
    /// Only a region such as 0,2+40x10, or the box that is drawn around a text
    #[arg(long, value_name = "REGION|TEXT", value_parser = str::parse::<Scope>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Scope>,
    /// How long to wait for that box
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<Period>,
}

/// A picture that was taken.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Saved {
    /// Its file, if one was named.
    pub path: Option<PathBuf>,
    /// Its length.
    pub bytes: usize,
    /// The characters that were drawn as placeholders.
    pub missing: Vec<char>,
    /// Why images that the program sent are not in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped_images: Vec<DroppedImage>,
    /// The picture in base64, for a caller that named no file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub png: Option<String>,
}

impl Screenshot {
    fn check(&self) -> Result<()> {
        let Some(scope) = &self.within else { return Ok(()) };
        if self.display {
            let hint = hint!["give ", Step::option("display"), " or ", Step::option("within")];
            return Err(Error::usage(
                "a picture cannot be both the whole display and a part",
                hint,
            ));
        }
        Locator::from(scope.clone()).check()
    }
}

impl Operation for Screenshot {
    const NAME: &str = "screenshot";
    const EXAMPLE: &str =
        "ttydrive screenshot htop.png\nttydrive screenshot --theme light --font-size 20 htop.svg";
    const EFFECTS: Effects = Effects::NO_INPUT;
    const DEFAULT_TIMES: &[(&str, Duration)] = &[("timeout", WAIT_TIMEOUT)];
    type Output = Saved;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        self.check()?;
        ThemeChoice::prepare(&mut self.theme, site)?;
        self.file.as_mut().map_or(Ok(()), |file| site.resolve(file))
    }

    async fn run(self, call: Call<'_>) -> Result<Saved> {
        self.check()?;
        let (session, timeout) = (call.session()?, Period::or(self.timeout, WAIT_TIMEOUT));
        session.core.await_recent_frame(timeout).await;
        let region = match &self.within {
            Some(scope) => Some(capture::region_of(&session, scope, timeout).await?),
            None => None,
        };
        let options = CaptureOptions {
            render: render_options(self.theme.as_ref(), session.theme(), self.font_size)?,
            area: if self.display { Area::Display } else { Area::Window },
            region,
        };
        let picture = match &self.file {
            Some(file) => capture::screenshot(&session, file, &options).await?,
            None => capture::png(&session, &options).await?,
        };
        let png = self.file.is_none().then(|| BASE64_STANDARD.encode(&picture.bytes));
        let Picture { bytes, missing, dropped_images } = picture;
        Ok(Saved { path: self.file, bytes: bytes.len(), missing, dropped_images, png })
    }

    fn print(&self, saved: &Saved) -> Printout {
        let path = Printout::lines(saved.path.clone().unwrap_or_default().display().to_string());
        let remarks = saved.dropped_images.iter().map(DroppedImage::to_string);
        path.undrawn(&saved.missing).notes(remarks)
    }

    fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }
}
