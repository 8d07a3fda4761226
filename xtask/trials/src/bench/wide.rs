//! Each operation through each interface, on each backend.

use anyhow::{Result, ensure};
use serde_json::json;
use ttydrive::{Backend, Capture, Size};

use super::mcp::Mcp;
use super::table::figure;
use super::{Lab, PATIENCE, median, samples, timed};
use crate::cli::Cli;

const ROUNDS: usize = 21;
/// Draws its whole screen sixty times a second.
const ANIMATION: &str =
    "printf '\\033[?1049h'; while :; do printf '\\033[H'; cat shown; sleep 0.016; done";

/// What is timed, as each interface says it.
#[derive(Clone, Copy, PartialEq)]
enum Job {
    Exec,
    Press,
    Wait,
    Screen,
    Png,
    Output,
    Status,
    Resize,
}

impl Job {
    fn words(self, round: usize) -> &'static [&'static str] {
        match self {
            Self::Exec => &["exec", "true"],
            Self::Press => &["press", "Right"],
            Self::Wait => &["wait", "text", samples::END],
            Self::Screen => &["screen", "--format", "styled"],
            Self::Png => &["screenshot", "wide.png"],
            Self::Output => &["output", "--limit", "16000"],
            Self::Status => &["status"],
            Self::Resize => [&["resize", "90x30"], &["resize", "80x24"]][round % 2],
        }
    }

    fn through_mcp(self, mcp: &mut Mcp, round: usize) -> Result<()> {
        let (tool, mut arguments) = match self {
            Self::Exec => ("terminal_exec", json!({ "command": "true" })),
            Self::Press => ("terminal_input", json!({ "keys": ["Right"] })),
            Self::Wait => ("terminal_wait", json!({ "text": samples::END })),
            Self::Screen => ("terminal_capture", json!({ "format": "styled" })),
            Self::Png => ("terminal_capture", json!({ "format": "png" })),
            Self::Output => ("terminal_capture", json!({ "format": "output" })),
            Self::Status => ("terminal_list", json!({})),
            Self::Resize => ("terminal_input", json!({ "size": self.words(round)[1] })),
        };
        if self != Self::Status {
            arguments["session"] = "default".into();
        }
        mcp.call(tool, arguments).map(drop)
    }

    async fn through_library(
        self,
        session: &ttydrive::Session,
        round: usize,
    ) -> ttydrive::Result<()> {
        match self {
            Self::Exec => session.exec("true", PATIENCE).await.map(drop),
            Self::Press => session.press("Right").await.map(drop),
            Self::Wait => session.wait_text(samples::END, PATIENCE).await.map(drop),
            Self::Screen => consume(session.screen().styled()),
            Self::Png => session.png(&<_>::default()).await.map(drop),
            Self::Output => consume(session.output(0, Some(16_000), <_>::default())),
            Self::Status => consume(session.status().await),
            Self::Resize => session.resize(self.words(round)[1].parse()?).await.map(drop),
        }
    }
}

pub fn print(lab: &Lab) -> Result<()> {
    println!(
        "| Milliseconds, as pty / tmux / xvfb | Library | CLI | Script | MCP |\n|---|--:|--:|--:|--:|"
    );
    let (small, large) = (Size::new(80, 24), Size::new(300, 100));
    let every_job = [
        Job::Wait,
        Job::Screen,
        Job::Png,
        Job::Output,
        Job::Status,
        Job::Exec,
        Job::Press,
        Job::Resize,
    ];
    scene(lab, "ASCII", small, false, &every_job)?;
    for (kind, size) in
        samples::KINDS.into_iter().flat_map(|kind| [(kind, small), (kind, large)]).skip(1)
    {
        scene(lab, kind, size, false, &[Job::Screen, Job::Png])?;
    }
    scene(lab, "colour", small, true, &[Job::Wait, Job::Screen, Job::Png])
}

fn scene(lab: &Lab, kind: &str, size: Size, animated: bool, jobs: &[Job]) -> Result<()> {
    lab.write("shown", samples::screen(kind, size.cols.into(), size.rows.into()))?;
    lab.write("draw", if animated { ANIMATION } else { "cat shown" })?;
    let mut figures = vec![[const { Vec::new() }; 4]; jobs.len()];
    for backend in Backend::ALL {
        let mut note = |interface: usize, time: &mut dyn FnMut(Job) -> Result<f64>| {
            jobs.iter()
                .zip(&mut figures)
                .try_for_each(|(job, row)| time(*job).map(|it| row[interface].push(figure(it))))
        };
        let session =
            lab.wait(lab.prepare(ttydrive::shell(), backend).size(size.cols, size.rows).open())?;
        lab.wait(async {
            session
                .type_text("sh draw\n")
                .await
                .and(session.wait_text(samples::END, PATIENCE).await)
        })?;
        note(0, &mut |job| median(ROUNDS, |round| lab.wait(job.through_library(&session, round))))?;
        lab.wait(session.close())?;

        let size = size.to_string();
        let setup: [&[&str]; 3] = [
            &["open", "--replace", "--hermetic", "--size", &size, "--backend", backend.name()],
            &["type", "--enter", "sh draw"],
            &["wait", "text", samples::END],
        ];
        lab.with_cli(|cli| {
            let prepare = || setup.iter().try_for_each(|words| cli.ok(words).map(drop));
            prepare()?;
            note(1, &mut |job| median(ROUNDS, |round| cli.ok(job.words(round)).map(drop)))?;
            prepare()?;
            let mut mcp = Mcp::start(&mut cli.command(&["mcp", "--structured"]))?;
            note(3, &mut |job| median(ROUNDS, |round| job.through_mcp(&mut mcp, round)))?;
            cli.ok(&["close"])?;
            note(2, &mut |job| per_script_line(lab, cli, &setup, job))
        })?;
    }
    for (job, row) in jobs.iter().zip(figures) {
        let what = format!(
            "`{}`, {size} {kind}{}",
            job.words(0)[0],
            if animated { " at 60 Hz" } else { "" }
        );
        println!("| {what} | {} |", row.map(|by_backend| by_backend.join(" / ")).join(" | "));
    }
    Ok(())
}

/// What one more line of `job` adds to a script.
fn per_script_line(lab: &Lab, cli: &Cli, setup: &[&[&str]], job: Job) -> Result<f64> {
    let run = |count: usize| {
        let lines = setup.iter().copied().chain((0..count).map(|round| job.words(round)));
        lab.write(
            "wide.tty",
            lines.map(|words| format!("'{}'\n", words.join("' '"))).collect::<String>(),
        )?;
        timed(|| {
            ensure!(
                cli.command(&["run", "wide.tty"])
                    .stdout(std::process::Stdio::null())
                    .output()?
                    .status
                    .success()
            );
            Ok(())
        })
    };
    Ok(((run(101)? - run(1)?) / 100.0).max(0.0))
}

fn consume<T>(result: T) -> ttydrive::Result<()> {
    std::hint::black_box(result);
    Ok(())
}
