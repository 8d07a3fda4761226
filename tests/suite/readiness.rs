//! REPLs, the kernel probe, taught patterns and the queue.

use std::time::Duration;

use ttydrive::{DecidedBy, Result, Session, State};

use crate::exec::gives;
use crate::lab::{Lab, PATIENCE, Ran, eventually, kernel_view};

conformance!(
    python_replies_are_exact,
    built_in_repls_need_no_teaching,
    resizes_stop_no_line_of_a_repl_command,
    an_interrupt_stops_all_lines_of_a_repl_command,
    a_bare_fish_gives_no_echo_of_a_wrapped_command,
    a_repl_may_be_the_program,
    what_came_before_is_no_part_of_a_repls_result,
    a_repl_with_no_editor_gets_no_unread_answer,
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

async fn converse(session: &Session, turns: &[(&str, &str)]) -> Result<()> {
    for (command, reply) in turns {
        let outcome = session.exec(command, PATIENCE).await?;
        let got = (outcome.state, &*outcome.output, outcome.exit_code, outcome.code_unknown);
        assert_eq!(got, (State::Ready, *reply, None, false), "{command}\n{}", session.screen());
    }
    Ok(())
}

async fn what_came_before_is_no_part_of_a_repls_result(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec(r"printf '\e[42m PASS \e[m a.js\n\e[?25l'", PATIENCE).await?;
    shell.exec("node", PATIENCE).await?;
    converse(&shell, &[("await new Promise((done) => setTimeout(() => done(7), 500))", "7\n")])
        .await?;
    shell.press("Ctrl+D").await?;
    let left = shell.wait_ready(PATIENCE).await?;
    assert_eq!((left.exit_code, left.output.trim()), (Some(0), ""));
    Ok(())
}

async fn python_replies_are_exact(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let long = format!("len('{}')", "x".repeat(300));
    let turns = [
        ("python3 -q", ""),
        ("import time\ndef f():\n    time.sleep(0.5)\n\n    return 'a\tb'\nprint(1)", "1\n"),
        ("print(f())", "a\tb\n"),
        ("for i in range(2): print(i)", "0\n1\n"),
        ("print('>>> ', end='', flush=True); time.sleep(0.3); print('late')", ">>> late\n"),
        ("print('open', end='')", "open"),
        (&long, "300\n"),
    ];
    converse(&shell, &turns).await?;
    assert_eq!(shell.exec("input('Who? ') * 2", PATIENCE).await?.state, State::NeedsInput);
    assert_eq!(shell.reply("ab", PATIENCE).await?.output, "'abab'\n");
    assert_eq!(shell.exec("exit(6)", PATIENCE).await?.exit_code, Some(6));
    Ok(())
}

async fn a_bare_fish_gives_no_echo_of_a_wrapped_command(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    lab.write(".local/share/fish/generated_completions/keep", "");
    shell.exec("HOME=$PWD fish --no-config", PATIENCE).await?;
    for word in ["x".to_owned(), "x".repeat(200), "日".repeat(30)] {
        let outcome = shell.exec(&format!("echo; echo {word}"), PATIENCE).await?;
        assert_eq!(outcome.output, format!("\n{word}\n"));
    }
    Ok(())
}

async fn an_interrupt_stops_all_lines_of_a_repl_command(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("python3 -q", PATIENCE).await?;
    let command = "import time\nprint('sle' + 'eps'); time.sleep(600)\nprint('went on')";
    let interrupt = async {
        shell.wait_text("sleeps", PATIENCE).await?;
        shell.interrupt().await
    };
    let (stopped, _) = tokio::try_join!(shell.exec(command, PATIENCE), interrupt)?;
    assert!(stopped.unsent_lines == 1 && !stopped.output.contains("went on"), "{stopped:?}");
    Ok(())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_interrupt_tears_no_line_of_a_repl() -> Result<()> {
    let lab = Lab::new(ttydrive::Backend::Pty);
    let shell = lab.shell().await?;
    shell.exec("irb", PATIENCE).await?;
    let command = format!("sleep 600 # {}File.write('torn', '')", " ".repeat(20));
    let interrupt = async {
        while shell.status().await.state == State::Ready {}
        shell.interrupt().await
    };
    tokio::try_join!(shell.exec(&command, Duration::from_secs(1)), interrupt)?;
    shell.wait_text("torn", PATIENCE).await?;
    assert!(shell.screen().text().contains(&command), "{}", shell.screen());
    assert!(!lab.path("torn").exists());
    Ok(())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_interrupt_that_a_repl_ignores_leaves_it_ready() -> Result<()> {
    let lab = Lab::new(ttydrive::Backend::Pty);
    let shell = lab.shell().await?;
    shell.exec("sqlite3", PATIENCE).await?;
    shell.exec("select 1;", PATIENCE).await?;
    shell.interrupt().await?;
    shell.wait_text("^C", PATIENCE).await?;
    assert_eq!(shell.exec("select 2;", PATIENCE).await?.output, "2\n");
    Ok(())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_chain_of_calls_is_one_statement() -> Result<()> {
    let lab = Lab::new(ttydrive::Backend::Pty);
    for (repl, chain) in [
        ("node", "[1, 2]\n  .map(x => x * 2)\n  .at(-1)"),
        ("irb", "[1, 2]\n  .map { _1 * 2 }\n  .last"),
    ] {
        let shell = lab.shell().await?;
        shell.exec(repl, PATIENCE).await?;
        assert_eq!(shell.exec(chain, PATIENCE).await?.output.trim_start_matches("=> "), "4\n");
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_repl_gets_branches_and_strings_as_a_file_has_them() -> Result<()> {
    let lab = Lab::new(ttydrive::Backend::Pty);
    for (repl, source, output) in [
        ("node", "if (true) {\n  1\n}\nelse {\n  2\n}", "1\n"),
        ("irb", "String('a\nb')", "=> \"a\\nb\"\n"),
        ("irb", "begin\n  a = 'a\n'\n  a\nend", "=> \"a\\n\"\n"),
    ] {
        let shell = lab.shell().await?;
        shell.exec(repl, PATIENCE).await?;
        assert_eq!(shell.exec(source, PATIENCE).await?.output, output);
    }
    Ok(())
}

async fn resizes_stop_no_line_of_a_repl_command(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("python3 -q", PATIENCE).await?;
    let command = format!("n = 0\n{}", "n += 1\n".repeat(20));
    let resizes = async {
        for cols in 81..101 {
            shell.resize(ttydrive::Size::new(cols, 24)).await?;
        }
        Ok(())
    };
    assert_eq!(tokio::try_join!(shell.exec(&command, PATIENCE), resizes)?.0.unsent_lines, 0);
    assert_eq!(shell.exec("n", PATIENCE).await?.output, "20\n");
    Ok(())
}

async fn built_in_repls_need_no_teaching(lab: Lab) -> Result<()> {
    lab.write("a.py", "x = 41\n");
    let wrapped = format!("'{}'.size", "x".repeat(100));
    // One of the two has a wide character that does not fit at the end of a row.
    let wide = ["", " "].map(|shift| format!("{shift}'{}'.size", "日".repeat(50)));
    let repls: [(&str, &[(&str, &str)]); 8] = [
        (
            "python3 -c 'import IPython.terminal.debugger as d; d.set_trace()'",
            &[("for i in range(2):\n    print(i)\n\n    x = i\np x", "0\n1\n1\n")],
        ),
        (
            "python3 -m pdb a.py",
            &[("p 6 * 7", "42\n"), ("p __import__('time').sleep(0.3)", "None\n")],
        ),
        (
            "gdb -q",
            &[
                ("print 6 * 7", "$1 = 42\n"),
                ("shell sleep 0.3; echo late\nprint 1", "late\n$2 = 1\n"),
            ],
        ),
        ("lldb", &[("settings show auto-confirm", "auto-confirm (boolean) = false\n")]),
        ("sqlite3", &[("select 6\n* 7;", "42\n"), ("select 'a\tb';", "a\tb\n")]),
        (
            "node",
            &[
                ("await new Promise(r => setTimeout(r, 600, 42))", "42\n"),
                ("[1,\n2].length", "2\n"),
                ("if (1) {\n console.log('| }')\n}", "| }\nundefined\n"),
            ],
        ),
        (
            "ipython3",
            &[
                ("6 * 7", "Out[1]: 42\n"),
                ("def f():\n    return 1", ""),
                ("import time; time.sleep(0.3); print(f())", "1\n"),
            ],
        ),
        (
            "irb",
            &[
                ("6 * 7", "=> 42\n"),
                (&wrapped, "=> 100\n"),
                (&wide[0], "=> 50\n"),
                (&wide[1], "=> 50\n"),
                ("def f\nsleep 0.3\n1\nend\nf", "=> :f\n=> 1\n"),
            ],
        ),
    ];
    // On the last row, editors scroll where they would otherwise move down.
    for ((command, turns), row) in repls.into_iter().flat_map(|it| [(it, 1), (it, 24)]) {
        // With no program's name to go by, Node's `> ` could be any question.
        if command == "node" && kernel_view() == "no-proc" {
            assert_eq!(lab.shell().await?.exec(command, PATIENCE).await?.state, State::NeedsInput);
            continue;
        }
        let shell = lab.shell().await?;
        shell.exec(&format!("seq {row}"), PATIENCE).await?;

        let started = shell.exec(command, PATIENCE).await?;
        assert_eq!(
            (started.state, started.decided_by),
            (State::Ready, DecidedBy::Pattern),
            "{started:?}"
        );
        converse(&shell, turns).await?;
    }
    Ok(())
}

async fn a_repl_may_be_the_program(lab: Lab) -> Result<()> {
    converse(&lab.run(&["python3"]).await?, &[("6 * 7", "42\n")]).await
}

async fn a_repl_with_no_editor_gets_no_unread_answer(lab: Lab) -> Result<()> {
    let script = r"print('\033[6n'); open('go').read()
while True: print(repr(input('>>> ')))";
    gives(&lab.shell().await?, "mkfifo go", "", 0).await?;
    let repl = lab.run(&["python3", "-c", script]).await?;
    repl.wait_text("1R", PATIENCE).await?;
    lab.write("go", "");
    converse(&repl, &[("hi", "'hi'\n")]).await
}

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
