//! The jobs that are timed through the library.

use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use ttydrive::{Backend, Capture, Session, State};

use super::bare::Bare;
use super::peers::{Tmux, tui_test};
use super::table::{Row, Target};
use super::{Lab, PATIENCE, median, median_of, samples, timed};
use crate::cli::output_of;

pub fn shell(lab: &Lab, backend: Backend) -> Result<Session> {
    lab.wait(lab.prepare(ttydrive::shell(), backend).open())
}

pub fn echo_hi(lab: &Lab, shell: &Session) -> Result<()> {
    let outcome = lab.wait(shell.exec("echo hi", PATIENCE))?;
    ensure!(outcome.output == "hi\n" && outcome.exit_code == Some(0), "{outcome:?}");
    Ok(())
}

pub fn exec(lab: &Lab) -> Result<Vec<Row>> {
    let (mut bash, peer) = (Bare::bash()?, tui_test(lab, "exec", "")?.0);
    let floor = median(2000, |_| bash.send("echo hi\r").and_then(|()| bash.read_until("$ ")))?;
    let row = |(backend, most)| {
        let shell = shell(lab, backend)?;
        let ours = median(2000, |_| echo_hi(lab, &shell))?;
        Ok(Row::new(format!("Library `exec`, {backend}"), ours, Target::TimesFloor(most))
            .floor(floor)
            .peer("tui-test", peer))
    };
    [(Backend::Pty, 5.0), (Backend::Tmux, 10.0)].into_iter().map(row).collect()
}

pub fn key(lab: &Lab) -> Result<Vec<Row>> {
    let (mut bash, peer) = (Bare::bash()?, tui_test(lab, "key", "")?.0);
    let floor = median(70, |_| bash.send("x").and_then(|()| bash.read_until("x")))?;
    let row = |(backend, target)| {
        let shell = shell(lab, backend)?;
        let ours = median(70, |round| {
            let shown = format!("$ {}", "x".repeat(round + 1));
            lab.wait(async { shell.press("x").await.and(shell.wait_text(shown, PATIENCE).await) })
                .map(drop)
        })?;
        Ok(Row::new(format!("Library key to screen, {backend}"), ours, target)
            .floor(floor)
            .peer("tui-test", peer))
    };
    [(Backend::Pty, Target::Faster(3.0)), (Backend::Tmux, Target::None)]
        .into_iter()
        .map(row)
        .collect()
}

pub fn open(lab: &Lab) -> Result<Vec<Row>> {
    let (peer, mut kept) = (tui_test(lab, "open", "")?.0, Vec::new());
    let floor = median(60, |_| Bare::bash().map(|bash| kept.push(bash)))?;
    let row = |(backend, target): (Backend, _)| {
        let (instance, mut kept) = (backend.start()?, Vec::new());
        let ours = median(60, |_| {
            kept.push(
                lab.wait(lab.prepare(ttydrive::shell(), backend).on(instance.clone()).open())?,
            );
            Ok(())
        })?;
        kept.iter()
            .try_for_each(|shell| echo_hi(lab, shell).and_then(|()| lab.wait(shell.close())))?;
        Ok(Row::new(format!("Open a shell, {backend}"), ours, target)
            .floor(floor)
            .peer("tui-test", peer))
    };
    [(Backend::Pty, Target::TimesFloor(1.5)), (Backend::Tmux, Target::TimesFloor(2.5))]
        .into_iter()
        .map(row)
        .collect()
}

