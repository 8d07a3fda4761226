//! What only the xvfb backend does: real pixels, and a display and terminal to look after.

use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use ttydrive::backend::{Area, DisplaySpec, Pixels};
use ttydrive::{Backend, Color, ErrorKind, Result, Session, Size, render};
use ttydrive_core::os::process::find_program;

use crate::lab::{Lab, PATIENCE, eventually, is_running, kill};

/// Glyphs that spill into their neighbours, and ones that come from other fonts.
const SAMPLE: &str = "\x1b[3mWfjf/\x1b[1;31mW@W\x1b[m_\x1b[7mff\x1b[m ┌─┐ 日本 é⣿\r\n";

fn lab() -> Lab {
    Lab::new(Backend::Xvfb)
}

/// Opens a program that prints whatever it is sent.
async fn mirror(lab: &Lab, display: DisplaySpec) -> Result<Session> {
    let cat = ttydrive::command(["sh", "-c", "stty raw -echo; echo ready; exec cat"]);
    let session = lab.prepare(cat).display(display).open().await?;
    session.wait_text("ready", PATIENCE).await?;
    Ok(session)
}

/// Clears a [`mirror`] and shows `output` on it.
async fn show(mirror: &Session, output: &str) -> Result<Pixels> {
    let end = ttydrive_core::os::process::random_hex::<4>();
    mirror.send_bytes(format!("\x1b[m\x1b[H\x1b[2J{output}\x1b]2;{end}\x07").as_bytes()).await?;
    until_titled(mirror, &end).await?;
    window(mirror).await
}

async fn until_titled(session: &Session, title: &str) -> Result<()> {
    session.wait_screen("the title", PATIENCE, |screen| screen.title == title).await.map(drop)
}

async fn window(session: &Session) -> Result<Pixels> {
    Ok(session.real_pixels(Area::Window).await?.expect("xterm has pixels"))
}

/// The colour in the middle of a cell.
fn color_at(picture: &Pixels, col: u32, row: u32) -> [u8; 3] {
    let grid = picture.grid.unwrap();
    let x = grid.left + col * grid.cell_width + grid.cell_width / 2;
    let y = grid.top + row * grid.cell_height + grid.cell_height / 2;
    let [_, red, green, blue] = picture.data[(y * picture.width + x) as usize].to_be_bytes();
    [red, green, blue]
}

/// The processes behind one session.
struct Stack {
    xvfb: u32,
    xterm: u32,
    folder: PathBuf,
    display: u16,
}

impl Stack {
    /// A display that [`find`](Self::find) can tell from all others, given a unique `width`.
    fn display(width: u16) -> DisplaySpec {
        DisplaySpec { pixels: Some((width, 400)), ..DisplaySpec::default() }
    }

    fn find(owner: u32, width: u16) -> Self {
        let mut ps = Command::new("ps");
        let listing = ps.args(["-ww", "-o", "pid=,args=", "--ppid", &owner.to_string()]).output();
        let listing = String::from_utf8_lossy(&listing.unwrap().stdout).into_owned();
        let running = |mention: String| {
            let lines = listing.lines().filter(move |line| line.contains(&mention));
            lines.map(|line| line.split_whitespace().next().unwrap().parse::<u32>().unwrap())
        };
        let cwd = |pid: u32| std::fs::read_link(format!("/proc/{pid}/cwd")).ok();
        let xvfb = running(format!("-screen 0 {width}x400x24")).next().expect("Xvfb runs");
        let xterm = running("xterm -S".into()).find(|pid| cwd(*pid) == cwd(xvfb)).unwrap();
        let environment = std::fs::read_to_string(format!("/proc/{xterm}/environ")).unwrap();
        let display = environment.split('\0').find_map(|it| it.strip_prefix("DISPLAY=unix/:"));
        Self { xvfb, xterm, folder: cwd(xvfb).unwrap(), display: display.unwrap().parse().unwrap() }
    }

    async fn open(lab: &Lab, width: u16) -> Result<(Session, Self)> {
        let session = mirror(lab, Self::display(width)).await?;
        Ok((session, Self::find(std::process::id(), width)))
    }

    fn is_gone(&self) -> bool {
        !is_running(self.xvfb) && !is_running(self.xterm) && !self.folder.exists()
    }
}

