//! Images that real programs show, on the screen and in its pictures.

use ttydrive::backend::Pixels;
use ttydrive::images::{Fault, Protocol};
use ttydrive::limits::MAX_SEQUENCE;
use ttydrive::render::encode_png;
use ttydrive::{Backend, Capture, CaptureOptions, Format, Result, Session, Update};

use crate::lab::{Lab, PATIENCE};

conformance!(
    programs_show_images_or_are_flagged,
    the_tty_has_the_size_in_pixels_that_sixel_is_laid_out_by,
    a_large_image_shows_and_is_never_text,
    the_next_command_leaves_an_images_last_row,
);

/// Red, green, blue and yellow, in reading order.
const QUARTERS: [u32; 4] = [0xff0000, 0x00ff00, 0x0000ff, 0xffff00];

fn write_quarters(lab: &Lab) {
    let (width, height) = (160, 120);
    let color =
        |at: u32| QUARTERS[(at / width / (height / 2) * 2 + at % width / (width / 2)) as usize];
    let data = (0..width * height).map(color).collect();
    let pixels = Pixels { width, height, data, grid: None, drawn_by: String::new() };
    lab.write("quarters.png", encode_png(&pixels));
}

/// The colours in the middle of each quarter of the screen's only image, with each channel rounded
/// to on or off.
async fn quarters(session: &Session) -> Result<[u32; 4]> {
    let [image] = session.screen().images.shown.try_into().unwrap();
    let pixels = session.pixels(&CaptureOptions::default()).await?.pixels;
    let (grid, area) = (pixels.grid.unwrap(), image.area);
    let along = |first: u16, count: u16, cell: u32, quarter: u32| {
        u32::from(first) * cell + u32::from(count) * cell * quarter / 4
    };
    Ok([(1, 1), (3, 1), (1, 3), (3, 3)].map(|(across, down)| {
        let x = grid.left + along(area.col, area.cols, grid.cell_width, across);
        let y = grid.top + along(area.row, area.rows, grid.cell_height, down);
        (pixels.data[(y * pixels.width + x) as usize] >> 7 & 0x010101) * 0xff
    }))
}

async fn programs_show_images_or_are_flagged(lab: Lab) -> Result<()> {
    write_quarters(&lab);
    let shell = lab.shell().await?;
    for (program, protocol) in [
        ("img2sixel", Protocol::Sixel),
        ("chafa --size 30x10 --format sixels", Protocol::Sixel),
        ("chafa --size 30x10 --format kitty", Protocol::Kitty),
        ("chafa --size 30x10 --format iterm", Protocol::Iterm2),
        ("timg -g30x10 -pk", Protocol::Kitty),
        ("timg -g30x10 -pi", Protocol::Iterm2),
    ] {
        shell.exec("clear", PATIENCE).await?;
        let outcome =
            shell.exec(&format!("{program} quarters.png; echo; echo end"), PATIENCE).await?;
        assert_eq!((outcome.output.trim(), outcome.truncated), ("end", false), "{program}");
        let dropped = shell.png(&CaptureOptions::default()).await?.dropped_images;
        let screen = shell.screen();
        if lab.backend == Backend::Pty || protocol == Protocol::Sixel {
            assert_eq!((quarters(&shell).await?, dropped), (QUARTERS, vec![]), "{program}");
            let image = &screen.images.shown[0];
            let end = screen.rows.iter().rposition(|row| row.text() == "end").unwrap();
            assert!(image.protocol == protocol && end as u16 >= image.area.row + image.area.rows);
        } else {
            let [dropped] = dropped.try_into().unwrap();
            assert_eq!((dropped.protocol, dropped.reason), (protocol, Fault::Backend));
        }
    }
    Ok(())
}

async fn the_next_command_leaves_an_images_last_row(lab: Lab) -> Result<()> {
    write_quarters(&lab);
    let shell = lab.shell().await?;
    shell.exec("img2sixel quarters.png", PATIENCE).await?;
    let area = shell.screen().images.shown[0].area;
    shell.exec("true", PATIENCE).await?;
    assert_eq!(shell.screen().images.shown[0].area, area);
    Ok(())
}

