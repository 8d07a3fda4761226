//! Output that is drawn and drawn again, and results that say each thing once.

use std::time::Duration;

use ttydrive::{Backend, Format, Result, Session, Size, State};

use crate::lab::{Lab, PATIENCE, repository};
use crate::prompts::{LIBRARIES, asking};

conformance!(
    progress_is_given_in_its_last_form,
    a_wrapped_question_is_whole,
    a_reply_gives_the_settled_lines_once,
    earlier_text_is_neither_lost_nor_repeated,
    a_wait_gives_only_new_output,
);

fn progress(library: &str) -> String {
    let words = ["target/python/bin/python", "tests/prompts/progress.py"];
    let words = words.map(|path| repository().join(path).display().to_string());
    format!("{} {library} 40", shlex::try_join(words.iter().map(String::as_str)).unwrap())
}

fn in_pages(session: &Session, mut since: u64, limit: usize) -> String {
    let mut text = String::new();
    loop {
        let page = session.output(since, Some(limit), Format::Clean);
        text += &page.output;
        since = page.next_offset;
        if !page.more {
            return text;
        }
    }
}

async fn progress_is_given_in_its_last_form(lab: Lab) -> Result<()> {
    for (library, starts, passed) in [
        ("rich", &["half way", "job 0 ━", "job 1 ━", "job 2 ━", "done"][..], " 50%"),
        ("tqdm", &["part 0", "part 1", "outer: 100%", "done"], "inner:  50%"),
    ] {
        let session = lab.sh(&format!("{}; read _", progress(library))).await?;
        session.wait_text("done", PATIENCE).await?;
        let shell = lab.shell().await?;
        let output = shell.exec(&progress(library), PATIENCE).await?.output;
        assert_eq!(output.lines().count(), starts.len(), "{output}");
        assert!(output.lines().zip(starts).all(|(line, it)| line.starts_with(it)), "{output}");
        assert!(shell.screen().text().contains(&output), "{output}\n{}", shell.screen());
        assert!(!output.contains(passed), "{output}");
        shell.wait_output(passed, Duration::ZERO).await?;

        let whole = session.output(0, None, Format::Clean).output;
        assert_eq!(whole.trim_end(), session.screen().text());
        assert_eq!(in_pages(&session, 0, 1500), whole);
        assert!(session.output(0, None, Format::Raw).output.contains(passed));
    }
    Ok(())
}

async fn a_wrapped_question_is_whole(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("lldb --no-use-colors /bin/sleep", PATIENCE).await?;
    shell.exec("settings set target.disable-aslr false", PATIENCE).await?;
    let launched = shell.exec("process launch --stop-at-entry -- 100", PATIENCE).await?;
    let asked = shell.exec("quit", PATIENCE).await?;
    let question =
        "Quitting LLDB will kill one or more processes. Do you really want to proceed: [Y/n]";
    assert_eq!(asked.state, State::NeedsInput, "{launched:?}\n{asked:?}");
    assert_eq!(asked.output.trim_end().lines().last(), Some(question), "{asked:?}");
    Ok(())
}

async fn a_reply_gives_the_settled_lines_once(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let is_tried = |(runner, library): &&(&str, &str)| match lab.backend {
        Backend::Pty => *runner != "bash",
        _ => ["clack", "questionary"].contains(library),
    };
    for (runner, library) in LIBRARIES.iter().filter(is_tried) {
        let asked = shell.exec(&asking(runner, library, "text menu"), PATIENCE).await?;
        let named = shell.reply("Lovelace", PATIENCE).await?;
        let chosen = shell.reply("Cherry", PATIENCE).await?;
        let context = format!("{library}\n{asked:#?}\n{named:#?}\n{chosen:#?}");
        let count = |output: &str, text| output.matches(text).count();
        assert_eq!(count(&asked.output, "Your name"), 1, "{context}");
        assert_eq!(["Fruit", "Apple"].map(|it| count(&named.output, it)), [1, 1], "{context}");
        // This one only echoes an answer, and draws no line for it.
        let times = usize::from((*runner, *library) != ("python", "inquirer"));
        let answers = [count(&named.output, "Lov"), count(&chosen.output, "Cherry")];
        assert_eq!(answers, [times; 2], "{context}");
        for outcome in [asked, named, chosen] {
            assert!(outcome.screen.is_none() && !outcome.output.contains("\n\n\n"), "{context}");
        }
    }
    let painted = shell.exec("seq 30; dialog --yesno Sure? 6 30", PATIENCE).await?;
    assert!(painted.screen.as_ref().is_some_and(|it| it.contains("Sure?")), "{painted:?}");
    assert!(
        painted.output.starts_with("1\n2\n") && painted.output.ends_with("\n30\n"),
        "{painted:?}"
    );
    Ok(())
}