#[tokio::test]
async fn no_frame_is_stale() -> Result<()> {
    let session = mirror(&lab(), DisplaySpec::default()).await?;
    for round in 0..300 {
        let (index, filler) = (16 + (round % 216) as u8, "scrolling text\r\n".repeat(round % 60));
        let picture =
            show(&session, &format!("{filler}\x1b[48;5;{index}m\x1b[2J\x1b[9;9H")).await?;
        let corners = [color_at(&picture, 0, 0), color_at(&picture, 79, 23)];
        assert_eq!(corners, [Color::palette(index); 2], "round {round}");
        assert_eq!(color_at(&picture, 8, 8), Color::FOREGROUND, "the cursor in round {round}");
    }
    Ok(())
}

#[tokio::test]
async fn the_same_screen_gives_the_same_pixels() -> Result<()> {
    let lab = lab();
    let expected = show(&mirror(&lab, DisplaySpec::default()).await?, &SAMPLE.repeat(3)).await?;
    for chunk in [1, 2, 3, 7, 50] {
        let session = mirror(&lab, DisplaySpec::default()).await?;
        show(&session, &format!("{}\x1b[H\x1b[2J", SAMPLE.repeat(40))).await?;
        for piece in format!("{}\x1b]2;drawn\x07", SAMPLE.repeat(3)).as_bytes().chunks(chunk) {
            session.send_bytes(piece).await?;
        }
        until_titled(&session, "drawn").await?;
        assert_eq!(window(&session).await?, expected, "in chunks of {chunk}");
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn eight_sessions_show_only_their_own() -> Result<()> {
    let run = |number: u8| async move {
        let session = mirror(&lab(), DisplaySpec::default()).await?;
        show(&session, &format!("\x1b[4{number}m\x1b[2J")).await?;
        let text = format!("Session {number}!").repeat(5);
        session.type_text(&text).await?;
        session.press("Space").await?;
        session.type_text("end").await?;
        session.wait_text("end", PATIENCE).await?;
        assert_eq!(session.screen().text(), format!("{text} end"));
        let picture = window(&session).await?;
        assert_eq!(color_at(&picture, 40, 12), Color::palette(number));
        let printed = show(&session, &format!("\x1b[4{number}m\x1b[2J{text} end")).await?;
        assert_eq!(picture, printed);
        Ok(session)
    };
    let sessions: tokio::task::JoinSet<Result<Session>> = (0..8).map(run).collect();
    sessions.join_all().await.into_iter().try_for_each(|session| session.map(drop))
}

#[tokio::test]
async fn sixel_shows_even_after_the_program_has_ended() -> Result<()> {
    let lab = lab();
    lab.write("green.six", format!("\x1b[?25l\x1bPq#1;2;0;100;0#1{}\x1b\\", "!1800~-".repeat(150)));
    let cat = ttydrive::command(["cat", "green.six"]).size(190, 50);
    let session = lab.prepare(cat).open().await?;
    session.wait_exit(PATIENCE).await?;
    let picture = window(&session).await?;
    assert_eq!(picture.data.iter().filter(|pixel| **pixel == 0x00ff00).count(), 1800 * 900);
    assert_eq!(color_at(&picture, 185, 12), Color::BACKGROUND);
    Ok(())
}

#[tokio::test]
async fn the_terminal_fills_a_display_and_follows_a_resize() -> Result<()> {
    let lab = lab();
    let full = DisplaySpec { pixels: Some((1920, 1080)), ..DisplaySpec::default() };
    let shell = lab.prepare(ttydrive::shell().shell("bash")).display(full).open().await?;
    assert_eq!(shell.exec("stty size", PATIENCE).await?.output, "56 191\n");
    let picture = window(&shell).await?;
    assert_eq!((picture.width, picture.height), (1920, 1080));
    assert_eq!(shell.real_pixels(Area::Display).await?, Some(picture));

    shell.resize(Size::new(40, 10)).await?;
    let ask = r"IFS= read -rsd t -p $'\e[18t' size; echo ${size#*;}";
    shell.exec(&format!("{{ {ask}; }} > asked"), PATIENCE).await?;
    assert_eq!(lab.read("asked"), "10;40\n");
    let (window, display) = (window(&shell).await?, shell.real_pixels(Area::Display).await?);
    assert_eq!((window.width, window.height, display.unwrap().width), (404, 194, 1920));
    Ok(())
}

#[tokio::test]
async fn a_font_and_its_size_can_be_chosen() -> Result<()> {
    let lab = lab();
    let drawn = async |font: Option<&str>, font_size| {
        let display = DisplaySpec { font: font.map(Into::into), font_size, pixels: None };
        let picture = show(&mirror(&lab, display).await?, SAMPLE).await?;
        let grid = picture.grid.unwrap();
        Result::<_>::Ok((grid.cell_width, grid.cell_height, picture.drawn_by))
    };
    let (width, height, drawn_by) = drawn(None, None).await?;
    assert_eq!((width, height), (10, 19));
    assert!(drawn_by.starts_with("xterm 3") && drawn_by.contains(", DejaVu Sans Mono 2."));
    assert_eq!(drawn(None, Some(24.0)).await?.0, 19);
    let (width, _, drawn_by) = drawn(Some("unifont"), None).await?;
    assert!(width == 8 && drawn_by.contains(", Unifont, DejaVu"), "{width} {drawn_by}");
    Ok(())
}

#[test]
fn a_bad_display_or_font_is_refused_before_the_program_runs() {
    let lab = lab();
    let cli = lab.cli();
    for (options, mention) in [
        ("--display 0x100", "0x100"),
        ("--display 16000x16000", "64 million"),
        ("--display 12x12", "display of 12x12"),
        ("--size 1000x1000", "64 million"),
        ("--font-size 0", "4 to 96"),
        ("--font-size 500", "4 to 96"),
        ("--font 'No Such <Font>'", "not installed"),
        ("--font 'DejaVu Serif'", "not monospaced"),
    ] {
        cli.fails(&format!("open {options} -- touch ran"), 2, mention);
    }
    assert!(!lab.path("ran").exists());
}

#[test]
fn a_missing_or_broken_program_is_named() {
    let lab = lab();
    let mut cli = lab.cli();
    let installed = |name: &str| find_program(name.as_ref(), None, Path::new("/")).unwrap();
    cli.set("PATH", lab.folder());
    lab.write("open.tty", "open -- /bin/cat");
    // The clean-up after each run needs these.
    ["grep", "rm", "sleep"]
        .iter()
        .for_each(|name| symlink(installed(name), lab.path(name)).unwrap());
    for (name, package) in [("Xvfb", "xvfb"), ("xterm", "xterm"), ("fc-list", "fontconfig")] {
        cli.fails("run open.tty", 4, &format!("apt install {package}"));
        symlink(installed(name), lab.path(name)).unwrap();
    }
    cli.ok("run open.tty");
    for name in ["xterm", "fc-list", "Xvfb"] {
        std::fs::remove_file(lab.path(name)).unwrap();
        symlink(installed("false"), lab.path(name)).unwrap();
        cli.fails("run open.tty", 4, &format!("{name} ended (exit status: 1)"));
    }
}

#[test]
fn the_users_settings_do_not_change_the_picture() {
    let lab = lab();
    let mut cli = lab.cli();
    lab.write("sample", SAMPLE);
    lab.write("shot.tty", "open -- cat sample\nwait exit\nscreenshot shot.png");
    let shoot = |cli: &crate::lab::Cli| {
        cli.ok("run shot.tty");
        render::decode_png(&std::fs::read(lab.path("shot.png")).unwrap()).unwrap()
    };
    let plain = shoot(&cli);
    let resources = "XTerm*background: red\nXTerm*scrollBar: true\nXTerm*cursorColor: blue\n";
    let fonts =
        r#"<fontconfig><match><edit name="size"><double>30</double></edit></match></fontconfig>"#;
    lab.write(".Xresources", resources);
    cli.set("XENVIRONMENT", lab.write(".Xdefaults", resources));
    cli.set("XUSERFILESEARCHPATH", lab.write("XTerm", resources));
    cli.set("FONTCONFIG_FILE", lab.write(".config/fontconfig/fonts.conf", fonts));
    cli.set("LC_ALL", "C");
    assert_eq!(shoot(&cli), plain);
}

#[tokio::test]
async fn output_changes_nothing_but_the_cells() -> Result<()> {
    let lab = lab();
    let (session, stack) = Stack::open(&lab, 601).await?;
    let files = || stack.folder.read_dir().unwrap().count();
    let (before, files_before) = (show(&session, SAMPLE).await?, files());
    for sequence in [
        "\x1b[?40h\x1b[?3h\x1b[132$|\x1b[40*|\x1b[30t\x1b[?30h", // columns, rows, a scrollbar
        "\x1b[8;5;5t\x1b[4;90;90t\x1b[3;50;50t\x1b[9;1t\x1b[2t", // the window
        "\x1b[10i\x1b[11i\x1b[i\x1b[5i\x1b[?46h\x1b]46;log\x07", // dumps, printing, a log
        "\x1b]50;#+2\x07\x1b]50;Unifont\x07",                    // the font
    ] {
        show(&session, &format!("{sequence}{SAMPLE}")).await?;
        assert_eq!(
            session.real_pixels(Area::Display).await?.as_ref(),
            Some(&before),
            "{sequence:?}"
        );
    }
    assert_eq!(files(), files_before);

    let reader = lab.reader(r"\033]52;c;aGk=\007\033]52;c;?\007\033[5n", 4).await?;
    assert_eq!(lab.got(&reader).await?, "\x1b[0n", "the clipboard gives no answer");
    Ok(())
}

#[tokio::test]
async fn the_display_is_private() -> Result<()> {
    let (_session, stack) = Stack::open(&lab(), 602).await?;
    let descriptors = std::fs::read_dir(format!("/proc/{}/fd", stack.xvfb)).unwrap();
    let unix_sockets = std::fs::read_to_string("/proc/net/unix").unwrap();
    for target in descriptors.map(|it| std::fs::read_link(it.unwrap().path()).unwrap()) {
        if let Some(inode) = target.to_str().unwrap().strip_prefix("socket:[") {
            let inode = format!(" {}", inode.trim_end_matches(']'));
            assert!(unix_sockets.contains(&inode), "{target:?} is not a Unix socket");
        }
    }
    assert_eq!(stack.folder.metadata().unwrap().mode() & 0o077, 0);

    let hosts = |user: Option<u32>| {
        let mut xhost = Command::new("xhost");
        xhost.env_clear().env("DISPLAY", format!("unix/:{}", stack.display));
        user.map(|user| xhost.uid(user).gid(user));
        xhost.output().expect("xhost, of the package x11-xserver-utils")
    };
    let admitted = String::from_utf8(hosts(None).stdout).unwrap();
    let me = rustix::process::geteuid();
    assert!(admitted.starts_with("access control enabled"), "{admitted}");
    let admitted: Vec<_> = admitted.lines().skip(1).collect();
    assert_eq!(admitted, [format!("SI:localuser:#{}", me.as_raw())]);
    // Only root can become another user, to see that list take effect.
    if me.is_root() {
        let refusal = String::from_utf8(hosts(Some(65534)).stderr).unwrap();
        assert!(refusal.contains("Authorization required"), "{refusal}");
    }
    Ok(())
}

#[tokio::test]
async fn close_drop_and_panic_leave_nothing() -> Result<()> {
    let lab = lab();
    let (session, stack) = Stack::open(&lab, 603).await?;
    assert!(!Path::new(&format!("/tmp/.X11-unix/X{}", stack.display)).exists());
    session.close().await?;
    assert!(stack.is_gone());

    let (session, stack) = Stack::open(&lab, 604).await?;
    drop(session);
    eventually("a dropped session is gone", || stack.is_gone());

    let (session, stack) = Stack::open(&lab, 605).await?;
    let panicked = tokio::spawn(async move { panic!("with {} open", session.name()) }).await;
    assert!(panicked.unwrap_err().is_panic());
    eventually("a panicking task's session is gone", || stack.is_gone());
    Ok(())
}

#[test]
fn a_killed_owner_leaves_nothing() {
    let lab = lab();
    let cli = lab.cli();
    cli.ok("open --display 606x400");
    let owner = cli.daemon_pid();
    let stack = Stack::find(owner, 606);
    kill(owner);
    eventually("the killed owner's session is gone", || stack.is_gone());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_death_of_xvfb_or_xterm_is_reported() -> Result<()> {
    for (width, name) in [(607, "Xvfb"), (608, "xterm")] {
        let (session, stack) = Stack::open(&lab(), width).await?;
        kill(if name == "Xvfb" { stack.xvfb } else { stack.xterm });
        let errors = [
            session.wait_text("never", PATIENCE).await.unwrap_err(),
            session.press("a").await.unwrap_err(),
            session.real_pixels(Area::Window).await.unwrap_err(),
        ];
        for error in errors {
            assert!(error.message.contains(&format!("{name} ended")), "{error:?}");
            assert_ne!(error.kind, ErrorKind::Timeout);
        }
        eventually("the rest is cleared away", || stack.is_gone());
    }
    Ok(())
}
