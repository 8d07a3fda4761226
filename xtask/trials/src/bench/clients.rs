//! The Python and Node clients, from their sources in this checkout.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::table::{Row, Target};
use super::{Lab, peers};
use crate::cli::output_of;

const NODE_EXEC: &str = r"
    const { open } = await import(process.argv[1]);
    const [shell, times] = [await open({ hermetic: true }), []];
    while (times.length < 2000) {
        const started = performance.now();
        if ((await shell.exec('echo hi')).output !== 'hi\n') process.exit(1);
        times.push(performance.now() - started);
    }
    console.log(`${times.sort((a, b) => a - b)[1000]}`);";

pub fn rows(lab: &Lab) -> Result<Vec<Row>> {
    let bindings = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bindings");
    let binary = std::env::current_exe()?.with_file_name("ttydrive");
    let figure = |command: &mut Command| -> Result<f64> {
        Ok(output_of(command.env("TTYDRIVE_BINARY", &binary))?.trim().parse()?)
    };
    let script = lab.write("time_python.py", include_str!("../../peers/time_python.py"))?;
    let python = |job: &str| {
        let mut command = peers::program(lab, "python")?;
        figure(command.env("PYTHONPATH", bindings.join("python")).arg("-B").arg(&script).arg(job))
    };
    let client = bindings.join("node/dist/index.js");
    let mut node = Command::new("node");
    node.current_dir(lab.folder()).args(["--eval", NODE_EXEC]).arg(client);

    let (usual, tuned) = (python("pexpect exec")?, python("pexpect tuned exec")?);
    let mut rows = Vec::new();
    for (job, ours) in [("Python `exec`", python("exec")?), ("Node `exec`", figure(&mut node)?)] {
        rows.push(Row::new(job, ours, Target::Faster(50.0)).peer("pexpect", usual));
        rows.push(Row::new(job, ours, Target::TimesPeer(2.0)).peer("pexpect, no delay", tuned));
    }
    for (title, job, peer, times) in [
        ("Python, open and close `cat`", "open", "pexpect", 10.0),
        ("Python, a marker after 20 MB", "flood", "pexpect", 5.0),
        ("Python, the steps of three TUI tests", "suite", "tui-test", 2.0),
    ] {
        let theirs = python(&format!("{peer} {job}"))?;
        rows.push(Row::new(title, python(job)?, Target::Faster(times)).peer(peer, theirs));
    }
    Ok(rows)
}
