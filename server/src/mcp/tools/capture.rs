use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive::Result;
use ttydrive::operation::Operation;
use ttydrive::operations::{ReadOutput, ReadScreen, ScreenFormat, Screenshot};

use crate::mcp::agent::Agent;
use crate::mcp::link::call;
use crate::mcp::tool::{Reply, Tool};
use crate::mcp::{clip, wording};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Capture {
    session: Option<String>,
    /// text (default): the screen. styled: also its colours and cursor. output: all that was
    /// printed, in pages. png: an image
    format: Option<Format>,
    /// For output: the offset to start at, from an earlier result
    since: Option<u64>,
    /// For output: bytes in a page
    limit: Option<usize>,
    /// Include lines that scrolled off
    scrollback: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Text,
    Styled,
    Output,
    Png,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Captured {
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    notes: Vec<String>,
    #[serde(skip)]
    png: Option<String>,
}

impl Tool for Capture {
    const NAME: &str = "terminal_capture";
    const DESCRIPTION: &str = "Look at a terminal now, without waiting: its screen as text or as \
        a PNG screenshot, or pages of its output.";
    const READ_ONLY: bool = true;
    const MAY_SHOW: bool = true;
    type Output = Captured;

    async fn run(self, agent: &Agent) -> Result<Captured> {
        let session = agent.session(self.session)?;
        let pages = self.since.is_some() || self.limit.is_some();
        let format = match self.format.unwrap_or(if pages { Format::Output } else { Format::Text })
        {
            Format::Text => ScreenFormat::Text,
            Format::Styled => ScreenFormat::Styled,
            Format::Output => return page(&session, self.since.unwrap_or(0), self.limit).await,
            Format::Png => return picture(&session).await,
        };
        let request =
            ReadScreen { format: Some(format), scrollback: self.scrollback, hide_secrets: false };
        let advice = wording::for_tools(&ttydrive::hint![Output, " has everything, in pages"]);
        let text = clip::ends(call(&session, request).await?.text, clip::BODY, &advice);
        Ok(Captured { text: Some(text), ..Captured::default() })
    }
}

async fn page(session: &str, since: u64, limit: Option<usize>) -> Result<Captured> {
    let mut limit = limit.unwrap_or(clip::BODY).min(clip::BODY);
    loop {
        let request = ReadOutput { since, limit: Some(limit), ..ReadOutput::default() };
        let mut page = call(session, request.clone()).await?;
        // Cursor movements and invalid bytes make text longer than what the program wrote.
        if page.output.len() > clip::BODY && limit > 1 {
            limit /= 2;
            continue;
        }
        return Ok(Captured {
            text: Some(std::mem::take(&mut page.output)),
            next_offset: Some(page.next_offset),
            more: Some(std::mem::take(&mut page.more)),
            notes: notes(&request, &page),
            png: None,
        });
    }
}

async fn picture(session: &str) -> Result<Captured> {
    let mut saved = call(session, Screenshot::default()).await?;
    let png = saved.png.take();
    Ok(Captured { png, notes: notes(&Screenshot::default(), &saved), ..Captured::default() })
}

/// What the command line would remark on this result.
fn notes<O: Operation>(request: &O, output: &O::Output) -> Vec<String> {
    request.print(output).remarks.iter().map(wording::for_tools).collect()
}

impl Reply for Captured {
    fn text(&self) -> String {
        let paging = self.next_offset.map(|next| match self.more {
            Some(true) => format!("--- more follows: pass since: {next} ---"),
            _ => format!("--- that is all so far; what comes later starts at since: {next} ---"),
        });
        let body = match self.text.as_deref() {
            None => "a picture of the screen",
            Some("") if paging.is_none() => "--- the screen is blank ---",
            Some(text) => text.strip_suffix('\n').unwrap_or(text),
        };
        let rest = paging.iter().chain(&self.notes).map(String::as_str);
        [body].into_iter().chain(rest).collect::<Vec<_>>().join("\n")
    }

    fn image(&mut self) -> Option<String> {
        self.png.take()
    }
}
