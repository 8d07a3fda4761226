//! Replies to questions that take a key.

use ttydrive::{ErrorKind, Result, State};

use crate::exec::gives;
use crate::lab::{Lab, PATIENCE};

conformance!(
    a_single_key_gets_no_enter,
    a_word_is_not_tried_on_a_reader_of_one_key,
    a_word_stops_where_its_question_ends,
    a_first_question_is_waited_for_and_may_wrap_its_keys,
    a_word_is_never_taken_for_another_items_key,
    a_label_from_a_programs_help_becomes_its_key,
    a_key_left_in_a_field_is_reported,
    a_question_of_several_rows_has_keys_of_several_letters,
    a_list_above_a_bare_sign_takes_labels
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
    shell.exec("read -n1 -p 'Key: '", PATIENCE).await?;
    assert_eq!(shell.reply("quit", PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
    shell.reply("q", PATIENCE).await?;
    shell.exec("read -n1 -p 'Name: '; sleep 0.1", PATIENCE).await?;
    assert_eq!(shell.reply("ytouch ran", PATIENCE).await?.state, State::Ready);
    gives(&shell, "test -e ran", "", 1).await
}

async fn a_first_question_is_waited_for_and_may_wrap_its_keys(lab: Lab) -> Result<()> {
    let question = "Edit?  do[n]e  [l]ocation\n[a]larm  [u]rl: ";
    let app = lab.sh(&format!("sleep 0.8; printf '{question}'; read key; echo $key > got")).await?;
    app.reply("location", PATIENCE).await?;
    assert_eq!(lab.read("got"), "l\n");
    Ok(())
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
