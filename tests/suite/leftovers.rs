//! What a program leaves of a reply answers no other question, and is no command.

use std::time::Duration;

use ttydrive::{Result, State};

use crate::exec::gives;
use crate::lab::{Lab, PATIENCE};

in_every_shell!(a_reader_of_one_byte_gets_no_more, what_a_question_leaves_unread_is_thrown_away);

async fn a_reader_of_one_byte_gets_no_more(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    lab.write("one.sh", "printf 'Continue? '; head -c1 > got");
    lab.write("two.sh", "sh one.sh; printf 'Delete? '; read a; echo \"<$a>\"");
    shell.exec("sh one.sh", PATIENCE).await?;
    let answered = shell.reply("y touch bad", PATIENCE).await?;
    assert_eq!((answered.exit_code, answered.unsent_chars), (Some(0), 10), "{answered:?}");
    gives(&shell, "cat got; ls", "ygot  one.sh  two.sh\n", 0).await?;

    shell.exec("sh two.sh", PATIENCE).await?;
    assert_eq!(shell.reply("y", PATIENCE).await?.state, State::NeedsInput);
    assert_eq!(shell.reply("no, é", PATIENCE).await?.output, "<no, é>\n");
    Ok(())
}

async fn what_a_question_leaves_unread_is_thrown_away(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    // It gives up as the line comes in, like a question whose time runs out just then.
    lab.write(
        "ask.py",
        "import select\nprint('Name? ', end='', flush=True)\nselect.select([0], [], [])",
    );
    // dash gets one line and several in different ways.
    for command in ["python3 ask.py", "true\npython3 ask.py"] {
        assert_eq!(shell.exec(command, PATIENCE).await?.state, State::NeedsInput);
        let unread = shell.reply("touch bad", PATIENCE).await?;
        assert_eq!((unread.exit_code, unread.unsent_chars), (Some(0), 9), "{unread:?}");
        gives(&shell, "ls", "ask.py\n", 0).await?;
    }

    // So is the start of a reply that goes in byte by byte, and whose question ends meanwhile.
    lab.write(
        "byte.py",
        "import os, select\nos.write(1, b'Name? ')\nos.read(0, 1)\nselect.select([0], [], [])",
    );
    assert_eq!(shell.exec("python3 byte.py", PATIENCE).await?.state, State::NeedsInput);
    assert_eq!(shell.reply("Ada", PATIENCE).await?.exit_code, Some(0));
    gives(&shell, "echo ok", "ok\n", 0).await?;

    // What is typed ahead after a reply that was read is still meant for the shell.
    lab.write("slow.sh", "read a; until test -e go; do sleep 0.01; done");
    shell.exec("true\nsh slow.sh", PATIENCE).await?;
    shell.reply("x", Duration::ZERO).await?;
    shell.type_text("echo ahead | tr a A\r").await?;
    shell.sync().await?;
    lab.write("go", "");
    shell.wait_text("AheAd", PATIENCE).await.map(drop)
}

mod programs {
    use rustix::process::Signal;
    use ttydrive::ErrorKind;

    use super::*;
    use crate::lab::eventually;

    conformance!(
        defaults_that_do_not_show_are_replaced,
        unmarked_shells_take_no_reply,
        a_question_that_times_out_passes_no_answer_on,
        output_is_whole_and_alone,
        a_question_on_the_last_row_is_the_one_that_is_answered,
        a_question_that_an_interrupt_brings_ends_a_wait
    );

    async fn defaults_that_do_not_show_are_replaced(lab: Lab) -> Result<()> {
        let shell = lab.shell().await?;
        for command in [
            "dialog --passwordbox Password 8 40 old 2> got",
            "whiptail --inputbox URL 8 40 https://example.invalid/a/rather/long/default/path 2> got",
        ] {
            shell.exec(command, PATIENCE).await?;
            let answered = shell.reply("new", PATIENCE).await?;
            assert_eq!(answered.exit_code, Some(0), "{answered:?}");
            assert_eq!(lab.read("got"), "new");
        }
        Ok(())
    }

