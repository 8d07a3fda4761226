//! Seeded mixes of rc set-ups, pending keys, background noise and racing interrupts. Each command
//! proves by what it writes that it ran exactly as given, or not at all, and its result must agree.

use std::time::Duration;

use fastrand::Rng;
use ttydrive::{Result, Session, State};

use crate::delivery::PASTE_WIDGETS;
use crate::lab::{Lab, PATIENCE};
use crate::ssh::Sshd;

in_every_shell!(near, far);

const COMMANDS: usize = 12;
/// Pieces of text that editors, widgets and history like to change.
const WORDS: [&str; 12] = [
    "http://a.invalid/?q=1&r;",
    "!!",
    "a!b",
    "\t",
    "jk",
    "日本é",
    "\"(",
    "$HOME",
    "`id`",
    "#",
    " gs ",
    "\n",
];
const PENDING: [&str; 7] = ["Enter", "Escape", "C-x", "C-v", "Enter C-x", "C-l", "C-c"];

fn settings(shell: &str) -> &'static [&'static str] {
    match shell {
        "bash" => &[
            "set -o vi",
            r#"bind '"jk": "\e"' '"`": "\C-v`\C-v`\C-b"'"#,
            "PROMPT_COMMAND='history -a'; PS1='\\w\\n\\$ '",
            "set -uH",
            "bind 'set enable-bracketed-paste off'",
            "alias local=false; readonly HISTFILE=~/history",
            "trap : DEBUG",
        ],
        "zsh" => &[
            PASTE_WIDGETS,
            "bindkey -v; bindkey jk vi-cmd-mode",
            "source /usr/share/zsh-autosuggestions/zsh-autosuggestions.zsh",
            "source /usr/share/zsh-syntax-highlighting/zsh-syntax-highlighting.zsh",
            "alias -g C='| wc -l'",
            "setopt hist_verify share_history; HISTFILE=~/history SAVEHIST=9",
            "RPS1='%T'",
        ],
        "fish" => &[
            "fish_vi_key_bindings",
            "abbr -a --position anywhere gs 'git status'",
            "bind -M insert -m default jk repaint",
            "function fish_right_prompt; date; end",
        ],
        _ => &["set -u", "alias printf='command printf'", "IFS=:", "PS1='$PWD $ '"],
    }
}

/// `TTYDRIVE_SEED` tries other mixes.
fn seeded(lab: &Lab, salt: &str) -> (Rng, String) {
    let seed = std::env::var("TTYDRIVE_SEED").unwrap_or_default();
    let name = [&seed, lab.shell, lab.backend.name(), salt].concat();
    let mut random = Rng::with_seed(
        name.bytes().fold(0, |sum: u64, byte| sum.wrapping_mul(31) ^ u64::from(byte)),
    );
    let lines = settings(lab.shell).iter().filter(|_| random.bool());
    let rc = lines.map(|line| format!("{line}\n")).collect();
    eprintln!("{rc}");
    (random, rc)
}

async fn near(lab: Lab) -> Result<()> {
    for salt in ["a", "b", "c"] {
        let (random, rc) = seeded(&lab, salt);
        run_commands(&lab, &lab.shell_with(lab.shell, &rc).await?, random, COMMANDS).await?;
    }
    Ok(())
}

async fn far(lab: Lab) -> Result<()> {
    let (random, rc) = seeded(&lab, "far");
    lab.write(Lab::rc_file(lab.shell), rc);
    let sshd = Sshd::start(&lab);
    run_commands(&lab, &sshd.integrated(&lab).await?, random, COMMANDS / 2).await
}

async fn run_commands(lab: &Lab, shell: &Session, mut random: Rng, count: usize) -> Result<()> {
    for _ in 0..count {
        let length = [1, 4, 30, 2000][random.usize(..4)];
        let text: String = (0..length).map(|_| WORDS[random.usize(..WORDS.len())]).collect();
        let (is_comment, code) = (random.u8(..5) == 0, random.i32(0..4));
        let command = match is_comment {
            true => "#echo x >> proof".to_owned(),
            false => format!("printf %s '{text}' >> proof; sh -c 'exit {code}'"),
        };
        let (text, code) = if is_comment { (String::new(), 0) } else { (text, code) };
        let (keys, has_noise) =
            (random.choice(PENDING).filter(|_| random.bool()), random.u8(..4) == 0);
        let interrupt_after =
            (random.u8(..3) == 0).then(|| Duration::from_micros(random.u64(..4000)));
        eprintln!(
            "{length} words, comment {is_comment}, {keys:?}, noise {has_noise}, {interrupt_after:?}"
        );

        if has_noise {
            // It writes when the shell is back at its prompt.
            let noise = "rm -f go; mkfifo go; sh -c '(cat go; printf \"noi\\rse\") &'";
            assert_eq!(shell.exec(noise, PATIENCE).await?.exit_code, Some(0), "{}", shell.screen());
            lab.write("go", "");
            shell.wait_output("se", PATIENCE).await?;
        }
        if let Some(keys) = keys {
            shell.press(keys).await?;
        }
        lab.write("proof", "");
        let interrupt = async {
            let Some(delay) = interrupt_after else { return Ok(()) };
            // The moment is the input of this test, and any outcome is checked.
            tokio::time::sleep(delay).await;
            shell.interrupt().await.map(drop)
        };
        let (result, interrupted) = tokio::join!(shell.exec(&command, PATIENCE), interrupt);
        interrupted?;
        // What was not run must not run later either.
        let next = shell.exec("echo next", PATIENCE).await;
        let next = next.inspect_err(|_| eprintln!("{result:?}\n{}", shell.evidence()))?;
        assert_eq!(next.output, "next\n", "{}", shell.screen());
        let (proof, screen) = (std::fs::read(lab.path("proof")).unwrap(), shell.screen());
        match result {
            Ok(ran) if ran.exit_code == Some(code) => {
                assert!(proof == text.as_bytes(), "{ran:?}\n{screen}")
            }
            Ok(ran) => {
                let is_cut_short = interrupt_after.is_some() && ran.state == State::Ready;
                assert!(is_cut_short && ran.exit_code != Some(0), "{ran:?}\n{screen}");
                assert!(
                    text.as_bytes().starts_with(&proof),
                    "{:?} for {text:?}",
                    String::from_utf8_lossy(&proof)
                );
            }
            Err(refusal) => assert!(interrupt_after.is_some() && proof.is_empty(), "{refusal:?}"),
        }
    }
    Ok(())
}
