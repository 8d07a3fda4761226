//! Locators, menus, settled output, images, traces and video through each interface, and how much
//! each holds up another session.

mod jobs;
mod step;

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail, ensure};
use ttydrive::Driver;
use ttydrive::operation::{Call, CallSite};
use ttydrive_script::{Grammar, Invocation};

use self::jobs::Job;
use self::step::Step;
use super::mcp::Mcp;
use super::table::figure;
use super::{Lab, clients, median, median_of, timed};
use crate::cli::Cli;

const ROUNDS: usize = 7;
/// The code with which `choose` says that the next menu is there.
const NEEDS_INPUT: i32 = 123;

pub fn print(lab: &Lab) -> Result<()> {
    println!(
        "\n| Milliseconds, as usual size / ten times it | Library | CLI | Script | MCP | Python | Node | Another session's slowest `exec` |"
    );
    println!("|---|{}", "--:|".repeat(7));
    for (title, make) in jobs::ALL {
        let [usual, large] = [1, 10].map(|times| figures(lab, &make(lab, times)?));
        let cells = usual?.into_iter().zip(large?).map(|pair| match pair {
            (Some(usual), Some(large)) => format!("{} / {}", figure(usual), figure(large)),
            _ => String::new(),
        });
        println!("| {title} | {} |", Vec::from_iter(cells).join(" | "));
    }
    Ok(())
}

fn figures(lab: &Lab, job: &Job) -> Result<[Option<f64>; 7]> {
    let (script, shows) = &job.scene;
    lab.write("draw", script)?;
    let size = job.size.to_string();
    let setup: [&[&str]; 3] = [
        &["open", "--replace", "--hermetic", "--size", &size, "--env", "PATH=/usr/bin:/bin"],
        &["type", "--enter", "sh draw"],
        &["wait", "text", shows],
    ];
    let library = through_library(lab, &setup, job)?;
    let (python, node) = (through_python(lab, job)?, through_node(lab, job)?);
    lab.with_cli(|cli| {
        setup.iter().try_for_each(|words| cli.ok(words).map(drop))?;
        let command_line = median(ROUNDS, |_| through_cli(cli, job))?;
        let (mcp, delay) = (through_mcp(cli, job)?, slowest_neighbour(cli, job)?);
        let script = through_script(lab, cli, &setup, job)?;
        let [library, command_line, script, python, node, delay] =
            [library, command_line, script, python, node, delay].map(Some);
        Ok([library, command_line, script, mcp, python, node, delay])
    })
}

fn through_library(lab: &Lab, setup: &[&[&str]], job: &Job) -> Result<f64> {
    let driver = Driver::new(<_>::default());
    let site = CallSite { folder: Some(lab.folder().to_owned()), ..CallSite::default() };
    let request = |words: &[&str]| {
        let words = Vec::from_iter(words.iter().map(OsString::from));
        match (Grammar { other_verbs: Vec::new }).parse(&words, &site)?.1 {
            Invocation::Operation(request) => Ok(request),
            _ => bail!("{words:?} is no operation"),
        }
    };
    for words in setup {
        lab.wait(request(words)?.perform(Call::OnDriver(&driver, None)))?;
    }
    let steps = job.steps.iter().map(|step| request(&step.words())).collect::<Result<Vec<_>>>()?;
    let time = median(ROUNDS, |_| {
        steps
            .iter()
            .try_for_each(|it| lab.wait(it.perform(Call::OnDriver(&driver, None))).map(drop))
    });
    lab.wait(driver.close("default")).and(time)
}

fn through_cli(cli: &Cli, job: &Job) -> Result<()> {
    job.steps.iter().try_for_each(|step| {
        let ran = cli.command(&step.words()).output()?;
        let code = if matches!(step, Step::Choose(_)) { NEEDS_INPUT } else { 0 };
        ensure!(ran.status.code() == Some(code), "{ran:?}");
        Ok(())
    })
}

fn through_mcp(cli: &Cli, job: &Job) -> Result<Option<f64>> {
    let Some(tools) = job.steps.iter().map(Step::tool).collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    let mut mcp = Mcp::start(&mut cli.command(&["mcp", "-s", "default"]))?;
    let mut call =
        |(tool, arguments): &(&str, serde_json::Value)| mcp.call(tool, arguments.clone());
    median(ROUNDS, |_| tools.iter().try_for_each(|it| call(it).map(drop))).map(Some)
}

/// What one more round adds to a script.
fn through_script(lab: &Lab, cli: &Cli, setup: &[&[&str]], job: &Job) -> Result<f64> {
    let start = String::from_iter(setup.iter().map(|words| format!("'{}'\n", words.join("' '"))));
    let round = String::from_iter(job.steps.iter().map(Step::script_line));
    let run = |rounds: usize| {
        lab.write("wide.tty", format!("{start}{}press Ctrl+L\n", round.repeat(rounds)))?;
        median(3, |_| cli.ok(&["run", "wide.tty"]).map(drop))
    };
    Ok(((run(1 + ROUNDS)? - run(1)?) / ROUNDS as f64).max(0.0))
}

fn through_python(lab: &Lab, job: &Job) -> Result<f64> {
    let (size, shows) = (job.size, job.scene.1);
    let steps = Vec::from_iter(job.steps.iter().map(Step::python)).join("; ");
    let source = format!(
        "import statistics, timeit, ttydrive\n\
         it = ttydrive.open(hermetic=True, size=({}, {}))\n\
         it.type('sh draw', enter=True); it.wait_text({shows:?})\n\
         def job(): {steps}\n\
         print(statistics.median(timeit.repeat(job, number=1, repeat={ROUNDS})) * 1000)",
        size.cols, size.rows
    );
    clients::python(lab, &["-c", &source])
}

fn through_node(lab: &Lab, job: &Job) -> Result<f64> {
    let (size, shows) = (job.size, job.scene.1);
    let steps = String::from_iter(job.steps.iter().map(Step::node));
    let setup = format!(
        "const it = await open({{ hermetic: true, size: [{}, {}] }});
         await it.type('sh draw', {{ enter: true }}); await it.waitText({shows:?});",
        size.cols, size.rows
    );
    clients::node(lab, &setup, &steps, ROUNDS)
}

/// The slowest command in another session of the daemon while `job` runs.
fn slowest_neighbour(cli: &Cli, job: &Job) -> Result<f64> {
    cli.ok(&["open", "-s", "other", "--hermetic"])?;
    let mut mcp = Mcp::start(&mut cli.command(&["mcp", "--structured"]))?;
    median_of(3, |_| {
        let is_done = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let work = scope.spawn(|| {
                let worked = through_cli(cli, job);
                is_done.store(true, Ordering::Relaxed);
                worked
            });
            let mut slowest = timed(|| mcp.echo_hi("other"))?;
            while !is_done.load(Ordering::Relaxed) {
                slowest = slowest.max(timed(|| mcp.echo_hi("other"))?);
            }
            work.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| slowest)
        })
    })
}
