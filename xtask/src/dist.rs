use std::env::consts::{ARCH, OS};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{clients, target_folder};

/// zig links against the oldest glibc that Rust supports, whatever this machine has.
const PORTABLE: &[&str] =
    if cfg!(target_os = "linux") { &["--zig", "--compatibility", "manylinux2014"] } else { &[] };

pub fn run(shell: &Shell) -> Result<()> {
    let dist = target_folder(shell).join("dist");
    let binary = clients::build(shell, &dist, &[&["--release"], PORTABLE].concat())?;
    let name = format!("ttydrive-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let root = dist.join(&name);
    shell.remove_path(&root)?;

    shell.copy_file(&binary, shell.create_dir(root.join("bin"))?)?;
    let generated = [
        ("manual", "man/man1/ttydrive.1"),
        ("completions bash", "bash-completion/completions/ttydrive"),
        ("completions zsh", "zsh/site-functions/_ttydrive"),
        ("completions fish", "fish/vendor_completions.d/ttydrive.fish"),
    ];
    for (verb, path) in generated {
        shell.write_file(
            root.join("share").join(path),
            shell.cmd(&binary).args(verb.split(' ')).read()? + "\n",
        )?;
    }
    let copied = ["README.md", "CHANGELOG.md", "LICENSE-*", "docs", "examples/*.tty"];
    for file in cmd!(shell, "git ls-files {copied...}").read()?.lines() {
        shell.write_file(root.join(file), shell.read_binary_file(file)?)?;
    }
    copy_licences(shell, &root.join("licenses"))?;
    clients::try_out(shell, &dist)?;

    let archive = dist.join(format!("{name}.tar.gz"));
    cmd!(shell, "tar -czf {archive} -C {dist} {name}").run()?;
    let elsewhere = shell.create_temp_dir()?;
    let _there = shell.push_dir(elsewhere.path());
    cmd!(shell, "tar -xzf {archive} --strip-components 1").run()?;
    try_tour(shell)?;
    println!("{}", archive.display());
    Ok(())
}

/// Runs the main job with the `bin` and `examples` in the shell's folder.
pub fn try_tour(shell: &Shell) -> Result<()> {
    let binary = shell.current_dir().join("bin/ttydrive");
    cmd!(shell, "{binary} run examples/tour.tty").ignore_stdout().run()?;
    ensure!(
        shell.read_binary_file("examples/tour.png")?.starts_with(b"\x89PNG"),
        "the tour made no PNG"
    );
    Ok(())
}

/// The binary holds fonts and the code of its dependencies, whose licences ask to go along with it.
pub fn copy_licences(shell: &Shell, folder: &std::path::Path) -> Result<()> {
    let fonts = shell.create_dir(folder.join("fonts"))?;
    cmd!(shell, "cp -r render/fonts/README.md render/fonts/licenses/. {fonts}").run()?;
    copy_dependency_licences(shell, &folder.join("crates"))
}

fn copy_dependency_licences(shell: &Shell, folder: &std::path::Path) -> Result<()> {
    let format = "{p}";
    let linked = cmd!(
        shell,
        "cargo tree -p ttydrive-cli --all-features -e normal,build,no-proc-macro --prefix none --format {format}"
    )
    .read()?;
    let metadata: serde_json::Value =
        serde_json::from_str(&cmd!(shell, "cargo metadata --format-version 1").read()?)?;
    for package in
        metadata["packages"].as_array().into_iter().flatten().filter(|it| !it["source"].is_null())
    {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if !linked.lines().any(|line| line.trim_end_matches(" (*)") == name) {
            continue;
        }
        let source = std::path::Path::new(field("manifest_path")).with_file_name("");
        // zeromq-src keeps libzmq, and so its licence, in `vendor`.
        let files =
            [shell.read_dir(&source)?, shell.read_dir(source.join("vendor")).unwrap_or_default()]
                .concat();
        shell.write_file(
            folder.join(field("name")).join("SPDX"),
            format!("{}\n", field("license")),
        )?;
        for file in files.iter().filter(|file| file.is_file()) {
            let file_name = file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            if ["LICEN", "COPYING", "NOTICE"].iter().any(|start| file_name.starts_with(start)) {
                shell.copy_file(file, folder.join(field("name")))?;
            }
        }
    }
    Ok(())
}
