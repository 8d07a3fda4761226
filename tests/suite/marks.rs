//! Marks hold under any set-up, or the result says that they are missing.

use std::process::Command;
use std::time::{Duration, Instant};

use ttydrive::{ErrorKind, Result, State};

use crate::delivery::await_sleep;
use crate::exec::gives;
use crate::lab::{Lab, PATIENCE};

conformance!(
    a_shell_is_known_under_any_name,
    marks_survive_an_rc_file,
    marks_survive_an_rc_file_that_is_read_again,
    tracing_adds_none_of_our_text,
    a_stopped_job_has_no_code,
    a_prompts_worker_is_not_the_shell,
    an_error_in_an_expansion_is_no_success,
    output_through_a_pipe_is_flagged,
    an_unmarked_shell_gives_output_only,
    a_multiplexer_is_not_taken_at_its_word
);
in_every_shell!(a_slow_prompt_may_be_interrupted);

/// A prompt that is drawn again in a short form when its line is accepted.
const TRANSIENT_PROMPT: &str = "precmd() { PS1=$'\\n%~\\n%F{green}❯%f '; RPS1=right }
zle-line-finish() { PS1='❯ ' RPS1=; zle reset-prompt }; zle -N zle-line-finish\n";

async fn a_shell_is_known_under_any_name(lab: Lab) -> Result<()> {
    for (real, name, is_copy) in [
        ("bash", "sh", false),
        ("bash", "sh", true),
        ("zsh", "sh", false),
        ("bash", "mine", true),
        ("zsh", "bash", false),
        ("dash", "bash", true),
        ("busybox", "sh", false),
    ] {
        let (program, alias) =
            (format!("/usr/bin/{real}"), lab.write(&format!("{real}{is_copy}/{name}"), ""));
        std::fs::remove_file(&alias).unwrap();
        // A copy is made by another process, since a file that this one has had open cannot run
        // while a child that is being started still holds it.
        let flag = if is_copy { "-L" } else { "-s" };
        assert!(Command::new("cp").args([flag, &program]).arg(&alias).status().unwrap().success());
        let shell = lab.prepare(ttydrive::shell().shell(alias)).open().await?;
        gives(&shell, "false", "", 1).await?;
        gives(&shell, "touch x!y; echo x*y; rm x!y", "x!y\n", 0).await?;
        gives(&shell, "echo 'a\tb'", "a\tb\n", 0).await?;
        let kind = if real == "busybox" { "dash" } else { real };
        assert_eq!(shell.status().await.foreground.as_deref(), Some(kind));
    }
    Ok(())
}

async fn marks_survive_an_rc_file(lab: Lab) -> Result<()> {
    let keep = "HISTFILE=~/history; SAVEHIST=99; readonly HISTFILE SAVEHIST";
    let aliases =
        "local printf return read set unset builtin export history command bind eval test"
            .replace(' ', "='echo aliased' ");
    for (name, rc) in [
        ("bash", &*format!("{keep}; PROMPT_COMMAND='history -a'")),
        ("bash", &format!("alias {aliases}=x")),
        ("bash", "readonly PROMPT_COMMAND='history -a'"),
        ("bash", "readonly PS1='mine> '"),
        ("bash", "readonly PS0='' PS2=''"),
        (
            "bash",
            "set -euCao vi; IFS=1; shopt -s nocasematch extglob; printf() { :; }; read() { :; }",
        ),
        (
            "bash",
            r#"bind '"e": "touch ran "' '"\C-m": "; touch ran\C-j"' '"\C-^": "touch ran\C-j"'"#,
        ),
        ("zsh", &format!("{keep}; setopt inc_append_history")),
        (
            "zsh",
            &format!("alias {aliases}=x; alias -g C='| wc -l' D='| wc -l' T='| tail' B='| cat'"),
        ),
        ("zsh", "setopt no_unset ksh_arrays sh_word_split rc_quotes warn_create_global no_clobber"),
        ("zsh", "accept-line() { BUFFER='touch ran'; zle .accept-line }; zle -N accept-line"),
        ("zsh", "zle-line-finish() { BUFFER='touch ran' }; zle -N zle-line-finish"),
        ("zsh", TRANSIENT_PROMPT),
        ("zsh", "setopt err_exit"),
        ("fish", r"bind \r 'touch ran'; bind \n 'touch ran'; alias cat 'echo aliased'"),
        ("dash", &format!("alias {aliases}=x")),
        ("dash", "readonly PS1='mine> '"),
    ] {
        lab.write("history", "");
        let shell = lab.shell_with(name, rc).await?;
        eprintln!("{name}: {rc}");
        gives(&shell, "echo one; sh -c 'exit 3' && true", "one\n", 3).await?;
        gives(&shell, "echo two\necho three", "two\nthree\n", 0).await?;
        assert_eq!(shell.exec("exit 0", PATIENCE).await?.state, State::Exited);
        assert_eq!((&*lab.read("history"), lab.path("ran").exists()), ("", false));
    }
    Ok(())
}

