//! Input waits for the program, so that none of these needs a pause of its own.

use std::path::Path;
use std::time::Duration;

use ttydrive::operations::{Mouse, Type};
use ttydrive::{Gesture, Key, Modifiers, MouseButton, Position, Result, Session};

use crate::lab::{BINARY, Lab, PATIENCE, repository};
use crate::prompts::own_program;

conformance!(
    escape_does_not_join_the_next_key,
    paced_input_is_not_taken_for_a_paste,
    a_click_in_blessed,
    ncurses_takes_each_click_by_itself,
    a_key_that_opens_a_command_line_goes_first,
    a_drag_in_neovim,
    a_form_in_ink,
    a_form_in_textual,
    escape_and_a_key_in_crossterm,
    escape_gets_its_gap_from_a_reader_with_a_timer_elsewhere,
    escape_gets_the_half_second_that_node_waits,
    an_escape_that_is_typed_ahead_stays_apart,
    keys_wait_while_a_program_waits_for_the_clipboard,
    a_program_that_is_starting_loses_nothing,
    a_busy_program_can_be_typed_ahead_at,
    what_any_part_of_an_input_brings_about_can_be_awaited,
    a_query_is_answered_in_the_middle_of_a_paced_text,
);

/// Prints each burst of input on a line: bytes that come within `gap` seconds belong together.
fn bursts(gap: f32) -> String {
    format!(
        "import os, select, tty\ntty.setcbreak(0)\nprint('reading', flush=True)\nwhile True:\n \
         data = os.read(0, 99)\n while select.select([0], [], [], {gap})[0]: data += os.read(0, 99)\n \
         print(data, flush=True)"
    )
}

async fn ncurses_takes_each_click_by_itself(lab: Lab) -> Result<()> {
    let program = "import curses\ndef main(window):\n curses.mousemask(curses.ALL_MOUSE_EVENTS)\n \
        window.addstr('reading')\n while (key := window.getch()) == curses.KEY_MOUSE:\n  \
        _, x, _, _, state = curses.getmouse()\n  \
        print(x, state == curses.BUTTON1_CLICKED, file=open('got', 'a'))\ncurses.wrapper(main)";
    let reader = lab.run(&["python3", "-c", program]).await?;
    reader.wait_text("reading", PATIENCE).await?;
    for col in [3, 9] {
        reader.mouse(Gesture::click(Position::new(col, 1)), Modifiers::default()).await?;
    }
    reader.press("q").await?;
    reader.wait_exit(PATIENCE).await?;
    // On a busy machine a press and its release may be too far apart to make a click.
    let got = lab.read("got");
    let has_both = |col| got.contains(&format!("{col} True")) || got.matches(col).count() == 2;
    assert!(has_both("3") && has_both("9"), "{got}");
    Ok(())
}

async fn a_key_that_opens_a_command_line_goes_first(lab: Lab) -> Result<()> {
    let program = "import curses\ndef main(window):\n window.addstr('reading')\n window.getch()\n \
        curses.flushinp()\n open('got', 'wb').write(window.getstr())\ncurses.wrapper(main)";
    let reader = lab.run(&["python3", "-c", program]).await?;
    reader.wait_text("reading", PATIENCE).await?;
    reader.type_text(":mkdir new\n").await?;
    reader.wait_exit(PATIENCE).await?;
    assert_eq!(lab.read("got"), "mkdir new");
    Ok(())
}

async fn escape_does_not_join_the_next_key(lab: Lab) -> Result<()> {
    let reader = lab.run(&["python3", "-c", &bursts(0.05)]).await?;
    reader.wait_text("reading", PATIENCE).await?;
    reader.press("Escape").await?;
    reader.type_text(":").await?;
    reader.wait_text("b'\\x1b'\nb':'", PATIENCE).await.map(drop)
}

async fn paced_input_is_not_taken_for_a_paste(lab: Lab) -> Result<()> {
    let reader = lab.run(&["python3", "-c", &bursts(0.02)]).await?;
    reader.wait_text("reading", PATIENCE).await?;
    reader.type_text("hi").await?;
    reader.press_keys(&[Key::ENTER], Duration::from_millis(100)).await?;
    reader.wait_text("i'\nb'\\n'", PATIENCE).await.map(drop)
}

