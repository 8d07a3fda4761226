use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use ttydrive::backend::Area;
use ttydrive::render::Theme;
use ttydrive::{Capture, CaptureOptions, Result};

use crate::caller::Caller;
use crate::host::Call;
use crate::operation::Operation;
use crate::report::Printed;
use crate::values::render_options;

/// Save the screen as a PNG or SVG
///
/// On the xvfb backend a PNG holds xterm's own pixels. Otherwise it is drawn with bundled fonts,
/// and is the same on every machine.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Screenshot {
    /// A name that ends in .png or .svg
    #[arg(required = true)]
    pub file: Option<PathBuf>,
    /// dark, light, dracula, gruvbox, nord or xterm [default: dark]
    #[arg(long)]
    pub theme: Option<Theme>,
    /// In pixels [default: 15]
    #[arg(long, value_name = "SIZE", value_parser = crate::values::font_size)]
    pub font_size: Option<f32>,
    /// xvfb: the whole display, not only the terminal's window
    #[arg(long, alias = "full")]
    pub display: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub path: Option<PathBuf>,
    pub bytes: usize,
    /// The characters that were drawn as placeholders.
    pub missing: Vec<char>,
    /// The picture in base64, for a caller that named no file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub png: Option<String>,
}

impl Operation for Screenshot {
    const NAME: &str = "screenshot";
    const EXAMPLE: &str =
        "ttydrive screenshot htop.png\nttydrive screenshot --theme light --font-size 20 htop.svg";
    type Output = Saved;

    fn prepare(&mut self, caller: &Caller) -> Result<()> {
        self.file.as_mut().map_or(Ok(()), |file| caller.resolve(file))
    }

    async fn run(self, call: Call) -> Result<Saved> {
        let session = call.session()?;
        let options = CaptureOptions {
            render: render_options(self.theme, self.font_size),
            area: if self.display { Area::Display } else { Area::Window },
        };
        let picture = match &self.file {
            Some(file) => session.screenshot(file, &options).await?,
            None => session.png(&options).await?,
        };
        let png = self.file.is_none().then(|| BASE64_STANDARD.encode(&picture.bytes));
        Ok(Saved { path: self.file, bytes: picture.bytes.len(), missing: picture.missing, png })
    }

    fn print(&self, saved: Saved) -> Printed {
        Printed::lines(saved.path.unwrap_or_default().display().to_string()).undrawn(&saved.missing)
    }
}
