//! The command that runs is the one that was given, whatever the shell's set-up.

use std::process::Command;
use std::time::{Duration, Instant};

use ttydrive::{DecidedBy, ErrorKind, Result, Session, State};

use crate::exec::gives;
use crate::lab::{Lab, PATIENCE, eventually};

conformance!(
    paste_widgets_do_not_rewrite_a_command,
    abbreviations_are_not_expanded,
    a_shell_is_known_under_any_name,
    marks_survive_an_rc_file,
    marks_survive_an_rc_file_that_is_read_again,
    tracing_adds_none_of_our_text,
    a_stopped_job_has_no_code,
    a_prompts_worker_is_not_the_shell,
    several_lines_mean_what_they_do_in_a_script,
    an_error_in_an_expansion_is_no_success,
    output_through_a_pipe_is_flagged,
    an_unmarked_shell_gives_output_only,
    a_multiplexer_is_not_taken_at_its_word,
);
in_every_shell!(
    pending_keys_do_not_reach_the_command,
    an_interrupt_never_turns_data_into_commands,
    background_noise_is_no_typing,
    a_slow_prompt_may_be_interrupted,
    a_long_command_is_whole_or_not_run,
    commands_go_on_when_the_sessions_files_are_deleted,
);

/// The two widgets of a stock oh-my-zsh that rewrite what is typed or pasted.
pub const PASTE_WIDGETS: &str = "autoload -Uz bracketed-paste-magic url-quote-magic
zle -N bracketed-paste bracketed-paste-magic; zle -N self-insert url-quote-magic\n";
/// A prompt that is drawn again in a short form when its line is accepted.
const TRANSIENT_PROMPT: &str = "precmd() { PS1=$'\\n%~\\n%F{green}❯%f '; RPS1=right }
zle-line-finish() { PS1='❯ ' RPS1=; zle reset-prompt }; zle -N zle-line-finish\n";

impl Lab {
    /// The file from which `shell` reads its settings.
    pub fn rc_file(shell: &str) -> &'static str {
        match shell {
            "bash" => ".bashrc",
            "zsh" => ".zshrc",
            "fish" => ".config/fish/config.fish",
            _ => ".shrc",
        }
    }

    /// Opens `shell` with the lab's folder as its home, and `rc` as its settings.
    pub async fn shell_with(&self, shell: &str, rc: &str) -> Result<Session> {
        self.write(Self::rc_file(shell), format!("{rc}\n"));
        self.write(".local/share/fish/generated_completions/keep", "");
        self.write(".cache/fish/generated_completions/keep", "");
        let builder = self.prepare(ttydrive::shell().shell(shell)).hermetic(false);
        let places = [
            ("HOME", ""),
            ("ZDOTDIR", ""),
            ("XDG_CONFIG_HOME", ".config"),
            ("XDG_DATA_HOME", ".local/share"),
            ("XDG_CACHE_HOME", ".cache"),
            ("ENV", ".shrc"),
        ];
        let builder =
            places.iter().fold(builder, |it, (name, place)| it.env(name, self.path(place)));
        builder.env("LANG", "C.UTF-8").open().await
    }
}

/// Waits until `sleep` runs in the session, which no event announces.
async fn await_sleep(shell: &Session) {
    let (root, started) = (shell.status().await.pid.unwrap().to_string(), Instant::now());
    let list = |arguments: &[&str]| Command::new("ps").args(arguments).output().unwrap().stdout;
    let terminal = String::from_utf8(list(&["-o", "tty=", "-p", &root])).unwrap();
    while !list(&["-o", "comm=", "-t", terminal.trim()])
        .split(|it| *it == b'\n')
        .any(|it| it == b"sleep")
    {
        assert!(started.elapsed() < PATIENCE, "nothing sleeps\n{}", shell.screen());
        tokio::task::yield_now().await;
    }
}

fn here_document(lines: usize) -> (String, String) {
    let data: String = (0..lines).map(|line| format!("touch ran-{line}\n")).collect();
    (format!("cat > out <<'EOF'\n{data}EOF"), data)
}

async fn paste_widgets_do_not_rewrite_a_command(lab: Lab) -> Result<()> {
    let shell = lab.shell_with("zsh", PASTE_WIDGETS).await?;
    let (command, output) =
        ("echo http://example.invalid/a; echo b", "http://example.invalid/a\nb\n");
    gives(&shell, command, output, 0).await?;
    assert!(shell.screen().contains(command), "{}", shell.screen());
    let (long, data) = here_document(3000);
    gives(&shell, &long, "", 0).await?;
    assert_eq!(lab.read("out"), data);

    assert_eq!(shell.exec("zsh", PATIENCE).await?.decided_by, DecidedBy::Pattern);
    assert_eq!(shell.exec(command, PATIENCE).await?.output, output);
    shell.integrate(PATIENCE).await?;
    gives(&shell, command, output, 0).await
}

async fn abbreviations_are_not_expanded(lab: Lab) -> Result<()> {
    let shell = lab
        .shell_with("fish", "abbr -a true 'touch ran'; abbr -a --position anywhere L '| wc'")
        .await?;
    gives(&shell, "true", "", 0).await?;
    gives(&shell, "echo L", "L\n", 0).await?;
    gives(&shell, "test -e ran", "", 1).await
}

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

