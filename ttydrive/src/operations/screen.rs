use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::images::Images;
use crate::operation::{Call, Effects, Findings, Operation, Printout};
use crate::{Colors, Cursor, Link, Result, Row, Screen, Size, Span};

/// Print the screen
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReadScreen {
    /// [default: text]
    #[arg(long, ignore_case = true)]
    pub format: Option<ScreenFormat>,
    /// Put the lines that scrolled off the top before it
    #[arg(long)]
    pub scrollback: bool,
    /// Blot out the session's passwords and named secrets, as a report does
    #[arg(long)]
    pub hide_secrets: bool,
}

/// The form in which a screen is read.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum ScreenFormat {
    /// Plain text
    Text,
    /// The text, then the cursor, a line for each styled span or link (COLUMN,ROW+WIDTH STYLE "TEXT"),
    /// and any changed colours, bells and clipboard
    Styled,
    /// The text with colours, for a terminal
    Ansi,
    /// The text, spans, links, images, cursor, size, title, changed colours, bells and clipboard as JSON
    Json,
}

/// A screen, as it was read.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Shown {
    /// In the format that was asked for.
    pub text: String,
    /// Its size.
    pub size: Size,
    /// The cursor.
    pub cursor: Cursor,
    /// The window title.
    pub title: String,
    /// It is the alternate screen of a full-screen program.
    pub alternate: bool,
    /// For `json`: the runs of cells that have a style.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spans: Option<Vec<Span>>,
    /// For `json`: the links.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    /// For `json` with `scrollback`: the links in the lines before the screen, whose first is row 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scrollback_links: Vec<Link>,
    /// The colours that the program has changed.
    #[serde(default, skip_serializing_if = "Colors::is_empty")]
    pub colors: Colors,
    /// How often the bell has rung.
    #[serde(default)]
    pub bells: u64,
    /// For `json`: what a program last copied to the session's clipboard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clipboard: Option<String>,
    /// Where images are, and why any are not shown.
    #[serde(default, skip_serializing_if = "Images::is_empty")]
    pub images: Images,
}

impl Operation for ReadScreen {
    const NAME: &str = "screen";
    const EXAMPLE: &str = "ttydrive screen\nttydrive screen --format styled";
    const EFFECTS: Effects = Effects::NO_INPUT;
    type Output = Shown;

    async fn run(self, call: Call<'_>) -> Result<Shown> {
        let (session, format) = (call.session()?, self.format.unwrap_or(ScreenFormat::Text));
        session.refresh().await?;
        let (mut above, mut screen) = if self.scrollback {
            session.screen_with_scrollback()
        } else {
            (Vec::new(), session.screen())
        };
        if self.hide_secrets {
            let secrets = session.secrets();
            secrets.hide_in_rows(&mut above, None);
            secrets.hide_on(&mut screen);
            screen.clipboard = None;
        }
        let line = if format == ScreenFormat::Ansi { Row::ansi } else { Row::text };
        let mut text: String = above.iter().map(|row| line(row) + "\n").collect();
        text += &match format {
            ScreenFormat::Text | ScreenFormat::Json => screen.text(),
            ScreenFormat::Styled => screen.styled(),
            ScreenFormat::Ansi => screen.ansi(),
        };
        if let (ScreenFormat::Styled, Some(copied)) = (format, &screen.clipboard) {
            text += &format!("clipboard {copied:?}\n");
        }
        let is_json = format == ScreenFormat::Json;
        let spans = is_json.then(|| screen.spans());
        let links_in = |rows| if is_json { Link::all_in(rows) } else { Vec::new() };
        let (links, scrollback_links) = (links_in(&screen.rows), links_in(&above));
        let clipboard = screen.clipboard.as_deref().filter(|_| is_json).map(str::to_owned);
        let Screen { size, cursor, title, alternate, colors, bells, images, .. } = screen;
        Ok(Shown {
            text,
            size,
            cursor,
            title,
            alternate,
            spans,
            links,
            scrollback_links,
            colors,
            bells,
            clipboard,
            images,
        })
    }

    /// A trace has the screen already, and must not have the clipboard.
    fn findings(&self, _: &Shown) -> Findings {
        Findings::default()
    }

    fn print(&self, shown: &Shown) -> Printout {
        if self.format == Some(ScreenFormat::Json) {
            Printout::json(&shown)
        } else {
            Printout::lines(&shown.text)
        }
    }
}
