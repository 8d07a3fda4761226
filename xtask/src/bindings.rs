//! Generates the Python and Node clients' calls and types from the schema.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::FEATURES;
use crate::setup::CLIENTS;

const PYTHON: [&str; 3] = [
    "python/ttydrive/results.py",
    "python/ttydrive/_sync_calls.py",
    "python/ttydrive/_async_calls.py",
];
const TYPESCRIPT: [&str; 2] = ["node/src/results.ts", "node/src/calls.ts"];

pub fn generate(shell: &Shell) -> Result<()> {
    let (python, scratch) =
        (shell.current_dir().join(CLIENTS).join("bin/python"), shell.create_temp_dir()?);
    let schema = scratch.path().join("schema.json");
    shell
        .write_file(&schema, cmd!(shell, "cargo run -q --features {FEATURES} -- schema").read()?)?;
    let _folder = shell.push_dir("bindings");
    cmd!(shell, "{python} -B -m generate {schema}").run()?;
    Ok(cmd!(shell, "{python} -m ruff format --quiet --no-cache {PYTHON...}").run()?)
}

pub fn check(shell: &Shell) -> Result<()> {
    let texts = || {
        let files = PYTHON.iter().chain(&TYPESCRIPT);
        files.map(|file| shell.read_file(format!("bindings/{file}"))).collect::<Result<Vec<_>, _>>()
    };
    let before = texts()?;
    generate(shell)?;
    ensure!(texts()? == before, "the generated clients were stale; commit them as they are now");
    Ok(())
}
