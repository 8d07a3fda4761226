//! The scripts in `tests/apps`, which test real apps with no pauses, and the bugs that they catch.

use serde_json::Value;
use ttydrive::Backend;

use crate::lab::{Cli, Lab, repository, search_path};
use crate::prompts::own_program;

/// An app, a text in it and what replaces that, the script that must fail, and what it must say.
#[rustfmt::skip]
const BUGS: [[&str; 5]; 11] = [
    ["contacts.py", "sort()", "sort(reverse=True)", "textual-sort", "+  2 | ▊ Grace Hopper"],
    ["contacts.py", "del self.names[index]", "del self.names[0]", "textual-delete", "\"Grace\" to go"],
    ["contacts.py", "invalid/manual", "invalid/manuel", "textual-sort", "found link=https://example.invalid/manuel"],
    ["contacts.py", "event.value", "event.text", "textual-add", "'Submitted' object has no attribute 'text'"],
    ["tasks.js", "'green'", "'red'", "ink-tick", "expected fg=green inverse, found fg=red inverse"],
    ["tasks.js", "at + 1", "at + 2", "ink-tick", "+  3 | │[x] Write tests"],
    ["tasks.js", "exit();", "process.kill(process.pid, 'SIGSEGV');", "ink-cancel", "died by SIGSEGV"],
    ["tasks.js", "JSON.stringify(tasks)", "JSON.stringify(titles)", "ink-save", "it is:\n  > [\"Buy milk\""],
    ["files.js", "rmSync(selected);", "", "blessed-delete", "\"2 files\" to appear"],
    ["files.js", "left: 20,", "left: 20, width: 40,", "blessed-resize", "+  1 | │monday.txt        ││Call Grace at n"],
    ["checklist.lua", "get_lines(0, 0,", "get_lines(0, 1,", "neovim-window", "\"2 tasks left\" to appear"],
];

fn cli(lab: &Lab) -> Cli {
    let (mut cli, node) = (lab.cli(), own_program("node"));
    cli.set("PATH", format!("{}:{}", node.parent().unwrap().display(), search_path()));
    cli.set("FROM", repository());
    cli
}

/// Copies the scripts and their apps to `folder`, and gives the apps time to start all at once.
fn copy(cli: &Cli, folder: &str) {
    cli.sh(&format!(
        r#"mkdir -p {folder}/tests/prompts {folder}/target; cd {folder}
        cp -R "$FROM/tests/apps" tests
        cp -R "$FROM/tests/prompts/apps" "$FROM/tests/prompts/package.json" tests/prompts
        ln -s "$FROM/tests/prompts/node_modules" tests/prompts; ln -s "$FROM/target/python" target
        perl -pi -e 's/^wait .*/$& --timeout 2m/' tests/apps/shared/*.tty"#
    ));
}

#[test]
fn real_apps_pass_with_no_pauses() {
    let lab = Lab::new(Backend::Pty);
    let cli = cli(&lab);
    copy(&cli, ".");
    let printed = cli.ok("test tests/apps --jobs 2");
    assert!(printed.contains("14 passed") && !printed.contains("unused"), "{printed}");
}

#[test]
fn an_update_passes_over_the_pressed_look_of_a_textual_button() {
    let lab = Lab::new(Backend::Pty);
    let (cli, baseline) = (cli(&lab), "tests/apps/baselines/textual-sort.txt");
    copy(&cli, ".");
    let staying = lab.read(baseline);
    std::fs::remove_file(lab.path(baseline)).unwrap();
    cli.ok("test tests/apps/textual-sort.tty --update");
    assert_eq!(lab.read(baseline), staying);
}

#[test]
fn each_planted_bug_is_caught_and_named() {
    let lab = Lab::new(Backend::Pty);
    let (cli, mut scripts) = (cli(&lab), Vec::new());
    for (index, [app, right, wrong, script, _]) in BUGS.into_iter().enumerate() {
        copy(&cli, &format!("{index:02}"));
        let app = format!("{index:02}/tests/prompts/apps/{app}");
        assert_eq!(lab.read(&app).matches(right).count(), 1, "{app}: {right}");
        lab.write(&app, lab.read(&app).replace(right, wrong));
        scripts.push(format!("{index:02}/tests/apps/{script}.tty"));
    }
    let results = cli.json(&format!("test --jobs {} {}", BUGS.len(), scripts.join(" ")));
    assert_eq!(results["tests"].as_array().unwrap().len(), BUGS.len());
    for (test, [.., cause]) in results["tests"].as_array().unwrap().iter().zip(BUGS) {
        let Value::String(message) = &test["failure"]["error"]["message"] else { panic!("{test}") };
        assert!(message.contains(cause), "{cause}\n{message}");
    }
}
