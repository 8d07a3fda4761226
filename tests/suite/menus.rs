//! `choose` confirms what was meant, or nothing.

use ttydrive::{ErrorKind, Outcome, Result, Session, State};

use crate::lab::{Lab, PATIENCE, WALK, repository};
use crate::prompts::asking;

conformance!(
    a_selection_is_known_by_whatever_moves,
    a_selection_that_cannot_be_told_is_not_confirmed,
    a_checklist_reaches_across_headings_and_disabled_rows,
    a_finder_is_ticked_however_long_it_is,
    enter_ticks_no_further_item,
    a_list_in_which_enter_ticks_is_confirmed_by_its_button,
    words_side_by_side_are_chosen,
    what_an_earlier_command_left_is_no_menu,
    a_finder_that_is_signalled_its_keys_asks,
    radio_buttons_keys_and_buttons_are_chosen,
    the_command_line_lists_a_menu_and_chooses,
);

fn listed(outcome: &Outcome) -> String {
    outcome.menu.as_ref().map(ToString::to_string).unwrap_or_default()
}

/// Chooses from a library's menus and checklists, in which `Banana split` and `Town 38` are ticked
/// at first.
pub async fn gets_what_was_chosen(
    lab: &Lab,
    shell: &Session,
    runner: &str,
    library: &str,
) -> Result<()> {
    // One library starts at the item that is ticked.
    let (ticks, many) = match library {
        "cliclack" => ("checklist: Apple | >[x] Banana split | Banana | Cherry", ">[x] Town 38"),
        _ => ("checklist: >Apple | [x] Banana split | Banana | Cherry", ">Town 1 | Town 2"),
    };
    let turns: [(_, _, &[_], _); _] = [
        ("menu", "Banana split", &["Apple"], "Apple"),
        ("ticks", ticks, &["cherry", "Banana"], "Banana,Cherry"),
        ("ticks", ticks, &["Banana split"], "Banana split"),
        ("many", many, &["Town 31", "Town 3"], "Town 3,Town 31"),
    ];
    lab.write("got", "");
    let questions = turns.map(|(question, ..)| question).join(" ");
    let mut asked = shell.exec(&asking(runner, library, &questions), PATIENCE).await?;
    for (question, shown, labels, meant) in turns {
        let context = format!("{question} {labels:?}\n{asked:?}\n{}", shell.screen());
        assert!(listed(&asked).contains(shown) && asked.screen.is_none(), "{context}");
        if question == "menu" {
            let refusal = shell.choose(&["Apple", "Cherry"], PATIENCE).await.expect_err(&context);
            assert!(refusal.message.contains("one item"), "{refusal}");
        }
        asked = shell.choose(labels, WALK).await?;
        let got = lab.read("got");
        let mut got: Vec<_> = got.trim_end().split(',').collect();
        got.sort_unstable();
        assert_eq!(got.join(","), meant, "{context}\nand then {asked:?}");
        lab.write("got", "");
    }
    assert_eq!(asked.exit_code, Some(0), "{asked:?}");
    Ok(())
}

fn styled_menu(arguments: &str) -> String {
    let source = repository().join("tests/prompts/menu.py");
    format!("python3 {} {arguments}", shlex::try_quote(source.to_str().unwrap()).unwrap())
}

async fn a_selection_is_known_by_whatever_moves(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for (arguments, label) in [
        ("36 0 wrap one two three", "three"),
        ("1 0 stop one two three", "two"),
        ("0 2 wrap one two three", "one"),
        ("0 34 wrap one two three", "three"),
        ("7 0 wrap Yes No", "No"),
        ("32 0 wrap Yes No", "Yes"),
        ("31 32 stop Yes No", "No"),
        ("31 32 stop Yes No", "Yes"),
        // The star looks like a pointer, but stays where it is.
        ("36 0 wrap $'\\b\\b  dev' $'\\b\\b* main' $'\\b\\b  old'", "main"),
    ] {
        shell.exec(&styled_menu(arguments), PATIENCE).await?;
        assert_eq!(shell.choose(&[label], PATIENCE).await?.exit_code, Some(0), "{arguments}");
        assert!(lab.read("got").ends_with(label), "{arguments}: {}", lab.read("got"));
    }
    Ok(())
}

