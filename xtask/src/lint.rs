use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup::{CLIENTS, NODE, PROMPTS};
use crate::{FEATURES, LINUX_ONLY, cli_features};

const VIEWER: &str = "ttydrive/src/trace/viewer/*.js";
const MACOS: &str = "aarch64-apple-darwin";

pub fn run(shell: &Shell) -> Result<()> {
    other_languages(shell)?;
    rust(shell)
}

fn rust(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fmt --all --check").run()?;
    // A macro declares these modules, so `cargo fmt` does not find them.
    let mut operations = shell.read_dir("ttydrive/src/operations")?;
    operations.retain(|path| path.is_file());
    cmd!(shell, "rustfmt --check --edition 2024 {operations...}").run()?;
    let all = format!("{},ttydrive-fuzz/guided", cli_features());
    cmd!(
        shell,
        "cargo clippy --workspace {LINUX_ONLY...} --all-targets --features {all} -- -D warnings"
    )
    .run()?;
    cmd!(shell, "cargo doc --workspace {LINUX_ONLY...} --no-deps --features {all}")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()?;

    let features: Vec<_> = FEATURES.split(',').collect();
    for set in 0..1 << features.len() {
        let chosen = features.iter().enumerate().filter(|(index, _)| set >> index & 1 == 1);
        let chosen = chosen.map(|(_, feature)| *feature).collect::<Vec<_>>().join(",");
        cmd!(shell, "cargo check -p ttydrive-cli --no-default-features --features {chosen}")
            .run()?;
    }
    cmd!(shell, "cargo check -p ttydrive").run()?;

    if cfg!(target_os = "linux") {
        // ZeroMQ is left out, because its C++ would need Apple's compiler.
        cmd!(shell, "rustup target add {MACOS}").run()?;
        cmd!(shell, "cargo clippy --target {MACOS} -p ttydrive-cli --no-default-features --features tmux,xvfb -- -D warnings").run()?;
    }
    Ok(())
}

fn other_languages(shell: &Shell) -> Result<()> {
    let files = |patterns: &[&str]| -> Result<Vec<String>> {
        Ok(cmd!(shell, "git ls-files {patterns...}").read()?.lines().map(str::to_owned).collect())
    };
    cmd!(shell, "shellcheck").args(files(&["*.sh", "*.bash", ".ci/run"])?).run()?;
    for name in ["zsh", "fish"] {
        files(&[&format!("*.{name}")])?
            .iter()
            .try_for_each(|file| cmd!(shell, "{name} -n {file}").run())?;
    }
    let (python, sources) =
        (shell.current_dir().join(CLIENTS).join("bin/python"), &files(&["*.py"])?);
    cmd!(shell, "{python} -m ruff check --no-cache {sources...}").run()?;
    cmd!(shell, "{python} -m ruff format --no-cache --check {sources...}").run()?;
    cmd!(shell, "{python} -m mypy --strict --cache-dir target/mypy {sources...}").run()?;

    let (tools, viewer) = (format!("{PROMPTS}/node_modules/.bin"), &files(&[VIEWER])?);
    cmd!(shell, "{tools}/eslint --config {PROMPTS}/eslint.config.js {viewer...}").run()?;
    cmd!(shell, "{tools}/tsc --noEmit --allowJs --checkJs --strict --module preserve --target esnext {viewer...}").run()?;

    for folder in [PROMPTS, NODE] {
        cmd!(shell, "npm run --silent --prefix {folder} lint").run()?;
    }
    Ok(())
}
