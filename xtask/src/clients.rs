//! Builds the wheel and the npm packages, and tries them where there is no checkout and no Rust.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use crate::examples::code_blocks;
use crate::setup::{CLIENTS, NODE};

const PLATFORMS: [&str; 4] = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64"];
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Leaves the packages in `out`, and returns the binary that they hold. `how` goes to maturin.
pub fn build(shell: &Shell, out: &Path, how: &[&str]) -> Result<PathBuf> {
    shell.remove_path(out)?;
    let tools = shell.current_dir().join(CLIENTS).join("bin");
    let path = format!("{}:{}", tools.display(), shell.var("PATH")?);
    cmd!(shell, "{tools}/maturin build --out {out} {how...}").env("PATH", path).run()?;
    let (wheel, unpacked) = (with_extension(shell, out, "whl")?, out.with_extension("parts"));
    shell.remove_path(&unpacked)?;
    cmd!(shell, "python3 -m zipfile --extract {wheel...} {unpacked}").run()?;
    let data = with_extension(shell, &unpacked, "data")?.pop().context("the wheel has no data")?;
    let binary = data.join("scripts/ttydrive");
    cmd!(shell, "chmod +x {binary}").run()?;

    let (os, cpu) =
        (OS.replace("macos", "darwin"), ARCH.replace("x86_", "x").replace("aarch", "arm"));
    let mut manifest: Value =
        serde_json::from_str(&shell.read_file(format!("{NODE}/package.json"))?)?;
    let own = json!({
        "name": format!("ttydrive-{os}-{cpu}"),
        "version": VERSION,
        "description": "The executable of the package ttydrive",
        "license": manifest["license"],
        "os": [os],
        "cpu": [cpu],
    });
    let platform = shell.create_dir(unpacked.join("platform"))?;
    shell.copy_file(&binary, &platform)?;
    crate::dist::copy_licences(shell, &platform.join("licenses"))?;
    pack(shell, &platform, &own, out)?;

    let client = shell.create_dir(unpacked.join("client"))?;
    cmd!(shell, "npm run --silent --prefix {NODE} build -- --outDir {client}/dist").run()?;
    shell.copy_file("docs/node.md", client.join("README.md"))?;
    manifest["version"] = VERSION.into();
    manifest["optionalDependencies"] =
        Value::from_iter(PLATFORMS.map(|platform| (format!("ttydrive-{platform}"), VERSION)));
    let fields = manifest.as_object_mut().context("package.json is no object")?;
    fields.retain(|name, _| !["scripts", "devDependencies"].contains(&name.as_str()));
    pack(shell, &client, &manifest, out)?;
    Ok(binary)
}

fn pack(shell: &Shell, folder: &Path, manifest: &Value, out: &Path) -> Result<()> {
    shell.write_file(folder.join("package.json"), format!("{manifest:#}\n"))?;
    ["LICENSE-MIT", "LICENSE-APACHE"].iter().try_for_each(|it| shell.copy_file(it, folder))?;
    Ok(cmd!(shell, "npm pack --silent --pack-destination {out} {folder}").run()?)
}

fn with_extension(shell: &Shell, folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let files = shell.read_dir(folder)?.into_iter();
    Ok(files.filter(|file| file.extension().is_some_and(|it| it == extension)).collect())
}

/// Installs the packages in `out`, and runs their tests and the manual's examples.
pub fn try_out(shell: &Shell, out: &Path) -> Result<()> {
    let (root, scratch) = (shell.current_dir(), shell.create_temp_dir()?);
    let (python, node) = (examples(shell, "python")?, examples(shell, "js")?);
    let manifest: Value = serde_json::from_str(&shell.read_file(format!("{NODE}/package.json"))?)?;
    let vitest = manifest["devDependencies"]["vitest"].as_str().context("Vitest has no version")?;
    let (wheel, archives) =
        (with_extension(shell, out, "whl")?, with_extension(shell, out, "tgz")?);

    let bin = scratch.path().join("venv/bin");
    let path = shell.var_os("PATH").unwrap_or_default();
    let others = std::env::split_paths(&path).filter(|folder| !folder.join("cargo").exists());
    let _path =
        shell.push_env("PATH", std::env::join_paths([bin.clone()].into_iter().chain(others))?);
    let _state = shell.push_env("TTYDRIVE_DIR", scratch.path().join("state"));
    let _there = shell.push_dir(scratch.path());

    cmd!(shell, "python3 -m venv venv").run()?;
    let pins = root.join("tests/clients/requirements.txt");
    cmd!(shell, "{bin}/pip install -q --constraint {pins} pytest pytest-xdist {wheel...}").run()?;
    cmd!(shell, "cp -r {root}/bindings/python/tests tests").run()?;
    cmd!(shell, "{bin}/pytest -q tests").run()?;
    for (index, example) in python.iter().enumerate() {
        let file = format!("test_{index}.py");
        shell.write_file(&file, example)?;
        match example.contains("def test_") {
            true => cmd!(shell, "{bin}/pytest -q --ttydrive-update {file}").run()?,
            false => cmd!(shell, "{bin}/python {file}").run()?,
        }
    }

    shell.write_file("package.json", r#"{"type": "module"}"#)?;
    cmd!(shell, "npm install --silent --ignore-scripts vitest@{vitest} {archives...}").run()?;
    cmd!(shell, "node_modules/.bin/ttydrive --version").run()?;
    shell.copy_file(root.join(NODE).join("test/calls.test.ts"), ".")?;
    cmd!(shell, "node --test calls.test.ts").run()?;
    for (index, example) in node.iter().enumerate() {
        let file = format!("{index}.js");
        shell.write_file(&file, example)?;
        cmd!(shell, "node --test --test-update-snapshots {file}").run()?;
    }
    Ok(())
}

/// The blocks in `language` that show these packages.
fn examples(shell: &Shell, language: &str) -> Result<Vec<String>> {
    let mut blocks = Vec::new();
    for page in ["README.md", "docs/python.md", "docs/node.md"] {
        blocks
            .extend(code_blocks(&shell.read_file(page)?, language).into_iter().map(str::to_owned));
    }
    Ok(blocks)
}
