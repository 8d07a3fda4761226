//! The kernel probe, taught patterns and the queue.

use std::time::Duration;

use ttydrive::{Result, State};

use crate::exec::gives;
use crate::lab::{Lab, PATIENCE, Ran, eventually, kernel_view};
use crate::repls::converse;

conformance!(
    ordinary_questions_are_told_from_work,
    quiet_programs_are_not_asking,
    questions_of_every_kind_are_noticed,
    a_program_on_its_way_out_is_not_asking,
    the_next_question_ends_a_wait,
    an_editor_asks_once_it_has_drawn,
    a_foreign_program_is_seen_to_read,
    output_is_not_mistaken_for_a_long_echo,
    gdbs_pager_is_a_question,
    bash_keeps_its_own_ways,
    stray_text_at_an_unmarked_prompt,
    a_reduced_view_is_never_wrong,
    a_prompt_is_taught_once,
    a_person_settles_the_queue,
    a_dropped_command_never_runs,
    closing_ends_the_foreground_and_its_jobs,
);

/// A REPL that no pattern knows.
pub const CALC: &str =
    "import itertools\nfor n in itertools.count(1): print(eval(input(f'calc[{n}]~ ')))";

async fn ordinary_questions_are_told_from_work(lab: Lab) -> Result<()> {
    crate::far::tells_questions_from_work(&lab.shell().await?).await
}

async fn quiet_programs_are_not_asking(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for command in [
        "printf 'Go on? '; sleep 0.5",
        "sleep 0.5 | less -F",
        "python3 -c 'import socket; a, b = socket.socketpair(); a.settimeout(0.5); a.recv(1)' 2>/dev/null",
        "python3 -c 'import os, threading, time; threading.Thread(target=os.read, args=(0, 1), daemon=True).start(); time.sleep(0.5)'",
        "node -e 'process.stdin.resume(); process.stdout.write(\"working: \"); setTimeout(process.exit, 600)'",
        "script -qc 'printf \"Name: \"; sleep 0.5' /dev/null",
    ] {
        assert_eq!(shell.exec(command, PATIENCE).await?.state, State::Ready, "{command}");
    }
    Ok(())
}

async fn questions_of_every_kind_are_noticed(lab: Lab) -> Result<()> {
    // Each with its foreground process, and the reduced views in which it cannot be known.
    for (command, foreground, unknown_in) in [
        ("cat", "cat", "macos"),
        ("cat | wc", "cat", "macos"),
        ("read -t 100 -p 'Sure? '", "bash", "no-proc"),
        ("read -p '$ '", "bash", ""),
        ("vim", "vim", ""),
        ("htop", "htop", ""),
        ("top", "top", ""),
        ("dialog --msgbox hi 5 20", "dialog", ""),
        ("script -qc 'rm -i a.py' /dev/null", "rm", "macos no-proc"),
        (
            "node -e 'readline.createInterface(process.stdin, process.stdout).question(\"Name? \", process.exit)'",
            "node",
            "",
        ),
    ] {
        lab.write("a.py", "");
        let (shell, view) = (lab.shell().await?, kernel_view());
        let foreground = (view != "no-proc").then_some(foreground);
        if unknown_in.contains(&view) {
            let outcome = shell.exec(command, Duration::from_secs(1)).await?;
            assert_eq!(outcome.state, State::Running, "{command}");
        } else if foreground.is_some() || !command.ends_with("top") {
            let outcome = shell.exec(command, PATIENCE).await?;
            let (got, why) = ((outcome.state, outcome.foreground.as_deref()), shell.evidence());
            assert_eq!(got, (State::NeedsInput, foreground), "{command}\n{why}");
        }
    }
    Ok(())
}

async fn a_program_on_its_way_out_is_not_asking(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    assert_eq!(shell.exec("vim notes", PATIENCE).await?.state, State::NeedsInput);
    let left = shell.reply(":wq", PATIENCE).await?;
    assert_eq!(left.exit_code, Some(0), "{left:?}");
    gives(&shell, "ls notes", "notes\n", 0).await
}

async fn the_next_question_ends_a_wait(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("read a; read b", PATIENCE).await?;
    shell.type_text("x\r").await?;
    assert_eq!(shell.wait_ready(PATIENCE).await?.state, State::NeedsInput);
    assert!(shell.wait_ready(Duration::from_millis(50)).await.is_err(), "it is the same question");
    shell.reply("y", PATIENCE).await?;

    let commit = "git -c user.name=t -c user.email=t@example.invalid";
    let commits = format!(
        "git init -q -b m; for n in 1 2; do echo $n > f; git add f; {commit} commit -qm c$n; done"
    );
    gives(&shell, &commits, "", 0).await?;
    shell.exec(&format!("EDITOR=vim {commit} rebase -i HEAD~"), PATIENCE).await?;
    shell.type_text(":1s/pick/reword/|wq\r").await?;
    let second = shell.wait_ready(PATIENCE).await?;
    assert!(second.screen.as_ref().is_some_and(|it| it.contains("COMMIT_EDITMSG")), "{second:?}");
    assert_eq!(shell.reply(":wq", PATIENCE).await?.exit_code, Some(0));
    Ok(())
}

