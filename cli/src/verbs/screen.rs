use serde::{Deserialize, Serialize};
use ttydrive::{Cursor, Result, Row, Size};

use crate::host::Call;
use crate::operation::Operation;
use crate::report::Printed;

/// Print the screen
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Screen {
    /// [default: text]
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
    /// Put the lines that scrolled off the top before it
    #[arg(long)]
    pub scrollback: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// Plain text
    Text,
    /// The text, then the cursor and a line for each styled span: COLUMN,ROW+WIDTH STYLE "TEXT"
    Styled,
    /// The text with colours, for a terminal
    Ansi,
    /// The text, spans, cursor, size and title as JSON
    Json,
}

#[derive(Serialize, Deserialize)]
pub struct Shown {
    /// In the format that was asked for.
    pub text: String,
    pub size: Size,
    pub cursor: Cursor,
    pub title: String,
    pub alternate: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spans: Option<Vec<ttydrive::Span>>,
}

impl Operation for Screen {
    const NAME: &str = "screen";
    const EXAMPLE: &str = "ttydrive screen\nttydrive screen --format styled";
    type Output = Shown;

    async fn run(self, call: Call) -> Result<Shown> {
        let (session, format) = (call.session()?, self.format.unwrap_or(Format::Text));
        session.refresh().await?;
        let (above, screen) = if self.scrollback {
            session.screen_with_scrollback()
        } else {
            (Vec::new(), session.screen())
        };
        let line = if format == Format::Ansi { Row::ansi } else { Row::text };
        let mut text: String = above.iter().map(|row| line(row) + "\n").collect();
        text += &match format {
            Format::Text | Format::Json => screen.text(),
            Format::Styled => screen.styled(),
            Format::Ansi => screen.ansi(),
        };
        let spans = (format == Format::Json).then(|| screen.spans());
        let ttydrive::Screen { size, cursor, title, alternate, .. } = screen;
        Ok(Shown { text, size, cursor, title, alternate, spans })
    }

    fn print(&self, shown: Shown) -> Printed {
        if self.format == Some(Format::Json) {
            Printed::json(&shown)
        } else {
            Printed::lines(shown.text)
        }
    }
}
