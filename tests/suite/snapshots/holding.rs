//! Baselines that hold: which screen is recorded, what is part of it, and `test --repeat`.

use std::time::Duration;

use ttydrive::snapshot::Options;
use ttydrive::{Backend, Result, Session};

use super::runner::lab;
use super::{BOTH, check, patient, printed, record};
use crate::lab::{Lab, PATIENCE};

conformance!(a_link_is_part_of_a_baseline);

async fn a_link_is_part_of_a_baseline(lab: Lab) -> Result<()> {
    let linked =
        async |url: &str| printed(&lab, &format!(r"\033]8;;{url}\007the docs\033]8;;\007")).await;
    let (one, other, plain) =
        (linked("x://a/1").await?, linked("x://a/2").await?, linked("").await?);
    for name in BOTH {
        for (recorded, shown, finding) in [
            (&one, &other, "expected link=x://a/1, found link=x://a/2"),
            (&one, &plain, "expected link=x://a/1, found no link"),
            (&plain, &one, "expected no link, found link=x://a/1"),
        ] {
            record(&lab, recorded, name, patient()).await?;
            check(&lab, recorded, name, patient()).await?;
            let error = check(&lab, shown, name, patient()).await.unwrap_err();
            assert!(error.message.contains(&format!("0,0+8 \"the docs\": {finding}")), "{error:?}");
        }
        record(&lab, &one, name, patient().mask(r"/\d")?).await?;
        check(&lab, &other, name, patient().mask(r"/\d")?).await?;
    }
    lab.write("old.txt", "the docs\n--- 30x4, cursor 8,0 ---\n");
    check(&lab, &one, "old.txt", patient()).await?;
    record(&lab, &one, "old.txt", patient()).await?;
    assert!(check(&lab, &other, "old.txt", patient()).await.is_err());
    Ok(())
}

#[tokio::test]
async fn blink_and_characters_that_no_font_has_are_part_of_a_baseline() -> Result<()> {
    let lab = Lab::new(Backend::Pty);
    for (one, other) in [(r"\033[5mALERT", "ALERT"), ("ALERT", r"\033[5mALERT"), ("𠀀", "𠀁")] {
        let (one, other) = (printed(&lab, one).await?, printed(&lab, other).await?);
        for name in BOTH {
            record(&lab, &one, name, patient()).await?;
            check(&lab, &one, name, patient()).await?;
            assert!(check(&lab, &other, name, patient()).await.is_err(), "{name}");
        }
    }
    lab.write("old.txt", "ALERT\n--- 30x4, cursor 5,0 ---\n");
    check(&lab, &printed(&lab, r"\033[5mALERT").await?, "old.txt", patient()).await.map(drop)
}

#[tokio::test]
async fn an_image_of_each_kind_is_part_of_a_baseline_unless_it_is_masked() -> Result<()> {
    let lab = Lab::new(Backend::Pty);
    for (name, color) in [("red.png", 0xff0000), ("blue.png", 0xff)] {
        let (data, drawn_by) = (vec![color; 1600], String::new());
        let pixels =
            ttydrive::backend::Pixels { width: 40, height: 40, data, grid: None, drawn_by };
        lab.write(name, ttydrive::render::encode_png(&pixels));
    }
    for format in ["sixels", "kitty", "iterm"] {
        let show = async |file| -> Result<Session> {
            let session = lab.run(&["chafa", "--size", "6x3", "--format", format, file]).await?;
            session.wait_exit(PATIENCE).await.map(|_| session)
        };
        let (red, blue) = (show("red.png").await?, show("blue.png").await?);
        for name in BOTH {
            for (options, is_equal) in
                [(patient(), false), (patient().mask_region(0, 0, 20, 8), true)]
            {
                record(&lab, &red, name, options.clone()).await?;
                check(&lab, &red, name, options.clone()).await?;
                let checked = check(&lab, &blue, name, options).await;
                assert_eq!(checked.is_ok(), is_equal, "{format} {name}: {checked:?}");
            }
        }
    }
    Ok(())
}

/// Each prints `early`, and waits for the terminal while something else is due to print `later`.
#[cfg(target_os = "linux")]
const WAKERS: [&str; 8] = [
    "select.select([0], [], [], 0.4); later()",
    "threading.Timer(0.4, later).start()",
    "signal.signal(signal.SIGALRM, later); signal.setitimer(signal.ITIMER_REAL, 0.4)",
    "os.system(\"trap '' HUP; (sleep 0.4; printf '\\\\rlater') &\")",
    "subprocess.Popen(['sh', '-c', 'sleep 0.4; printf \"\\\\rlater\"'], start_new_session=True)",
    "os.system('stty -icanon min 0 time 4'); os.read(0, 1); later(); os.system('stty min 1')",
    "c = ctypes.CDLL(None); fd = c.timerfd_create(1, 0); \
     c.timerfd_settime(fd, 0, (ctypes.c_long * 4)(0, 0, 0, 4 * 10**8), None); \
     select.select([0, fd], [], []); later()",
    "s = socket.socket(socket.AF_UNIX); s.connect('outside'); select.select([0, s], [], []); later()",
];

