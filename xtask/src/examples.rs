//! Runs the manual's Rust examples in a new crate outside the workspace, as a user would have them.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{FEATURES, target_folder};

pub fn run(shell: &Shell) -> Result<()> {
    let (root, outside) = (shell.current_dir(), shell.create_temp_dir()?);
    let features: Vec<_> = FEATURES.split(',').collect();
    let manifest = format!(
        "[package]\nname = 'outside'\nedition = '2024'\n\n[dependencies]\n\
         ttydrive = {{ path = {:?}, features = {features:?} }}\n\
         tokio = {{ version = '1', features = ['macros', 'rt-multi-thread'] }}\n\n\
         [profile.dev]\ndebug = false\n",
        root.join("ttydrive")
    );
    shell.write_file(outside.path().join("Cargo.toml"), manifest)?;
    shell.copy_file("Cargo.lock", outside.path())?;

    let (mut modules, excerpted) = (String::new(), shell.read_file("examples/todo/tests/todo.rs")?);
    for page in cmd!(shell, "git ls-files README.md docs/*.md").read()?.lines() {
        let text = shell.read_file(page)?;
        for (index, block) in code_blocks(&text, "rust").into_iter().enumerate() {
            let name = page.to_lowercase().replace(['/', '.', '-'], "_");
            if block.contains("CARGO_BIN_EXE_todo") {
                ensure!(
                    excerpted.contains(block),
                    "{page} no longer shows a test of examples/todo"
                );
            } else if block.contains("fn main()") {
                modules += &format!(
                    "mod {name}_{index} {{\n{block}\n#[test] fn runs() {{ main().unwrap() }} }}\n"
                );
            } else {
                ensure!(
                    block.contains("test]"),
                    "an example in {page} is neither a program nor a test"
                );
                modules += &format!("mod {name}_{index} {{\n{block}}}\n");
            }
        }
    }
    shell.write_file(outside.path().join("tests/manual.rs"), modules)?;

    let target = target_folder(shell);
    let _there = shell.push_dir(outside.path());
    // An example that names a tmux socket must not find one of the user's.
    Ok(cmd!(shell, "cargo test --target-dir {target}").env("TMUX_TMPDIR", outside.path()).run()?)
}

/// The fenced blocks of `markdown` that are in `language`.
pub fn code_blocks<'a>(markdown: &'a str, language: &str) -> Vec<&'a str> {
    let start = format!("```{language}\n");
    markdown.split(&start).skip(1).filter_map(|rest| rest.split("```").next()).collect()
}
