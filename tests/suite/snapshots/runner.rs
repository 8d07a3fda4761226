//! `ttydrive test`, `snapshot` and `expect`.

use std::process::Command;

use serde_json::Value;
use ttydrive::Backend;

use crate::lab::{Lab, repository};

pub fn lab(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::new(Backend::Pty);
    files.iter().for_each(|(name, content)| _ = lab.write(name, content));
    lab
}

fn prints(format: &str, then: &str) -> String {
    format!("open --size 60x4 -- printf '{format}'\nwait exit\n{then}\n")
}

pub fn scripts(results: &Value) -> Vec<&str> {
    results["tests"].as_array().unwrap().iter().map(|it| it["script"].as_str().unwrap()).collect()
}

#[test]
fn the_project_s_screens_match_whatever_fonts_the_system_has() {
    let lab = lab(&[("no-fonts.conf", "<fontconfig/>")]);
    let mut cli = lab.cli();
    cli.cwd = repository().to_owned();
    cli.set("FONTCONFIG_FILE", lab.path("no-fonts.conf"));
    assert!(!cli.ok("test tests/screens").contains("unused"));
}

#[test]
fn baselines_are_written_only_on_request() {
    let lab = lab(&[("t/a.tty", &prints("hi", "snapshot shots/a.txt\nsnapshot shots/a.png"))]);
    let cli = lab.cli();
    let ran = cli.run("test");
    assert!(ran.code == 1 && ran.stdout.contains("t/a.tty:3: snapshot shots/a.txt\nthere is no"));
    assert!(lab.read("t/a.pty.actual.cast").contains("hi") && !lab.path("t/shots/a.txt").exists());

    assert_eq!(cli.json("test t --update")["tests"][0]["written"].as_array().unwrap().len(), 2);
    assert!(
        !lab.path("t/a.pty.actual.cast").exists() && !lab.path("t/shots/a.actual.txt").exists()
    );
    lab.write(
        "t/shots/a.txt",
        format!("\u{feff}{}", lab.read("t/shots/a.txt").replace('\n', "\r\n")),
    );
    assert!(!cli.ok("test t --update").contains("wrote"));

    lab.write("t/a.tty", prints("bye", "! snapshot shots/a.txt"));
    assert!(!cli.ok("test t --update").contains("wrote"));
    lab.write("t/a.tty", prints("bye", "! snapshot shots/typo.txt"));
    assert!(cli.run("test t").stdout.contains("no such baseline"));
    lab.write("t/shots/b.xvfb.png", "");
    for file in ["b.txt", "b.png"] {
        lab.write("t/a.tty", prints("bye", &format!("! snapshot shots/{file}")));
        assert!(cli.run("test t").stdout.contains("no such baseline"), "{file}");
    }
    lab.write("t/a.tty", prints("bye", "snapshot shots/a.txt --update"));
    cli.fails("test t", 2, "t/a.tty:3: with --update it can never fail");
}

#[cfg(feature = "tmux")]
#[test]
fn an_update_does_not_hide_that_backends_disagree() {
    let script = "open -- sh -c 'echo >> runs; wc -l runs'\nwait exit\nsnapshot a.txt";
    let lab = lab(&[("a.tty", script)]);
    let results = lab.cli().json("test --update --backend pty,tmux");
    assert!(results["passed"] == 1 && results["tests"][1]["failure"]["line"] == 3, "{results}");
    assert!(lab.read("a.txt").starts_with('1') && lab.read("a.tmux.actual.txt").starts_with('2'));
}

#[test]
fn a_typo_in_any_script_is_found_before_any_runs() {
    let lab = lab(&[
        ("a.tty", "open -- touch ran\nwait exit"),
        ("b.tty", "open\nsnapshot b.txt --mask '('"),
        ("c.tty", "\nexpect style x fg=reed"),
        ("d.tty", "snapshot d.jpg"),
        ("e.tty", "# nothing"),
        ("f.tty", "reply correct horse"),
    ]);
    let ran = lab.cli().run("test");
    let places = ["b.tty:2: ", "c.tty:2: ", "d.tty:1: ", "e.tty has no commands"];
    assert!(ran.code == 2 && places.iter().all(|it| ran.stderr.contains(it)), "{ran:?}");
    assert!(ran.stderr.contains("f.tty:1: ") && !ran.stderr.contains("horse"), "{ran:?}");
    assert!(!lab.path("ran").exists());
}

#[test]
fn tests_are_chosen_by_filter_and_shard() {
    let names = ["a.tty", "b/c.TTY", "b/d.tty", ".git/e.tty", "target/f.tty"];
    let lab = lab(&names.map(|name| (name, "open -- true")));
    let cli = lab.cli();
    assert_eq!(scripts(&cli.json("test . a.tty b")), names[..3]);
    assert_eq!(scripts(&cli.json("test --filter b/")), names[1..3]);
    assert_eq!(scripts(&cli.json("test --shard 1/2")), ["a.tty", "b/d.tty"]);
    assert_eq!(scripts(&cli.json("test --shard 2/2")), ["b/c.TTY"]);
    cli.ok("test --shard 4/4");
    cli.fails("test --shard 0/2", 2, "not a shard");
    cli.fails("test --filter nothing", 1, "found no tests");
    cli.fails("test missing", 2, "missing");
}

