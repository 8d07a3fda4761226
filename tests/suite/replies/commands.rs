//! No reply acts as a command in a shell, an editor or a pager, unless it is one.

use ttydrive::{Result, State};

use crate::lab::{Lab, PATIENCE};

conformance!(
    an_unmarked_prompt_after_a_menu_is_no_question,
    an_editor_that_draws_its_caret_shows_no_menu,
    a_pager_searches,
    the_rest_of_a_command_is_no_question,
    no_shell_runs_a_reply,
    an_editor_gets_no_word_as_commands
);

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

async fn the_rest_of_a_command_is_no_question(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.type_text("true &&\r").await?;
    shell.wait_text("&&\n>", PATIENCE).await?;
    assert!(shell.reply("touch ran", PATIENCE).await.unwrap_err().message.contains("would run"));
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
