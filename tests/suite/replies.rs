//! A reply is the answer that was meant, and reaches no other question.

use ttydrive::{Result, State};

use crate::exec::gives;
use crate::lab::{Lab, PATIENCE};
use crate::prompts::asking;

conformance!(
    no_part_of_a_default_joins_the_answer,
    a_list_with_no_pointer_confirms_no_other_item,
    the_rest_of_a_command_is_no_question,
    a_single_key_gets_no_enter,
    enter_waits_until_the_text_is_dealt_with,
    a_word_stops_where_its_question_ends,
    a_word_is_not_tried_on_a_reader_of_one_key,
    a_dialog_takes_no_default_and_keeps_its_password,
    a_reader_outside_the_foreground_is_found,
    a_pin_is_a_secret,
    completions_leave_an_answer_as_it_is,
    a_rejected_answer_can_be_corrected,
    a_pager_searches,
    an_answer_may_end_anywhere_on_the_screen,
    an_editor_that_draws_its_caret_shows_no_menu,
    a_first_question_is_waited_for_and_may_wrap_its_keys,
    a_field_needs_no_caret,
    a_word_is_never_taken_for_another_items_key,
    a_label_from_a_programs_help_becomes_its_key,
    no_shell_runs_a_reply,
    a_question_may_change_its_delimiter,
    a_key_left_in_a_field_is_reported,
    a_question_of_several_rows_has_keys_of_several_letters,
    a_list_above_a_bare_sign_takes_labels,
    an_editor_gets_no_word_as_commands,
    a_reply_is_all_that_the_line_holds,
    an_item_out_of_sight_beats_a_look_alike,
    an_unmarked_prompt_after_a_menu_is_no_question,
    the_shells_own_editor_takes_an_answer
);

