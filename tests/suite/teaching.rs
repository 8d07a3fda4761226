//! REPLs and shells that are not built in.

use ttydrive::Result;

use crate::lab::{Lab, PATIENCE};

conformance!(
    a_script_is_taught_apart_from_its_interpreter,
    a_continuation_prompt_takes_the_next_line,
    a_repl_needs_no_prompt,
    an_answer_on_the_commands_row_is_output,
    a_wrappers_late_prompt_is_waited_for,
    a_command_that_would_be_altered_is_refused_whole,
    another_posix_shell_has_its_name_and_the_usual_codes
);

async fn a_script_is_taught_apart_from_its_interpreter(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    cli.ok("open --hermetic");
    for (runner, extension, source) in [
        ("python3 -u", "py", "while True: print(eval(input('calc> ')))"),
        ("bash", "sh", "while read -p 'calc> ' sum; do echo $((sum)); done"),
    ] {
        for name in ["calc", "other"] {
            lab.write(&format!("{name}.{extension}"), source);
        }
        assert_eq!(cli.run(&format!("exec '{runner} calc.{extension}'")).code, 123);
        assert_eq!(cli.ok("patterns learn"), format!("calc.{extension} ready 'calc> '\n"));
        assert_eq!(cli.ok("exec '6 * 7'"), "42\n");
        cli.ok("open --hermetic --replace");
        assert_eq!(cli.run(&format!("exec '{runner} other.{extension}'")).code, 123);
        cli.ok("open --hermetic --replace");
    }
    Ok(())
}

async fn a_continuation_prompt_takes_the_next_line(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    lab.write("own.py", "import code, sys\nsys.ps1, sys.ps2 = sys.argv[1:]\ncode.interact('')");
    let block = "exec 'for n in 1, 2:\n    print(n)'";
    cli.ok("open --hermetic -- python3 own.py 'own> ' '>> '");
    cli.ok("wait text own>");
    cli.ok("patterns learn");
    assert_eq!(cli.ok(block), "1\n2\n");
    // A question is no continuation, and does not get the next line.
    assert_eq!(cli.json("exec 'input(\"Sure? \")\n1'")["unsent_lines"], 1);

    cli.ok("open --hermetic --replace -- python3 own.py 'own> ' 'more: '");
    assert_eq!(cli.json(block)["unsent_lines"], 1);
    assert_eq!(cli.ok("patterns learn continuation"), "own.py continuation 'more: +'\n");
    cli.fails("exec 1", 125, "not typed");
    assert_eq!(cli.run("reply ' pass'").code, 123);
    cli.ok("reply ''");
    assert_eq!(cli.ok(block), "1\n2\n");

    cli.ok("open --hermetic --replace -- python3 own.py 'own> ' '~~ '");
    assert_eq!(cli.json(block)["unsent_lines"], 1);
    assert!(cli.ok("patterns learn").starts_with("own.py continuation "));
    Ok(())
}

async fn a_command_that_would_be_altered_is_refused_whole(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    cli.ok("open --hermetic");
    cli.ok("exec irb");
    cli.fails("exec 'File.write(\"ran\", 1)\n\"a\tb\".size'", 125, "tab");
    cli.ok("exec exit");
    // Without readline, the kernel holds each line.
    cli.ok("exec 'python3 -q -S -I'");
    let long = "1".repeat(5000);
    cli.fails(&format!("exec 'open(\"ran\", \"w\")\n{long}'"), 125, "4095");
    cli.ok("exec 'raise SystemExit'");
    assert_eq!(cli.ok("exec ls"), "");

    // Here the first line takes the editor away, so the second fails only at its turn.
    let source = "import readline, sys\ninput('own> ')\nprint('ran')\n\
        print(end='own> ', flush=True)\nsys.stdin.readline()";
    lab.write("own.py", source);
    cli.run("exec 'python3 own.py'");
    cli.ok("patterns learn");
    let partial = cli.json(&format!("exec 'one\n{long}'"));
    assert_eq!((&partial["output"], &partial["unsent_lines"]), (&"ran\n".into(), &1.into()));
    Ok(())
}

async fn a_repl_needs_no_prompt(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    cli.ok("open --hermetic");
    assert_eq!(cli.run("exec 'bc -q'").code, 123);
    assert_eq!(cli.ok("patterns learn"), "bc ready '^$'\n");
    for (command, output) in [
        ("x = 6", ""),
        ("x * 7", "42\n"),
        ("define f(n) {\nreturn n + 1\n}\nf(1)\nf(2)", "2\n3\n"),
        ("for (i = 0; i < 500000; i++) x += 1; x", "500006\n"),
        ("print 5", "5"),
        ("7", "7\n"),
    ] {
        assert_eq!(cli.ok(&format!("exec '{command}'")), output, "{command}");
    }
    cli.ok("exec quit");
    assert_eq!(cli.run("exec --timeout 100ms 'sleep 100'").code, 124);
    assert!(cli.run("patterns learn").stderr.contains("no prompt"));
    Ok(())
}

async fn an_answer_on_the_commands_row_is_output(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    cli.ok("open --hermetic");
    assert_eq!(cli.run("exec gforth").code, 123);
    cli.ok("patterns learn");
    assert_eq!(cli.ok("exec '6 7 * .'"), "42  ok\n");
    assert_eq!(cli.ok("exec '1 . cr 2 .'"), "1 \n2  ok\n");
    Ok(())
}

async fn a_wrappers_late_prompt_is_waited_for(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    cli.ok("open --hermetic");
    assert_eq!(cli.run("exec 'rlwrap --no-warnings -S \"x> \" sed -u s/a/b/'").code, 123);
    assert_eq!(cli.ok("patterns learn"), "sed ready 'x> '\n");
    for _ in 0..5 {
        assert_eq!(cli.ok("exec banana"), "bbnana\n");
    }
    Ok(())
}

async fn another_posix_shell_has_its_name_and_the_usual_codes(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("PS1='$ ' ksh93", PATIENCE).await?;
    shell.integrate(PATIENCE).await?;
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let killed = shell.exec(&format!("/bin/sh -c 'kill -s {signal} $$'"), PATIENCE).await?;
        assert_eq!((killed.exit_code, killed.foreground.as_deref()), (Some(code), Some("ksh93")));
    }
    Ok(())
}
