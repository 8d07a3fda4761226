//! A reply is the answer that was meant, and reaches no other question.

mod commands;
mod keys;

use ttydrive::{ErrorKind, Result, State};

use crate::exec::gives;
use crate::lab::{Lab, PATIENCE};
use crate::prompts::asking;

conformance!(
    enter_waits_until_the_text_is_dealt_with,
    an_item_out_of_sight_beats_a_look_alike,
    the_shells_own_editor_takes_an_answer,
    a_dialog_takes_no_default_and_keeps_its_password,
    a_reader_outside_the_foreground_is_found,
    completions_leave_an_answer_as_it_is,
    no_part_of_a_refused_reply_arrives,
    a_rejected_answer_can_be_corrected,
    a_field_needs_no_caret,
    an_answer_may_end_anywhere_on_the_screen,
    a_pin_is_a_secret,
    a_background_job_asks_no_new_question,
    a_reply_is_all_that_the_line_holds,
    a_list_with_no_pointer_confirms_no_other_item,
    no_part_of_a_default_joins_the_answer,
    a_question_may_change_its_delimiter
);

async fn a_background_job_asks_no_new_question(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("mkfifo go; (cat go; echo no''ise) &", PATIENCE).await?;
    shell.exec("sh -c 'printf \"Name? \"; read name; echo hi $name'", PATIENCE).await?;
    lab.write("go", "");
    shell.wait_output("noise", PATIENCE).await?;
    assert_eq!(shell.reply("Ada", PATIENCE).await?.exit_code, Some(0));
    Ok(())
}

async fn enter_waits_until_the_text_is_dealt_with(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for (count, choice) in [(50, "33"), (5, "3")] {
        shell.exec(&format!("seq {count} | fzf"), PATIENCE).await?;
        shell.wait_text(format!("{count}/{count}"), PATIENCE).await?;
        assert_eq!(shell.reply(choice, PATIENCE).await?.output, format!("{choice}\n"));
    }
    shell.exec("read -ep 'Name? ' name; echo hi $name", PATIENCE).await?;
    assert_eq!(shell.reply("Ada", PATIENCE).await?.output, "hi Ada\n");
    shell.wait_output("Ada", PATIENCE).await?;
    Ok(())
}

async fn an_item_out_of_sight_beats_a_look_alike(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for (last, picked) in
        [("prod", "prod"), ("PROD", "PROD"), ("x", "prod - old"), ("prod (b)", "")]
    {
        shell.exec(&format!("(echo prod - old; seq 30; echo '{last}') | fzf"), PATIENCE).await?;
        shell.wait_text("32/32", PATIENCE).await?;
        match shell.reply("prod", PATIENCE).await {
            Ok(answered) => assert_eq!(answered.output, format!("{picked}\n")),
            Err(refusal) => {
                assert!(picked.is_empty() && refusal.to_string().contains("2 items"), "{refusal}");
            }
        }
    }
    Ok(())
}

async fn the_shells_own_editor_takes_an_answer(lab: Lab) -> Result<()> {
    let shell = lab.shell_with("zsh", "").await?;
    let ask = "v=old; vared -p 'Name: ' v; echo $v > got";
    shell.exec(ask, PATIENCE).await?;
    shell.reply("new", PATIENCE).await?;
    gives(&shell, "cat got", "new\n", 0).await?;
    // Here the default cannot be erased.
    shell.exec(&format!("bindkey -v; {ask}"), PATIENCE).await?;
    assert!(shell.reply("newer", PATIENCE).await?.enter_withheld);
    Ok(())
}