async fn a_selection_that_cannot_be_told_is_not_confirmed(lab: Lab) -> Result<()> {
    for arguments in
        ["0 0 wrap Yes No Maybe", "31 32 wrap Yes No", "0 0 stop No $'\\e[7mYes' Maybe"]
    {
        let shell = lab.shell().await?;
        shell.exec(&styled_menu(arguments), PATIENCE).await?;
        let refusal = shell.choose(&["Yes"], PATIENCE).await.expect_err(arguments);
        assert_eq!(refusal.kind, ErrorKind::Refused, "{refusal}");
        assert!(!lab.path("got").exists(), "{arguments}");
    }
    let shell = lab.shell().await?;
    for asking in ["read -p 'Name: '", "read -ep 'Name: '", "python3 -q"] {
        shell.exec(asking, PATIENCE).await?;
        let refusal = shell.choose(&["Ada"], PATIENCE).await.expect_err(asking);
        assert!(refusal.message.contains("no menu"), "{refusal}");
        shell.reply("", PATIENCE).await?;
    }
    Ok(())
}

async fn a_checklist_reaches_across_headings_and_disabled_rows(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for library in ["inquirer", "clack"] {
        shell.exec(&asking("node", library, "parted"), PATIENCE).await?;
        shell.choose(&["Apple"], PATIENCE).await?;
    }
    for group in [&["Apple", "Pear"][..], &["Near"]] {
        shell.exec(&asking("node", "clack", "parted"), PATIENCE).await?;
        shell.choose(group, PATIENCE).await?;
    }
    assert_eq!(lab.read("got"), "Apple\nApple\nApple,Pear\nApple,Pear\n");
    Ok(())
}

