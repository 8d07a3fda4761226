//! The examples in the README and the manual work as they are shown.

use std::path::{Path, PathBuf};
use std::process::Command;

use ttydrive::Backend;

use crate::lab::{BINARY, Lab, Ran, repository};

fn pages() -> Vec<PathBuf> {
    let docs = repository().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let top = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(|name| repository().join(name));
    docs.filter(|path| path.extension().is_some_and(|it| it == "md")).chain(top).collect()
}

/// In a `console` block, a line that starts with `$ ` is a command, and the rest is what they print.
#[test]
fn console_blocks_print_what_they_show() {
    let mut commands_run = 0;
    for page in pages() {
        let (text, lab) = (std::fs::read_to_string(&page).unwrap(), Lab::new(Backend::Pty));
        let cli = lab.cli();
        for block in
            text.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap())
        {
            let (commands, printed): (Vec<_>, Vec<_>) =
                block.lines().partition(|line| line.starts_with("$ "));
            let script: String = commands.iter().map(|line| format!("{}\n", &line[2..])).collect();
            let folder = Path::new(BINARY).parent().unwrap().display();
            let mut shell = cli.prepare(Command::new("bash"));
            let ran = Ran::of(
                shell.args(["-ec", &format!("PATH='{folder}':$PATH\n{script}")]).spawn().unwrap(),
            );
            let got = (ran.code, ran.stdout.lines().collect::<Vec<_>>());
            assert_eq!(got, (0, printed), "{}\n{script}{}", page.display(), ran.stderr);
            commands_run += commands.len();
        }
    }
    assert!(commands_run > 20);
}

#[test]
fn links_lead_to_files() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(page.parent().unwrap().join(target).exists(), "{}: {target}", page.display());
        }
    }
}

#[test]
fn every_operation_has_a_row_in_the_manual() {
    let manual = std::fs::read_to_string(repository().join("docs/cli.md")).unwrap();
    let rows = manual.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next());
    let verbs: Vec<_> =
        rows.flat_map(|row| row.split('`').filter_map(|it| it.split(' ').next())).collect();
    for entry in ttydrive::operations::ALL.iter().filter(|entry| !entry.is_internal) {
        assert!(verbs.contains(&entry.name), "{}", entry.name);
    }
}
