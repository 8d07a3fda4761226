//! The command that runs is the one that was given, whatever the shell's set-up.

use std::process::Command;
use std::time::{Duration, Instant};

use ttydrive::{DecidedBy, ErrorKind, Result, Session};

use crate::exec::gives;
use crate::lab::{Lab, PATIENCE, eventually};

conformance!(
    paste_widgets_do_not_rewrite_a_command,
    abbreviations_are_not_expanded,
    several_lines_mean_what_they_do_in_a_script,
);
in_every_shell!(
    output_with_no_line_end_stays_on_the_screen,
    pending_keys_do_not_reach_the_command,
    an_interrupt_never_turns_data_into_commands,
    background_noise_is_no_typing,
    a_long_command_is_whole_or_not_run,
    commands_go_on_when_the_sessions_files_are_deleted,
    a_cancelled_call_leaves_nothing_half_done,
    an_interrupt_at_the_prompt_is_no_commands_end,
);

/// The two widgets of a stock oh-my-zsh that rewrite what is typed or pasted.
pub const PASTE_WIDGETS: &str = "autoload -Uz bracketed-paste-magic url-quote-magic
zle -N bracketed-paste bracketed-paste-magic; zle -N self-insert url-quote-magic\n";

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
pub async fn await_sleep(shell: &Session) {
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
    gives(&shell, "echo \"a!b\"; setopt bang_hist", "a!b\n", 0).await?;
    gives(&shell, "echo \"!!\"", "!!\n", 0).await?;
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

async fn several_lines_mean_what_they_do_in_a_script(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    gives(&shell, "alias hi='echo hi'\nhi", "hi\n", 0).await?;
    gives(&shell, "trap 'echo trapped' ERR\nfalse", "trapped\n", 1).await?;
    gives(&shell, "echo $?\n# last", "1\n", 0).await?;
    gives(&shell, "set -e\nfalse && true", "", 1).await?;
    gives(&shell, "shopt -s extglob\necho /@(usr)", "/usr\n", 0).await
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
            // A key that was sent needlessly would be echoed during the pause.
            match shell.exec("cd /; sleep 0.05; pwd", PATIENCE).await {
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
        assert!(!lab.path("ran").exists());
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

async fn output_with_no_line_end_stays_on_the_screen(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    assert_eq!(shell.exec("printf %s%s UNFIN ISHED", PATIENCE).await?.output, "UNFINISHED");
    assert_eq!(shell.exec("echo next", PATIENCE).await?.output, "next\n");
    let screen = shell.screen().text();
    assert!(screen.contains("UNFINISHED") && screen.contains("$ echo next"), "{screen}");
    Ok(())
}

/// Drops `call` once it has been polled so many times.
async fn cancel_after(mut polls: usize, call: impl Future) {
    let mut call = std::pin::pin!(call);
    std::future::poll_fn(|context| {
        polls -= 1;
        match call.as_mut().poll(context).is_ready() || polls == 0 {
            true => std::task::Poll::Ready(()),
            false => std::task::Poll::Pending,
        }
    })
    .await;
}

async fn a_cancelled_call_leaves_nothing_half_done(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for polls in 1..8 {
        cancel_after(polls, shell.exec("sleep 0.05; echo first", PATIENCE)).await;
        match shell.exec("sh -c 'echo second; exit 9'", PATIENCE).await {
            Ok(second) => assert_eq!((&*second.output, second.exit_code), ("second\n", Some(9))),
            Err(error) => assert_eq!(error.kind, ErrorKind::Refused),
        }
        assert!(!shell.wait_ready(PATIENCE).await?.output.contains("^^"));

        cancel_after(polls, shell.exec("sleep 0.05; touch ran; sh -c 'exit 3'", PATIENCE)).await;
        let code = shell.wait_ready(PATIENCE).await?.exit_code;
        shell.exec("true", PATIENCE).await?;
        assert_eq!(std::fs::remove_file(lab.path("ran")).is_ok(), code == Some(3));
    }
    // sh reads a byte at a time, so each is handed over for good.
    lab.write("ask.sh", "printf 'Branch? '; read a; echo \"$a\" > got");
    for polls in [1, 4, 12, 24] {
        shell.exec("sh ask.sh", PATIENCE).await?;
        cancel_after(polls, shell.reply("release-candidate", PATIENCE)).await;
        _ = shell.reply("main", PATIENCE).await;
        shell.wait_ready(PATIENCE).await?;
        let got = lab.read("got");
        assert!(["release-candidate\n", "main\n"].contains(&&*got), "{got:?}");
    }
    Ok(())
}

async fn an_interrupt_at_the_prompt_is_no_commands_end(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for _ in 0..10 {
        shell.interrupt().await?;
        gives(&shell, "sh -c 'echo job; exit 7'", "job\n", 7).await?;
    }
    Ok(())
}