async fn enter_ticks_no_further_item(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec(&asking("python", "simple-term-menu", "ticks ticks"), PATIENCE).await?;
    assert_eq!(shell.choose(&[], PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
    shell.choose(&["Cherry"], PATIENCE).await?;
    shell.choose(&["Banana split"], PATIENCE).await?;
    assert_eq!(lab.read("got"), "Cherry\nBanana split\n");

    shell.exec("seq 3 | fzf --multi", PATIENCE).await?;
    shell.wait_text("3/3", PATIENCE).await?;
    assert_eq!(shell.choose(&[], PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
    Ok(())
}

async fn a_list_in_which_enter_ticks_is_confirmed_by_its_button(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec(&asking("python", "prompt_toolkit", "ticks menu"), PATIENCE).await?;
    shell.choose(&["Apple", "Cherry"], WALK).await?;
    shell.wait_text("(*) Apple", PATIENCE).await?;
    shell.choose(&["Banana"], WALK).await?;
    shell.wait_ready(PATIENCE).await?;
    let got = lab.read("got");
    assert!(["Apple,Cherry\nBanana\n", "Cherry,Apple\nBanana\n"].contains(&&*got), "{got}");
    Ok(())
}

async fn words_side_by_side_are_chosen(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let asked = shell.exec(&asking("node", "clack", "declined"), PATIENCE).await?;
    assert!(!listed(&asked).contains("checklist"), "{asked:?}");
    shell.choose(&["Yes"], PATIENCE).await?;
    assert_eq!(lab.read("got"), "true\n");

    for (label, saved) in [("No", "text\n"), ("Yes", "xtext\n")] {
        lab.write("note", "text\n");
        let editor = lab.run(&["le", "note"]).await?;
        editor.wait_text("text", PATIENCE).await?;
        editor.type_text("x").await?;
        editor.press("C-x").await?;
        editor.wait_text("Cancel", PATIENCE).await?;
        editor.choose(&[label], PATIENCE).await?;
        editor.wait_exit(PATIENCE).await?;
        assert_eq!(lab.read("note"), saved);
    }
    Ok(())
}

async fn a_finder_is_ticked_however_long_it_is(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for (count, options, labels, got) in [
        (5000, "--multi", &["4321", "2", "77"][..], "2\n77\n4321\n"),
        (5000, "", &["4321"], "4321\n"),
        (30, "--multi --reverse --height 8", &["1", "29"], "1\n29\n"),
        (4, "--multi --sync --bind start:select-all", &["3"], "3\n"),
    ] {
        shell.exec(&format!("seq {count} | fzf {options} | sort -n > got"), PATIENCE).await?;
        shell.wait_text(format!("{count}/{count}"), PATIENCE).await?;
        if !options.is_empty() {
            let refusal = shell.choose(&["nothing"], PATIENCE).await.expect_err(options);
            assert!(refusal.message.contains("no item"), "{refusal}");
        }
        assert_eq!(shell.choose(labels, PATIENCE).await?.state, State::Ready, "{options}");
        assert_eq!(lab.read("got"), got, "{options}");
    }
    Ok(())
}

async fn what_an_earlier_command_left_is_no_menu(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("top", PATIENCE).await?;
    shell.press("q").await?;
    shell.wait_ready(PATIENCE).await?;
    shell.exec("read -ep 'Name: ' it; echo \"[$it]\"", PATIENCE).await?;
    assert_eq!(shell.reply("bob", PATIENCE).await?.output, "[bob]\n");
    Ok(())
}

async fn a_finder_that_is_signalled_its_keys_asks(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    lab.write("fruits", "Apple\nBanana\nCherry\n");
    // It cannot read the terminfo entries that have 256 colours.
    let asked = shell.exec("TERM=xterm peco fruits > got", PATIENCE).await?;
    assert_eq!(asked.state, State::NeedsInput, "{asked:?}");
    shell.wait_text("Cherry", PATIENCE).await?;
    shell.choose(&["Cherry"], PATIENCE).await?;
    assert_eq!(lab.read("got"), "Cherry\n");
    Ok(())
}

async fn radio_buttons_keys_and_buttons_are_chosen(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for program in ["dialog", "whiptail"] {
        let ask = format!("{program} --radiolist Pick 12 30 3 a Apple on b Banana off 2>got");
        let asked = shell.exec(&ask, PATIENCE).await?;
        assert!(
            listed(&asked).starts_with("Pick\n") && listed(&asked).contains(">[x] a"),
            "{asked:?}"
        );
        assert!(shell.choose(&["Apple", "Banana"], PATIENCE).await.is_err());
        shell.choose(&["Banana"], PATIENCE).await?;
        assert_eq!(lab.read("got"), "b", "{program}");
        shell.exec(&format!("{program} --yesno Delete? 7 30"), PATIENCE).await?;
        assert_eq!(shell.choose(&["No"], PATIENCE).await?.exit_code, Some(1));
    }
    shell.exec("select it in Apple Banana; do echo $it; break; done", PATIENCE).await?;
    assert!(shell.choose(&["Cherry"], PATIENCE).await.is_err());
    assert_eq!(shell.choose(&["Banana"], PATIENCE).await?.output, "Banana\n");
    shell.exec("select it in 2 1; do echo $it; break; done", PATIENCE).await?;
    assert!(shell.choose(&["1"], PATIENCE).await.is_err_and(|it| it.message.contains("another's")));
    shell.interrupt().await?;
    shell.exec("git init -q; touch kept; git clean -i", PATIENCE).await?;
    assert_eq!(shell.choose(&["quit"], PATIENCE).await?.output, "Bye.\n");
    Ok(())
}

async fn the_command_line_lists_a_menu_and_chooses(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    cli.ok("open --hermetic");
    let asked = cli.run(&format!("exec \"{}\"", asking("bash", "dialog", "ticks")));
    assert!(asked.stderr.contains("checklist: >Apple | [x] Banana split | Banana |"), "{asked:?}");
    cli.fails("choose Apple Mango", 125, "no item has the label \"Mango\"");
    cli.ok("choose Apple Cherry");
    assert_eq!(lab.read("got"), "Apple,Cherry\n");
    cli.run("exec 'dialog --checklist Pick 12 30 2 a Apple on b Banana off 2>got'");
    cli.fails("choose", 125, "--none");
    cli.ok("choose --none");
    assert_eq!(lab.read("got"), "");
    Ok(())
}
