//! Checks the ways to have ttydrive from its source: as crates, and from git by cargo or pip.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{dist, target_folder};

const MAX_CRATE: u64 = 10_000_000;

pub fn run(shell: &Shell) -> Result<()> {
    let unpublished = ["ask", "xtask", "trials", "ttydrive-fuzz", "ttydrive-example-todo"]
        .map(|name| format!("--exclude={name}"));
    cmd!(shell, "cargo package --workspace --locked {unpublished...}").run()?;
    for file in
        shell.read_dir(target_folder(shell).join("package"))?.iter().filter(|file| file.is_file())
    {
        let size = file.metadata()?.len();
        println!("{:>5.1} MB  {}", size as f64 / 1e6, file.display());
        ensure!(size < MAX_CRATE, "that is too large for a registry");
    }

    let (url, elsewhere) =
        (format!("file://{}", shell.current_dir().display()), shell.create_temp_dir()?);
    // With our target folder, cargo would take what is built there for the code from git.
    let (root, target) = (elsewhere.path(), elsewhere.path().join("target"));
    let revision = cmd!(shell, "git rev-parse HEAD").read()?;
    shell.copy_file("examples/tour.tty", shell.create_dir(root.join("examples"))?)?;
    let _there = shell.push_dir(root);
    cmd!(shell, "cargo install --locked --git {url} --rev {revision} ttydrive-cli --root {root} --target-dir {target}").run()?;
    dist::try_tour(shell)?;

    cmd!(shell, "python3 -m venv venv").run()?;
    cmd!(shell, "venv/bin/pip install --quiet git+{url}@{revision}").run()?;
    let hello = "import ttydrive; assert ttydrive.open(hermetic=True).exec('true').exit_code == 0";
    Ok(cmd!(shell, "venv/bin/python -c {hello}").run()?)
}
