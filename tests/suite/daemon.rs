//! The daemon's protocol and life.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::json;
use ttydrive::Backend;

use crate::lab::{Lab, eventually, is_running};

#[test]
fn it_speaks_json_rpc_and_survives_nonsense() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open -s a --hermetic");
    let mut rpc = cli.rpc();
    for (request, code) in [
        ("{oops", -32700),
        (r#"{"id":1}"#, -32600),
        (r#"{"id":1,"method":"fly"}"#, -32601),
        (r#"{"id":1,"method":"press","params":{"session":"a","keys":["Entr"]}}"#, -32602),
        (
            r#"{"id":1,"method":"resize","params":{"session":"a","size":{"cols":0,"rows":0}}}"#,
            -32000,
        ),
    ] {
        assert_eq!(rpc.call(request)["error"]["code"], code, "{request}");
    }
    let response = rpc.call(
        r#"{"jsonrpc":"2.0","id":"x","method":"exec","params":{"session":"a","command":"echo hi"}}"#,
    );
    assert_eq!((&response["id"], &response["result"]["output"]), (&json!("x"), &json!("hi\n")));
    let mode = cli.state.path().join("run").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o700);
}

#[test]
fn a_newer_client_replaces_it_only_when_that_ends_nothing() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open -s kept -- cat");
    let (mut rpc, pid) = (cli.rpc(), cli.daemon_pid());
    let newer = r#"{"id":1,"method":"ls","version":"99.0.0"}"#;
    assert!(rpc.call(newer)["error"]["data"]["hint"].as_str().unwrap().contains("kept"));
    cli.ok("close --all");
    assert_eq!(rpc.call(r#"{"id":1,"method":"ls","version":"0.0.1"}"#)["error"]["code"], -32000);
    assert_eq!(rpc.call(newer)["error"]["code"], -32001);
    eventually("it has gone", || !is_running(pid));
    assert_eq!(cli.json("daemon status")["running"], false);
}

#[test]
fn a_long_folder_with_spaces_works() {
    let lab = Lab::new(if cfg!(feature = "tmux") { Backend::Tmux } else { Backend::Pty });
    let use_and_delete_one = || {
        let mut cli = lab.cli();
        cli.set("TTYDRIVE_DIR", cli.state.path().join("it's a long name ".repeat(9)));
        cli.ok("open --hermetic");
        assert_eq!(cli.ok("exec 'echo hi'"), "hi\n");
        let socket = PathBuf::from(cli.json("daemon status")["socket"].as_str().unwrap());
        let link = socket.parent().unwrap().to_owned();
        assert!(link.is_symlink());
        link
    };
    let first_link = use_and_delete_one();
    use_and_delete_one();
    assert!(!first_link.is_symlink());
}
