use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive_core::joined;

use crate::operation::remarks::capped;
use crate::operation::{Call, Effects, Operation, Printout};
use crate::{Format, Page, Result, Step, hint};

/// Print what the program has written, as on scrolling back but without wrapping
///
/// The newest 32 MiB are kept. Offsets count the program's own bytes, and come from `--json`
/// results.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOutput {
    /// Start at this offset
    #[arg(long, value_name = "OFFSET", default_value_t)]
    pub since: u64,
    /// Cover at most this many of the program's bytes, and say where the next page starts
    #[arg(long, value_name = "BYTES")]
    pub limit: Option<usize>,
    /// Wait for output if there is none yet. The command line goes on until the program ends
    #[arg(long, short)]
    pub follow: bool,
    /// Keep escape sequences and carriage returns
    #[arg(long)]
    pub raw: bool,
    /// Also drop prompt icons, edge spaces, blank lines and repeated lines
    #[arg(long, conflicts_with = "raw")]
    pub tidy: bool,
    /// The caller has the text as it stood at `since`, and wants only the lines that differ.
    #[arg(skip)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub further: bool,
}

impl Operation for ReadOutput {
    const NAME: &str = "output";
    const EXAMPLE: &str = "ttydrive output --since 1042 --limit 4096\nttydrive output --follow";
    const EFFECTS: Effects = Effects::NO_INPUT;
    type Output = Page;

    async fn run(self, call: Call<'_>) -> Result<Page> {
        let session = call.session()?;
        session.refresh().await?;
        if self.follow {
            session.await_output(self.since, Duration::MAX).await;
        }
        let format = if self.raw {
            Format::Raw
        } else if self.tidy {
            Format::Tidy
        } else {
            Format::Clean
        };
        let page = move || match self.further {
            true => session.further_output(self.since, self.limit, format),
            false => session.output(self.since, self.limit, format),
        };
        // Even a short page may need much of the output around it.
        Ok(joined(tokio::task::spawn_blocking(page).await))
    }

    fn print(&self, page: &Page) -> Printout {
        let remarks = [
            (page.dropped > 0)
                .then(|| format!("{} older bytes are no longer kept", page.dropped).into()),
            page.gaps.first().map(|gap| format!("some output went unseen at offset {gap}").into()),
            page.capped.then(capped),
            (page.more && !self.follow).then(|| {
                hint!["more follows: ", Step::option("since"), format!(" {}", page.next_offset)]
            }),
        ];
        Printout::text(&page.output).notes(remarks.into_iter().flatten())
    }

    fn follow_up(&self, page: &Page) -> Option<Self> {
        (self.follow && !page.ended).then_some(Self {
            since: page.next_offset,
            further: !page.more,
            ..*self
        })
    }
}