pub fn flood(lab: &Lab) -> Result<Vec<Row>> {
    let file = lab.write("flood.log", samples::log(52_000_000))?;
    let file = file.to_str().context("the folder's name is not UTF-8")?;
    let floor = median(5, |_| Bare::start(&["/bin/cat", file])?.read_until(samples::END))?;
    let (mut peer_memory, mut memory) = (0.0, 0.0);
    let peer = median_of(5, |_| {
        tui_test(lab, "flood", file).inspect(|it| peer_memory = it.1).map(|it| it.0)
    })?;
    let tmux = Tmux::start(lab)?;
    let tmux_alone = median(5, |_| {
        ensure!(tmux.exec(&format!("cat {file}"))?.contains(samples::END));
        Ok(())
    })?;
    let mut ours = |backend: &str| {
        median_of(5, |_| {
            let printed = output_of(Command::new(std::env::current_exe()?).args([
                "bench",
                "--flood-alone",
                backend,
                file,
            ]))?;
            let (time, peak) = printed.trim().split_once(' ').context("no figures")?;
            memory = peak.parse()?;
            Ok(time.parse()?)
        })
    };
    let (on_tmux, on_pty) = (ours("tmux")?, ours("pty")?);
    Ok(vec![
        Row::new("52 MB of coloured log, pty", on_pty, Target::Faster(2.0))
            .floor(floor)
            .peer("tui-test", peer),
        Row::new("The same, peak memory", memory, Target::AtMost(80.0))
            .unit("MB")
            .peer("tui-test", peer_memory),
        Row::new("52 MB of coloured log, tmux", on_tmux, Target::TimesPeer(2.0))
            .floor(floor)
            .peer("tmux alone", tmux_alone),
    ])
}

pub fn flood_alone(lab: &Lab, backend: Backend, file: &str) -> Result<()> {
    let mut kept = None;
    let time = timed(|| {
        let cat =
            kept.insert(lab.wait(lab.prepare(ttydrive::command(["cat", file]), backend).open())?);
        lab.wait(cat.wait_exit(PATIENCE))?;
        ensure!(
            cat.screen().contains(samples::END) && cat.offset() > std::fs::metadata(file)?.len()
        );
        Ok(())
    })?;
    let peak = procfs::process::Process::myself()?.status()?.vmhwm.unwrap_or_default();
    println!("{time} {}", peak as f64 * 1024e-6);
    Ok(())
}

pub fn png(lab: &Lab) -> Result<Vec<Row>> {
    let file = lab.write("screen.log", samples::log(3000))?;
    let (peer, peer_size) = tui_test(lab, "png", "screen.log")?;
    let shown = lab.wait(
        lab.prepare(ttydrive::command(["sh", "-c", "cat screen.log; cat"]), Backend::Pty).open(),
    )?;
    lab.wait(shown.wait_text(samples::END, PATIENCE))?;
    let path = file.with_extension("png");
    let ours = median(100, |_| lab.wait(shown.screenshot(&path, &<_>::default())).map(drop))?;
    let png = std::fs::read(path)?;
    ensure!(
        ttydrive::render::decode_png(&png)?
            == ttydrive::backend::Pixels {
                grid: None,
                ..lab.wait(shown.pixels(&<_>::default()))?.pixels
            }
    );
    Ok(vec![
        Row::new("PNG of a screen", ours, Target::Faster(3.0)).peer("tui-test", peer),
        Row::new("The same, size", png.len() as f64 / 1000.0, Target::TimesPeer(1.0))
            .unit("KB")
            .peer("tui-test", peer_size),
    ])
}

/// The programs print the time as their last act before they wait.
pub fn notice(lab: &Lab) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for backend in [Backend::Pty, Backend::Tmux] {
        let shell = shell(lab, backend)?;
        let delay = |command: &str, state: State| {
            let outcome = lab.wait(shell.exec(command, PATIENCE))?;
            let now = SystemTime::UNIX_EPOCH.elapsed()?.as_secs_f64();
            ensure!(outcome.state == state, "{outcome:?}");
            Ok((now - outcome.output.trim().parse::<f64>()?) * 1000.0)
        };
        let question = median_of(31, |round| {
            let delay = delay(
                &format!("sleep 0.{:03}; read -p $EPOCHREALTIME", 50 + round),
                State::NeedsInput,
            );
            lab.wait(shell.reply("", PATIENCE)).and(delay)
        })?;
        lab.wait(shell.exec("python3 -ic 'import time'", PATIENCE))?;
        let prompt = median_of(31, |round| {
            delay(&format!("time.sleep(0.{:03}); time.time()", 50 + round), State::Ready)
        })?;
        rows.push(Row::new(
            format!("Noticing a question, {backend}"),
            question,
            Target::AtMost(10.0),
        ));
        rows.push(Row::new(
            format!("Noticing a REPL's prompt, {backend}"),
            prompt,
            Target::AtMost(10.0),
        ));
    }
    Ok(rows)
}
