//! `exec` is true, in each shell.

use std::time::{Duration, Instant};

use ttydrive::{DecidedBy, ErrorKind, Result, Session, State};

use crate::lab::{Lab, PATIENCE};

in_every_shell!(
    output_is_exact,
    large_things_are_whole,
    several_lines_are_one_command,
    an_unfinished_command_is_an_error,
    state_persists,
    output_cannot_forge_an_end,
    changed_settings_do_not_end_the_marks,
    the_users_rc_and_history_are_respected,
    a_timeout_leaves_it_running,
    a_question_is_noticed,
    a_pager_is_noticed,
    half_typed_text_is_left_alone,
    an_unread_answer_never_joins_a_command,
    a_background_job_does_not_block_the_prompt,
    leftovers_do_not_spoil_the_next_command,
    calls_take_turns,
    an_echo_is_not_output,
    a_nested_shell_can_be_integrated,
    exit_ends_the_session,
);

#[track_caller]
pub fn gives(
    session: &Session,
    command: &str,
    output: &str,
    code: i32,
) -> impl Future<Output = Result<()>> {
    let caller = std::panic::Location::caller();
    async move {
        let outcome = session.exec(command, PATIENCE).await?;
        let (got, expected) = (
            (outcome.state, &*outcome.output, outcome.exit_code),
            (State::Ready, output, Some(code)),
        );
        if got != expected {
            let same =
                got.1.chars().zip(output.chars()).take_while(|(got, due)| got == due).count();
            let rest = String::from_iter(got.1.chars().skip(same).take(300));
            let facts = (got.0, got.2, outcome.decided_by, outcome.truncated);
            panic!(
                "{caller}: {facts:?}, after {same} right characters {rest:?}\n{}",
                session.screen()
            );
        }
        Ok(())
    }
}

impl Lab {
    pub fn either<'a>(&self, posix: &'a str, fish: &'a str) -> &'a str {
        if self.shell == "fish" { fish } else { posix }
    }
}

async fn output_is_exact(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    gives(&shell, lab.either("(echo sub; exit 5)", "sh -c 'echo sub; exit 5'"), "sub\n", 5).await?;
    gives(&shell, "# only a comment", "", 0).await?;
    gives(&shell, "printf abc", "abc", 0).await?;
    gives(&shell, r"printf 'a\tb\n10%%\r100%%\n'", "a\tb\n100%\n", 0).await?;
    gives(&shell, r"printf 'x\nx\n\n  y\n'", "x\nx\n\n  y\n", 0).await?;
    gives(&shell, "echo \"a!b\" 'c\td' é日本", "a!b c\td é日本\n", 0).await?;
    gives(&shell, "false", "", 1).await?;
    gives(&shell, lab.either("echo $? # the last code", "echo $status # the last code"), "1\n", 0)
        .await?;
    assert!(shell.screen().text().contains("$ false\n"), "{}", shell.screen());
    Ok(())
}

async fn large_things_are_whole(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    gives(&shell, "seq 200000", &(1..=200_000).map(|n| format!("{n}\n")).collect::<String>(), 0)
        .await?;
    let long = "x".repeat(5000);
    gives(&shell, &format!("echo {long}"), &format!("{long}\n"), 0).await
}

async fn several_lines_are_one_command(lab: Lab) -> Result<()> {
    let (shell, started) = (lab.shell().await?, Instant::now());
    gives(&shell, "echo a\nsleep 0.3\nfalse", "a\n", 1).await?;
    assert!(started.elapsed() >= Duration::from_millis(300));
    gives(&shell, "echo a\r\n\r\necho b\r\n", "a\nb\n", 0).await?;
    gives(&shell, lab.either("cat <<'END'\n$a\n\tb\nEND", "echo '$a\n\tb'"), "$a\n\tb\n", 0)
        .await?;
    gives(&shell, "false", "", 1).await?;
    let job = shell.exec("sleep 500 &", PATIENCE).await?;
    assert_eq!((job.state, job.exit_code), (State::Ready, Some(0)));
    Ok(())
}

async fn an_unfinished_command_is_an_error(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    assert_eq!(shell.exec("echo \"open", PATIENCE).await.unwrap_err().kind, ErrorKind::Incomplete);
    gives(&shell, "echo back", "back\n", 0).await?;
    assert_eq!(shell.exec("touch ran \\", PATIENCE).await.unwrap_err().kind, ErrorKind::Incomplete);
    gives(&shell, "test -e ran", "", 1).await?;
    for malformed in ["if then", "echo )"] {
        match shell.exec(malformed, PATIENCE).await {
            Ok(outcome) => assert!(
                outcome.state == State::Ready
                    && (outcome.code_unknown || outcome.exit_code > Some(0)),
                "{outcome:?}"
            ),
            Err(error) => assert_eq!(error.kind, ErrorKind::Incomplete, "{error:?}"),
        }
        gives(&shell, "echo back", "back\n", 0).await?;
    }
    Ok(())
}

