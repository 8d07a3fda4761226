//! Programs and clients that misbehave harm neither the daemon nor another session.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};
use ttydrive::limits::{MAX_INPUT, MAX_PADDING, TRANSCRIPT_BYTES};
use ttydrive::{Backend, Result};

use crate::lab::{Cli, Lab};

conformance!(hostile_output_harms_nobody);

/// Fails if the daemon's memory has ever passed `megabytes`.
#[track_caller]
fn assert_peak_below(cli: &Cli, megabytes: u64) {
    let status = std::fs::read_to_string(format!("/proc/{}/status", cli.daemon_pid())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    assert!(peak.trim_end_matches("kB").trim().parse::<u64>().unwrap() < megabytes << 10, "{peak}");
}

async fn hostile_output_harms_nobody(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    cli.ok("open -s bystander --hermetic");
    for output in [
        "random.Random(1).randbytes(300_000)",
        r"b'\x1b]0;' + b'x' * 3_000_000",
        r"b'\x1b[' + b'1;' * 1_000_000",
        r"b'x\x1b[2147483647b\x1b[99999999@\x1b[9999999L' * 50",
        r"b'\x1b[6n\x1b[c' * 20_000",
        r"b'\x1b[22t\x1b]2;title\x07\x1b[>1u' * 9000",
        r"b'e' + b'\xcc\x81' * 200_000",
        r"b'a\r' + b'\x1b[1000@' * 100_000",
        r"b'\x1b[?2026h' + b'never ended'",
    ] {
        let program =
            format!("import random, sys, tty\ntty.setraw(0)\nsys.stdout.buffer.write({output})");
        lab.write("hostile.py", program);
        cli.ok("open --replace --hermetic -- python3 hostile.py");
        assert_eq!(cli.ok("exec -s bystander 'echo fine'"), "fine\n");
        assert_eq!(cli.ok("wait exit --timeout 2m"), "exit code 0\n", "{output}");
        assert!(!(cli.ok("screen --scrollback") + &cli.ok("output")).contains('\x1b'), "{output}");
    }
    assert_peak_below(&cli, 300);
    Ok(())
}

#[test]
fn output_that_is_slow_to_draw_holds_up_nobody() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open -s bystander --hermetic");
    // Each three bytes fill a million cells, so this is hours of work for every worker thread.
    let fills = r#"printf "\033[?2026h"; yes "$(printf "\033#8")" | tr -d "\n""#;
    let hogs = std::thread::available_parallelism().unwrap().get().min(4);
    for number in 0..hogs {
        cli.ok(&format!("open -s hog{number} --size 1000x1000 -- sh -c '{fills}'"));
        cli.ok(&format!("wait -s hog{number} text EEE --timeout 2m"));
    }
    assert_eq!(cli.ok("exec -s bystander 'echo fine'"), "fine\n");
    assert_eq!(cli.json("ls running")["sessions"].as_array().unwrap().len(), hogs);
    cli.ok("close --all");
}

#[test]
fn text_that_sequences_blow_up_is_capped_and_flagged() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic --size 1000x24");
    let result = cli.json(r#"exec --timeout 3m 'yes "$(printf "\033[999Cx")" | head -n 100000'"#);
    assert!(result["truncated"] == true && result["capped"] == true);
    let output = result["output"].as_str().unwrap();
    assert!(output.len() < MAX_PADDING + 400_000 && output.lines().count() == 100_000);
    let page = cli.json(&format!("output --since {} --limit 900", result["offset"]));
    assert_eq!(page["output"], format!("{:999}x\n", "").repeat(100));
}

#[test]
fn limits_hold_just_below_and_refuse_far_above() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --size 1000x1000 -- sh -c 'printf \"\\033[1000;998Hend\"'");
    assert_eq!(cli.json("wait text end")["end"], json!({ "col": 999, "row": 999 }));
    cli.fails("resize 1000x1001", 2, "1000x1000");
    cli.fails("screenshot huge.png --font-size 96", 2, "pixels");

    cli.ok(&format!(
        "open --replace -- sh -c 'stty raw -echo; echo go; head -c {MAX_INPUT} | wc -c'"
    ));
    cli.ok("wait text go");
    cli.run_with_input("type -", &vec![b'x'; MAX_INPUT]).ok();
    cli.ok(&format!("wait text {MAX_INPUT} --timeout 2m"));
    let endless =
        cli.command("type -").stdin(std::fs::File::open("/dev/zero").unwrap()).output().unwrap();
    assert!(String::from_utf8_lossy(&endless.stderr).contains("16 MiB"));
    cli.fails("run /dev/zero", 2, "16 MiB");

    cli.ok("open --replace --hermetic");
    let cut = cli.json("exec --timeout 3m \"yes $(printf %0999d 0) | head -c 40000000\"");
    let (kept, dropped) = (cut["output"].as_str().unwrap().len(), cut["dropped"].as_u64().unwrap());
    assert!(cut["truncated"] == true && cut["exit_code"] == 0 && kept > TRANSCRIPT_BYTES - 50_000);
    assert_eq!((dropped + kept as u64 + kept as u64 / 1000) / 100, 400_400);
    assert!(cli.run("output --limit 10").stderr.contains("no longer kept"));
    assert_peak_below(&cli, 400);
}

#[test]
fn any_request_gets_an_answer() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open -s target -- sh -c 'stty raw; printf \"\\033[?1003hup\"; cat > /dev/null'");
    cli.ok("open -s bystander --hermetic");
    let rpc = std::cell::RefCell::new(cli.rpc());

    let methods = [
        "type", "paste", "press", "mouse", "screen", "output", "resize", "status", "ls", "queue",
        "nope",
    ];
    let fields = [
        "text", "keys", "action", "at", "times", "hold", "format", "since", "limit", "size",
        "filter", "id", "raw", "x",
    ];
    let words = [
        "", "click", "drag", "scroll", "up", "1,1", "65535,0", "C-a", "styled", "list", "cancel",
        "\0", "日",
    ];
    let leaf = prop_oneof![
        prop::sample::select(words.to_vec()).prop_map(Value::from),
        prop::sample::select(vec![
            json!(0),
            json!(3),
            json!(-1),
            json!(u64::MAX),
            json!(1e308),
            json!(true),
            json!(null)
        ]),
        (0..70_000, 0..40).prop_map(|(cols, rows)| json!({ "cols": cols, "rows": rows })),
    ];
    let value = prop_oneof![3 => leaf.clone(), 1 => prop::collection::vec(leaf, 0..3).prop_map(Value::from)];
    let params = prop::collection::hash_map(prop::sample::select(fields.to_vec()), value, 0..4);
    let config = Config {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let requests = (
        prop::sample::select(methods.to_vec()),
        params,
        any::<prop::sample::Index>(),
        prop::bool::weighted(0.1),
    );
    let checked = TestRunner::new(config).run(&requests, |(method, mut params, cut, is_cut)| {
        params.insert("session", "target".into());
        if method == "mouse" {
            params.insert("timeout", "1ms".into());
        }
        let request =
            json!({ "id": 1, "method": method, "params": params }).to_string().into_bytes();
        let length = if is_cut { 1 + cut.index(request.len()) } else { request.len() };
        let response = rpc.borrow_mut().call(&request[..length]);
        prop_assert!(
            response["result"].is_object() || response["error"]["data"]["hint"].is_string()
        );
        Ok(())
    });
    checked.unwrap();
    assert_eq!(cli.ok("exec -s bystander 'echo fine'"), "fine\n");
}