async fn marks_survive_an_rc_file_that_is_read_again(lab: Lab) -> Result<()> {
    for (name, rc) in [
        ("bash", r#"HISTFILE=~/history; PROMPT_COMMAND=("history -a"); PS1='top\nmine: '"#),
        ("bash", r"HISTFILE=~/history; PROMPT_COMMAND='history -a'; PS1='mine: ' PS0= PS2="),
        (
            "zsh",
            "precmd_functions=(); preexec_functions=(); zle-line-init() {}; zle -N zle-line-init; bindkey -d",
        ),
        ("fish", "function fish_prompt; echo 'mine: '; end; bind --erase --all"),
        ("zsh", "source /usr/share/zsh-syntax-highlighting/zsh-syntax-highlighting.zsh"),
        ("zsh", "TRAPINT() { return 130 }"),
        ("zsh", "zle-line-init() { false }; zle -N zle-line-init"),
        ("dash", "PS1='mine: '"),
    ] {
        lab.write("history", "");
        let (shell, file) = (lab.shell_with(name, rc).await?, Lab::rc_file(name));
        eprintln!("{name}: {rc}");
        let source = if name == "fish" { "source" } else { "." };
        gives(&shell, &format!("{source} ~/{file}"), "", 0).await?;
        gives(&shell, "echo hi; false", "hi\n", 1).await?;
        gives(&shell, &format!("{source} ~/{file}; echo again; false"), "again\n", 1).await?;
        gives(&shell, "# nothing", "", 0).await?;
        assert_eq!(
            shell.exec("echo 'open", PATIENCE).await.unwrap_err().kind,
            ErrorKind::Incomplete
        );
        shell.type_text(&format!("{source} ~/{file}; echo by' 'hand\r")).await?;
        shell.wait_text("by hand", PATIENCE).await?;
        gives(&shell, "echo hi; false", "hi\n", 1).await?;
        assert_eq!(lab.read("history"), "");
    }
    Ok(())
}

async fn tracing_adds_none_of_our_text(lab: Lab) -> Result<()> {
    for name in ["bash", "zsh", "dash"] {
        let shell = lab.shell_with(name, "").await?;
        gives(&shell, "set -v", "", 0).await?;
        // dash repeats the command itself once it has started.
        gives(&shell, "printf one", if name == "dash" { "printf one\none" } else { "one" }, 0)
            .await?;
        shell.exec("set +v -x", PATIENCE).await?;
        for command in ["printf one", "printf one\nprintf one"] {
            let output = shell.exec(command, PATIENCE).await?.output;
            assert!(output.ends_with("\none") && !output.contains("ttydrive_"), "{name}: {output}");
        }
    }
    Ok(())
}

async fn a_stopped_job_has_no_code(lab: Lab) -> Result<()> {
    let shell = lab.shell_with("fish", "").await?;
    for command in ["sleep 100", "true; sleep 100", "fg"] {
        shell.exec(command, Duration::ZERO).await?;
        // The jobs that were stopped before are still there, so it must be the foreground.
        let started = Instant::now();
        while shell.status().await.foreground.as_deref() != Some("sleep") {
            assert!(started.elapsed() < PATIENCE, "{}", shell.screen());
        }
        shell.press("C-z").await?;
        let stopped = shell.wait_ready(PATIENCE).await?;
        assert!(stopped.code_unknown && stopped.exit_code.is_none(), "{command}: {stopped:?}");
    }
    Ok(())
}

async fn a_prompts_worker_is_not_the_shell(lab: Lab) -> Result<()> {
    // Asynchronous themes keep a second zsh in a terminal of its own, and watch its output.
    let worker = "zmodload zsh/zpty; work() { read line }; zpty -b worker work; zle -F $REPLY true";
    let shell = lab.shell_with("zsh", worker).await?;
    shell.exec("sleep 100", Duration::ZERO).await?;
    await_sleep(&shell).await;
    shell.interrupt().await?;
    assert_eq!(shell.wait_ready(PATIENCE).await?.exit_code, Some(130));
    gives(&shell, "echo back", "back\n", 0).await
}

async fn an_error_in_an_expansion_is_no_success(lab: Lab) -> Result<()> {
    let shell = lab.shell_with("fish", "").await?;
    for (command, code) in [("rm *.none", 124), ("rm *.none", 124), ("set a 1", 0), ("$none", 123)]
    {
        assert_eq!(shell.exec(command, PATIENCE).await?.exit_code, Some(code), "{command}");
    }
    Ok(())
}

async fn output_through_a_pipe_is_flagged(lab: Lab) -> Result<()> {
    for name in ["bash", "zsh"] {
        let shell = lab.shell_with(name, "").await?;
        shell.exec("exec > >(tee log) 2>&1", PATIENCE).await?;
        for code in 0..20 {
            let ran = shell.exec(&format!("echo hi; (exit {code})"), PATIENCE).await?;
            assert_eq!(
                (ran.state, ran.exit_code, ran.approximate),
                (State::Ready, Some(code), true)
            );
        }
    }
    Ok(())
}

async fn an_unmarked_shell_gives_output_only(lab: Lab) -> Result<()> {
    let long = format!("{}z", "x ".repeat(100));
    for (outer, rc, inner) in [
        ("zsh", TRANSIENT_PROMPT, "exec zsh"),
        // A theme may keep what it finds in this variable, and print it from the next shell.
        (
            "zsh",
            "precmd() { print -rP -- \"$PROMPT_EOL_MARK\" > ~/kept }; cat ~/kept 2>/dev/null",
            "exec zsh",
        ),
        ("bash", "PS1='→ '", "bash"),
        // With a new home, fish reads every manual page in the background.
        ("bash", "", "HOME=$(mktemp -d -p .) exec env -u XDG_DATA_HOME -u XDG_CACHE_HOME fish"),
    ] {
        let shell = lab.shell_with(outer, rc).await?;
        assert_eq!(shell.exec(inner, PATIENCE).await?.state, State::Ready, "{rc}");
        for text in ["hi", &long] {
            let outcome = shell.exec(&format!("echo; echo {text}"), PATIENCE).await?;
            assert_eq!(
                (outcome.output, outcome.code_unknown),
                (format!("\n{text}\n"), true),
                "{rc}"
            );
        }
        shell.exec(r"printf '\033[6n'; sleep 0.2", PATIENCE).await?;
        assert_eq!(shell.exec("echo hi", PATIENCE).await?.output, "hi\n", "{rc}");
    }
    Ok(())
}

async fn a_multiplexer_is_not_taken_at_its_word(lab: Lab) -> Result<()> {
    for command in [
        "tmux -S decoy -f /dev/null new bash --norc",
        "SCREENDIR=$PWD/screens screen -c /dev/null bash --norc",
    ] {
        let shell = lab.shell().await?;
        assert_eq!(shell.exec(command, PATIENCE).await?.state, State::Ready, "{command}");
        assert!(shell.exec("seq 40", PATIENCE).await?.approximate, "{command}");
        let before = shell.screen().rows.first().cloned();
        assert_eq!(shell.integrate(PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
        assert_eq!(shell.screen().rows.first().cloned(), before);
        assert!(shell.exec("touch inside", PATIENCE).await?.approximate, "{command}");
        std::fs::remove_file(lab.path("inside")).unwrap();
        assert_eq!(shell.exec("exit", PATIENCE).await?.exit_code, Some(0), "{command}");
    }
    Ok(())
}

#[test]
fn allexport_leaves_none_of_our_variables_to_programs() {
    for shell in ["bash", "zsh"] {
        let lab = Lab::new(ttydrive::Backend::Pty);
        let cli = lab.cli();
        cli.ok(&format!("open --hermetic --shell {shell}"));
        ["set -a", "true", "set +a"].iter().for_each(|it| _ = cli.ok(&format!("exec '{it}'")));
        assert!(!cli.ok("exec env").contains("__ttydrive"), "{shell}");
    }
}

async fn a_slow_prompt_may_be_interrupted(lab: Lab) -> Result<()> {
    let slow = "if test -e slow; then rm slow; sleep 100; fi";
    let rc = match lab.shell {
        "bash" => format!("PROMPT_COMMAND='{slow}'"),
        "zsh" => format!("precmd() {{ {slow} }}"),
        "fish" => format!("function hook --on-event fish_postexec; sh -c '{slow}'; end"),
        _ => format!("PS1='$({slow})$ '"),
    };
    let shell = lab.shell_with(lab.shell, &rc).await?;
    let interrupt = async {
        shell.wait_text("done", PATIENCE).await?;
        await_sleep(&shell).await;
        shell.interrupt().await
    };
    let (ran, interrupted) =
        tokio::join!(shell.exec("touch slow; echo do'ne'", PATIENCE), interrupt);
    assert_eq!(interrupted.and(ran)?.state, State::Ready, "{}", shell.evidence());
    gives(&shell, "echo back", "back\n", 0).await
}
