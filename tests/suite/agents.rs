//! The MCP server, the guide and ZMQ, with the Python clients in `tests/clients`.

use std::process::Command;

use ttydrive::Backend;

use crate::lab::{BINARY, Lab, Ran, repository};

/// Runs the function `case` of a Python client, in the surroundings that the command line gets.
fn client(lab: &Lab, script: &str, case: &str) {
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
            super::client(&lab, $script, stringify!($case));
            Ok(())
        })*
        conformance!($($case),*);
    };
    ($script:literal on $backend:ident: $($case:ident),* $(,)?) => {
        $(#[test]
        fn $case() {
            super::client(&super::Lab::new(super::Backend::$backend), $script, stringify!($case));
        })*
    };
}

mod mcp {
    cases!("mcp_cases.py" on every backend:
        vim_edits_a_file,
        pdb_finds_a_bug,
        prompts_are_answered,
        a_menu_shows_its_selection,
        captures_come_in_every_form,
        only_named_sessions_outlive_their_client,
    );
    cases!("mcp_cases.py" on Pty:
        tools_are_few_small_and_described,
        long_output_is_cut_and_can_be_paged,
        waits_report_progress_and_can_be_cancelled,
        an_unknown_repl_is_taught,
        failures_say_what_to_do,
    );
    #[cfg(feature = "tmux")]
    cases!("mcp_cases.py" on Tmux: a_pane_is_adopted_and_let_go, tmux_commands_reach_our_own_server);
}

#[test]
fn the_guide_does_what_it_says() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let guide = cli.ok("guide");
    assert!(guide.starts_with("---\nname: ttydrive\n") && guide.lines().count() < 100);
    let commands: Vec<_> = guide.lines().filter_map(|it| it.strip_prefix("ttydrive ")).collect();
    assert!(commands.len() > 20);
    for line in commands {
        let Ran { code, stdout, stderr } = cli.run(line);
        let claim = |lead| line.split_once(lead).map(|(_, claim)| claim);
        assert_eq!(code.to_string(), claim("# exits ").unwrap_or("0"), "{line}\n{stderr}");
        assert!(stdout.contains(claim("# prints ").unwrap_or_default()), "{line}\n{stdout}");
    }
    assert_eq!(lab.read("notes.txt"), "Buy milk\n");
    assert_eq!(cli.ok("ls"), "");
}