    async fn a_question_that_times_out_passes_no_answer_on(lab: Lab) -> Result<()> {
        let shell = lab.shell().await?;
        // The signal stands for the first question's time running out.
        let script = "import os, signal\nopen('pid', 'w').write(str(os.getpid()))\n\
            signal.signal(signal.SIGUSR1, signal.default_int_handler)\n\
            try: input('Keep backups? ')\nexcept KeyboardInterrupt: pass\n\
            print(repr(input('\\nDelete all? ')))";
        lab.write("ask.py", script);
        let time_out = || crate::lab::signal(lab.read("pid").parse().unwrap(), Signal::USR1);

        shell.exec("python3 ask.py", PATIENCE).await?;
        time_out();
        eventually("it asks anew", || shell.screen().text().ends_with("Delete all?"));
        assert_eq!(shell.reply("yes", PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
        assert_eq!(shell.reply("no", PATIENCE).await?.output, "'no'\n");

        shell.exec("clear; python3 ask.py", PATIENCE).await?;
        let in_the_pause =
            async { shell.wait_text("backups? yes", PATIENCE).await.map(|_| time_out()) };
        let (paced, waited) =
            tokio::join!(shell.reply_paced("yes", Duration::from_secs(3), PATIENCE), in_the_pause);
        assert_eq!(waited.and(paced)?.unsent_chars, 3);
        assert_eq!(shell.reply("", PATIENCE).await?.output, "''\n");

        // The next question may follow on the same row, or leave the cursor on an empty one.
        for (next, shown) in [
            ("Delete all? ", "? Delete all?"),
            ("\\nName one\\n", "Name one"),
            ("\\nFile b\\nKeep backups? ", "b\nKeep backups?"),
        ] {
            lab.write("ask.py", script.replace("\\nDelete all? ", next));
            shell.exec("clear; python3 ask.py", PATIENCE).await?;
            time_out();
            eventually("it asks anew", || shell.screen().text().ends_with(shown));
            assert_eq!(shell.reply("yes", PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
            assert_eq!(shell.reply("no", PATIENCE).await?.output, "'no'\n");
        }

        // Or only a digit, the line above or the dialog's process tells them apart.
        for (question, shown) in [
            ("echo; printf \"Wipe sda$1? \"; read a", "sda2?"),
            ("echo; echo File: f$1; printf 'Delete? '; read a", "f2\nDelete?"),
            ("exec dialog --yesno \"Delete $1?\" 8 30", "Delete 2?"),
        ] {
            lab.write("one.sh", format!("echo $$ > pid; {question}"));
            shell.exec("clear; sh one.sh 1; sh one.sh 2", PATIENCE).await?;
            crate::lab::signal(lab.read("pid").trim().parse().unwrap(), Signal::TERM);
            eventually("it asks anew", || shell.screen().text().contains(shown));
            assert_eq!(shell.reply("yes", PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
            assert_eq!(shell.reply("yes", PATIENCE).await?.exit_code, Some(0));
        }

        shell.exec("read -ep 'Row: ' a", PATIENCE).await?;
        assert_eq!(shell.reply("a\tb", PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
        Ok(())
    }

    async fn a_question_on_the_last_row_is_the_one_that_is_answered(lab: Lab) -> Result<()> {
        let shell = lab.shell().await?;
        let script = "import curses\ndef main(window):\n curses.curs_set(0)\n \
            window.addstr(2, 1, 'yes', curses.A_REVERSE)\n window.addstr(3, 1, 'no')\n \
            window.addstr(23, 0, 'Remove it? [Esc cancels]')\n \
            print(window.getkey(), file=open('got', 'w'))\ncurses.wrapper(main)";
        lab.write("ask.py", script);
        shell.exec("python3 ask.py", PATIENCE).await?;
        shell.wait_text("cancels", PATIENCE).await?;
        for refused in [shell.reply("no", PATIENCE).await, shell.choose(&["no"], PATIENCE).await] {
            assert!(refused.unwrap_err().message.contains("single key"));
        }
        assert_eq!(shell.reply("x", PATIENCE).await?.exit_code, Some(0));
        assert_eq!(lab.read("got"), "x\n");

        lab.write(
            "ask.vim",
            "redraw\ncall writefile([input('Write file: ', '/old/')], 'got')\nquit",
        );
        for name in ["new.txt", "/new/name"] {
            shell.exec("vim -n -u NONE -N", PATIENCE).await?;
            shell.type_text(":source ask.vim\n").await?;
            shell.wait_text("Write file: /old/", PATIENCE).await?;
            shell.reply(name, PATIENCE).await?;
            shell.wait_ready(PATIENCE).await?;
            assert_eq!(lab.read("got"), format!("{name}\n"));
        }
        Ok(())
    }

    async fn a_question_that_an_interrupt_brings_ends_a_wait(lab: Lab) -> Result<()> {
        let shell = lab.shell().await?;
        let script = "import time\ntry:\n print('working')\n time.sleep(999)\n\
            except KeyboardInterrupt: input('Action? ')";
        lab.write("ask.py", script);
        shell.exec_until("python3 ask.py", "working", PATIENCE).await?;
        shell.interrupt().await?;
        assert_eq!(shell.wait_ready(PATIENCE).await?.state, State::NeedsInput);
        Ok(())
    }

    async fn unmarked_shells_take_no_reply(lab: Lab) -> Result<()> {
        for commands in [&["env PS1='what? ' dash"][..], &["bash --norc", "echo 'open"]] {
            let shell = lab.shell().await?;
            for command in commands {
                _ = shell.exec(command, PATIENCE).await;
            }
            let refusal = shell.reply("'; touch bad", PATIENCE).await.unwrap_err();
            assert_eq!(refusal.kind, ErrorKind::Refused, "{refusal:?}");
        }
        // Nor does one that a key has started, and at whose prompt something has been typed.
        let shell = lab.shell().await?;
        shell.exec("sh -c 'read a; PS1=\"sub$ \" exec bash --norc'", PATIENCE).await?;
        shell.press("Enter").await?;
        shell.wait_text("sub$", PATIENCE).await?;
        shell.type_text("x").await?;
        assert_eq!(shell.reply("touch bad", PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
        Ok(())
    }

    async fn output_is_whole_and_alone(lab: Lab) -> Result<()> {
        let shell = lab.shell().await?;
        let asked = shell.exec(r#"fish -c 'read -P "Name: " a; echo got=$a'"#, PATIENCE).await?;
        assert_eq!(asked.state, State::NeedsInput);
        assert_eq!(shell.reply("hello", PATIENCE).await?.output, "got=hello\n");

        shell.exec("busybox sh", PATIENCE).await?;
        let long = "x".repeat(200);
        assert_eq!(shell.exec(&format!("echo {long}"), PATIENCE).await?.output, long + "\n");
        Ok(())
    }
}