async fn an_editor_asks_once_it_has_drawn(lab: Lab) -> Result<()> {
    lab.write("notes", "first line\n");
    lab.write("slow.vim", "sleep 300m\n");
    for command in ["nvim notes", "nvim -u slow.vim notes"] {
        let asked = lab.shell().await?.exec(command, PATIENCE).await?;
        assert!(asked.screen.as_ref().is_some_and(|it| it.contains("first line")), "{asked:?}");
    }
    Ok(())
}

async fn a_foreign_program_is_seen_to_read(lab: Lab) -> Result<()> {
    // An i386 program that reads a line, and exits with its length.
    let read = "mov $3,%eax; xor %ebx,%ebx; mov %esp,%ecx; mov $9,%edx; int $0x80";
    lab.write(
        "read.s",
        format!(".globl _start; _start: {read}; mov %eax,%ebx; mov $1,%eax; int $0x80\n"),
    );
    let shell = lab.shell().await?;
    gives(&shell, "as --32 read.s -o read.o && ld -m elf_i386 read.o -o read", "", 0).await?;
    assert_eq!(shell.exec("./read", PATIENCE).await?.state, State::NeedsInput);
    assert_eq!(shell.reply("abc", PATIENCE).await?.exit_code, Some(4));
    Ok(())
}

async fn output_is_not_mistaken_for_a_long_echo(lab: Lab) -> Result<()> {
    let text = "a line of more than forty bytes that mentions done";
    let script =
        format!("stty raw -echo; echo up; head -c {} > /dev/null; echo done; cat", text.len());
    let program = lab.sh(&script).await?;
    program.wait_text("up", PATIENCE).await?;
    program.type_text(text).await?;
    program.wait_output("done", PATIENCE).await.map(drop)
}