fn entered(text: &str) -> Type {
    Type { text: text.into(), enter: true, ..Type::default() }
}

/// Starts one of the small programs in `tests/prompts`, each of which saves what it was told.
async fn screen_of(lab: &Lab, library: &str) -> Result<Session> {
    let source = |name: &str| repository().join("tests/prompts").join(name);
    let words = match library {
        "textual" => vec![repository().join("target/python/bin/python"), source("form.py")],
        "crossterm" => vec![Path::new(BINARY).with_file_name("keys")],
        _ => vec![own_program("node"), source("screens.js"), library.into()],
    };
    lab.run(&Vec::from_iter(words.iter().map(|word| word.to_str().unwrap()))).await
}

async fn a_click_in_blessed(lab: Lab) -> Result<()> {
    let list = screen_of(&lab, "blessed").await?;
    list.perform(Mouse {
        then: ttydrive::operation::Reaction::default().within(PATIENCE),
        ..Mouse::click_text("cherry")
    })
    .await?;
    list.press("Enter").await?;
    assert_eq!(lab.got(&list).await?, "cherry");
    Ok(())
}

async fn a_drag_in_neovim(lab: Lab) -> Result<()> {
    lab.write("got", "one two three\n");
    let nvim = lab.run(&["nvim", "--clean", "--cmd", "set mouse=a", "got"]).await?;
    nvim.wait_text("one two three", PATIENCE).await?;
    let (from, to) = (Position::new(4, 0), Position::new(7, 0));
    nvim.mouse(Gesture::Drag { from, to, button: MouseButton::Left }, Modifiers::default()).await?;
    nvim.type_text("d:wq\n").await?;
    assert_eq!(lab.got(&nvim).await?, "one three\n");
    Ok(())
}

async fn a_form_in_ink(lab: Lab) -> Result<()> {
    let form = screen_of(&lab, "ink").await?;
    form.wait_text("Name:", PATIENCE).await?;
    form.perform(entered("demo")).await?;
    form.type_text("Oslo\n").await?;
    assert_eq!(lab.got(&form).await?, "demo,Oslo");
    Ok(())
}

async fn a_form_in_textual(lab: Lab) -> Result<()> {
    let form = screen_of(&lab, "textual").await?;
    form.wait_text("Name", PATIENCE).await?;
    form.type_text("demo").await?;
    form.press("Tab").await?;
    form.type_text("Oslo").await?;
    form.press("Escape x").await?;
    form.perform(Mouse::click_text("Save")).await?;
    assert_eq!(lab.got(&form).await?, "demo,Oslo,x");
    Ok(())
}

async fn escape_and_a_key_in_crossterm(lab: Lab) -> Result<()> {
    let keys = screen_of(&lab, "crossterm").await?;
    keys.wait_text("reading", PATIENCE).await?;
    keys.press("Escape x M-y Escape q").await?;
    assert_eq!(lab.got(&keys).await?, "Esc x Alt+y Esc q ");
    Ok(())
}

/// As in tcell, the reading thread waits with no timeout while another keeps the time.
async fn escape_gets_its_gap_from_a_reader_with_a_timer_elsewhere(lab: Lab) -> Result<()> {
    let program = "import os, queue, threading, tty\ntty.setcbreak(0)\nread = queue.Queue()\n\
        def decode():\n while True:\n  data = read.get()\n  try: data += read.get(timeout=0.05)\n  except queue.Empty: pass\n  print(data, flush=True)\n\
        threading.Thread(target=decode).start()\nprint('reading', flush=True)\nwhile True: read.put(os.read(0, 99))";
    let reader = lab.run(&["python3", "-c", program]).await?;
    reader.wait_text("reading", PATIENCE).await?;
    reader.press("Escape q").await?;
    reader.wait_text("b'\\x1b'\nb'q'", PATIENCE).await.map(drop)
}

async fn escape_gets_the_half_second_that_node_waits(lab: Lab) -> Result<()> {
    let program = "require('readline').emitKeypressEvents(process.stdin); process.stdin.setRawMode(true);\
        process.stdin.on('keypress', (_, key) => console.log(key.name)); console.log('reading')";
    let reader = lab.run(&[own_program("node").to_str().unwrap(), "-e", program]).await?;
    reader.wait_text("reading", PATIENCE).await?;
    reader.press("Escape q").await?;
    reader.wait_text("escape\nq", PATIENCE).await.map(drop)
}

