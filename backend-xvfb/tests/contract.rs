//! The backend's side of the seam, with no emulator in between.

use std::time::Duration;

use tokio::sync::watch;
use ttydrive_backend_xvfb::XvfbBackend;
use ttydrive_core::backend::{
    Area, Event, Input, Origin, Pixels, SpawnSpec, TerminalBackend, TerminalControl,
};
use ttydrive_core::{
    Color, ErrorKind, Modifiers, MouseAction, MouseButton, MouseEvent, Position, Size,
};

/// What a program would read if a key or click were not sent through xterm.
const DIRECT: &[u8] = b"<direct>";

/// `cat` on a raw terminal: whatever is sent to it comes back as its output.
struct Cat {
    control: Box<dyn TerminalControl>,
    output: watch::Receiver<Vec<u8>>,
    seen: usize,
}

impl Cat {
    /// `through` is a filter such as `cat -v`, which keeps xterm from acting on what comes back.
    async fn start(modes: &str, through: &str) -> Self {
        let script = format!("stty raw -echo; printf %s \"$0\"; exec {through}");
        let banner = format!("{modes}>");
        let spec = SpawnSpec {
            program: "/bin/sh".into(),
            args: vec!["-c".into(), script.into(), (&banner).into()],
            cwd: "/".into(),
            ..SpawnSpec::default()
        };
        let mut connection = XvfbBackend::default().spawn(spec).await.unwrap();
        let (collected, output) = watch::channel(Vec::new());
        tokio::spawn(async move {
            while let Some(event) = connection.events.recv().await {
                if let Event::Output(bytes) = event {
                    collected.send_modify(|output| output.extend_from_slice(&bytes));
                }
            }
        });
        let mut cat = Self { control: connection.control, output, seen: 0 };
        cat.expect(&banner).await;
        cat
    }

    async fn expect(&mut self, wanted: impl AsRef<[u8]>) {
        let (wanted, start) = (wanted.as_ref(), self.seen);
        self.seen += wanted.len();
        let arrived = self.output.wait_for(|output| output.len() >= self.seen);
        _ = tokio::time::timeout(Duration::from_secs(30), arrived).await;
        let output = self.output.borrow();
        let show = |bytes: &[u8]| bytes[..bytes.len().min(300)].escape_ascii().to_string();
        assert!(&output[start..] == wanted, "{} is not {}", show(&output[start..]), show(wanted));
    }

    async fn send(&self, bytes: &[u8], origin: Origin<'_>) {
        self.control.send(Input { bytes, origin }).await.unwrap();
    }

    async fn press(&self, key: &str) {
        self.send(DIRECT, Origin::Key(key.parse().unwrap())).await;
    }

    async fn type_text(&self, text: &str) {
        self.send(text.as_bytes(), Origin::Text(text)).await;
    }

    async fn mouse(&self, action: MouseAction, col: u16, row: u16, modifiers: Modifiers) {
        let event = MouseEvent { action, position: Position::new(col, row), modifiers };
        self.send(DIRECT, Origin::Mouse(event)).await;
    }

    async fn print(&mut self, output: impl AsRef<[u8]>) {
        self.send(output.as_ref(), Origin::Raw).await;
        self.expect(output).await;
    }

    async fn picture(&self) -> Pixels {
        self.control.screenshot(Area::Window).await.unwrap().unwrap()
    }
}

#[tokio::test]
async fn xterm_encodes_the_keys_that_its_keyboard_has() {
    let mut cat = Cat::start("\x1b[?1h", "cat -v").await;
    for (key, sent) in [
        ("Up", "^[OA"),
        ("Ctrl+Left", "^[[1;5D"),
        ("Home", "^[OH"),
        ("F1", "^[OP"),
        ("Shift+F12", "^[[24;2~"),
        ("Shift+PageUp", "^[[5;2~"),
        ("Shift+Insert", "^[[2;2~"),
        ("Delete", "^[[3~"),
        ("Backspace", "^?"),
        ("BTab", "^[[Z"),
        ("Escape", "^["),
        ("Alt+Enter", "^[^M"),
        ("Alt+X", "^[X"),
        ("Ctrl+C", "^C"),
        ("Ctrl+Space", "^@"),
        ("<", "<"),
        ("é", "<direct>"),
        ("Ctrl+Alt+F1", "<direct>"),
    ] {
        cat.press(key).await;
        cat.expect(sent).await;
    }
}

#[tokio::test]
async fn text_is_exact_in_any_keyboard_mode() {
    let text = (' '..='~').chain("\n\r\té日本😀 аб вг".chars()).collect::<String>().repeat(30);
    for modes in ["", "\x1b[>4;2m", "\x1b[2;20h\x1b[12l\x1b="] {
        let mut cat = Cat::start(modes, "cat").await;
        cat.type_text(&text).await;
        cat.expect(&text).await;
    }
}