async fn state_persists(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    gives(&shell, "cd /usr; export A=1", "", 0).await?;
    gives(&shell, "echo $PWD $A", "/usr 1\n", 0).await?;
    let status = shell.status().await;
    assert_eq!(
        (status.cwd.as_deref(), status.foreground.as_deref()),
        (Some("/usr"), Some(lab.shell))
    );
    Ok(())
}

async fn output_cannot_forge_an_end(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    gives(&shell, r"printf '\033]133;D;0\007'; sleep 0.3; false", "", 1).await?;
    gives(&shell, "printf '$ '; sleep 0.5; echo ok", "$ ok\n", 0).await?;
    let listing = shell
        .exec(
            lab.either("set; echo \"$PS1\"; sleep 0.1; false", "functions fish_prompt; false"),
            PATIENCE,
        )
        .await?;
    assert_eq!(listing.exit_code, Some(1));
    gives(&shell, "script -qc 'sleep 0.5; echo ok' /dev/null", "ok\n", 0).await
}

async fn changed_settings_do_not_end_the_marks(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    lab.write("activate", "PS1=\"(venv) $PS1\"");
    let own: &[&str] = match lab.shell {
        "bash" => &[
            "PROMPT_COMMAND=true",
            "unset PROMPT_COMMAND; PS1=",
            "set -o vi",
            "set +o vi +o emacs",
            "set -H",
            "PS0='about to run\\n'",
            "shopt -u promptvars",
        ],
        "zsh" => &[
            "precmd_functions=()",
            "setopt nopromptsp",
            "unsetopt zle",
            "bindkey -v",
            "setopt banghist ksharrays",
        ],
        "fish" => &[
            "function fish_prompt; echo 'x> '; end",
            "function fish_right_prompt; echo r; end",
            "fish_vi_key_bindings",
        ],
        _ => &[],
    };
    let posix: &[&str] =
        if lab.shell == "fish" { &[] } else { &["PS1='x '", ". ./activate", "set -u", "IFS=:"] };
    for change in
        [posix, own, &["stty -echo", r"printf '\033[?2004l\033[?1h'", "stty sane"]].concat()
    {
        assert_eq!(shell.exec(change, PATIENCE).await?.state, State::Ready, "{change}");
        gives(&shell, "printf 'a!b'; sh -c 'exit 3'", "a!b", 3).await?;
        gives(&shell, "echo 1\necho '\t2'", "1\n\t2\n", 0).await?;
    }
    if lab.shell != "fish" {
        let shell = lab.shell().await?;
        gives(&shell, "exec 2>/dev/null", "", 0).await?;
        gives(&shell, "echo unseen >&2; echo seen; false", "seen\n", 1).await?;
        gives(&shell, "exec 2>&1", "", 0).await?;
        gives(&shell, "echo back >&2", "back\n", 0).await?;
    }
    Ok(())
}

async fn the_users_rc_and_history_are_respected(lab: Lab) -> Result<()> {
    let (rc, history, content) = match lab.shell {
        "bash" => (
            ".bashrc",
            ".bash_history",
            "HISTFILE=~/.bash_history; PROMPT_COMMAND='history -a; PS1=\"mine> \"; echo hook'",
        ),
        "zsh" => (
            ".zshrc",
            ".zsh_history",
            "HISTFILE=~/.zsh_history; SAVEHIST=9; setopt sharehistory; theme() { PS1='mine> '; echo hook }; precmd_functions=(theme)",
        ),
        "fish" => (
            ".config/fish/config.fish",
            ".local/share/fish/fish_history",
            "function fish_prompt; echo top; echo 'mine> '; end",
        ),
        _ => (".shrc", ".sh_history", "PS1='mine> '"),
    };
    lab.write(rc, format!("sleep 0.3; export FROM_RC=yes; {content}\n"));
    lab.write(history, "");
    lab.write(".local/share/fish/generated_completions/keep", "");
    let builder =
        lab.prepare(ttydrive::shell().shell(lab.shell)).hermetic(false).env("HOME", lab.folder());
    let shell = builder
        .env("XDG_CONFIG_HOME", lab.path(".config"))
        .env("XDG_DATA_HOME", lab.path(".local/share"));
    let shell = shell.env("ENV", lab.path(".shrc")).open().await?;
    assert!(shell.screen().text().ends_with("mine>"), "{}", shell.screen());
    gives(&shell, "echo $FROM_RC >> count; cat count; false", "yes\n", 1).await?;
    assert_eq!(shell.exec("exit 0", PATIENCE).await?.state, State::Exited);
    assert_eq!(lab.read(history), "");
    Ok(())
}

