//! What a screen carries beyond its text, and the sequences that real programs rely on.

use serde_json::json;
use ttydrive::{Backend, Format, Result, Screen, Widths};

use crate::lab::{Lab, PATIENCE, repository};

conformance!(
    ls_makes_links,
    curses_draws_the_arrows_that_its_terminal_has,
    tput_copies_to_the_sessions_clipboard,
    neovim_scrolls_one_of_two_windows,
    baselines_pass_over_links_blink_and_bells,
    a_rich_table_is_whole_with_grapheme_widths,
);

async fn ls_makes_links(lab: Lab) -> Result<()> {
    lab.write("a b", "");
    let session = lab.sh("ls -N --hyperlink=always a*; cat").await?;
    session.wait_text("a b", PATIENCE).await?;
    let links = session.screen().links();
    let [link] = &links[..] else { panic!("{links:?}") };
    assert!(link.text == "a b" && link.url.ends_with("/a%20b"), "{link:?}");
    Ok(())
}

async fn curses_draws_the_arrows_that_its_terminal_has(lab: Lab) -> Result<()> {
    let draw = "w.addch(c.ACS_UARROW), w.addch(c.ACS_DARROW), w.addstr('-.end'), w.getch()";
    let script = format!("import curses as c; c.wrapper(lambda w: ({draw}))");
    let session = lab.run(&["python3", "-c", &script]).await?;
    session.wait_text("end", PATIENCE).await?;
    let text = session.screen().text();
    assert!(["↑↓-.end", "^v-.end"].contains(&&*text), "{text}");
    Ok(())
}

async fn tput_copies_to_the_sessions_clipboard(lab: Lab) -> Result<()> {
    let session = lab.sh("tput -T xterm-256color Ms c $(printf hunter2 | base64); cat").await?;
    let has_copy = |screen: &Screen| screen.clipboard.is_some();
    let screen = session.wait_screen("a copy", PATIENCE, has_copy).await?;
    assert_eq!(screen.clipboard.as_deref(), Some("hunter2"));
    assert!(!session.output(0, None, Format::Raw).output.contains("aHVudGVyMg"));
    Ok(())
}

/// Where terminfo has side margins, it scrolls between them and repaints nothing.
async fn neovim_scrolls_one_of_two_windows(lab: Lab) -> Result<()> {
    lab.write("lines", (100..200).map(|number| format!("n{number}\n")).collect::<String>());
    let session = lab.run(&["nvim", "--clean", "-O", "lines", "lines"]).await?;
    session.wait_text("n121", PATIENCE).await?;
    session.press("Ctrl+E").await?;
    let is_scrolled = |screen: &Screen| {
        screen.rows.iter().zip(100..122).all(|(row, number)| {
            let text = row.text();
            text.starts_with(&format!("n{}", number + 1)) && text.ends_with(&format!("n{number}"))
        })
    };
    session.wait_screen("the left window to scroll", PATIENCE, is_scrolled).await?;
    Ok(())
}

async fn baselines_pass_over_links_blink_and_bells(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    lab.write("plain.txt", "ab\n--- 80x24, cursor 2,0 ---\n");
    lab.write(
        "output",
        "\x1b]8;;a:b\x07a\x1b]8;;\x07\x07\x1b]52;c;aGk=\x07\x1b]4;1;#123\x07\x1b[5mb",
    );
    cli.ok("open -- cat output -");
    cli.ok("wait text ab");
    let shown = cli.json("screen --format json");
    let link = json!({ "row": 0, "col": 0, "width": 1, "text": "a", "url": "a:b" });
    assert_eq!([&shown["links"][0], &shown["spans"][0]["blink"]], [&link, &json!(true)]);
    assert_eq!([&shown["bells"], &shown["clipboard"]], [&json!(1), &json!("hi")]);
    assert_eq!(shown["colors"], json!({ "red": "#102030" }));
    cli.ok("snapshot plain.txt");
    Ok(())
}

async fn a_rich_table_is_whole_with_grapheme_widths(lab: Lab) -> Result<()> {
    let script = r"
import rich, rich.table
table = rich.table.Table('icon', 'name')
for icon in ['\u26a0\ufe0f', '\U0001f44d\U0001f3fd', '\U0001f469\u200d\U0001f4bb']:
    table.add_row(icon, 'x')
rich.print(table)
input()";
    let python = repository().join("target/python/bin/python");
    for (widths, is_whole) in [(Widths::Grapheme, true), (Widths::Codepoint, false)] {
        let command = ttydrive::command([python.to_str().unwrap(), "-c", script]);
        let session = lab.prepare(command).widths(widths).open().await?;
        session.wait_text("┘", PATIENCE).await?;
        let screen = session.screen();
        let borders = screen.rows.iter().map(|row| row.cells.iter().rposition(|it| !it.is_space()));
        let borders: Vec<_> = borders.flatten().collect();
        assert_eq!(borders == [borders[0]; 7], is_whole, "{screen:?}");
    }
    Ok(())
}

#[test]
fn a_baseline_keeps_grapheme_widths() {
    let lab = Lab::new(Backend::Pty);
    lab.write("output", "⚠\u{fe0f}👩\u{200d}💻|");
    let cli = lab.cli();
    cli.ok("open --widths grapheme -- cat output -");
    cli.ok("wait text |");
    cli.ok("snapshot --update icons.txt");
    assert!(
        lab.read("icons.txt")
            .ends_with("cursor 5,0 ---\n0,0+2 cluster=2\n2,0+2 cluster=3\nformat 2\n")
    );
    cli.ok("snapshot icons.txt");
    cli.fails("open --widths wide", 2, "codepoint or grapheme");
}

#[tokio::test]
async fn terminfo_sets_side_margins_and_resets_softly() -> Result<()> {
    let script = r"printf 'top\n'; tput smglr 2 4; tput cup 1 2; printf abcdef
        tput smacs; tput bold; tput is2; tput cup 3 0; printf quite-plain; cat";
    let lab = Lab::new(Backend::Pty);
    let session = lab.sh(script).await?;
    session.wait_text("quite-plain", PATIENCE).await?;
    let screen = session.screen();
    assert_eq!((&*screen.text(), screen.spans()), ("top\n  abc\n  def\nquite-plain", vec![]));
    Ok(())
}
