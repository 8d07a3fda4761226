use anyhow::{Result, ensure};
use ttydrive::Backend;

use super::peers::{Tmux, isolated};
use super::table::{Row, Target};
use super::{Lab, median};
use crate::cli::{Cli, output_of};

pub fn echo_hi(cli: &Cli, session: &str) -> Result<()> {
    ensure!(cli.ok(&["exec", "-s", session, "echo hi"])? == "hi\n");
    Ok(())
}

pub fn rows(lab: &Lab) -> Result<Vec<Row>> {
    let shows_hi = |screen: Result<String>| {
        ensure!(screen?.contains("\nhi\n"));
        Ok(())
    };
    let floor = median(500, |_| output_of(&mut isolated(lab.folder(), "/bin/true")).map(drop))?;
    let tmux = Tmux::start(lab)?;
    let recipe = median(300, |_| shows_hi(tmux.exec("echo hi")))?;
    let capture = median(300, |_| shows_hi(tmux.call(&["capture-pane", "-p", "-t", "s"])))?;
    lab.with_cli(Backend::Pty, |cli| {
        cli.ok(&["open", "--hermetic"])?;
        let exec = median(500, |_| echo_hi(cli, "default"))?;
        let screen = median(500, |_| shows_hi(cli.ok(&["screen"])))?;
        Ok(vec![
            Row::new("CLI `exec`", exec, Target::Faster(2.5))
                .floor(floor)
                .peer("tmux recipe", recipe),
            Row::new("CLI `screen`", screen, Target::TimesFloor(3.0))
                .floor(floor)
                .peer("capture-pane", capture),
        ])
    })
}
