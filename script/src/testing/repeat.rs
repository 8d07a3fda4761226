//! Runs one script many times, and tells how the runs differed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ttydrive::operations::Snapshot;
use ttydrive::{Backend, snapshot};
use ttydrive_core::os::files;

use super::case::Case;
use super::variation::Variation;
use crate::script::Script;

/// The first of `times` runs that failed, or else the first, with the counts of all. `ran` is told
/// of each.
pub async fn run(mut script: Script, backend: Backend, times: u32, ran: impl Fn()) -> Case {
    let (mut variation, mut failures) = (Variation::default(), BTreeMap::<usize, u32>::new());
    let (mut all, mut evidence) = (None::<Case>, Vec::new());
    for _ in 0..times {
        let mut case = Case::run(&script, backend, times > 1).await;
        ran();
        hold_to_baselines(&mut script);
        for (index, screen) in std::mem::take(&mut case.screens) {
            variation.note(index, screen, case.failed_at == Some(index));
        }
        case.failed_at.inspect(|index| *failures.entry(*index).or_default() += 1);
        if times > 1 && case.failure.is_some() && all.as_ref().is_none_or(|it| it.failure.is_none())
        {
            let read = |path: PathBuf| Some((std::fs::read(&path).ok()?, path));
            evidence.extend(left_behind(&case, &script).into_iter().filter_map(read));
        }
        all = Some(match all {
            Some(earlier) => joined(earlier, case),
            None => case,
        });
    }
    let mut all = all.expect("a script runs at least once");
    // Later runs have removed or replaced what the reported one left.
    for (content, path) in evidence {
        all.notes.extend(files::write_atomically(&path, &content).err().map(|error| error.message));
    }
    if let Some(failure) = all.failure.as_mut().filter(|_| times > 1) {
        failure.error.message += &format!("\n{} of {times} runs failed", all.failed_runs);
        for (index, runs) in failures {
            let varied: String =
                variation.at(index).iter().map(|it| format!("\n    {it}")).collect();
            let lead = if varied.is_empty() { "" } else { ", where the screen varied:" };
            failure.error.message +=
                &format!("\n  {runs} at {}{lead}{varied}", script.lines[index].place);
        }
    }
    all
}

fn joined(earlier: Case, later: Case) -> Case {
    let (runs, failed_runs) = (earlier.runs + 1, earlier.failed_runs + later.failed_runs);
    let seconds = ((earlier.seconds + later.seconds) * 1000.0).round() / 1000.0;
    let written = earlier.written.clone();
    let shown = if earlier.failure.is_none() && later.failure.is_some() { later } else { earlier };
    Case { runs, failed_runs, seconds, written, ..shown }
}

/// Only the first run may write baselines. The others show whether they hold.
fn hold_to_baselines(script: &mut Script) {
    for line in &mut script.lines {
        if let Some(request) = line.request.get::<Snapshot>().filter(|it| it.update) {
            line.request = Box::new(Snapshot { update: false, ..request.clone() });
        }
    }
}

fn left_behind(case: &Case, script: &Script) -> Vec<PathBuf> {
    let snapshot = case.failed_at.and_then(|index| script.lines[index].request.get::<Snapshot>());
    let beside = snapshot.map(|it| snapshot::failure_files(&it.file, case.backend));
    let own = case.failure.iter().flat_map(|it| it.casts.iter().chain(&it.trace).cloned());
    own.chain(beside.unwrap_or_default()).collect()
}
