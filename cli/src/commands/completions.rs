use ttydrive::Result;

use super::LocalCommand;
use crate::args::{self, Globals};
use crate::report::Printed;

/// Print the completion script for a shell
#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl LocalCommand for Completions {
    const NAME: &str = "completions";
    const EXAMPLE: &str = "ttydrive completions fish";

    fn run(self, globals: &Globals) -> Result<u8> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut args::command_line(), "ttydrive", &mut script);
        Ok(Printed::document(&String::from_utf8_lossy(&script), globals.json).emit())
    }
}
