//! Runs each `fuzz_` test under libFuzzer.

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::{FEATURES, target_folder};

/// The crates that have such tests. Any other would lack the library that counts coverage.
const CRATES: &[&str] = &[
    "ttydrive-term",
    "ttydrive-core",
    "ttydrive-backend-tmux",
    #[cfg(target_os = "linux")]
    "ttydrive-backend-xvfb",
    "ttydrive-transport-zmq",
    "ttydrive",
    "ttydrive-script",
    "ttydrive-server",
];
const COUNTERS: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";
/// An input that takes longer, or more memory, is a finding.
const CAPS: &str = "-timeout=10 -rss_limit_mb=1024 -max_len=1024";

pub fn run(shell: &Shell, filter: &str, seconds: u32) -> Result<()> {
    let mut failed = Vec::new();
    for binary in build(shell)? {
        let listed = cmd!(shell, "{binary} --list --format terse ::fuzz_").read()?;
        let tests = listed.lines().filter_map(|line| line.strip_suffix(": test"));
        for test in tests.filter(|test| test.contains(filter)) {
            let name = test.rsplit_once("::fuzz_").map_or(test, |(_, name)| name);
            let ran = cmd!(shell, "{binary} --exact --nocapture {test}")
                .env("FUZZ_FOLDER", target_folder(shell).join("corpora").join(name))
                .env("FUZZ_FLAGS", format!("{CAPS} -max_total_time={seconds}"))
                .ignore_status()
                .output()?;
            let log = String::from_utf8_lossy(&ran.stderr);
            if let Some(last) =
                log.lines().rfind(|line| line.contains("DONE")).filter(|_| ran.status.success())
            {
                println!("ok      {name}: {last}");
            } else {
                println!("FAILED  {name}");
                log.lines()
                    .filter(|line| !line.starts_with('#'))
                    .for_each(|line| println!("  {line:.300}"));
                failed.push(name.to_owned());
            }
        }
    }
    ensure!(failed.is_empty(), "there are findings in {}", failed.join(", "));
    Ok(())
}

/// The paths of the test binaries.
fn build(shell: &Shell) -> Result<Vec<String>> {
    // With a target named, build scripts and macros are compiled without the counters.
    let host = cmd!(shell, "rustc --print host-tuple").read()?;
    let crates = CRATES.iter().flat_map(|name| ["--package", name]);
    let features = String::from_iter(FEATURES.split(',').map(|name| format!("ttydrive/{name},")));
    let features = features + "ttydrive-fuzz/guided";
    let built =
        cmd!(shell, "cargo test --no-run --lib --bins --profile fuzz --target {host} {crates...}")
            .args(["--features", &features, "--message-format", "json-render-diagnostics"])
            .env("RUSTFLAGS", COUNTERS)
            .read()?;
    let mut binaries = Vec::new();
    for line in built.lines() {
        let message: serde_json::Value = serde_json::from_str(line).context("cargo's output")?;
        binaries.extend(message["executable"].as_str().map(str::to_owned));
    }
    Ok(binaries)
}
