//! Reading, comparing and picturing screens that have a colour in every cell.

use anyhow::{Result, ensure};
use ttydrive::operations::Snapshot;
use ttydrive::{Backend, Session};

use super::table::{Row, Target};
use super::{Lab, PATIENCE, agent, median, samples};
use crate::cli::Cli;

fn showing(lab: &Lab, kind: &str) -> Result<Session> {
    lab.write("shown", samples::screen(kind, 80, 24))?;
    let builder = ttydrive::command(["sh", "-c", "cat shown; exec cat"]);
    let session = lab.wait(lab.prepare(builder, Backend::Pty).open())?;
    lab.wait(session.wait_text(samples::END, PATIENCE)).map(|_| session)
}

pub fn rows(lab: &Lab) -> Result<Vec<Row>> {
    let (plain, coloured) = (showing(lab, "ASCII")?, showing(lab, "colour")?);
    let read = |session: &Session| {
        median(1000, |_| {
            ensure!(session.screen().styled().len() > 1800);
            Ok(())
        })
    };
    let snapshot = Snapshot { file: lab.folder().join("plain.txt"), ..Snapshot::default() };
    lab.wait(plain.perform(Snapshot { update: true, ..snapshot.clone() }))?;
    let passing = median(200, |_| lab.wait(plain.perform(snapshot.clone())).map(drop))?;
    Ok(vec![
        Row::new("`screen` with a colour in every cell", read(&coloured)?, Target::TimesPeer(3.0))
            .peer("plain text", read(&plain)?),
        Row::new("A passing `snapshot`", passing, Target::AtMost(5.0)),
    ])
}

pub fn beside_the_release(lab: &Lab) -> Result<Vec<Row>> {
    lab.write("shown", samples::screen("colour", 300, 100))?;
    let time = |cli: &Cli| {
        cli.ok(&["open", "--size", "300x100", "--", "sh", "-c", "cat shown; exec cat"])?;
        cli.ok(&["wait", "text", samples::END])?;
        let time = median(21, |_| cli.ok(&["screenshot", "large.png"]).map(drop));
        cli.stop().and(time)
    };
    let released = time(&Cli::of(agent::build_release()?, lab.folder())?)?;
    let ours = time(&Cli::new(lab.folder())?)?;
    let job = "CLI PNG of 300x100 coloured cells";
    Ok(vec![Row::new(job, ours, Target::Faster(2.0)).peer("0.1.0", released)])
}
