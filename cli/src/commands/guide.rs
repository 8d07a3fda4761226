use ttydrive::Result;

use crate::args::Globals;
use crate::commands::LocalCommand;
use crate::report::Printed;

const TEXT: &str = include_str!("guide.md");

/// Print a one-page guide for agents, fit to save as a skill file
#[derive(clap::Args)]
pub struct Guide {}

impl LocalCommand for Guide {
    const NAME: &str = "guide";
    const EXAMPLE: &str = "ttydrive guide";

    fn run(self, globals: &Globals) -> Result<u8> {
        Ok(Printed::document(TEXT, globals.json).emit())
    }
}
