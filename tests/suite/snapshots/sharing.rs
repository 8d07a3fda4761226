//! What the scripts of a suite share: `include`, `scratch` and `ttydrive.toml`.

use std::time::{Duration, Instant};

use super::runner::{lab, scripts};

#[test]
fn an_included_file_has_its_own_folder_and_is_no_test() {
    let lab = lab(&[
        ("a.tty", "# first\ninclude shared/start.tty\nexpect output inner\nsleep 200ms"),
        ("shared/start.tty", "\u{feff}open\r\nINCLUDE 'the rest.tty'\r\n"),
        ("shared/the rest.tty", "exec 'cat name'"),
        ("shared/name", "inner"),
    ]);
    let (cli, started) = (lab.cli(), Instant::now());
    let results = cli.json("test");
    assert!(results["passed"] == 1 && scripts(&results) == ["a.tty"], "{results}");
    assert!(started.elapsed() >= Duration::from_millis(200));

    lab.write("shared/the rest.tty", "\n\nexec false");
    let failure = &cli.json("test")["tests"][0]["failure"];
    let place =
        "shared/the rest.tty:3, included at shared/start.tty:2, included at a.tty:2: exec false";
    assert!(failure["line"] == 2 && failure.to_string().contains(place), "{failure}");
    for (line, mention) in [
        ("include ../a.tty", "would include itself"),
        ("include missing.tty", "missing.tty"),
        ("include .", "not a regular file"),
        ("! include name", "remove the `!`"),
        ("sleep 2", "give a unit"),
        ("slep 2s", "sleep"),
        ("scratch missing", "missing"),
    ] {
        lab.write("shared/the rest.tty", line);
        cli.fails("test a.tty", 2, mention);
    }
}

#[test]
fn each_run_gets_a_new_scratch_folder() {
    let script = "scratch seed extra\nopen\nexec 'echo more >> sub/note; cat sub/note extra'\n\
                  expect output --exact --regex 'seeded\\nmore\\nextra'\n\
                  open --replace --cwd sub -- ../../where\nwait exit\nexpect output /sub";
    let lab = lab(&[
        ("t/a.tty", script),
        ("t/seed/sub/note", "seeded\n"),
        ("t/extra", "extra"),
        ("t/sub/x", ""),
    ]);
    let mut cli = lab.cli();
    cli.sh("mkdir tmp; ln -s /bin/pwd where");
    cli.set("TMPDIR", lab.path("tmp"));
    cli.ok("test t --repeat 2");
    assert_eq!(lab.read("t/seed/sub/note"), "seeded\n");
    assert!(!cli.sh("ls tmp").contains("scratch"));
}

const SETTINGS: &str = r#"
size = "30x4"
theme = "light"
timeout = "50ms"
path = ["bin"]
masks = ['pid \d+', 'on no screen']
mask_regions = ["20,3+5"]

[env]
WHO = "tree"
VERSION = 1.10
API_TOKEN = "hunter2 hunter3"
"#;

#[test]
fn a_tree_s_settings_apply_unless_a_line_says_otherwise() {
    let shows = |options: &str, name: &str| {
        format!(
            "open {options} -- show\nwait exit --timeout 40s\nsnapshot {name}.txt\nsnapshot {name}.png"
        )
    };
    let lab = lab(&[
        ("t/ttydrive.toml", SETTINGS),
        ("t/deep/a.tty", &shows("", "a")),
        ("t/b.tty", &shows("--size 40x5 --env WHO=line", "b")),
        ("t/own/ttydrive.toml", ""),
        (
            "t/own/c.tty",
            "open\nexec 'echo \"[$WHO]\"; stty size'\nexpect output --regex '\\[\\]\\n24 80'",
        ),
    ]);
    let cli = lab.cli();
    cli.sh(r#"mkdir t/bin; printf '#!/bin/sh\necho $WHO $VERSION pid $$\n' > t/bin/show; chmod +x t/bin/show"#);
    cli.ok("test --update --repeat 2");
    assert!(lab.read("t/deep/a.txt").starts_with("tree 1.10\n--- 30x4"));
    assert!(lab.read("t/b.txt").starts_with("line 1.10\n--- 40x5"));
    let picture =
        ttydrive::render::decode_png(&std::fs::read(lab.path("t/b.png")).unwrap()).unwrap();
    assert!(picture.drawn_by.ends_with("light"));

    lab.write(
        "t/b.tty",
        "open -- sh -c 'echo $API_TOKEN; cat'\nwait text 3 --timeout 40s\nwait text never",
    );
    let ran = cli.run("test t/b.tty");
    assert!(ran.stdout.contains("after 50ms") && !ran.stdout.contains("hunter"), "{ran:?}");
    for (settings, mention) in [
        ("\nsise = '80x24'", "ttydrive.toml:2: unknown field `sise`"),
        ("size = '80'", "ttydrive.toml:1: "),
        ("theme = 'drak'", "ttydrive.toml:1: "),
        ("masks = [\n'(']", "ttydrive.toml:2: "),
        ("size\u{a0}= '80x24'", "non-breaking space"),
        ("[env]\nA = 'b'\nsize = '80x24'", "move it above"),
    ] {
        lab.write("t/ttydrive.toml", settings);
        let ran = cli.run("test");
        assert!(ran.code == 2 && ran.stderr.matches(mention).count() == 1, "{settings}: {ran:?}");
    }
}