async fn an_escape_that_is_typed_ahead_stays_apart(lab: Lab) -> Result<()> {
    let program =
        format!("import time\ntime.sleep(1.5)\n{}", bursts(0.05).replace("(0)", "(0, 0)"));
    let reader = lab.run(&["python3", "-c", &program]).await?;
    reader.press("Escape q").await?;
    reader.wait_text("b'\\x1b'\nb'q'", PATIENCE).await.map(drop)
}

/// As in micro, whatever comes in place of the answer is thrown away.
async fn keys_wait_while_a_program_waits_for_the_clipboard(lab: Lab) -> Result<()> {
    let program = r"import os, select, sys, tty
tty.setraw(0); os.write(1, b'reading'); os.read(0, 1); os.write(1, b' asking\033]52;c;?\a')
if select.select([0], [], [], float(sys.argv[1]))[0]: os.read(0, 99)
print('pasted', flush=True); open('got', 'wb').write(os.read(0, 1))";
    // Only our own terminal answers.
    let gives_up = if lab.backend == ttydrive::Backend::Pty { "40" } else { "0.2" };
    let reader = lab.run(&["python3", "-c", program, gives_up]).await?;
    reader.wait_text("reading", PATIENCE).await?;
    reader.press("Ctrl+V").await?;
    reader.wait_text("asking", PATIENCE).await?;
    reader.press("s").await?;
    assert_eq!(lab.got(&reader).await?, "s");
    Ok(())
}

async fn a_program_that_is_starting_loses_nothing(lab: Lab) -> Result<()> {
    // `setraw` throws away what was typed before it.
    let program = "import os, time, tty\nprint('Name:', flush=True)\ntime.sleep(0.1)\ntty.setraw(0)\n\
        open('got', 'w').write(str([os.read(0, 99) for _ in range(4)]))";
    let reader = lab.run(&["python3", "-c", program]).await?;
    reader.wait_text("Name:", PATIENCE).await?;
    reader.type_text("ab\ncd\n").await?;
    assert_eq!(lab.got(&reader).await?, r"[b'ab', b'\r', b'cd', b'\r']");
    Ok(())
}

async fn a_busy_program_can_be_typed_ahead_at(lab: Lab) -> Result<()> {
    for busy in [":", "sleep 0.01"] {
        let script = format!(
            "stty raw -echo; printf busy; until [ -e go ]; do {busy}; done; rm go; head -c 250 > got"
        );
        let program = lab.sh(&script).await?;
        program.wait_text("busy", PATIENCE).await?;
        // If each key waited for the program, these would take longer than the timeout.
        let keys = ["x".parse()?; 250];
        tokio::time::timeout(PATIENCE, program.press_keys(&keys, Duration::ZERO)).await.unwrap()?;
        lab.write("go", "");
        assert_eq!(lab.got(&program).await?, "x".repeat(250));
    }
    Ok(())
}

async fn what_any_part_of_an_input_brings_about_can_be_awaited(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.type_text("echo $((6 * 7))\ntrue\n").await?;
    shell.wait_output("42", PATIENCE).await?;
    let quitter = lab.reader("", 1).await?;
    quitter.perform(entered("y")).await?;
    assert_eq!(lab.got(&quitter).await?, "y");
    Ok(())
}

async fn a_query_is_answered_in_the_middle_of_a_paced_text(lab: Lab) -> Result<()> {
    let program = "import os, tty\ntty.setraw(0)\nos.write(1, b'reading')\ngot = os.read(0, 1)\n\
        os.write(1, b'\\x1b[6n')\nwhile len(got) < 9: got += os.read(0, 99)\nopen('got', 'wb').write(got)";
    let reader = lab.run(&["python3", "-c", program]).await?;
    reader.wait_text("reading", PATIENCE).await?;
    reader.type_paced("abc", Duration::from_millis(1)).await?;
    assert_eq!(lab.got(&reader).await?, "a\x1b[1;8Rbc");
    Ok(())
}