async fn earlier_text_is_neither_lost_nor_repeated(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let numbers: String = (1..=60).map(|number| format!("{number}\n")).collect();
    // What apt sends for its progress bar.
    let bar = r"printf '\n\0337\033[0;23r\0338\033[1A'
        for n in $(seq 60); do echo $n; printf '\0337\033[24;0fProgress: %s\0338' $n; done
        printf '\0337\033[0;24r\0338\033[J'";
    for (command, output) in [
        (bar, &*numbers),
        ("seq 60; clear; echo top", &format!("{numbers}top\n")),
        ("echo a; tput sc; tput cup 0 0; echo far; tput rc; echo b", "far\na\nb\n"),
    ] {
        assert_eq!(shell.exec(command, PATIENCE).await?.output, output, "{command}");
    }
    shell.exec("clear", PATIENCE).await?;
    let moved = shell.exec("echo a; echo b; tput cup 1 0; echo c; echo", PATIENCE).await?;
    assert_eq!(moved.output, "c\nb\n");

    let redraw =
        r"sh -c 'printf %050d 0; read _; printf %050d 1; read _; printf \\r\\033[2AX\\033[J\\n'";
    shell.exec(redraw, PATIENCE).await?;
    shell.resize(Size::new(30, 24)).await?;
    shell.type_text("\r\r").await?;
    shell.wait_output("X", PATIENCE).await?;
    let mut last = shell.wait_ready(PATIENCE).await?;
    while last.state != State::Ready {
        last = shell.wait_ready(PATIENCE).await?;
    }
    assert_eq!(last.whole().output, format!("{:050}\nX\n", 0));
    Ok(())
}

async fn a_wait_gives_only_new_output(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("mkfifo go", PATIENCE).await?;
    let command = r"env printf 'one\nstep 1\nkept\n'; cat go; printf '\033[2Astep 2\n\nName: '; read n; echo hi $n";
    let until = shell.exec_until(command, "kept", PATIENCE).await?;
    assert_eq!((until.state, &*until.output), (State::Running, "one\nstep 1\nkept\n"));
    lab.write("go", "");
    let asked = shell.wait_ready(PATIENCE).await?;
    assert_eq!((&*asked.output, asked.offset), ("step 2\nName: ", until.next_offset));
    assert_eq!(shell.last_outcome().unwrap().output, "one\nstep 2\nkept\nName: ");
    let still = shell.wait_input(PATIENCE).await?;
    assert!(still.output.is_empty() && still.screen.is_some_and(|it| it.ends_with("Name:")));
    assert_eq!(shell.reply("Ada", PATIENCE).await?.output, "hi Ada\n");
    let again = shell.wait_ready(PATIENCE).await?;
    assert_eq!((&*again.output, again.exit_code), ("", Some(0)));
    assert_eq!(again.whole().output, "hi Ada\n");

    shell.exec("echo one; read -p 'Sure? '", PATIENCE).await?;
    assert_eq!(shell.wait_input(PATIENCE).await?.output, "Sure? ");
    Ok(())
}

#[test]
fn a_result_that_went_astray_can_be_had_again() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    cli.ok("exec 'echo once'");
    let again = cli.run("wait ready").ok();
    assert!(again.stdout.is_empty() && again.stderr.contains("--all"), "{}", again.stderr);
    cli.ok("expect output once");
    assert_eq!(cli.ok("wait ready --all"), "once\n");
    cli.fails("wait idle --all", 2, "all");
}