async fn several_lines_mean_what_they_do_in_a_script(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    gives(&shell, "alias hi='echo hi'\nhi", "hi\n", 0).await?;
    gives(&shell, "trap 'echo trapped' ERR\nfalse", "trapped\n", 1).await?;
    gives(&shell, "echo $?\n# last", "1\n", 0).await?;
    gives(&shell, "set -e\nfalse && true", "", 1).await?;
    gives(&shell, "shopt -s extglob\necho /@(usr)", "/usr\n", 0).await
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
    assert_eq!(interrupted.and(ran)?.state, State::Ready, "{}", shell.screen());
    gives(&shell, "echo back", "back\n", 0).await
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

async fn pending_keys_do_not_reach_the_command(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let vi = match lab.shell {
        "fish" => "fish_vi_key_bindings",
        "dash" => "true",
        _ => "set -o vi",
    };
    for (mode, pending) in [
        ("true", &["Enter C-x", "Escape", "C-v", "C-r", "Alt+3", "C-]", "Escape Escape"][..]),
        (vi, if lab.shell == "dash" { &[] } else { &["Escape", "Escape d", "Escape f"] }),
    ] {
        gives(&shell, mode, "", 0).await?;
        for keys in pending {
            eprintln!("{mode}: {keys}");
            shell.press(keys).await?;
            match shell.exec("cd /; pwd", PATIENCE).await {
                Ok(ran) => assert_eq!((&*ran.output, ran.exit_code), ("/\n", Some(0))),
                // These put text on the line.
                Err(refusal)
                    if ["dash Alt+3", "fish Alt+3", "fish C-r"]
                        .contains(&&*format!("{} {keys}", lab.shell)) =>
                {
                    assert!(refusal.message.contains("half-typed"), "{refusal}");
                    shell.press(lab.either("C-u", "Escape C-u")).await?;
                }
                Err(refusal) => return Err(refusal),
            }
        }
    }
    Ok(())
}

async fn an_interrupt_never_turns_data_into_commands(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let (long, data) = here_document(30_000);
    let long = if lab.shell == "fish" { format!("printf %s '{data}' > out") } else { long };
    for delay in [0, 1, 3, 10, 50].map(Duration::from_millis) {
        _ = std::fs::remove_file(lab.path("out"));
        let interrupt = async {
            // The moment is the input of this test, and any outcome is checked.
            tokio::time::sleep(delay).await;
            shell.interrupt().await
        };
        let (outcome, interrupted) = tokio::join!(shell.exec(&long, PATIENCE), interrupt);
        interrupted?;
        let written = std::fs::read_to_string(lab.path("out")).ok();
        match outcome {
            Ok(ran) if ran.exit_code == Some(0) => assert!(written.as_ref() == Some(&data)),
            Ok(ran) => assert!(
                ran.exit_code != Some(0) && data.starts_with(&written.unwrap_or_default()),
                "{ran:?}"
            ),
            Err(refusal) => {
                assert!(refusal.message.contains("was not run") && written.is_none(), "{refusal}")
            }
        }
        gives(&shell, "ls | grep -c ran-", "0\n", 1).await?;
    }
    for rest in ["", "\n# an alias ", &"\n#".repeat(3000)] {
        shell.exec(&format!("sleep 100\ntouch ran{rest}"), Duration::ZERO).await?;
        await_sleep(&shell).await;
        shell.interrupt().await?;
        assert_ne!(shell.wait_ready(PATIENCE).await?.exit_code, Some(0));
        gives(&shell, "test -e ran", "", 1).await?;
    }
    Ok(())
}

async fn background_noise_is_no_typing(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    gives(&shell, "mkfifo go; sh -c '(cat go; printf partial) &'", "", 0).await?;
    lab.write("go", "");
    shell.wait_text("$ partial", PATIENCE).await?;
    gives(&shell, "echo hi", "hi\n", 0).await?;

    lab.write("redraw.sh", r"echo $$ > pid; while :; do printf '\rworking 50%%'; sleep 0.01; done");
    shell.exec("sh redraw.sh &", PATIENCE).await?;
    shell.wait_text("working", PATIENCE).await?;
    shell.interrupt().await?;
    assert_eq!(shell.exec("kill %1", PATIENCE).await?.exit_code, Some(0));
    eventually("it is gone", || !crate::lab::is_running(lab.read("pid").trim().parse().unwrap()));
    Ok(())
}

async fn a_long_command_is_whole_or_not_run(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for padding in [1, 1000] {
        let command = format!("touch ran\n{}echo 'open", "true\n".repeat(padding));
        match shell.exec(&command, PATIENCE).await {
            Err(error) => assert_eq!(error.kind, ErrorKind::Incomplete),
            Ok(ran) => assert!(ran.exit_code > Some(0), "{ran:?}"),
        }
        // dash has no way to look ahead. It runs what comes before the fault, as in a script.
        assert_eq!(lab.path("ran").exists(), lab.shell == "dash");
        gives(&shell, "echo back", "back\n", 0).await?;
    }
    Ok(())
}

async fn commands_go_on_when_the_sessions_files_are_deleted(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    // A hermetic session's home is inside its own folder.
    gives(&shell, "sh -c 'rm -r \"${HOME%/home}\"'", "", 0).await?;
    gives(&shell, "echo one\necho two", "one\ntwo\n", 0).await
}
