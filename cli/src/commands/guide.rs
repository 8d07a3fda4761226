use ttydrive::Result;

use crate::local::{Context, LocalCommand};
use crate::print;
use crate::print::Emit;

const TEXT: &str = include_str!("guide.md");

/// Print a one-page guide for agents, fit to save as a skill file
#[derive(clap::Args)]
pub struct Guide {}

impl LocalCommand for Guide {
    const NAME: &str = "guide";
    const EXAMPLE: &str = "ttydrive guide";

    fn run(self, context: &Context) -> Result<u8> {
        Ok(print::document(TEXT, context.json).emit())
    }
}