async fn gdbs_pager_is_a_question(lab: Lab) -> Result<()> {
    let gdb = lab.run(&["gdb", "-q"]).await?;
    assert_eq!(gdb.exec("help all", PATIENCE).await?.state, State::NeedsInput);
    assert_eq!(gdb.reply("q", PATIENCE).await?.state, State::Ready);
    Ok(())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_programs_first_question_ends_a_wait() -> Result<()> {
    let lab = Lab::new(ttydrive::Backend::Pty);
    let program = lab.sh("printf 'Name? '; read name").await?;
    let asked = program.wait_ready(PATIENCE).await?;
    assert_eq!((asked.state, &*asked.output), (State::NeedsInput, "Name? "));
    assert!(program.wait_ready(Duration::ZERO).await.is_err());
    Ok(())
}

async fn bash_keeps_its_own_ways(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    gives(&shell, "false | cat; echo ${PIPESTATUS[0]} $ENV; shopt -oq posix", "1\n", 1).await?;
    lab.write("ask.sh", "read -e -p 'Issue # ' a; echo got $a");
    for asking in ["bash ask.sh", ". ask.sh"] {
        let asked = shell.exec(asking, PATIENCE).await?;
        assert_eq!((asked.state, &*asked.output), (State::NeedsInput, "Issue # "));
        assert_eq!(shell.reply("55", PATIENCE).await?.output, "got 55\n");
    }
    gives(&shell, ": NEVER", "", 0).await?;
    shell.press("Up Enter").await?;
    shell.wait_ready(PATIENCE).await?;
    assert!(shell.wait_output("NEVER", Duration::ZERO).await.is_err());

    shell.exec(r"printf '\033[6n'; sleep 0.2", PATIENCE).await?;
    gives(&shell, "echo hi", "hi\n", 0).await?;
    gives(&shell, "exec 2>/dev/null", "", 0).await?;
    gives(&shell, "echo one; echo two; false", "one\ntwo\n", 1).await
}

async fn stray_text_at_an_unmarked_prompt(lab: Lab) -> Result<()> {
    let bash = lab.run(&["bash", "--norc"]).await?;
    bash.wait_ready(PATIENCE).await?;
    bash.type_text("echo a # ").await?;
    assert!(bash.exec("echo hi", PATIENCE).await.unwrap_err().message.contains("half-typed"));

    let python = lab.run(&["python3", "-q"]).await?;
    lab.write("late.py", "import os, threading\nos.mkfifo('go')\nthreading.Thread(target=lambda: print(open('go').read())).start()");
    converse(&python, &[("import late", "")]).await?;
    lab.write("go", "noise");
    python.wait_text(">>> noise", PATIENCE).await?;
    converse(&python, &[("1 + 1", "2\n")]).await
}

async fn a_reduced_view_is_never_wrong(lab: Lab) -> Result<()> {
    // A process that is not dumpable hides its system calls from all who lack CAP_SYS_PTRACE.
    let cli = lab.cli();
    let mut unprivileged = cli.prepare(std::process::Command::new("setpriv"));
    unprivileged.args(rustix::process::geteuid().is_root().then_some("--bounding-set=-sys_ptrace"));
    assert!(
        unprivileged
            .args([crate::lab::BINARY, "daemon", "start"])
            .output()
            .unwrap()
            .status
            .success()
    );
    cli.ok("open --hermetic");
    let hidden = |code: &str| {
        cli.json(&format!("exec \"python3 -c 'import ctypes, getpass, time; ctypes.CDLL(None).prctl(4, 0); {code}'\""))
    };
    assert_eq!(hidden("print(end=chr(63), flush=True); time.sleep(0.5)")["state"], "ready");
    assert_eq!(hidden("getpass.getpass()")["secret"], true);
    assert!(cli.ok("daemon status --verbose").contains("read_size: None"));
    assert_eq!(cli.json("reply x")["exit_code"], 0);
    Ok(())
}

async fn closing_ends_the_foreground_and_its_jobs(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let job = shell.exec("(trap '' HUP; exec sleep 100) & disown; echo $! > job", PATIENCE).await?;
    assert_eq!(job.exit_code, Some(0));
    let job = rustix::process::Pid::from_raw(lab.read("job").trim().parse().unwrap()).unwrap();
    shell.close().await?;
    eventually("it has gone", || rustix::process::test_kill_process(job).is_err());
    Ok(())
}

async fn a_prompt_is_taught_once(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    lab.write("calc.py", CALC);
    cli.ok("open --hermetic");
    if kernel_view() == "macos" {
        cli.fails("exec --timeout 500ms 'python3 calc.py'", 124, "python3");
        cli.ok("wait text calc[1] --timeout 40s");
    } else {
        cli.fails("exec 'python3 calc.py'", 123, "needs input");
    }
    cli.fails("exec 1+1", 125, "patterns learn");
    let name = if kernel_view() == "no-proc" { "unknown" } else { "calc.py" };
    assert_eq!(cli.ok("patterns learn"), format!("{name} ready 'calc\\[\\d+\\]~ '\n"));
    assert_eq!([cli.ok("exec 1+1"), cli.ok("exec 2+2")], ["2\n", "4\n"]);

    let file = cli.state.path().join("patterns.json");
    let patterns = r#"{"NAME": {"ready": ["calc.*"], "busy": ["\\[3\\]"]}}"#;
    std::fs::write(&file, patterns.replace("NAME", name)).unwrap();
    assert_eq!(cli.json("status")["state"], "running");
    std::fs::write(&file, "{\n\"python\": oops").unwrap();
    cli.fails("patterns add lua ready '> '", 2, "line 2");
    assert!(cli.json("status")["warning"].as_str().unwrap().contains("line 2"));
    Ok(())
}

async fn a_person_settles_the_queue(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    lab.write("calc.py", CALC);
    cli.ok("open -s calc --hermetic -- python3 calc.py");
    cli.ok("wait text -s calc calc --timeout 40s");
    let mut attendant = cli.spawn("queue attend");
    eventually("someone attends", || {
        cli.json("daemon status --verbose")["details"]["companion"] == true
    });
    let answer = |question: &str, answer: &str| {
        let mut id = None;
        eventually(question, || {
            let actions = cli.json("queue list")["actions"].as_array().unwrap().clone();
            id = actions
                .iter()
                .find(|it| it["question"]["ask"] == question)
                .map(|it| it["id"].clone());
            id.is_some()
        });
        cli.ok(&format!("queue answer {} {answer}", id.unwrap()));
    };
    let call = cli.spawn("exec -s calc 1/0");
    answer("ready", "busy");
    assert_eq!(Ran::of(call).code, 125);
    let call = cli.spawn("exec 6*7");
    answer("session", "calc");
    answer("ready", "ready");
    assert!(Ran::of(call).stdout.starts_with("42\n"));
    attendant.kill().and_then(|()| attendant.wait()).unwrap();
    Ok(())
}

async fn a_dropped_command_never_runs(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    let stages = || {
        let actions = cli.json("queue list")["actions"].as_array().unwrap().clone();
        actions.iter().map(|it| it["stage"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    cli.ok("open --hermetic");
    let mut first = cli.spawn("exec 'until [ -e go ]; do sleep 0.02; done; echo first'");
    eventually("it runs", || stages() == ["watching"]);
    cli.fails("exec --timeout 50ms 'touch late'", 125, "not typed");
    let mut abandoned = cli.spawn("exec 'touch late'");
    eventually("it queues", || stages() == ["watching", "completed", "ready_check"]);
    for caller in [&mut abandoned, &mut first] {
        caller.kill().and_then(|()| caller.wait()).unwrap();
    }
    eventually("both are dropped", || stages() == ["completed"; 3]);
    lab.write("go", "");
    assert_eq!(cli.ok("wait ready --timeout 40s"), "first\n");
    cli.ok("exec 'test ! -e late'");

    cli.fails("exec 'read -s'", 123, "password");
    cli.fails("exec hunter2", 125, "password");
    cli.run_with_input("reply -", b"hunter2\n");
    assert!(!(cli.ok("daemon status --verbose") + &cli.ok("output --raw")).contains("hunter2"));
    Ok(())
}
