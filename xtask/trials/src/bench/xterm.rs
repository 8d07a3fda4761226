//! The xvfb backend beside Xvfb, xterm, xdotool and ImageMagick glued together.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use ttydrive::backend::{Area, DisplaySpec};
use ttydrive::{Backend, Capture, CaptureOptions, Session};

use super::peers::isolated;
use super::table::{Row, Target};
use super::{Lab, PATIENCE, median, median_of, samples, timed};
use crate::cli::output_of;

/// Shows a screen of text, then copies its input to a file and to the screen.
const PROGRAM: &str = "cat screen.log; stty raw -echo; exec tee typed";

struct Glued<'a> {
    lab: &'a Lab,
    display: String,
    window: String,
    children: Vec<Child>,
}

impl<'a> Glued<'a> {
    fn start(lab: &'a Lab, geometry: &str) -> Result<Self> {
        let mut xvfb = isolated(lab.folder(), "Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "1920x1080x24",
        ]);
        let mut xvfb = xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let number = BufReader::new(xvfb.stdout.take().context("no pipe")?)
            .lines()
            .next()
            .context("no display")??;
        let mut glued = Self {
            lab,
            display: format!(":{number}"),
            window: String::new(),
            children: vec![xvfb],
        };
        let arguments = [
            "-fa",
            "DejaVu Sans Mono",
            "-fs",
            "11",
            "-geometry",
            geometry,
            "-e",
            "sh",
            "-c",
            PROGRAM,
        ];
        glued.children.push(glued.command("xterm").args(arguments).stderr(Stdio::null()).spawn()?);
        // Asking again at once is quicker than its `--sync`, which waits half a second each time.
        while glued.window.is_empty() {
            glued.window = glued
                .xdotool(&["search", "--onlyvisible", "--class", "xterm"])
                .unwrap_or_default()
                .trim()
                .to_owned();
        }
        Ok(glued)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = isolated(self.lab.folder(), program);
        command.env("DISPLAY", &self.display);
        command
    }

    fn xdotool(&self, words: &[&str]) -> Result<String> {
        output_of(self.command("xdotool").args(words))
    }

    fn import(&self, window: &str) -> Result<f64> {
        median(15, |_| {
            output_of(self.command("import").args(["-silent", "-window", window, "peer.png"]))
                .map(drop)
        })
    }

    fn await_typed(&self, length: usize) {
        while std::fs::metadata(self.lab.folder().join("typed"))
            .map_or(true, |file| file.len() != length as u64)
        {
            std::thread::yield_now();
        }
    }
}

impl Drop for Glued<'_> {
    fn drop(&mut self) {
        for child in self.children.iter_mut().rev() {
            // Asked politely, Xvfb removes its socket.
            _ = rustix::process::kill_process(
                rustix::process::Pid::from_child(child),
                rustix::process::Signal::TERM,
            );
            _ = child.wait();
        }
    }
}

fn open(lab: &Lab, pixels: Option<(u16, u16)>) -> Result<Session> {
    let builder = lab.prepare(ttydrive::command(["sh", "-c", PROGRAM]), Backend::Xvfb);
    lab.wait(builder.display(DisplaySpec { pixels, ..<_>::default() }).open())
}

fn drawn(lab: &Lab, session: Session) -> Result<Session> {
    lab.wait(session.wait_text(samples::END, PATIENCE)).map(|_| session)
}

pub fn rows(lab: &Lab) -> Result<Vec<Row>> {
    lab.write("screen.log", samples::log(8000))?;
    let text: String =
        ('a'..='z').chain('A'..='Z').chain(" .,!?".chars()).cycle().take(1000).collect();
    let mut kept = None;
    let peer_start = median_of(15, |_| {
        timed(|| Glued::start(lab, "80x24").map(|it| kept = Some(it))).inspect(|_| kept = None)
    })?;
    let glued = Glued::start(lab, "80x24")?;
    glued.xdotool(&["windowfocus", "--sync", &glued.window])?;
    let peer_window = glued.import(&glued.window)?;
    let peer_key =
        median(30, |round| glued.xdotool(&["key", "x"]).map(|_| glued.await_typed(round + 1)))?;
    let peer_text = median(5, |round| {
        glued
            .xdotool(&["type", "--delay", "0", &text])
            .map(|_| glued.await_typed(30 + 1000 * (round + 1)))
    })?;
    drop(glued);
    let peer_display = Glued::start(lab, "212x59")?.import("root")?;

    // Both are timed until the window takes keys, and neither until the program has drawn.
    let start = median_of(15, |_| {
        let mut kept = None;
        let time = timed(|| open(lab, None).map(|it| kept = Some(it)))?;
        lab.wait(drawn(lab, kept.context("no session")?)?.close()).map(|()| time)
    })?;
    let capture = |session: &Session, area| {
        let options = CaptureOptions { area, ..<_>::default() };
        median(40, |_| {
            lab.wait(session.screenshot(lab.folder().join("ours.png"), &options)).map(drop)
        })
    };
    let display = capture(&drawn(lab, open(lab, Some((1920, 1080)))?)?, Area::Display)?;
    let session = drawn(lab, open(lab, None)?)?;
    let window = capture(&session, Area::Window)?;
    let echoed = |offset: u64| {
        while session.offset() < offset {
            lab.runtime.block_on(session.await_output(session.offset(), PATIENCE));
        }
    };
    let key = median(30, |_| lab.wait(session.press("x")).map(|sent| echoed(sent.offset + 1)))?;
    let typed =
        median(5, |_| lab.wait(session.type_text(&text)).map(|sent| echoed(sent.offset + 1000)))?;
    lab.wait(session.wait_idle(ttydrive::limits::QUIET, PATIENCE))?;
    ensure!(
        std::fs::read_to_string(lab.folder().join("typed"))? == "x".repeat(30) + &text.repeat(5)
    );
    Ok(vec![
        Row::new("xterm PNG, window", window, Target::Faster(6.0)).peer("import", peer_window),
        Row::new("xterm PNG, 1920x1080", display, Target::Faster(6.0)).peer("import", peer_display),
        Row::new("xterm key", key, Target::Faster(7.0)).peer("xdotool", peer_key),
        Row::new("xterm, 1,000 characters", typed, Target::Faster(4.0)).peer("xdotool", peer_text),
        Row::new("xterm session start", start, Target::Faster(2.0))
            .peer("Xvfb, xterm, xdotool", peer_start),
    ])
}
