use clap_mangen::Man;
use ttydrive::Result;

use crate::local::{Context, LocalCommand};
use crate::print;
use crate::print::Emit;

/// Print the manual page, in the format that `man` reads
#[derive(clap::Args)]
pub struct Manual {}

impl LocalCommand for Manual {
    const NAME: &str = "manual";
    const EXAMPLE: &str = "ttydrive manual";

    fn run(self, context: &Context) -> Result<u8> {
        let page = render(context.grammar.command_line()).expect("writing to memory does not fail");
        Ok(print::document(&String::from_utf8_lossy(&page), context.json).emit())
    }
}

/// One page, with a section for each verb.
fn render(root: clap::Command) -> std::io::Result<Vec<u8>> {
    let mut page = Vec::new();
    let man = Man::new(root.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    let mut section = |title: &str, text: String| {
        let lines: String =
            text.lines().map(|line| format!("\\&{}\n", line.replace('\\', "\\e"))).collect();
        page.extend(format!(".SH \"{}\"\n.nf\n{lines}.fi\n", title.to_uppercase()).bytes());
    };
    section("overview", root.get_after_help().map(ToString::to_string).unwrap_or_default());
    for verb in root.get_subcommands() {
        let name = format!("ttydrive {}", verb.get_name());
        section(&name, verb.clone().bin_name(&name).term_width(72).render_long_help().to_string());
    }
    Ok(page)
}
