use anyhow::{Result, ensure};

use super::bare::Bare;
use super::peers::{Tmux, isolated};
use super::table::{Row, Target};
use super::{Lab, median, median_of, samples, timed};
use crate::cli::{Cli, output_of};

pub fn echo_hi(cli: &Cli, session: &str) -> Result<()> {
    ensure!(cli.ok(&["exec", "-s", session, "echo hi"])? == "hi\n");
    Ok(())
}

/// A flood that a caller awaits the end of on the screen.
pub fn flood(lab: &Lab) -> Result<Vec<Row>> {
    let file = lab.write("flood.log", samples::log(52_000_000))?.display().to_string();
    let floor = median(5, |_| Bare::start(&["/bin/cat", &file])?.read_until(samples::END))?;
    let ours = lab.with_cli(|cli| {
        median_of(5, |_| {
            cli.ok(&["open", "--replace", "--", "sh", "-c", "read _; cat flood.log; exec cat"])?;
            timed(|| {
                cli.ok(&["press", "Enter"])?;
                cli.ok(&["wait", "text", samples::END, "--timeout", "10m"]).map(drop)
            })
        })
    })?;
    let job = "52 MB of log during a CLI `wait text`";
    Ok(vec![Row::new(job, ours, Target::TimesFloor(1.2)).floor(floor)])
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
    lab.with_cli(|cli| {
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
