//! `ttydrive run`.

use ttydrive::Backend;

use crate::lab::{Lab, Ran};

fn run(script: &str) -> (Lab, Ran) {
    let lab = Lab::new(Backend::Pty);
    lab.write("sub/a.tty", script);
    let ran = lab.cli().run("run sub/a.tty");
    (lab, ran)
}

#[test]
fn a_script_saved_on_windows_runs_in_its_own_folder() {
    let (lab, ran) = run(
        "\u{feff}# first\r\n\r\nOPEN --hermetic  # why\r\n  exec 'echo a#b $0 > made'\r\n!exec false\r\nexec 'echo -'",
    );
    assert_eq!((ran.code, &*ran.stdout), (0, "-\n"), "{ran:?}");
    assert!(lab.read("sub/made").starts_with("a#b /"));
}

#[test]
fn a_typo_is_found_before_anything_runs() {
    for (line, mention) in [
        ("pres Enter", "press"),
        ("press Entr", "Enter"),
        ("type 'open", "quote"),
        ("run b.tty", "script"),
        (
            "\x1b[32mopen\x1b[0m -- true",
            "a colour code or another escape sequence (U+001B) in column 1",
        ),
        ("wait text\u{a0}Save", "a non-breaking space (U+00A0) in column 10"),
        ("wait text Save\u{200b}", "an invisible character"),
        ("wait text “Save all”", "a curly quote"),
        ("open –size 9x9 --size", "a dash"),
    ] {
        let (lab, ran) = run(&format!("open -- touch ran\nwait exit\n{line}"));
        assert!(
            ran.code == 2 && ran.stderr.contains("sub/a.tty:3: ") && ran.stderr.contains(mention),
            "{ran:?}"
        );
        assert!(!lab.path("sub/ran").exists());
    }
}

#[test]
fn odd_characters_are_fine_in_quotes_and_comments() {
    let (_, ran) = run("\u{a0}open --hermetic # a\u{a0}b\nexec 'echo a\u{a0}b'\nexec echo it’s");
    assert_eq!((ran.code, &*ran.stdout), (0, "a\u{a0}b\nit’s\n"), "{ran:?}");
}

#[test]
fn a_failing_line_stops_the_script() {
    for (line, code) in [
        ("exec false", 1),
        ("! exec true", 1),
        ("! exec --timeout 50ms 'sleep 100'", 1),
        ("! screen -s nope", 3),
        ("wait text never --timeout 10ms", 1),
    ] {
        let (lab, ran) = run(&format!("open --hermetic\n{line}\nscreenshot after.png"));
        assert!(ran.code == code && ran.stderr.contains(&format!("a.tty:2: {line}")), "{ran:?}");
        assert!(!lab.path("sub/after.png").exists());
    }
    assert_eq!(run("open --hermetic\n! wait text never --timeout 10ms").1.code, 0);
    for unanswered in ["exec read", "exec read\nclose", "! exec read\nscreen"] {
        assert_eq!(run(&format!("open --hermetic\n{unanswered}")).1.code, 1, "{unanswered}");
    }
}

#[test]
fn a_password_entered_key_by_key_is_hidden_when_it_is_printed_back() {
    let lab = Lab::new(Backend::Pty);
    let script = r#"
        open --hermetic
        exec 'read -s -p Password: word; echo "got $word"'
        press z q
        type x
        press j k Enter
        wait ready
        expect output nothing"#;
    lab.write("s.tty", script);
    let ran = lab.cli().run("run s.tty");
    let reported = ran.stdout + &ran.stderr;
    assert!(reported.contains("got [secret]\n") && !reported.contains("zq"), "{reported}");
}
