//! Installs what the tests and benchmarks run.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

pub const CLIENTS: &str = "target/python";
pub const PROMPTS: &str = "tests/prompts";
pub const NODE: &str = "bindings/node";
pub const PEERS: &str = "target/peers";
pub const SCAFFOLDER: &str = "target/scaffolder";

/// Debian's and Ubuntu's names.
const BUILD_PACKAGES: &str = "pkg-config libxcb1-dev libxcb-xtest0-dev libxkbcommon-dev";
const TEST_PACKAGES: &str = "\
    tmux xvfb xterm x11-xserver-utils fontconfig fonts-dejavu-core fonts-unifont \
    bash zsh fish dash vim nano htop less dialog whiptail fzf peco mc procps bsdutils util-linux \
    python3 python3-venv ipython3 gdb lldb sqlite3 nodejs ruby \
    openssh-server openssh-client screen gnupg pinentry-curses neovim git binutils busybox \
    zsh-autosuggestions zsh-syntax-highlighting tcsh yash ksh fdisk fdupes subversion aspell aspell-en bc rlwrap gforth vis le \
    librsvg2-bin chafa libsixel-bin timg asciinema perl shellcheck ncurses-bin chromium ffmpeg";
const BENCHMARK_PACKAGES: &str = "xdotool imagemagick";
const HOMEBREW_PACKAGES: &str = "tmux bash zsh fish dash vim htop dialog librsvg chafa libsixel timg asciinema shellcheck node ffmpeg";

pub fn for_tests(shell: &Shell) -> Result<()> {
    if cfg!(target_os = "macos") {
        let packages = HOMEBREW_PACKAGES.split_whitespace();
        cmd!(shell, "brew install --quiet {packages...}").run()?;
    } else {
        debian_packages(shell, &format!("{BUILD_PACKAGES} {TEST_PACKAGES}"))?;
    }
    python_packages(shell, CLIENTS, "tests/clients/requirements.txt")?;
    [PROMPTS, NODE].into_iter().try_for_each(|folder| node_packages(shell, folder))?;
    if cfg!(target_os = "linux") {
        uutils(shell)?;
    }
    Ok(cmd!(shell, "cargo build --quiet --package ask").run()?)
}

/// Like [`for_tests`], and runs `build` meanwhile, since installing keeps only one core busy.
pub fn for_tests_beside(shell: &Shell, build: Cmd<'_>) -> Result<()> {
    if installed_packages(shell).is_ok() {
        debian_packages(shell, BUILD_PACKAGES)?;
    }
    let mut building = Command::from(build).spawn()?;
    let set_up = for_tests(shell);
    let built = building.wait()?;
    set_up?;
    ensure!(built.success(), "the tests do not build");
    Ok(())
}

pub fn for_releases(shell: &Shell) -> Result<()> {
    for_tests(shell)?;
    Ok(cmd!(shell, "{CLIENTS}/bin/python -m pip install --quiet ziglang==0.17.1").run()?)
}

pub fn for_benchmarks(shell: &Shell) -> Result<()> {
    for_tests(shell)?;
    debian_packages(shell, BENCHMARK_PACKAGES)?;
    cmd!(shell, "npm install --silent --ignore-scripts --prefix {SCAFFOLDER} create-vite@9.4.2")
        .run()?;
    cmd!(shell, "npm run --silent --prefix {NODE} build").run()?;
    python_packages(shell, PEERS, "xtask/trials/peers/requirements.txt")
}

fn installed_packages(shell: &Shell) -> xshell::Result<String> {
    let format = "${db:Status-Status} ${Package}\n";
    cmd!(shell, "dpkg-query --show --showformat {format}").read()
}

fn debian_packages(shell: &Shell, wanted: &str) -> Result<()> {
    let listed = installed_packages(shell).with_context(|| {
        format!("packages are installed for you only on Debian and Ubuntu; elsewhere, install these and run `cargo test --workspace --all-features`: {wanted}")
    })?;
    let is_installed =
        |name: &str| listed.lines().any(|line| line.strip_prefix("installed ") == Some(name));
    let missing: Vec<_> = wanted.split_whitespace().filter(|name| !is_installed(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let as_root = if cmd!(shell, "id -u").read()? == "0" { "env" } else { "sudo" };
    cmd!(shell, "{as_root} apt-get update -qq").run()?;
    cmd!(shell, "{as_root} DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends {missing...}").run()?;
    Ok(())
}

fn python_packages(shell: &Shell, folder: &str, requirements: &str) -> Result<()> {
    let (wanted, installed) =
        (shell.read_file(requirements)?, format!("{folder}/requirements.txt"));
    if shell.read_file(&installed).ok().as_ref() != Some(&wanted) {
        cmd!(shell, "python3 -m venv --clear {folder}").run()?;
        let python = shell.current_dir().join(folder).join("bin/python");
        cmd!(shell, "{python} -m pip install --quiet --requirement {requirements}").run()?;
        shell.write_file(installed, wanted)?;
    }
    Ok(())
}

/// The Rust coreutils that newer Ubuntus have in place of GNU's.
fn uutils(shell: &Shell) -> Result<()> {
    const ROOT: &str = "target/uutils";
    let missing = ["env", "cat", "dd"]
        .into_iter()
        .filter(|it| !shell.path_exists(format!("{ROOT}/bin/{it}")));
    for package in missing.map(|name| format!("uu_{name}@0.8.0")) {
        cmd!(shell, "cargo install --quiet --locked --debug --root {ROOT} --target-dir {ROOT}/build {package}")
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .run()?;
    }
    Ok(())
}

fn node_packages(shell: &Shell, folder: &str) -> Result<()> {
    // Debian packages npm apart from Node, while other builds of Node include it.
    if cmd!(shell, "npm --version").quiet().read().is_err() {
        debian_packages(shell, "npm")?;
    }
    let _folder = shell.push_dir(folder);
    let (wanted, installed) = (shell.read_file("package-lock.json")?, "node_modules/installed");
    if shell.read_file(installed).ok().as_ref() != Some(&wanted) {
        cmd!(shell, "npm ci --silent --ignore-scripts").run()?;
        shell.write_file(installed, wanted)?;
    }
    Ok(())
}
