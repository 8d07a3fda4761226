use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use ttydrive::operation::{Printout, exit_code, printable};
use ttydrive::{Backend, Error, ErrorKind, Result};
use ttydrive_core::os::files;
use ttydrive_script::testing::{Case, Prepared, Suite, html_page, junit_document, run_all};
use ttydrive_server::runtime;

use crate::local::{Context, LocalCommand};
use crate::print::Emit;

/// Run a tree of .tty scripts as tests
///
/// Scripts run in parallel, and their sessions are hermetic. All are checked before any runs.
/// Finding no test is a failure. A failed test keeps a trace and recordings beside its script.
#[derive(clap::Args)]
pub struct Test {
    /// Scripts, and folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Run only the scripts whose path contains this
    #[arg(long, short, value_name = "TEXT")]
    filter: Option<String>,
    /// Write the baselines that are missing or differ
    #[arg(long)]
    update: bool,
    /// Run each script N times, to find flakes. With --update, only the first run writes
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroU32,
    /// Run each script on each of these, such as pty,tmux [default: $TTYDRIVE_BACKEND, or pty]
    #[arg(long, value_delimiter = ',')]
    backend: Vec<Backend>,
    /// Run only the i-th of n equal shares, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// How many scripts run at once [default: 4 for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the results as one HTML page, with pictures of each failure
    #[arg(long, alias = "html", value_name = "FILE")]
    report: Option<PathBuf>,
}

#[derive(Clone, Copy)]
struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| i.parse::<usize>().ok().zip(n.parse().ok()));
        match numbers {
            Some((nth, count)) if (1..=count).contains(&nth) => Ok(Self { index: nth - 1, count }),
            _ => Err(Error::usage(
                format!("{text:?} is not a shard"),
                "write I/N with I from 1 to N, such as 2/4",
            )),
        }
    }
}

impl Test {
    fn backends(&self) -> Result<Vec<Backend>> {
        let mut backends = self.backend.clone();
        if backends.is_empty() {
            backends.push(Backend::from_env()?.unwrap_or_default());
        }
        backends.sort();
        backends.dedup();
        let lacking = backends.iter().find(|backend| !backend.is_compiled()).copied();
        lacking.map_or(Ok(backends), |backend| Err(backend.compiled_out()))
    }

    /// A shard may come out empty, when there are more machines than tests.
    fn choose(&self, mut scripts: Vec<Prepared>) -> Result<Vec<Prepared>> {
        let (found, filter) = (scripts.len(), self.filter.as_deref().unwrap_or_default());
        scripts.retain(|script| script.path.to_string_lossy().contains(filter));
        if scripts.is_empty() {
            let paths: Vec<_> = self.paths.iter().map(|it| it.display().to_string()).collect();
            let hint = match found {
                0 => "a test is a file whose name ends in .tty".to_owned(),
                _ => format!("none of the {found} scripts there has {filter:?} in its path"),
            };
            let message = format!("found no tests in {}", paths.join(", "));
            return Err(Error::new(ErrorKind::Unmet, message, hint));
        }
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 0, count: 1 });
        Ok(scripts.into_iter().skip(index).step_by(count).collect())
    }
}

fn progress_line(case: &Case) -> String {
    let verdict = match case.failed_runs {
        0 => "ok",
        failed if failed < case.runs => "FLAKY",
        _ => "FAILED",
    };
    let mut line = format!("{verdict:6} {} {:.2}s", case.name(), case.seconds);
    if case.runs > 1 {
        line += &format!(", {} of {} runs passed", case.runs - case.failed_runs, case.runs);
    }
    let written = case.written.iter().map(|path| format!("wrote {}", path.display()));
    written.chain(case.notes.iter().cloned()).for_each(|note| line += &format!("\n       {note}"));
    printable(&line)
}

fn save(path: Option<&Path>, content: impl FnOnce(&Path) -> String) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    // If this fails, so does the write, which says why.
    _ = path.parent().map(std::fs::create_dir_all);
    files::write_atomically(path, content(path).as_bytes())
}

impl LocalCommand for Test {
    const NAME: &str = "test";
    const EXAMPLE: &str = "ttydrive test tests --update\nttydrive test tests --backend pty,tmux --junit junit.xml --report report.html";

    fn run(self, context: &Context) -> Result<u8> {
        let (started, backends) = (Instant::now(), self.backends()?);
        let suite = Suite::load(&self.paths, context.grammar, &backends, self.update)?;
        let unused = suite.unused_baselines();
        let scripts = self.choose(suite.scripts)?;
        let style =
            ProgressStyle::with_template("{bar:30} {pos}/{len}").expect("it is well formed");
        let runs = (scripts.len() * backends.len()) as u64 * u64::from(self.repeat.get());
        let bar = ProgressBar::new(runs).with_style(style);
        bar.tick();
        let ran = {
            let bar = bar.clone();
            move || bar.inc(1)
        };
        let cases = runtime()?.block_on(run_all(scripts, self.jobs, self.repeat, ran, |case| {
            if !context.json {
                bar.suspend(|| Printout::lines(progress_line(case)).emit());
            }
        }));
        bar.finish_and_clear();

        let failed = cases.iter().filter(|case| case.failure.is_some()).count();
        let (passed, seconds) = (cases.len() - failed, started.elapsed().as_secs_f64());
        let summary = format!("{passed} passed, {failed} failed in {seconds:.2}s");
        let unused: Vec<_> = unused.iter().map(|path| path.display().to_string()).collect();
        let saved = [
            save(self.junit.as_deref(), |_| junit_document(&cases)),
            save(self.report.as_deref(), |path| html_page(path, &cases, &summary, &unused)),
        ];
        let saved = saved.into_iter().collect::<Result<()>>();
        let printed = if context.json {
            saved.clone()?;
            Printout::json(
                &json!({ "passed": passed, "failed": failed, "tests": cases, "unused": unused }),
            )
        } else {
            let failures = cases.iter().filter_map(|case| {
                Some(format!("\n--- {}\n{}\n", case.name(), case.failure.as_ref()?.report()))
            });
            let unused = unused.iter().map(|path| format!("\nunused baseline: {path}"));
            Printout::lines(printable(&format!(
                "{}\n{summary}",
                failures.chain(unused).collect::<String>()
            )))
        };
        let code = printed.code(if failed > 0 { exit_code::UNMET } else { 0 }).emit();
        saved.map(|()| code)
    }
}
