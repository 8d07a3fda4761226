//! The Python and Node clients, from their sources in this checkout.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::bare::Bare;
use super::table::{Row, Target};
use super::{Lab, median, peers};
use crate::cli::output_of;

const FLOOD: &str = "yes 'a line of some log, forty bytes in all' | head -c 20000000; echo MARK";

fn bindings() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bindings")
}

/// The figure that `command` prints.
fn figure(command: &mut Command) -> Result<f64> {
    let binary = std::env::current_exe()?.with_file_name("ttydrive");
    Ok(output_of(command.env("TTYDRIVE_BINARY", binary))?.trim().parse()?)
}

pub fn python(lab: &Lab, arguments: &[&str]) -> Result<f64> {
    let mut command = peers::program(lab, "python")?;
    figure(command.env("PYTHONPATH", bindings().join("python")).arg("-B").args(arguments))
}

/// The median time of the statements `job`, after those of `setup`.
pub fn node(lab: &Lab, setup: &str, job: &str, rounds: usize) -> Result<f64> {
    let source = format!(
        "import assert from 'node:assert';
         const [{{ open }}, times] = [await import(process.argv[1]), []];
         {setup}
         while (times.length < {rounds}) {{
             const started = performance.now();
             {job}
             times.push(performance.now() - started);
         }}
         console.log(String(times.sort((a, b) => a - b)[{rounds} >> 1]));"
    );
    let mut command = Command::new("node");
    let client = bindings().join("node/dist/index.js");
    figure(command.current_dir(lab.folder()).args(["--eval", &source]).arg(client))
}

pub fn rows(lab: &Lab) -> Result<Vec<Row>> {
    lab.write("time_python.py", include_str!("../../peers/time_python.py"))?;
    let python = |job: &str| python(lab, &["time_python.py", job]);
    let (open, exec) = (
        "const shell = await open({ hermetic: true });",
        r"assert((await shell.exec('echo hi')).output === 'hi\n');",
    );
    let (usual, tuned) = (python("pexpect exec")?, python("pexpect tuned exec")?);
    let mut rows = Vec::new();
    for (job, ours) in
        [("Python `exec`", python("exec")?), ("Node `exec`", node(lab, open, exec, 2000)?)]
    {
        rows.push(Row::new(job, ours, Target::Faster(50.0)).peer("pexpect", usual));
        rows.push(Row::new(job, ours, Target::TimesPeer(2.0)).peer("pexpect, no delay", tuned));
    }
    let beside = |title, job: &str, peer, times| -> Result<Row> {
        let theirs = python(&format!("{peer} {job}"))?;
        Ok(Row::new(title, python(job)?, Target::Faster(times)).peer(peer, theirs))
    };
    let flood = lab.write("flood.sh", FLOOD)?.display().to_string();
    let bare_flood = median(3, |_| Bare::start(&["sh", &flood])?.read_until("MARK\r\n"))?;
    rows.extend([
        beside("Python, open and close `cat`", "open", "pexpect", 10.0)?,
        beside("Python, a marker after 20 MB", "flood", "pexpect", 5.0)?.floor(bare_flood),
        beside("Python, the steps of three TUI tests", "suite", "tui-test", 2.0)?,
    ]);
    Ok(rows)
}
