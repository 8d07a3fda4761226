//! Finds the scripts and baselines under some paths, and prepares the scripts as tests.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use ttydrive::operation::CallSite;
use ttydrive::operations::Snapshot;
use ttydrive::snapshot::{self, Form};
use ttydrive::{Backend, Error, Result};
use ttydrive_core::os::files::real_path;

use crate::grammar::Grammar;
use crate::script::Script;

/// Folders of other people's code and of build products. Hidden ones are passed over too.
const PASSED_OVER: [&str; 2] = ["node_modules", "target"];

/// One script, prepared for each backend.
pub struct Prepared {
    /// As it was named or found.
    pub path: PathBuf,
    pub(super) runs: Vec<(Backend, Script)>,
}

/// The tests under some paths.
pub struct Suite {
    /// In the order of their paths.
    pub scripts: Vec<Prepared>,
    /// The other files in the folders that were searched.
    others: BTreeSet<PathBuf>,
}

impl Suite {
    /// Fails with the fault of every script that has one.
    pub fn load(
        paths: &[PathBuf],
        grammar: Grammar,
        backends: &[Backend],
        update: bool,
    ) -> Result<Self> {
        let (mut found, mut others) = (BTreeSet::new(), BTreeSet::new());
        for path in paths {
            if path.is_dir() {
                search(path, &mut found, &mut others)?;
            } else {
                found.insert(path.clone());
            }
        }
        let mut seen = HashSet::new();
        found.retain(|path| seen.insert(real_path(path)));
        let (mut scripts, mut faults) = (Vec::new(), Vec::<Error>::new());
        for path in found {
            match prepare(&path, grammar, backends, update) {
                Ok(runs) => scripts.push(Prepared { path, runs }),
                // All the scripts in a tree share the fault of its settings.
                Err(fault) if faults.contains(&fault) => {}
                Err(fault) => faults.push(fault),
            }
        }
        // A file that is included is a part of other tests, unless it was asked for by name.
        let included =
            scripts.iter().flat_map(|it| &it.runs).flat_map(|(_, script)| &script.included);
        let included: HashSet<_> = included.cloned().collect();
        scripts.retain(|it| paths.contains(&it.path) || !included.contains(&real_path(&it.path)));
        for Prepared { path, runs } in &scripts {
            if runs.iter().any(|(_, script)| script.lines.is_empty()) {
                let message = format!("{} has no commands, so it tests nothing", path.display());
                faults.push(Error::usage(message, "write some, or delete it"));
            }
        }
        let joined =
            faults.into_iter().reduce(|earlier, fault| fault.prefixed(earlier.report() + "\n"));
        joined.map_or(Ok(Self { scripts, others }), Err)
    }

    /// The baselines that no script names, whichever scripts and backends are run.
    pub fn unused_baselines(&self) -> Vec<PathBuf> {
        let (mut named, mut folders) = (HashSet::new(), HashSet::new());
        let scripts = self.scripts.iter().filter_map(|script| script.runs.first());
        for line in scripts.flat_map(|(_, script)| &script.lines) {
            if let Some(file) = line.request.file() {
                named.extend([real_path(file), real_path(&snapshot::variant_for_xterm(file))]);
                if line.request.get::<Snapshot>().is_some() {
                    folders.extend(file.parent().map(real_path));
                }
            }
        }
        let is_unused = |path: &&PathBuf| {
            let real = real_path(path);
            // Nothing in a PNG says that it is a baseline, so its company has to.
            let is_plausible = Form::of(path) == Ok(Form::Text)
                || real.parent().is_some_and(|folder| folders.contains(folder));
            is_plausible && !named.contains(&real) && snapshot::is_baseline(path)
        };
        self.others.iter().filter(is_unused).cloned().collect()
    }
}

/// Links to folders are not followed, so the search ends.
fn search(
    folder: &Path,
    scripts: &mut BTreeSet<PathBuf>,
    others: &mut BTreeSet<PathBuf>,
) -> Result<()> {
    let failed = |cause| Error::file("read", folder, cause);
    for entry in folder.read_dir().map_err(failed)? {
        let entry = entry.map_err(failed)?;
        let (name, path) = (entry.file_name(), entry.path());
        let path = path.strip_prefix(".").unwrap_or(&path);
        if name.as_encoded_bytes().starts_with(b".") {
            continue;
        } else if entry.file_type().map_err(failed)?.is_dir() {
            if PASSED_OVER.iter().all(|it| name != *it) {
                search(path, scripts, others)?;
            }
        } else if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("tty")) {
            scripts.insert(path.to_owned());
        } else if Form::of(path).is_ok() && path.is_file() {
            others.insert(path.to_owned());
        }
    }
    Ok(())
}

fn prepare(
    path: &Path,
    grammar: Grammar,
    backends: &[Backend],
    update: bool,
) -> Result<Vec<(Backend, Script)>> {
    // Only a baseline's first use may write it. Later lines and backends are held to what it wrote.
    let mut claimed = HashSet::new();
    let mut runs = Vec::new();
    for &backend in backends {
        let site = CallSite { hermetic: true, backend: Some(backend), ..CallSite::default() };
        let mut script = Script::load(path, grammar, site)?;
        for line in &mut script.lines {
            let Some(request) = line.request.get::<Snapshot>().cloned() else { continue };
            if request.update {
                return Err(Error::usage(
                    format!("{}: with --update it can never fail", line.place),
                    "remove it there, and run `ttydrive test --update`",
                ));
            }
            let is_xterm = backend == Backend::Xvfb && Form::of(&request.file)? == Form::Pixels;
            let claim = (request.file.clone(), line.session.clone(), is_xterm);
            if update && !line.must_fail && claimed.insert(claim) {
                line.request = Box::new(Snapshot { update, ..request });
            }
        }
        runs.push((backend, script));
    }
    Ok(runs)
}
