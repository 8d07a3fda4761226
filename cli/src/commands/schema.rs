use ttydrive::Result;
use ttydrive::operation::Printout;

use crate::local::{Context, LocalCommand};
use crate::print::Emit;

/// Print the JSON Schema of every operation, result and error
#[derive(clap::Args)]
pub struct Schema {}

impl LocalCommand for Schema {
    const NAME: &str = "schema";
    const EXAMPLE: &str = "ttydrive schema";

    fn run(self, context: &Context) -> Result<u8> {
        let schema = ttydrive::schema();
        Ok(if context.json {
            Printout::json(&schema)
        } else {
            Printout::lines(format!("{schema:#}"))
        }
        .emit())
    }
}