async fn a_single_key_gets_no_enter(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("read -n1 -p 'One? ' a; echo; read -ep 'Two? ' b; echo $a$b", PATIENCE).await?;
    assert_eq!(shell.reply("y", PATIENCE).await?.output, "Two? ");
    assert_eq!(shell.reply("n", PATIENCE).await?.output, "yn\n");
    for first in ["read -n1 -p 'One? ' a", "read -sn1 -p 'One? ' a"] {
        for second in ["read -p 'Two? ' b", "read -sn1 -p 'Two? ' b", "read b", "read -sn1 b"] {
            shell.exec(&format!("{first}; {second}; echo $a$b"), PATIENCE).await?;
            assert_eq!(shell.reply("y", PATIENCE).await?.state, State::NeedsInput, "{second}");
            assert!(shell.reply("n", PATIENCE).await?.output.ends_with("yn\n"), "{second}");
        }
    }
    for read in ["read -n1", "read -sn1"] {
        shell.exec(&format!("{read} key; echo pressed $key"), PATIENCE).await?;
        assert_eq!(shell.reply("y", PATIENCE).await?.output, "pressed y\n");
    }
    shell.exec("head -1 > /dev/null", PATIENCE).await?;
    assert_eq!(shell.reply("not output", PATIENCE).await?.output, "");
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

async fn an_unmarked_prompt_after_a_menu_is_no_question(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("bash --norc", PATIENCE).await?;
    shell.exec("seq 3 | fzf > got", PATIENCE).await?;
    shell.wait_text("3/3", PATIENCE).await?;
    assert_eq!(shell.reply("2", PATIENCE).await?.state, State::Ready);
    assert!(shell.reply("touch ran", PATIENCE).await.is_err());
    let over_leftovers = r"printf 'what a menu has left behind\r'";
    assert_eq!(shell.exec(over_leftovers, PATIENCE).await?.state, State::Ready);
    assert!(shell.reply("touch ran", PATIENCE).await.is_err());
    shell.interrupt().await?;
    assert_eq!(shell.exec("cat got; ls ran 2>&-", PATIENCE).await?.output, "2\n");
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

async fn a_word_is_not_tried_on_a_reader_of_one_key(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for asks in [
        "read -n1 -p 'Revert? [ynW...] '",
        "read -sn1 -p 'Revert all? '",
        "read -n1 -p 'What now [oaq]? '",
        "stty -icrnl; read -sn1 -p 'Shall I revert it? '",
    ] {
        shell.exec(&format!("{asks} key; stty icrnl; echo [$key]"), PATIENCE).await?;
        assert!(shell.reply("abort", PATIENCE).await.unwrap_err().message.contains("single key"));
        assert!(shell.reply("q", PATIENCE).await?.output.ends_with("[q]\n"));
    }
    lab.write("a.log", "");
    lab.write("b.log", "");
    shell.exec("git init -q; git clean -i '*.log'", PATIENCE).await?;
    for label in ["select by numbers", "b.log"] {
        shell.choose(&[label], PATIENCE).await?;
    }
    shell.reply("", PATIENCE).await?;
    assert_eq!(shell.choose(&["clean"], PATIENCE).await?.output, "Removing b.log\n");
    Ok(())
}

async fn a_word_stops_where_its_question_ends(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for (first, word, unsent) in [
        ("read -n1 -p 'A? '", "yes", 2),
        ("read -sn1 -p 'A? '", "yes", 2),
        ("read -n2 -p 'A? '", "12", 0),
        ("dialog --yesno A 7 30", "no", 0),
    ] {
        for second in ["read -p 'B? ' b", "read -n1 -p 'B? ' b", "read -sn1 -p 'B? ' b"] {
            shell.exec(&format!("{first}; {second}; echo [$b]"), PATIENCE).await?;
            let answered = shell.reply(word, PATIENCE).await?;
            let got = (answered.state, answered.unsent_chars);
            assert_eq!(got, (State::NeedsInput, unsent), "{first}; {second}");
            assert!(shell.reply("b", PATIENCE).await?.output.ends_with("[b]\n"));
        }
    }
    shell.exec("read -n1 -p 'Key: '; sleep 0.1", PATIENCE).await?;
    assert_eq!(shell.reply("ytouch ran", PATIENCE).await?.state, State::Ready);
    gives(&shell, "test -e ran", "", 1).await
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

async fn a_rejected_answer_can_be_corrected(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec(&format!("clear; {}", asking("python", "questionary", "below")), PATIENCE).await?;
    assert_eq!(shell.reply("abc", PATIENCE).await?.state, State::NeedsInput);
    shell.reply("9000", PATIENCE).await?;
    assert_eq!(lab.read("got"), "9000\n");
    Ok(())
}

async fn a_first_question_is_waited_for_and_may_wrap_its_keys(lab: Lab) -> Result<()> {
    let question = "Edit?  do[n]e  [l]ocation\n[a]larm  [u]rl: ";
    let app = lab.sh(&format!("sleep 0.8; printf '{question}'; read key; echo $key > got")).await?;
    app.reply("location", PATIENCE).await?;
    assert_eq!(lab.read("got"), "l\n");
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

async fn an_editor_that_draws_its_caret_shows_no_menu(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for text in ["a\nb\nc\n".to_owned(), "a.txt\ndata.txt\n".repeat(20)] {
        lab.write("list", &text);
        let opened = shell.exec("vis list", PATIENCE).await?;
        assert!(opened.menu.is_none() && opened.screen.is_some(), "{opened:?}");
        assert!(shell.reply("dd", PATIENCE).await.is_err());
        shell.type_text(":wq\n").await?;
        shell.wait_ready(PATIENCE).await?;
        assert_eq!(lab.read("list"), text);
    }
    shell.exec("vim -u NONE new", PATIENCE).await?;
    shell.type_text("ihello").await?;
    assert!(shell.reply(":wq", PATIENCE).await.unwrap_err().message.contains("taken back"));
    shell.press("Escape").await?;
    shell.reply(":wq", PATIENCE).await?;
    assert_eq!(lab.read("new"), "hello\n");
    lab.write("list", "a\n");
    shell.exec("vis list", PATIENCE).await?;
    assert_eq!(shell.reply(":q", PATIENCE).await?.exit_code, Some(0));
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

async fn a_pager_searches(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("seq -f 'this is line %g.' 500 > text; more text", PATIENCE).await?;
    shell.reply("/300", PATIENCE).await?;
    shell.wait_text("line 300.", PATIENCE).await?;
    shell.reply("q", PATIENCE).await?;
    shell.exec("less -P 'Page 1 (press h for help or q to quit)' text", PATIENCE).await?;
    shell.reply("/400", PATIENCE).await?;
    shell.wait_text("line 400.", PATIENCE).await.map(drop)
}

async fn a_pin_is_a_secret(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    assert!(shell.exec("read -sn4 -p 'PIN: ' pin; read next", PATIENCE).await?.secret);
    let answered = shell.reply("123456", PATIENCE).await?;
    assert_eq!((answered.sent_secret, answered.unsent_chars), (true, 2));
    shell.reply("more", PATIENCE).await?;
    gives(&shell, "echo $pin $next", "1234 more\n", 0).await
}

async fn a_word_is_never_taken_for_another_items_key(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let list = "echo 'a) Delete everything'; echo 'b) Abort'";
    for (ask, refused, text, got) in [
        (&*format!("{list}; read -n1 -p 'Choice: '"), "about", "Abort", "b"),
        (&format!("{list}; read -n1 -p 'Well? '"), "Abort", "b", "b"),
        ("read -n1 -p 'Overwrite? [y/n/a] '", "abort", "no", "n"),
        ("read -n1 -p 'Fix<y>? '", "abort", "no", "n"),
        ("read -n1 -p '(Y)es, Save (A)ll, (D)iscard it: '", "abort", "Discard it", "D"),
        ("read -n1 -p '[a]ll or [s]kip? '", "abort", "skip", "s"),
        ("read -n1 -p '(d)elete, d(i)ff, (v)iew data? '", "data", "diff", "i"),
        ("read -n1 -p '[a]bort, [n]ext, [A]ll? '", "no", "all", "A"),
    ] {
        shell.exec(&format!("{ask}; echo \"[$REPLY]\""), PATIENCE).await?;
        assert!(shell.reply(refused, PATIENCE).await.is_err(), "{ask}");
        assert_eq!(shell.reply(text, PATIENCE).await?.output, format!("[{got}]\n"), "{ask}");
    }
    shell.exec("select it in Apple Banana; do echo $it; break; done", PATIENCE).await?;
    assert_eq!(shell.reply("banana", PATIENCE).await?.output, "Banana\n");
    shell.exec("select it in A Banana; do [ $it ] && break; done; echo $it", PATIENCE).await?;
    shell.reply("9", PATIENCE).await?;
    let picked = shell.reply("banana", PATIENCE).await?;
    assert_eq!((picked.output.as_str(), picked.sent_key.as_deref()), ("Banana\n", Some("2")));
    for (before, question, text) in [
        ("select it in Yes No; do break; done", "Delete? [Y/n] ", "no"),
        ("select it in 4 8; do break; done", "Enter a number: ", "8"),
        ("echo '1) Yes'; echo '2) No'", "Delete? [Y/n] ", "n"),
        ("echo '1) Yes'; echo '2) No'", "Delete 1-2 (yes/no)? ", "no"),
    ] {
        shell.exec(&format!("{before}; read -p '{question}'; echo $REPLY"), PATIENCE).await?;
        if before.starts_with("select") {
            shell.reply("1", PATIENCE).await?;
        }
        assert_eq!(shell.reply(text, PATIENCE).await?.output.trim_end(), text, "{before}");
    }
    for question in ["Choose a user: ", "Name or number to select: "] {
        shell.exec(&format!("{list}; read -p '{question}'; echo $REPLY"), PATIENCE).await?;
        assert_eq!(shell.reply("Abort", PATIENCE).await?.output, "Abort\n");
    }
    for (question, got) in [
        ("Number of workers: ", "8"),
        ("Workers (1-16): ", "8"),
        ("Workers [1-2]: ", "2"),
        ("Please enter a choice [Default choice(1)]: ", "2"),
    ] {
        let ask = format!("echo '1) 4'; echo '2) 8'; read -p '{question}'; echo $REPLY");
        shell.exec(&ask, PATIENCE).await?;
        assert_eq!(shell.reply("8", PATIENCE).await?.output.trim_end(), got, "{question}");
    }
    Ok(())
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

async fn the_rest_of_a_command_is_no_question(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.type_text("true &&\r").await?;
    shell.wait_text("&&\n>", PATIENCE).await?;
    assert!(shell.reply("touch ran", PATIENCE).await.unwrap_err().message.contains("would run"));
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

async fn a_label_from_a_programs_help_becomes_its_key(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("truncate -s 8M disk; /sbin/fdisk disk", PATIENCE).await?;
    shell.reply("m", PATIENCE).await?;
    let added = shell.reply("add a new partition", PATIENCE).await?;
    assert!(
        added.output.contains("Partition type") && added.sent_key.as_deref() == Some("n"),
        "{added:?}"
    );
    Ok(())
}

async fn no_shell_runs_a_reply(lab: Lab) -> Result<()> {
    for start in ["tcsh -f", "yash --norcfile"] {
        let shell = lab.shell().await?;
        shell.exec(start, PATIENCE).await?;
        let refusal = shell.reply("touch ran", PATIENCE).await.unwrap_err();
        assert!(refusal.message.contains("would run the reply"), "{start}: {refusal:?}");
    }
    Ok(())
}

async fn an_editor_gets_no_word_as_commands(lab: Lab) -> Result<()> {
    lab.write("text", "one one\n");
    let shell = lab.shell().await?;
    shell.exec("vim -n -u NONE -N -c 's/one/1/gc' text", PATIENCE).await?;
    shell.wait_text("replace with", PATIENCE).await?;
    assert!(shell.reply("abort", PATIENCE).await.unwrap_err().message.contains("single key"));
    shell.reply("l", PATIENCE).await?;
    shell.wait_text("1 one", PATIENCE).await?;
    assert!(shell.reply("Discard", PATIENCE).await.unwrap_err().message.contains("no question"));
    shell.reply(":wq", PATIENCE).await?;
    assert_eq!(lab.read("text"), "1 one\n");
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

async fn a_key_left_in_a_field_is_reported(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let ask = r"import os, tty
tty.setcbreak(0)
os.write(1, b'Keep [y/n]: ')
os.write(1, b'\r\033[KEnter confirms ' + os.read(0, 1))
os.read(0, 1)";
    lab.write("ask", ask);
    for text in ["y", "7"] {
        shell.exec("python3 ask; stty sane", PATIENCE).await?;
        assert!(shell.reply(text, PATIENCE).await?.enter_withheld, "{text}");
        shell.reply("", PATIENCE).await?;
    }
    Ok(())
}

async fn a_question_of_several_rows_has_keys_of_several_letters(lab: Lab) -> Result<()> {
    let conflicts = "svnadmin create r; svn co -q file://$PWD/r a; echo base | tee a/f > a/g
        svn add -q a/f a/g; svn ci -qm1 a; svn co -q file://$PWD/r b
        echo theirs | tee a/f > a/g; echo mine | tee b/f > b/g; svn ci -qm2 a";
    let shell = lab.shell().await?;
    gives(&shell, conflicts, "", 0).await?;
    shell.exec("svn up b", PATIENCE).await?;
    for (text, key, printed) in [
        ("Show diff", Some("df"), "+mine"),
        ("df", None, "+mine"),
        ("Show all options", Some("s"), "(tf)"),
        ("tf", None, "b/g"),
        ("Postpone", Some("p"), "Summary of conflicts"),
    ] {
        let answered = shell.reply(text, PATIENCE).await?;
        assert_eq!(answered.sent_key.as_deref(), key, "{answered:?}");
        assert!(answered.output.contains(printed), "{answered:?}");
    }
    assert!(lab.read("b/f") == "theirs\n" && lab.read("b/g").contains("<<<<"));
    Ok(())
}

async fn a_list_above_a_bare_sign_takes_labels(lab: Lab) -> Result<()> {
    lab.write("text", "helo the wrld, zzq and qqz\n");
    let shell = lab.shell().await?;
    shell.exec("aspell -l en check text", PATIENCE).await?;
    assert!(shell.reply("Escape", PATIENCE).await.unwrap_err().message.contains("single key"));
    for (label, key) in [("Ignore all", Some("I")), ("world", None), ("Replace", Some("r"))] {
        let answered = shell.reply(label, PATIENCE).await?;
        assert!(key.is_none() || answered.sent_key.as_deref() == key, "{answered:?}");
    }
    shell.reply("again", PATIENCE).await?;
    assert_eq!(shell.reply("Exit", PATIENCE).await?.exit_code, Some(0));
    assert_eq!(lab.read("text"), "helo the world, again and qqz\n");
    Ok(())
}