#[test]
fn scripts_run_side_by_side_and_hermetically() {
    let lab = lab(&[
        ("a.tty", "open\nexec 'until test -p pipe; do sleep 0.01; done; echo \"[$LEAK]\" > pipe'"),
        ("b.tty", "open\nexec 'mkfifo pipe; cat pipe'\nexpect output --exact []"),
    ]);
    let mut cli = lab.cli();
    cli.set("LEAK", "1");
    cli.ok("test");
}

#[test]
fn unused_baselines_are_reported() {
    let lab = lab(&[
        ("a.tty", &prints("a", "snapshot s/a.png\nscreenshot s/shot.png")),
        ("b.tty", &prints("b", "snapshot s/b.txt")),
        ("s/notes.txt", "not a baseline"),
        ("s/a.xvfb.png", ""),
        ("s/old.diff.png", ""),
        ("logo.png", ""),
        ("s/old.png", ""),
        ("gone/old.txt", "x\n--- 2x1, text only ---\n"),
    ]);
    let cli = lab.cli();
    cli.ok("test --update");
    let unused = &cli.json("test --filter a.tty")["unused"];
    assert_eq!(*unused, serde_json::json!(["gone/old.txt", "s/old.png"]));
}

#[test]
fn expectations_hold_or_say_what_was_found() {
    let start = r#"open
exec 'printf "one \033[1;38;5;1mtwo 2\033[m\n"; (exit 3)'
expect code 3"#;
    let holding = "expect output two\nexpect output --exact 'one two 2'\n! expect code 0\n\
                   expect output --regex --exact 'o.*2'\n! expect output --regex --exact two\n\
                   expect style 'two 2' fg=red bg=default\nexpect style one plain\n\
                   open --replace -- sh -c 'echo bye; exit 4'\nwait exit\n\
                   expect code 4\nexpect output --exact bye";
    let lab = lab(&[("a.tty", &format!("{start}\n{holding}"))]);
    let cli = lab.cli();
    cli.ok("test");
    for (line, mention) in [
        ("expect code 0", "the exit code is 3, not 0"),
        ("expect output printf", "has no \"printf\"; it is:\n  > one two 2"),
        ("expect style two fg=red --exact --timeout 0s", "at 4,1 it is fg=red bold"),
        ("expect style three bold --timeout 0s", "not on the screen"),
        ("open --replace\n! expect code 0", "has given no result"),
        ("exec false\nexpect output --exact ''", "exited with code 1"),
    ] {
        lab.write("a.tty", format!("{start}\n{line}"));
        let ran = cli.run("test");
        assert!(ran.code == 1 && ran.stdout.contains(mention), "{line}: {ran:?}");
    }
}

#[test]
fn the_verbs_work_through_the_daemon() {
    let lab = lab(&[]);
    let cli = lab.cli();
    cli.ok(r"open -- printf '\033[31mERR \360\240\200\200'");
    cli.fails("snapshot a.txt", 1, "there is no baseline");
    assert_eq!(cli.json("snapshot a.txt --update")["result"], "created");
    assert_eq!(cli.json("snapshot a.txt")["result"], "matched");
    cli.fails("snapshot a.png --update", 0, "no bundled font has");
    cli.ok("expect style ERR fg=red");
}

/// Reads both reports with Python's parsers, and prints the failure's text and the page's tags.
const READ_REPORTS: &str = "
import html.parser, xml.etree.ElementTree as xml
print(xml.parse('out/junit.xml').find('*/testcase/failure').text)
page = html.parser.HTMLParser()
page.handle_starttag = lambda tag, _: print('tag', tag)
page.feed(open('out/report.html').read())";

#[test]
fn screen_text_stays_text_in_reports() {
    let lab = lab(&[("<b>\"&.tty", &prints("old", "snapshot a.txt"))]);
    let cli = lab.cli();
    cli.ok("test --update");
    let markup = "</pre><script>alert(1)</script>]]>&amp;";
    lab.write("<b>\"&.tty", prints(&format!(r"{markup}\357\277\277"), "snapshot a.txt"));
    assert_eq!(cli.run("test --junit out/junit.xml --report out/report.html").code, 1);
    let mut python = Command::new("python3");
    let read = python.args(["-c", READ_REPORTS]).current_dir(lab.folder()).output().unwrap();
    let read = String::from_utf8_lossy(&[read.stdout, read.stderr].concat()).into_owned();
    assert!(read.contains(markup) && read.matches("tag img\n").count() == 3, "{read}");
    assert!(!read.contains("tag script") && !read.contains("tag b\n"), "{read}");
}

#[test]
fn a_password_is_in_no_output_or_report() {
    let script = "open --size 20x9\nexec 'read -sp Password: p; echo \"it was $p\"'\n\
                  reply hunter2-hunter3\n! expect output absent\nsnapshot a.txt --timeout 0s";
    let lab = lab(&[("a.tty", script), ("a.txt", "\n--- 20x9, cursor hidden ---\n")]);
    let cli = lab.cli();
    let runs = ["test --junit junit.xml --report report.html", "test --json", "run a.tty"];
    let mut told: Vec<_> = runs.map(|line| cli.run(line)).map(|it| it.stdout + &it.stderr).into();
    told.extend(["junit.xml", "report.html"].map(|name| lab.read(name)));
    for text in told {
        assert!(
            text.contains("[secret]") && !text.contains("hunt") && !text.contains("<img"),
            "{text}"
        );
    }
    assert!(!lab.path("a.pty.actual.cast").exists());
    let actual = lab.read("a.actual.txt");
    assert!(actual.contains("it was") && !actual.contains("hunt"), "{actual}");
}
