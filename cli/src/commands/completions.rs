use ttydrive::Result;

use crate::local::{Context, LocalCommand};
use crate::print;
use crate::print::Emit;

/// Print the completion script for a shell
#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl LocalCommand for Completions {
    const NAME: &str = "completions";
    const EXAMPLE: &str = "ttydrive completions fish";

    fn run(self, context: &Context) -> Result<u8> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut context.grammar.command_line(),
            "ttydrive",
            &mut script,
        );
        Ok(print::document(&String::from_utf8_lossy(&script), context.json).emit())
    }
}
