//! Other users reach nothing of ours.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use ttydrive::{Backend, Result};

use crate::lab::Lab;

const NOBODY: u32 = 65534;

conformance!(sockets_terminals_and_state_are_private);

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Whether another user may read or write `path`. Root asks by being one; others read the modes.
fn is_reachable(path: &Path) -> bool {
    if is_root() {
        let mut test = Command::new("sh");
        test.args(["-c", r#"test -r "$0" || test -w "$0""#])
            .arg(path)
            .current_dir("/")
            .uid(NOBODY)
            .gid(NOBODY);
        return test.status().unwrap().success();
    }
    let mode = |path: &Path| path.metadata().unwrap().mode();
    mode(path) & 0o006 != 0 && path.ancestors().skip(1).all(|folder| mode(folder) & 0o001 != 0)
}

async fn sockets_terminals_and_state_are_private(lab: Lab) -> Result<()> {
    let mut cli = lab.cli();
    let scratch = cli.state.path().join("tmp");
    std::fs::create_dir(&scratch).unwrap();
    cli.set("TMPDIR", &scratch);
    std::fs::set_permissions(cli.state.path(), PermissionsExt::from_mode(0o755)).unwrap();
    assert!(is_reachable(&scratch));
    cli.ok("open --hermetic");
    if cfg!(feature = "zmq") {
        cli.ok("publish");
    }
    let listed =
        Command::new("find").arg(cli.state.path().join("run")).arg(&scratch).output().unwrap();
    let listed = String::from_utf8(listed.stdout).unwrap() + &cli.ok("exec tty");
    assert!(listed.contains("daemon.sock") && listed.contains("/dev/"), "{listed}");
    let mut ours = listed.lines().map(Path::new).filter(|path| *path != scratch);
    assert_eq!(ours.find(|path| is_reachable(path)), None);
    Ok(())
}

#[test]
fn a_folder_of_another_user_is_refused() {
    let lab = Lab::new(Backend::Pty);
    let mut cli = lab.cli();
    let theirs = if is_root() { lab.path("theirs") } else { "/usr".into() };
    if is_root() {
        std::fs::create_dir_all(lab.path("mine/run"))
            .and_then(|()| std::fs::create_dir(&theirs))
            .unwrap();
        for folder in [&lab.path("mine/run"), &theirs] {
            std::os::unix::fs::chown(folder, Some(NOBODY), None).unwrap();
        }
        cli.set("TTYDRIVE_DIR", lab.path("mine"));
        cli.fails("open", 2, "belongs to another user");
    }
    cli.set("TTYDRIVE_DIR", theirs);
    cli.fails("open", 2, "belongs to another user");
}