#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
async fn an_update_outwaits_whatever_could_wake_the_program() -> Result<()> {
    let lab = std::sync::Arc::new(Lab::new(Backend::Pty));
    let server = tokio::net::UnixListener::bind(lab.path("outside")).unwrap();
    tokio::spawn(async move {
        let _client = server.accept().await;
        tokio::time::sleep(Duration::from_millis(400)).await;
    });
    let mut updates = tokio::task::JoinSet::new();
    for (index, waker) in WAKERS.into_iter().enumerate() {
        let program = format!(
            "import ctypes, os, select, signal, socket, subprocess, threading\n\
             later = lambda *_: os.write(1, b'\\rlater')\nos.write(1, b'early')\n{waker}\nos.read(0, 1)"
        );
        let lab = lab.clone();
        updates.spawn(async move {
            let (session, name) =
                (lab.run(&["python3", "-c", &program]).await?, format!("{index}.txt"));
            record(&lab, &session, &name, patient()).await?;
            assert!(lab.read(&name).starts_with("later\n"), "{waker}: {}", lab.read(&name));
            Ok(())
        });
    }
    updates.join_all().await.into_iter().collect()
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn rest_is_proven_of_programs_that_wait_with_no_timer() -> Result<()> {
    let backends = [Backend::Pty, Backend::Tmux].into_iter().filter(|it| it.is_compiled());
    for lab in backends.map(Lab::new) {
        lab.write("text", "shown");
        let asyncio = "import asyncio; print('shown'); asyncio.run(asyncio.Event().wait())";
        let shell = lab.shell().await?;
        shell.exec("cat text", PATIENCE).await?;
        let others =
            [lab.run(&["less", "text"]).await?, lab.run(&["python3", "-c", asyncio]).await?];
        for session in others.iter().chain([&shell]) {
            let screen = tokio::time::timeout(PATIENCE, session.await_proven_rest()).await;
            assert!(screen.is_ok_and(|it| it.text().contains("shown")), "{:?}", session.screen());
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_blink_can_be_recorded_and_a_ticking_clock_cannot() -> Result<()> {
    let lab = Lab::new(Backend::Pty);
    let blink = r"while :; do printf '\rname \033[7m \033[m'; sleep 0.3; printf '\rname  '; sleep 0.3; done";
    let (blink, clock) =
        (lab.sh(blink).await?, lab.sh(r"while :; do date +%s; sleep 0.4; done").await?);
    let hasty = Options { timeout: Duration::from_secs(1), ..patient() };
    let (blinking, ticking) = tokio::join!(
        record(&lab, &blink, "a.txt", patient()),
        record(&lab, &clock, "b.txt", hasty)
    );
    assert!(ticking.unwrap_err().message.contains("never came to rest"));
    blinking.and(check(&lab, &blink, "a.txt", patient()).await)
}

#[test]
fn repeating_finds_a_flake_and_names_its_cells() {
    let count = "echo >> runs; echo pid $$; echo total $(($(wc -l < runs) == 3 ? 17 : 42)) left";
    let script = format!("open -- sh -c '{count}'\nwait exit\nsnapshot a.txt --mask 'pid .*'");
    let lab = lab(&[("a.tty", &script), ("b.tty", "open -- echo b\nsnapshot b.txt")]);
    let cli = lab.cli();
    let ran = cli.run("test --update --repeat 5");
    let varied = "1 of 5 runs failed\n  1 at a.tty:3, where the screen varied:\n    \
                  cells 6,1+2: \"42\" (4 passed), \"17\" (1 failed)\nhint";
    for mention in
        ["FLAKY  a.tty", "4 of 5 runs passed", "5 of 5 runs passed", varied, "1 passed, 1 failed"]
    {
        assert!(ran.code == 1 && ran.stdout.contains(mention), "{mention}: {}", ran.stdout);
    }
    assert!(lab.read("a.txt").contains("42") && lab.read("a.actual.txt").contains("17"));
    assert!(lab.read("a.pty.actual.cast").contains("total 17"));
    assert!(lab.path("a.pty.actual.html").exists());
    assert_eq!(cli.json("test --repeat 2")["tests"][0]["runs"], 2);
    cli.fails("test --repeat 0", 2, "--repeat");
}
