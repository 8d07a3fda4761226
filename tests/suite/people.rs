//! Attach, the companion, the REPL and recordings.
//!
//! The person's terminal is a ttydrive session too, in a daemon of its own. Run with
//! `INSTA_UPDATE=always` to write the baselines in `people/baselines`.

mod attach;
mod companion;
mod demos;
mod record;
mod repl;
#[cfg(feature = "xvfb")]
mod window;

use serde_json::Value;

use crate::lab::{BINARY, Cli, Lab, repository};

/// A person's terminal, with a shell in which `ttydrive` reaches the daemon under test.
struct Desk(Cli);

impl Desk {
    fn new(lab: &Lab, cli: &Cli, size: &str) -> Self {
        let (desk, state) = (lab.cli(), cli.state.path().display());
        let binaries = std::path::Path::new(BINARY).parent().unwrap().display();
        desk.ok(&format!(
            "open --backend pty --hermetic --size {size} --env 'TTYDRIVE_DIR={state}' \
             --env 'PATH={binaries}:/usr/bin:/bin'"
        ));
        Self(desk)
    }

    /// Types a line, and waits for `text`.
    #[track_caller]
    fn enter(&self, line: &str, text: &str) {
        self.write(line);
        self.press("Enter", text);
    }

    #[track_caller]
    fn write(&self, text: &str) {
        self.0.run_with_input("type -", text.as_bytes()).ok();
    }

    /// Presses `keys`, and waits for `text`.
    #[track_caller]
    fn press(&self, keys: &str, text: &str) {
        self.0.ok(&format!("press {keys}"));
        self.sees(text);
    }

    #[track_caller]
    fn sees(&self, text: &str) {
        self.0.ok(&format!("wait text --timeout 40s -- {}", shlex::try_quote(text).unwrap()));
    }

    #[track_caller]
    fn looks_like(&self, name: &str) {
        let baseline = repository().join(format!("tests/suite/people/baselines/{name}.txt"));
        let update = std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always");
        let options = if update { "--update --timeout 2s" } else { "--timeout 40s" };
        self.0.ok(&format!("snapshot {baseline:?} {options}"));
    }

    /// Waits for the shell's prompt, and returns how the command went.
    #[track_caller]
    fn finished(&self) -> Value {
        let outcome = self.0.json("wait ready --timeout 40s");
        assert_eq!(outcome["state"], "ready", "{outcome}");
        outcome
    }
}