#[tokio::test]
async fn the_longest_text_is_exact() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = "aЖ ".repeat(4 << 20);
    let reader = format!("sh -c 'head -c {} > {}; printf done'", text.len(), file.path().display());
    let mut cat = Cat::start("", &reader).await;
    cat.type_text(&text).await;
    cat.expect("done").await;
    assert!(std::fs::read(file.path()).unwrap() == text.as_bytes());
}

#[tokio::test]
async fn order_holds_across_origins() {
    let mut cat = Cat::start("", "cat").await;
    for _ in 0..100 {
        cat.press("a").await;
        cat.send(b"b", Origin::Raw).await;
        cat.type_text("CéD").await;
    }
    cat.expect("abCéD".repeat(100)).await;
}

#[tokio::test]
async fn each_mouse_event_is_one_report_even_beyond_the_display() {
    use MouseAction::{Drag, Move, Press, Release};
    use MouseButton::{Left, Right, WheelDown, WheelLeft};

    let mut cat = Cat::start("\x1b[?1003;1006h", "cat -v").await;
    cat.control.resize(Size::new(300, 100)).await.unwrap();
    let (none, all) = (Modifiers::default(), Modifiers { shift: true, alt: true, ctrl: true });
    for (action, col, row, modifiers, report) in [
        (Move, 0, 0, none, "35;1;1M"),
        (Press(Left), 3, 4, none, "0;4;5M"),
        (Drag(Left), 299, 99, none, "32;300;100M"),
        (Release(Left), 5, 4, none, "0;6;5m"),
        (Press(Right), 250, 1, all, "30;251;2M"),
        (Release(Right), 250, 1, all, "30;251;2m"),
        (Press(WheelDown), 1, 1, none, "65;2;2M"),
        (Press(WheelDown), 1, 1, none, "65;2;2M"),
        (Press(WheelLeft), 1, 1, none, "66;2;2M"),
    ] {
        cat.mouse(action, col, row, modifiers).await;
        cat.expect(format!("^[[<{report}")).await;
    }
}

#[tokio::test]
async fn answers_come_before_later_input_and_fences_never_show() {
    let mut cat = Cat::start("\x1b[?7777$p\x1b[6n", "sh -c 'head -c 7 | cat -v; cat'").await;
    cat.control.sync().await.unwrap();
    cat.picture().await;
    cat.send(b"x", Origin::Raw).await;
    cat.expect("^[[1;1Rx").await;
    // 8-bit answers, VT52, Tektronix, a printer, a lower level of conformance, a double-width line.
    for modes in ["\x1b G", "\x1b[?2l", "\x1b[?38h", "\x1b[5i", "\x1b[61\"p", "\x1b#6日"] {
        cat.print(modes).await;
        cat.picture().await;
        cat.press("k").await;
        cat.expect("k").await;
    }
}

#[tokio::test]
async fn a_fence_at_any_byte_leaves_the_picture_alone() {
    let output = "\x1b[1;3;31mf日e\u{301}\x1b[m─\x1b[9b\x1b(0lqk\x1b(B\x1b]0;title\x07\r\n\
                  \x1bPq#1;2;0;100;0#1!30~-!30~\x1b\\\x1b[5;5Hend";
    let (mut whole, mut cut) = tokio::join!(Cat::start("", "cat"), Cat::start("", "cat"));
    whole.print(output).await;
    for byte in output.bytes() {
        cut.print([byte]).await;
        cut.picture().await;
    }
    assert_eq!(cut.picture().await, whole.picture().await);
}

#[tokio::test]
async fn a_window_larger_than_the_display_is_drawn_whole() {
    let mut cat = Cat::start("", "cat").await;
    cat.control.resize(Size::new(400, 120)).await.unwrap();
    cat.print("\x1b[120;400H\x1b[42m \x1b[H").await;
    let picture = cat.picture().await;
    let grid = picture.grid.unwrap();
    let (x, y) = (grid.left + 399 * grid.cell_width, grid.top + 119 * grid.cell_height);
    assert_eq!(
        picture.data[(y * picture.width + x) as usize].to_be_bytes()[1..],
        Color::palette(2)
    );
    assert_eq!(cat.control.screenshot(Area::Display).await.unwrap_err().kind, ErrorKind::Refused);

    let too_large = cat.control.resize(Size::new(1000, 1000)).await.unwrap_err();
    assert_eq!(too_large.kind, ErrorKind::Limit);
    assert_eq!(cat.picture().await, picture);
}

#[tokio::test]
async fn xterm_has_each_size_before_the_output_that_follows() {
    let mut cat = Cat::start("", "cat").await;
    for round in 0..300 {
        let size = Size::new(20 + round % 7, 5 + round % 11);
        cat.control.resize(size).await.unwrap();
        cat.send(b"\x1b[999;999H\x1b[6n", Origin::Raw).await;
        cat.expect(format!("\x1b[999;999H\x1b[6n\x1b[{};{}R", size.rows, size.cols)).await;
    }
}
