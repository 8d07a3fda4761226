//! Runs the cases of the Python clients in `tests/clients` as tests.

use std::process::Command;

use crate::lab::{BINARY, Lab, repository};

/// Runs the function `case` of a Python client, in the surroundings that the command line gets.
pub fn client(lab: &Lab, script: &str, case: &str) {
    let python = repository().join("target/python/bin/python");
    assert!(python.exists(), "{} is missing: run `cargo xtask setup`", python.display());
    let cli = lab.cli();
    let usual = cli.command("");
    let ran = Command::new(python)
        .arg("-B")
        .arg(repository().join("tests/clients").join(script))
        .arg(case)
        .current_dir(&cli.cwd)
        .env_clear()
        .envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .env("TTYDRIVE_BINARY", BINARY)
        .output()
        .unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
}

/// Makes a test of each case in `$script`, for one backend or for all.
macro_rules! cases {
    ($script:literal on every backend: $($case:ident),* $(,)?) => {
        $(async fn $case(lab: $crate::lab::Lab) -> ttydrive::Result<()> {
            $crate::python::client(&lab, $script, stringify!($case));
            Ok(())
        })*
        conformance!($($case),*);
    };
    ($script:literal on $backend:ident: $($case:ident),* $(,)?) => {
        $(#[test]
        fn $case() {
            $crate::python::client(&$crate::lab::Lab::new(ttydrive::Backend::$backend), $script, stringify!($case));
        })*
    };
}
