//! Whether ten times the work costs about ten times the time.

use std::io::Write;
use std::time::Duration;

use anyhow::{Result, ensure};
use ttydrive::render::GifWriter;
use ttydrive::{Backend, Format, Needle, Replay, Session, Size};

use super::library::{echo_hi, shell};
use super::table::figure;
use super::{Lab, PATIENCE, median, samples, timed};

const MB: usize = 1_000_000;

fn series(
    job: &str,
    unit: &str,
    amounts: &[usize],
    mut time: impl FnMut(usize) -> Result<f64>,
) -> Result<()> {
    let shown = |amount: usize| match amount {
        MB.. => format!("{} M{unit}", amount / MB),
        1000.. => format!("{} K{unit}", amount / 1000),
        _ => format!("{amount} {unit}"),
    };
    let figures = amounts
        .iter()
        .map(|amount| Ok(format!("{}: {}", shown(*amount).trim_end(), figure(time(*amount)?))));
    println!("| {job} | {} |", figures.collect::<Result<Vec<_>>>()?.join("; "));
    Ok(())
}

/// Writes `bytes` of log to the file `big`.
fn write_log(lab: &Lab, bytes: usize) -> Result<()> {
    let (piece, mut file) =
        (samples::log(bytes.min(5 * MB)), std::fs::File::create(lab.folder().join("big"))?);
    Ok((0..bytes.div_ceil(5 * MB)).try_for_each(|_| file.write_all(piece.as_bytes()))?)
}

fn cat(lab: &Lab, session: &Session) -> Result<f64> {
    timed(|| {
        let outcome = lab.wait(session.exec("cat big", PATIENCE))?;
        ensure!(
            outcome.output.ends_with(samples::END) && outcome.truncated == (outcome.dropped > 0)
        );
        Ok(())
    })
}

pub fn print(lab: &Lab) -> Result<()> {
    println!("\n| Through the library | Milliseconds |\n|---|---|");
    for backend in Backend::ALL {
        // xterm draws a few megabytes a second, and holds the program to that.
        let amounts: &[usize] = if backend == Backend::Xvfb {
            &[1000, MB / 2, 5 * MB]
        } else {
            &[1000, 5 * MB, 50 * MB, 500 * MB]
        };
        let session = shell(lab, backend)?;
        series(&format!("`exec` that prints, {backend}"), "B", amounts, |bytes| {
            write_log(lab, bytes).and_then(|()| cat(lab, &session))
        })?;
        series(&format!("One line, {backend}"), "B", &amounts[1..3], |bytes| {
            lab.write("big", "x".repeat(bytes) + samples::END).and_then(|_| cat(lab, &session))
        })?;
        series(&format!("Input, {backend}"), "B", &[1, 1000, 1_600_000, 16 * MB], |bytes| {
            input(lab, &session, bytes)
        })?;
    }
    let session = shell(lab, Backend::Pty)?;
    for on_screen in [true, false] {
        let job = if on_screen {
            "Regex `wait text` during a flood"
        } else {
            "Regex `wait output` during a flood"
        };
        series(job, "B", &[5 * MB, 50 * MB], |bytes| {
            write_log(lab, bytes)?;
            let needle = Needle::regex(r"(done|over) \d+$")?;
            lab.wait(session.exec("clear", PATIENCE))?;
            timed(|| {
                lab.wait(session.type_text("cat big; echo done $?\n"))?;
                if on_screen {
                    lab.wait(session.wait_text(needle, PATIENCE)).map(drop)
                } else {
                    lab.wait(session.wait_output(needle, PATIENCE)).map(drop)
                }
            })
        })?;
    }
    series("A 16 KB page, this far back", "B", &[100_000, 3 * MB, 30 * MB], |back| {
        median(50, |_| {
            ensure!(
                session
                    .output(session.offset() - back as u64, Some(16_000), Format::Clean)
                    .output
                    .len()
                    > 10_000
            );
            Ok(())
        })
    })?;
    series("A GIF of scrolling frames", "", &[100, 1000], gif)?;
    for backend in [Backend::Pty, Backend::Tmux] {
        series(
            &format!("`exec` beside one flood, among sessions, {backend}"),
            "",
            &[1, 20, 200],
            |count| beside_a_flood(lab, backend, count),
        )?;
    }
    Ok(())
}

fn input(lab: &Lab, session: &Session, bytes: usize) -> Result<f64> {
    let text = "0123456789".repeat(bytes.div_ceil(10))[..bytes].to_owned();
    lab.wait(session.exec(&format!("stty raw -echo; head -c {bytes} > got; stty sane"), PATIENCE))?;
    let time = timed(|| {
        lab.wait(session.type_text(&text))
            .and_then(|_| lab.wait(session.wait_ready(PATIENCE)))
            .map(drop)
    })?;
    ensure!(std::fs::read_to_string(lab.folder().join("got"))? == text);
    Ok(time)
}

fn gif(frames: usize) -> Result<f64> {
    let (log, mut terminal) = (samples::log(frames * 200), Replay::new(Size::default())?);
    timed(|| {
        let mut gif = GifWriter::new(std::io::sink(), Size::default(), &<_>::default())?;
        for line in log.lines().take(frames) {
            terminal.feed(format!("{line}\r\n").as_bytes());
            gif.frame(&terminal.screen(), Duration::from_millis(50))?;
        }
        Ok(gif.finish().map(drop)?)
    })
}

fn beside_a_flood(lab: &Lab, backend: Backend, count: usize) -> Result<f64> {
    let instance = backend.start()?;
    let open = |builder| lab.wait(lab.prepare(builder, backend).on(instance.clone()).open());
    let mut sessions = (0..count).map(|_| open(ttydrive::shell())).collect::<Result<Vec<_>>>()?;
    sessions.push(open(ttydrive::command(["yes", "a line of a flood that never ends"]))?);
    let time = median(200, |_| echo_hi(lab, &sessions[0]));
    sessions.iter().rev().try_for_each(|session| lab.wait(session.close())).and(time)
}