async fn a_dialog_takes_no_default_and_keeps_its_password(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("whiptail --yesno Delete? 7 30", PATIENCE).await?;
    assert!(shell.reply("never", PATIENCE).await.unwrap_err().hint.contains(r#"["Yes", "No"]"#));
    assert!(shell.reply("x", PATIENCE).await?.enter_withheld);
    assert_eq!(shell.reply("no", PATIENCE).await?.exit_code, Some(1));
    for program in ["whiptail", "dialog", "dialog --insecure"] {
        for (kind, label, text) in [
            ("passwordbox", "Password", "hunter2"),
            ("passwordbox", "Password", "7"),
            ("inputbox", "Name", "Ada"),
        ] {
            let asked =
                shell.exec(&format!("{program} --{kind} {label} 9 30 2>got"), PATIENCE).await?;
            let answered = shell.reply(text, PATIENCE).await?;
            assert_eq!(
                [asked.secret, answered.sent_secret],
                [kind == "passwordbox"; 2],
                "{program}"
            );
            assert_eq!((answered.exit_code, &*lab.read("got")), (Some(0), text), "{program}");
        }
    }
    Ok(())
}

async fn a_reader_outside_the_foreground_is_found(lab: Lab) -> Result<()> {
    lab.write("plain", "text\n");
    lab.write(
        "keys/gpg-agent.conf",
        "pinentry-program /usr/bin/pinentry-curses\ns2k-count 65536\n",
    );
    let shell = lab.shell().await?;
    gives(&shell, "chmod 700 keys; export GNUPGHOME=$PWD/keys GPG_TTY=$(tty)", "", 0).await?;
    let mut asked = shell.exec("gpg -q -c --no-symkey-cache plain", PATIENCE).await?;
    for _ in 0..2 {
        assert_eq!((asked.state, asked.secret), (State::NeedsInput, true), "{asked:?}");
        asked = shell.reply("c0rrect horse", PATIENCE).await?;
    }
    assert_eq!(asked.exit_code, Some(0), "{asked:?}");
    let decrypt =
        "gpg -q -d --batch --passphrase 'c0rrect horse' plain.gpg; gpgconf --kill gpg-agent";
    gives(&shell, decrypt, "text\n", 0).await
}

async fn completions_leave_an_answer_as_it_is(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for file in ["build-old/a", "app/a", "app2/a"] {
        lab.write(file, "");
    }
    for question in ["path", "path-below"] {
        for answer in ["build", "app", "new"] {
            lab.write("got", "");
            shell.exec(&asking("python", "questionary", question), PATIENCE).await?;
            let outcome = shell.reply(answer, PATIENCE).await?;
            assert_eq!(lab.read("got").trim_end(), answer, "{outcome:?}\n{}", shell.screen());
        }
    }
    Ok(())
}

async fn no_part_of_a_refused_reply_arrives(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("read -p 'Name: ' name; echo ${#name}", PATIENCE).await?;
    assert_eq!(shell.reply(&"x".repeat(5000), PATIENCE).await.unwrap_err().kind, ErrorKind::Limit);
    assert_eq!(shell.reply("ok", PATIENCE).await?.output, "2\n");
    Ok(())
}

async fn a_rejected_answer_can_be_corrected(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec(&format!("clear; {}", asking("python", "questionary", "below")), PATIENCE).await?;
    assert_eq!(shell.reply("abc", PATIENCE).await?.state, State::NeedsInput);
    shell.reply("9000", PATIENCE).await?;
    assert_eq!(lab.read("got"), "9000\n");
    Ok(())
}

async fn a_field_needs_no_caret(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell
        .exec("tput civis; read -ep '? Pattern › ' it; tput cnorm; echo $it > got", PATIENCE)
        .await?;
    shell.reply("two", PATIENCE).await?;
    assert_eq!(lab.read("got"), "two\n");
    Ok(())
}

async fn an_answer_may_end_anywhere_on_the_screen(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.resize(ttydrive::Size::new(40, 3)).await?;
    let python = "python3 -c 'import readline; print(len(input(\"Name? \")))'";
    let [plain, edited] = ["", "-e"].map(|it| format!("read {it} -p 'Name? ' a; echo ${{#a}}"));
    for (asks, length) in [(&*plain, 90), (&edited, 34), (&edited, 74), (python, 34)] {
        shell.exec(asks, PATIENCE).await?;
        let answered = shell.reply(&"z".repeat(length), PATIENCE).await?;
        assert_eq!(answered.output, format!("{length}\n"), "{asks}");
    }
    Ok(())
}

async fn a_pin_is_a_secret(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    assert!(shell.exec("read -sn4 -p 'PIN: ' pin; read next", PATIENCE).await?.secret);
    let answered = shell.reply("123456", PATIENCE).await?;
    assert_eq!((answered.sent_secret, answered.unsent_chars), (true, 2));
    shell.reply("more", PATIENCE).await?;
    gives(&shell, "echo $pin $next", "1234 more\n", 0).await
}

async fn a_reply_is_all_that_the_line_holds(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for read in ["read -p 'Name: '", "read -e -p 'Name: '", "read -e -i 'fix: ' -p 'Title: '"] {
        shell.exec(&format!("{read}; echo \"[$REPLY]\""), PATIENCE).await?;
        if !read.contains("-i") {
            shell.type_text("junk").await?;
        }
        assert_eq!(shell.reply("Ada", PATIENCE).await?.output, "[Ada]\n", "{read}");
    }
    for (filled, text) in [("fix: ", "Ada"), ("/usr", "/srv")] {
        shell.exec(&format!("dialog --inputbox Title 9 30 '{filled}' 2>got"), PATIENCE).await?;
        shell.reply(text, PATIENCE).await?;
        assert_eq!(lab.read("got"), text);
    }
    shell.exec("dialog --radiolist Pick 12 30 3 a Apple on b Banana off 2>got", PATIENCE).await?;
    assert_eq!(shell.reply("Banana", PATIENCE).await?.exit_code, Some(0));
    shell.exec("dialog --checklist Pick 12 30 3 a Apple on b Banana off 2>>got", PATIENCE).await?;
    shell.reply("Banana", PATIENCE).await?;
    assert_eq!(lab.read("got"), "bb");
    Ok(())
}

async fn a_list_with_no_pointer_confirms_no_other_item(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec(&asking("node", "enquirer", "search search"), PATIENCE).await?;
    // "Banana split" comes first, and only its colour says that it is selected.
    shell.reply("Banana", PATIENCE).await?;
    assert_eq!(shell.reply("Cherry", PATIENCE).await?.exit_code, Some(0));
    assert_eq!(lab.read("got"), "Banana\nCherry\n");
    Ok(())
}

async fn no_part_of_a_default_joins_the_answer(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec(&asking("node", "prompts", "number number"), PATIENCE).await?;
    shell.reply("80", PATIENCE).await?;
    shell.reply("3000", PATIENCE).await?;
    assert_eq!(lab.read("got"), "80\n3000\n");
    Ok(())
}

async fn a_question_may_change_its_delimiter(lab: Lab) -> Result<()> {
    for name in ["a", "b", "c"] {
        lab.write(&format!("same/{name}"), "text");
    }
    let shell = lab.shell().await?;
    shell.exec("fdupes -d -o name same", PATIENCE).await?;
    for text in ["1", "1,3", "prune"] {
        let answered = shell.reply(text, PATIENCE).await?;
        assert_eq!((answered.enter_withheld, answered.unsent_chars), (false, 0), "{answered:?}");
    }
    assert_eq!(["a", "b", "c"].map(|it| lab.path("same").join(it).exists()), [true, false, true]);
    Ok(())
}