async fn the_tty_has_the_size_in_pixels_that_sixel_is_laid_out_by(lab: Lab) -> Result<()> {
    // It draws 4 by 3 cells exactly, and asks the terminal where that has left the cursor.
    let script = r"
import fcntl, os, struct, termios, tty
tty.setraw(0)
rows, cols, width, height = struct.unpack('4H', fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8)))
width, height = 4 * width // cols, 3 * height // rows
bands = b'!%d~-' % width * (height // 6) + b'!%d%c' % (width, 62 + 2 ** (height % 6))
os.write(1, b'ab\x1bPq#1' + bands + b'\x1b\\\x1b[6n')
got = b''
while b'R' not in got: got += os.read(0, 99)
open('got', 'wb').write(got)";
    let session = lab.run(&["python3", "-c", script]).await?;
    let answer = lab.got(&session).await?;
    let styled = session.screen().styled();
    assert!(styled.contains("cursor 2,2 ---\n2,0+4x3 sixel image"), "{styled}");
    // Whether tmux moves its own cursor depends on how it was built.
    assert!(answer == "\x1b[3;3R" || lab.backend == Backend::Tmux, "{answer:?}");
    Ok(())
}

async fn a_large_image_shows_and_is_never_text(lab: Lab) -> Result<()> {
    let band = format!("#1{}$", "~".repeat(300)).repeat(3 * MAX_SEQUENCE / 300);
    let printed = format!("before\x1bPq#1;2;0;100;0{band}\x1b\\\rafter");
    lab.write("large.six", &printed);
    let session = lab.run(&["cat", "large.six"]).await?;
    session.wait_exit(PATIENCE).await?;
    assert_eq!(session.screen().images.shown[0].width, 300);
    let end = printed.len() as u64;
    for (since, limit) in [(0, None), (0, Some(100)), (5000, None), (end - 6, None)] {
        let page = session.output(since, limit, Format::Clean);
        assert!(!page.output.contains('~'), "{since}, {limit:?}");
    }
    let (mut updates, mut seen) = (session.subscribe_from_start(), Vec::new());
    while let Some(update) = updates.try_next() {
        assert_ne!(update, Update::Gap);
        if let Update::Output(bytes) = update {
            seen.extend(bytes);
        }
    }
    assert!(seen == printed.as_bytes());
    Ok(())
}

#[test]
fn output_cannot_have_a_file_read_and_the_screenshot_says_so() {
    let lab = Lab::new(Backend::Pty);
    write_quarters(&lab);
    // Kitty deletes a temporary file that has these words in its name.
    let file = lab.path("tty-graphics-protocol.png");
    std::fs::rename(lab.path("quarters.png"), &file).unwrap();
    let send = r#"printf '\033_Ga=T,f=100,t=t;%s\033\\' "$(printf %s "$PWD"/*.png | base64 | tr -d '\n')""#;
    lab.write("send.sh", send);
    let cli = lab.cli();
    cli.ok("open");
    cli.ok("exec 'sh send.sh'");
    let remark = cli.run("screenshot shot.svg").ok().stderr;
    assert!(remark.contains("kitty image not shown: it names a file"), "{remark}");
    let images = &cli.json("screen")["images"];
    assert_eq!(
        *images,
        serde_json::json!({ "dropped": [{ "protocol": "kitty", "reason": "names_file" }] })
    );
    assert!(file.exists());
}

#[test]
fn baselines_that_ignored_images_still_match() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let show = |name: &str, between: &str| {
        lab.write(name, format!("above\n{between}\nbelow"));
        cli.ok(&format!("open -s {name} -- cat {name}"));
        cli.ok(&format!("wait exit -s {name}"));
    };
    let sixel = |color| format!("\x1bPq#{color}{}\x1b\\", "!50~-".repeat(10));
    // This is the screen that 0.1.0 had for each of the others.
    show("none", "");
    show("one", &sixel(1));
    show("other", &sixel(2));
    assert_ne!(cli.ok("screen -s none"), cli.ok("screen -s one"));
    lab.write("old.txt", "above\n\nbelow\n--- 80x24, cursor 5,2 ---\n");
    cli.ok("screenshot -s none --theme classic old.png");
    for form in ["txt", "png"] {
        for name in ["none", "one", "other"] {
            cli.ok(&format!("snapshot -s {name} old.{form}"));
        }
        cli.ok(&format!("snapshot -s none --update new.{form}"));
        assert_eq!(cli.run(&format!("snapshot -s one new.{form}")).code, 1);
    }
}