async fn a_timeout_leaves_it_running(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let outcome =
        shell.exec("sh -c 'echo begun; exec sleep 100'", Duration::from_millis(200)).await?;
    assert_eq!((outcome.state, outcome.exit_code), (State::Running, None));
    shell.wait_output("begun", PATIENCE).await?;
    assert_eq!(shell.exec("touch ran", PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
    assert_eq!(shell.reply("touch ran", PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
    shell.interrupt().await?;
    let collected = shell.wait_ready(PATIENCE).await?.whole();
    assert!(
        collected.exit_code == Some(130) && collected.output.starts_with("begun\n"),
        "{collected:?}"
    );
    gives(&shell, "test -e ran", "", 1).await?;

    let early = shell.exec(&format!("/bin/echo hi # {}", "x".repeat(90)), Duration::ZERO).await?;
    assert_eq!(early.output + &shell.wait_ready(PATIENCE).await?.output, "hi\n");

    shell.exec("sleep 0.1; echo old", Duration::ZERO).await?;
    shell.wait_text("old\n$", PATIENCE).await?;
    shell.type_text("sh -c 'echo new; exit 7'").await?;
    shell.press("Enter").await?;
    let collected = shell.wait_ready(PATIENCE).await?;
    assert_eq!((&*collected.output, collected.exit_code), ("new\n", Some(7)));
    Ok(())
}

async fn a_question_is_noticed(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let (ask, hidden) = match lab.shell {
        "zsh" => ("read 'n?Name: '; echo \"hi $n\"", "read -s 'p?Key: '; echo \"got ${#p}\""),
        "fish" => {
            ("read -P 'Name: ' n; echo \"hi $n\"", "bash -c 'read -sp Key: p; echo got ${#p}'")
        }
        _ => ("read -p 'Name: ' n; echo \"hi $n\"", "bash -c 'read -sp Key: p; echo got ${#p}'"),
    };
    let asked = shell.exec(ask, PATIENCE).await?;
    assert_eq!((asked.state, asked.secret, asked.exit_code), (State::NeedsInput, false, None));
    assert!(asked.output.contains("Name:"), "{asked:?}");
    let answered = shell.reply("Ada", PATIENCE).await?;
    assert_eq!((&*answered.output, answered.exit_code), ("hi Ada\n", Some(0)));
    assert_eq!(shell.reply("rm x", PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);

    for command in [hidden, "python3 -c 'import getpass; print(\"got\", len(getpass.getpass()))'"] {
        let asked = shell.exec(command, PATIENCE).await?;
        assert_eq!((asked.state, asked.secret), (State::NeedsInput, true));
        let answered = shell.reply("hunter2", PATIENCE).await?;
        assert_eq!((&*answered.output, answered.sent_secret), ("got 7\n", true));
    }
    Ok(())
}

async fn a_pager_is_noticed(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let paged = shell.exec("seq 500 | less", PATIENCE).await?;
    assert_eq!((paged.state, paged.foreground.as_deref()), (State::NeedsInput, Some("less")));
    assert!(paged.screen.as_ref().is_some_and(|screen| screen.ends_with("23\n:")), "{paged:?}");
    let before = shell.screen();
    assert_eq!(shell.exec("echo hi", PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
    shell.sync().await?;
    assert_eq!(shell.screen(), before);
    shell.press("q").await?;
    assert_eq!(shell.wait_ready(PATIENCE).await?.exit_code, Some(0));
    gives(&shell, "echo hi", "hi\n", 0).await
}

async fn half_typed_text_is_left_alone(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.type_text("echo x ").await?;
    assert!(shell.exec("echo hi", PATIENCE).await.unwrap_err().message.contains("half-typed"));
    assert_eq!(shell.screen().text(), "$ echo x");
    shell.press("Enter").await?;
    let collected = shell.wait_ready(PATIENCE).await?;
    assert_eq!((&*collected.output, collected.exit_code), ("x\n", Some(0)));
    shell.type_text("junk").await?;
    shell.wait_text("junk", PATIENCE).await?;
    shell.press("C-u").await?;
    gives(&shell, "echo hi", "hi\n", 0).await
}

async fn an_unread_answer_never_joins_a_command(lab: Lab) -> Result<()> {
    // Every terminal answers the first. Only tmux or xterm answers the others.
    for query in [r"[6n", r"[>q", r"P$qm\033\\", r"[x"] {
        let query = format!(r"printf '\033{query}'");
        // The answer comes at any time, before the prompt, or before it and in raw mode.
        for mode in [None, Some("icanon"), Some("-icanon -echo")] {
            let shell = lab.shell().await?;
            if let Some(mode) = mode {
                let ask = format!("stty {mode}; {query}; echo asked; cat go; stty icanon echo");
                lab.write("ask.sh", format!("rm -f go; mkfifo go; {ask}"));
                shell.type_text("sh ask.sh\r").await?;
                shell.wait_text("asked", PATIENCE).await?;
                shell.sync().await?;
                lab.write("go", "");
                shell.wait_ready(PATIENCE).await?;
            } else {
                lab.write("ask.sh", &query);
                shell.exec("sh ask.sh", PATIENCE).await?;
            }
            gives(&shell, "echo hi", "hi\n", 0).await?;
        }
    }
    Ok(())
}

async fn a_background_job_does_not_block_the_prompt(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    gives(&shell, "mkfifo go; sh -c '(cat go; echo noise) &'", "", 0).await?;
    lab.write("go", "");
    shell.wait_text("$ noise", PATIENCE).await?;
    gives(&shell, "echo hi", "hi\n", 0).await
}

async fn leftovers_do_not_spoil_the_next_command(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    gives(&shell, "", "", 0).await?;
    for key in ["Escape", "C-x"] {
        shell.press(key).await?;
        gives(&shell, "echo hi", "hi\n", 0).await?;
    }
    shell.press("Enter").await?;
    let nothing = shell.wait_ready(PATIENCE).await?;
    assert_eq!((&*nothing.output, nothing.exit_code), ("", None));

    shell.exec("seq 500 | less", PATIENCE).await?;
    assert_eq!(shell.reply("q\necho ran", PATIENCE).await.unwrap_err().kind, ErrorKind::Usage);
    shell.signal("KILL".parse()?).await?;
    shell.wait_ready(PATIENCE).await?;
    shell.exec("stty sane", PATIENCE).await?;
    let offset = shell.offset();
    gives(&shell, "echo one two three", "one two three\n", 0).await?;
    assert!(!shell.output(offset, None, <_>::default()).output.contains("ececho"));
    Ok(())
}

async fn calls_take_turns(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let calls = (0..10).map(|number| {
        let shell = shell.clone();
        async move {
            gives(
                &shell,
                &format!("sh -c 'echo {number}; exit {number}'"),
                &format!("{number}\n"),
                number,
            )
            .await
        }
    });
    calls.collect::<tokio::task::JoinSet<_>>().join_all().await.into_iter().collect()
}

async fn an_echo_is_not_output(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.type_text("sleep 0.3; touch slept; echo DONE").await?;
    shell.press("Enter").await?;
    shell.wait_output("DONE", PATIENCE).await?;
    assert!(lab.path("slept").exists());
    shell.wait_ready(PATIENCE).await?;
    shell.wait_output("DONE", Duration::ZERO).await.map(drop)
}

async fn a_nested_shell_can_be_integrated(lab: Lab) -> Result<()> {
    let outer = lab.prepare(ttydrive::shell()).open().await?;
    lab.write(".zshrc", "");
    lab.write(".local/share/fish/generated_completions/keep", "");
    let flags = if lab.shell == "bash" { "--norc" } else { "-i" };
    let nested = outer.exec(&format!("HOME=$PWD {} {flags}", lab.shell), PATIENCE).await?;
    assert_eq!(
        (nested.state, nested.decided_by, nested.code_unknown),
        (State::Ready, DecidedBy::Pattern, false)
    );
    for (command, output) in
        [("echo hi; false", "hi\n"), ("printf abc", "abc"), ("echo \"a!b\"\necho c", "a!b\nc\n")]
    {
        let outcome = outer.exec(command, PATIENCE).await?;
        assert_eq!(
            (&*outcome.output, outcome.exit_code, outcome.code_unknown),
            (output, None, true)
        );
    }
    assert_eq!(outer.integrate(PATIENCE).await?, lab.shell);
    gives(&outer, "echo hi; false", "hi\n", 1).await?;
    assert_eq!(outer.exec("exit 7", PATIENCE).await?.exit_code, Some(7));
    gives(&outer, "echo $0 | tail -c 5", "bash\n", 0).await
}

async fn exit_ends_the_session(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let outcome = shell.exec("exit 4", PATIENCE).await?;
    assert_eq!((outcome.state, outcome.exit_code), (State::Exited, Some(4)));
    assert_eq!(shell.exec("true", PATIENCE).await.unwrap_err().kind, ErrorKind::Exited);
    assert!(shell.screen().contains("exit 4"));
    Ok(())
}
