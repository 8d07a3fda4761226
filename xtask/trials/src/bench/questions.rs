//! Questions in real prompt libraries, and commands that are too long to type.

use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use ttydrive::{Backend, Session, State, Update};

use super::library::shell;
use super::table::{Row, Target};
use super::{Lab, PATIENCE, median, median_of, services, timed};
use crate::cli::output_of;

const ROUNDS: usize = 15;
const ANSWER: &str = "Ada Lovelace";

/// When each piece of a session's output came, and the offset at its end.
type Arrivals = Arc<Mutex<Vec<(Instant, u64)>>>;

fn arrivals(lab: &Lab, session: &Session) -> Arrivals {
    let (mut updates, mut offset) = (session.subscribe(), session.offset());
    let all = Arrivals::default();
    let noted = all.clone();
    lab.runtime.spawn(async move {
        while let Some(update) = updates.next().await {
            if let (Update::Output(bytes), Ok(mut noted)) = (update, noted.lock()) {
                offset += bytes.len() as u64;
                noted.push((Instant::now(), offset));
            }
        }
    });
    all
}

pub fn prompts(lab: &Lab) -> Result<Vec<Row>> {
    let root = std::env::current_dir()?;
    // The lab's own search path would find the system's, which may be too old.
    let path = std::env::var_os("PATH");
    let node = ttydrive_core::os::process::find_program("node".as_ref(), path.as_deref(), &root);
    let asking = |runner: &Path, source: &str| {
        format!("'{}' '{}'", runner.display(), root.join("tests/prompts").join(source).display())
    };
    let node = asking(&node.context("node is not installed")?, "ask.js");
    let python = asking(&root.join("target/python/bin/python"), "ask.py");
    let mut rows = Vec::new();
    for (name, command) in [
        ("clack", format!("{node} clack")),
        ("Inquirer.js", format!("{node} inquirer")),
        ("questionary", format!("{python} questionary")),
    ] {
        let shell = shell(lab, Backend::Pty)?;
        let arrivals = arrivals(lab, &shell);
        lab.wait(shell.exec(&format!("{command}{}", " text".repeat(ROUNDS + 1)), PATIENCE))?;
        let mut noticing = Vec::new();
        let replying = median_of(ROUNDS, |_| {
            let started = Instant::now();
            let outcome = lab.wait(shell.reply(ANSWER, PATIENCE))?;
            let (total, arrivals) =
                (started.elapsed(), arrivals.lock().ok().context("a task panicked")?);
            ensure!(outcome.state == State::NeedsInput, "{outcome:?}");
            let mut after_enter =
                arrivals.iter().filter(|(_, end)| *end > outcome.offset).map(|it| it.0);
            let first = after_enter.next().context("the next question was not drawn")?;
            let last = after_enter.next_back().unwrap_or(first);
            noticing.push(last.elapsed().as_secs_f64() * 1000.0);
            Ok((total - (last - first)).as_secs_f64() * 1000.0)
        })?;
        ensure!(
            std::fs::read_to_string(lab.folder().join("got"))?.lines().all(|got| got == ANSWER)
        );
        let noticing = median_of(ROUNDS, |round| Ok(noticing[round]))?;
        rows.push(Row::new(format!("Noticing a question, {name}"), noticing, Target::AtMost(50.0)));
        rows.push(Row::new(format!("`reply`, {name}"), replying, Target::AtMost(50.0)));
    }
    Ok(rows)
}

/// From the command to the result, so with the program's own start.
pub fn behind_ssh(lab: &Lab) -> Result<Vec<Row>> {
    let _sshd = services::sshd(lab)?;
    let shell = lab.wait(lab.prepare(ttydrive::shell().integrate(true), Backend::Pty).open())?;
    lab.wait(shell.exec("ssh -F ssh.conf far", PATIENCE))?;
    let asking = median_of(ROUNDS, |_| {
        let time = timed(|| {
            let asked = lab.wait(shell.exec("read -p 'Name: '", PATIENCE))?;
            ensure!(asked.state == State::NeedsInput, "{asked:?}");
            Ok(())
        });
        lab.wait(shell.reply(ANSWER, PATIENCE)).and(time)
    })?;
    Ok(vec![Row::new("A question behind ssh, on loopback", asking, Target::AtMost(500.0))])
}

pub fn long_command(lab: &Lab) -> Result<Vec<Row>> {
    let data = "a line of a here-document, 40 bytes long\n".repeat(390_000);
    let command = format!("wc -c <<'END'\n{data}END");
    let (file, expected) = (lab.write("long.sh", &command)?, format!("{}\n", data.len()));
    let floor = median(5, |_| {
        ensure!(output_of(Command::new("bash").env("LANG", "C.UTF-8").arg(&file))? == expected);
        Ok(())
    })?;
    let shell = shell(lab, Backend::Pty)?;
    let ours = median(5, |_| {
        ensure!(lab.wait(shell.exec(&command, PATIENCE))?.output == expected);
        Ok(())
    })?;
    Ok(vec![Row::new("`exec` of a 16 MB command", ours, Target::TimesFloor(2.0)).floor(floor)])
}
