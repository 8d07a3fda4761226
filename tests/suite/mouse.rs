//! The mouse, in each of its modes. On xvfb the real xterm writes the reports.

use ttydrive::operations::{Button, GestureKind, Mouse};
use ttydrive::{ErrorKind, Gesture, Modifiers, MouseButton, Position, Result};

use crate::lab::{Lab, PATIENCE};

conformance!(
    the_mouse_needs_a_listener,
    mouse_events_are_encoded,
    each_mode_and_encoding_is_honoured,
    pixels_are_those_of_the_size_that_the_program_is_told,
    the_wheel_presses_arrows_under_alternate_scroll,
    a_button_stays_down_between_calls,
    a_release_does_not_outlive_the_program_that_was_clicked,
);

async fn the_mouse_needs_a_listener(lab: Lab) -> Result<()> {
    let reader = lab.reader("", 1).await?;
    let click = reader.mouse(Gesture::click(Position::new(1, 1)), Modifiers::default()).await;
    assert_eq!(click.unwrap_err().kind, ErrorKind::Refused);
    reader.type_text("x").await?;
    assert_eq!(lab.got(&reader).await?, "x");
    Ok(())
}

async fn mouse_events_are_encoded(lab: Lab) -> Result<()> {
    let expected = "\x1b[<0;5;3M\x1b[<0;5;3m\x1b[<65;5;3M\x1b[<2;5;3M\x1b[<34;9;4M\x1b[<2;9;4m";
    let reader = lab.reader(r"\033[?1002h\033[?1006h", expected.len()).await?;
    let (at, to) = (Position::new(4, 2), Position::new(8, 3));
    let scroll = Gesture::Click { at, button: MouseButton::WheelDown, times: 1 };
    assert!(
        reader.mouse(Gesture::click(Position::new(80, 0)), Modifiers::default()).await.is_err()
    );
    for gesture in
        [Gesture::click(at), scroll, Gesture::Drag { from: at, to, button: MouseButton::Right }]
    {
        reader.mouse(gesture, Modifiers::default()).await?;
    }
    assert_eq!(lab.got(&reader).await?, expected);
    Ok(())
}

async fn each_mode_and_encoding_is_honoured(lab: Lab) -> Result<()> {
    let ctrl = Modifiers { ctrl: true, ..Modifiers::default() };
    for (prelude, modifiers, expected) in [
        (r"\033[?9h", Modifiers::default(), "\x1b[M %#."),
        (r"\033[?1000h", ctrl, "\x1b[M0%#\x1b[M3%#."),
        (r"\033[?1000;1015h", ctrl, "\x1b[48;5;3M\x1b[51;5;3M."),
        (r"\033[?1000;1015;1006h\033[?1015l\033[!p", ctrl, "\x1b[<16;5;3M\x1b[<16;5;3m."),
    ] {
        let reader = lab.reader(prelude, expected.len()).await?;
        reader.mouse(Gesture::click(Position::new(4, 2)), modifiers).await?;
        reader.type_text(".").await?;
        assert_eq!(lab.got(&reader).await?, expected, "{prelude}");
    }
    let reader = lab.reader(r"\033[?1003h\033[?1000l", 1).await?;
    let click = reader.mouse(Gesture::click(Position::new(4, 2)), ctrl).await;
    assert_eq!(click.unwrap_err().kind, ErrorKind::Refused);
    Ok(())
}

async fn pixels_are_those_of_the_size_that_the_program_is_told(lab: Lab) -> Result<()> {
    let program = "import fcntl, os, re, struct, termios, tty\ntty.setraw(0)\n\
        def numbers(end):\n got = b''\n while not got.endswith(end): got += os.read(0, 1)\n return [int(n) for n in re.findall(rb'\\d+', got)]\n\
        if os.environ['TERM'].startswith('xterm'):\n os.write(1, b'\\x1b[14t')\n _, height, width = numbers(b't')\n\
        else: _, _, width, height = struct.unpack('4H', fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8)))\n\
        os.write(1, b'\\x1b[?1000;1016hreading')\n_, x, y = numbers(b'M')\n\
        open('got', 'w').write(f'{x * 80 // width},{y * 24 // height}')";
    let reader = lab.run(&["python3", "-c", program]).await?;
    reader.wait_text("reading", PATIENCE).await?;
    reader.mouse(Gesture::click(Position::new(70, 20)), Modifiers::default()).await?;
    assert_eq!(lab.got(&reader).await?, "70,20");
    Ok(())
}

async fn the_wheel_presses_arrows_under_alternate_scroll(lab: Lab) -> Result<()> {
    let reader = lab.reader(r"\033[?1049;1007h", 15).await?;
    let wheel = Gesture::Click { at: Position::new(1, 1), button: MouseButton::WheelUp, times: 1 };
    reader.mouse(wheel, Modifiers::default()).await?;
    assert_eq!(lab.got(&reader).await?, "\x1b[A".repeat(5));
    Ok(())
}

async fn a_button_stays_down_between_calls(lab: Lab) -> Result<()> {
    let expected = "\x1b[<2;2;2M\x1b[<34;6;2M\x1b[<2;6;2m\x1b[<0;6;2m";
    let reader = lab.reader(r"\033[?1002;1006h", expected.len()).await?;
    let step = |action, at: &str| Mouse { action, at: vec![at.into()], ..Mouse::default() };
    let nowhere = reader.perform(step(GestureKind::Down, "")).await;
    assert_eq!(nowhere.unwrap_err().kind, ErrorKind::Usage);
    reader.perform(Mouse { button: Some(Button::Right), ..step(GestureKind::Down, "1,1") }).await?;
    reader.perform(step(GestureKind::Move, "5,1")).await?;
    reader.perform(step(GestureKind::Up, "")).await?;
    reader.perform(step(GestureKind::Up, "")).await?;
    assert_eq!(lab.got(&reader).await?, expected);
    Ok(())
}

async fn a_release_does_not_outlive_the_program_that_was_clicked(lab: Lab) -> Result<()> {
    let script = r"stty raw -echo; printf '\033[?1000hreading'; head -c 6 > press; printf '\033[?1000l'; head -c 1 > got";
    let reader = lab.sh(script).await?;
    reader.wait_text("reading", PATIENCE).await?;
    reader.mouse(Gesture::click(Position::new(1, 1)), Modifiers::default()).await?;
    reader.type_text("x").await?;
    assert_eq!(lab.got(&reader).await?, "x");
    Ok(())
}
