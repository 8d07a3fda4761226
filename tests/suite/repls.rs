//! Commands at the prompts of REPLs.

use std::time::Duration;

use ttydrive::{DecidedBy, Result, Session, State};

use crate::exec::gives;
use crate::lab::{Lab, PATIENCE, kernel_view};

conformance!(
    python_replies_are_exact,
    built_in_repls_need_no_teaching,
    resizes_stop_no_line_of_a_repl_command,
    an_interrupt_stops_all_lines_of_a_repl_command,
    a_bare_fish_gives_no_echo_of_a_wrapped_command,
    a_repl_may_be_the_program,
    what_came_before_is_no_part_of_a_repls_result,
    a_repl_with_no_editor_gets_no_unread_answer,
);

pub async fn converse(session: &Session, turns: &[(&str, &str)]) -> Result<()> {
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
    lab.write("readline.rb", "require 'reline'; Readline = Reline");
    for (repl, source, output) in [
        ("node", "if (true) {\n  1\n}\nelse {\n  2\n}", "1\n"),
        ("node", "9\n  /* a */\n  -5", "4\n"),
        ("node", "a = /'/ // b\n  .source\na + `\n\tc\nd`", "\"'\\n\\tc\\nd\"\n"),
        ("irb", "%w[\n  a #b\n  .c\n]\n  .join('-')", "=> \"a-#b-.c\"\n"),
        ("irb", "<<~A\n  b\nA\n  .strip", "=> \"b\"\n"),
        ("irb --simple-prompt", "a = 4 / 2\nif a\n  a\nend", "=> 2\n"),
        ("irb --nomultiline", "a = 4 / 2\na + 1", "=> 2\n=> 3\n"),
        // This is the editor that newer Rubies have for a single line.
        ("RUBYLIB=. irb --nomultiline", "a = 4 / 2\na + 1", "=> 2\n=> 3\n"),
        ("irb", "String('a\nb')", "=> \"a\\nb\"\n"),
        ("irb", "begin\n  a = 'a\n'\n  a\nend", "=> \"a\\n\"\n"),
    ] {
        let shell = lab.shell().await?;
        shell.exec(repl, PATIENCE).await?;
        assert_eq!(shell.exec(source, PATIENCE).await?.output, output);
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_callback_may_print_behind_the_prompt() -> Result<()> {
    let lab = Lab::new(ttydrive::Backend::Pty);
    let node = lab.run(&["node"]).await?;
    for _ in 0..5 {
        let lines = "void Promise.resolve('late').then(console.log)\n6 * 7";
        let outcome = node.exec(lines, PATIENCE).await?;
        assert_eq!((outcome.state, outcome.unsent_lines), (State::Ready, 0));
        assert!(outcome.output.ends_with("42\n") && !outcome.output.contains('>'), "{outcome:?}");
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_interrupt_between_two_lines_leaves_a_repl_ready() -> Result<()> {
    let lab = Lab::new(ttydrive::Backend::Pty);
    let (sqlite, lines) = (lab.run(&["sqlite3"]).await?, "select 1;\n".repeat(50_000));
    sqlite.wait_ready(PATIENCE).await?;
    sqlite.interrupt().await?;
    for _ in 0..10 {
        let start = sqlite.offset();
        let interrupt = async {
            while sqlite.offset() < start + 200 {
                tokio::task::yield_now().await;
            }
            sqlite.interrupt().await
        };
        let (outcome, _) = tokio::try_join!(sqlite.exec(&lines, PATIENCE), interrupt)?;
        assert!(outcome.state == State::Ready && outcome.unsent_lines > 0, "{}", sqlite.screen());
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

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_repl_that_paints_its_answer_gives_its_screen() -> Result<()> {
    let lab = Lab::new(ttydrive::Backend::Pty);
    let gdb = lab.run(&["gdb", "-q"]).await?;
    gdb.exec("tui enable", PATIENCE).await?;
    let screen = gdb.exec("print 6 * 7", PATIENCE).await?.screen;
    assert!(screen.as_ref().is_some_and(|it| it.contains("$1 = 42")), "{screen:?}");
    Ok(())
}
