//! The patterns that users have taught, and the file that keeps them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BUILT_IN, Kind, Rules, unversioned};
use crate::os::files::{self, Revision};
use crate::{Error, Result};

/// The patterns taught for one process name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProcessPatterns {
    /// Patterns of its prompts.
    #[serde(default, alias = "Ready", alias = "READY", skip_serializing_if = "Vec::is_empty")]
    pub ready: Vec<String>,
    /// Patterns that show it to be working.
    #[serde(default, alias = "Busy", alias = "BUSY", skip_serializing_if = "Vec::is_empty")]
    pub busy: Vec<String>,
    /// Patterns of the prompts at which it asks for the rest of a statement.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub continuation: Vec<String>,
    /// What other tools keep in the same file.
    #[serde(flatten)]
    other: serde_json::Map<String, serde_json::Value>,
}

impl ProcessPatterns {
    /// Each pattern, with its kind.
    pub fn all(&self) -> impl Iterator<Item = (Kind, &str)> {
        let lists = Kind::ALL.into_iter().zip([&self.ready, &self.continuation, &self.busy]);
        lists.flat_map(|(kind, list)| list.iter().map(move |pattern| (kind, pattern.as_str())))
    }

    fn compile(&self) -> Arc<Compiled> {
        let mut fault = None;
        let mut compile = |kind: Kind, patterns: &[String]| {
            let compiled = patterns.iter().map(|pattern| kind.compile(pattern));
            compiled.filter_map(|it| it.map_err(|error| fault = Some(error.message)).ok()).collect()
        };
        let (ready, busy) = (compile(Kind::Ready, &self.ready), compile(Kind::Busy, &self.busy));
        let continuation = compile(Kind::Continuation, &self.continuation);
        Arc::new(Compiled { fault, ready, busy, continuation })
    }

    fn of(&mut self, kind: Kind) -> &mut Vec<String> {
        match kind {
            Kind::Ready => &mut self.ready,
            Kind::Busy => &mut self.busy,
            Kind::Continuation => &mut self.continuation,
        }
    }
}

type Table = BTreeMap<String, ProcessPatterns>;

pub struct Compiled {
    /// Why one of them does not compile.
    fault: Option<String>,
    pub ready: Vec<Regex>,
    pub busy: Vec<Regex>,
    pub continuation: Vec<Regex>,
}

/// Taught patterns, kept in a JSON file such as `{"python": {"ready": [">>> "]}}`, or by default
/// in memory. A change to the file applies at once.
#[derive(Default)]
pub struct Patterns {
    path: Option<PathBuf>,
    loaded: Mutex<Loaded>,
}

#[derive(Default)]
struct Loaded {
    /// That of the file when it was last read.
    revision: Option<Revision>,
    table: Table,
    /// For each entry of the table, once a process has needed it. A pattern can take 200 kB.
    compiled: Vec<OnceLock<Arc<Compiled>>>,
    warning: Option<String>,
}

impl Patterns {
    /// The patterns in the file at `path`, which need not exist yet.
    pub fn in_file(path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..Self::default() }
    }

    /// Like [`in_file`](Self::in_file), but all who ask for one `path` share the work of reading it.
    pub fn shared(path: &Path) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<Patterns>>> = Mutex::new(Vec::new());
        let mut in_use = IN_USE.lock();
        in_use.retain(|patterns| patterns.strong_count() > 0);
        let known = in_use.iter().filter_map(Weak::upgrade).find(|it| it.path() == Some(path));
        known.unwrap_or_else(|| {
            let patterns = Arc::new(Self::in_file(path));
            in_use.push(Arc::downgrade(&patterns));
            patterns
        })
    }

    /// The file, if there is one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The taught patterns, by process name.
    pub fn list(&self) -> Result<BTreeMap<String, ProcessPatterns>> {
        self.path().map_or_else(|| Ok(self.loaded.lock().table.clone()), read)
    }

    /// Teaches a pattern. Returns whether it is new.
    pub fn add(&self, process: &str, kind: Kind, pattern: &str) -> Result<bool> {
        kind.compile(pattern)?;
        if process.is_empty() || pattern.is_empty() {
            return Err(Error::usage("the process or pattern is empty", "give both"));
        }
        self.edit(|table| {
            let patterns = table.entry(process.to_owned()).or_default().of(kind);
            let is_new = !patterns.iter().any(|known| known == pattern);
            patterns.extend(is_new.then(|| pattern.to_owned()));
            is_new
        })
    }

    /// Forgets the patterns of `process`: all, those of one kind, or just one. Returns how many.
    pub fn remove(
        &self,
        process: &str,
        kind: Option<Kind>,
        pattern: Option<&str>,
    ) -> Result<usize> {
        self.edit(|table| {
            let Some(patterns) = table.get_mut(process) else { return 0 };
            let kinds = kind.map_or(Kind::ALL.into(), |kind| vec![kind]);
            let remove = |kind| {
                patterns
                    .of(kind)
                    .extract_if(.., |known| pattern.is_none_or(|it| it == known))
                    .count()
            };
            let removed = kinds.into_iter().map(remove).sum();
            if *patterns == ProcessPatterns::default() {
                table.remove(process);
            }
            removed
        })
    }

    /// What the built-in and taught patterns say of `process` with `line` left of its cursor.
    pub fn test(&self, process: &str, line: &str) -> Result<Option<Kind>> {
        self.list()?;
        let rules = self.rules(&[process.to_owned()], crate::profile::is_relay(process));
        let prompt =
            rules.recognise(line).map(|it| if it.ready { Kind::Ready } else { Kind::Continuation });
        Ok(rules.is_busy(line).then_some(Kind::Busy).or(prompt))
    }

    /// Whether any pattern applies to `process`, built in or taught.
    pub fn knows(&self, process: &str) -> bool {
        !self.rules(&[process.to_owned()], crate::profile::is_relay(process)).is_empty()
    }

    /// The rules for a process that goes by any of `names`. A `relay` may be showing any program.
    pub(crate) fn rules(&self, names: &[String], relay: bool) -> Rules {
        self.rules_with_script(names, None, relay)
    }

    /// Like [`rules`](Self::rules), with those that were taught for the `script` that it runs.
    pub(crate) fn rules_with_script(
        &self,
        names: &[String],
        script: Option<&str>,
        relay: bool,
    ) -> Rules {
        let mut loaded = self.loaded.lock();
        if let Some(path) = self.path() {
            let revision = Revision::of(path);
            if std::mem::replace(&mut loaded.revision, revision) != revision {
                // The last good patterns stay in force while someone is editing the file.
                match read(path) {
                    Ok(table) => loaded.set(table),
                    Err(error) => loaded.warning = Some(error.message),
                }
            }
        }
        let applies = |key: &str| {
            names.iter().any(|name| is_known_as(name, key))
                || names.is_empty() && key == super::UNNAMED
        };
        let taught: Vec<_> = (loaded.table.iter().zip(&loaded.compiled))
            .filter(|((process, _), _)| applies(process) || script == Some(process))
            .map(|((_, patterns), compiled)| compiled.get_or_init(|| patterns.compile()).clone())
            .collect();
        Rules {
            builtin: (BUILT_IN.into_iter())
                .filter(|builtin| relay || builtin.processes.iter().any(|process| applies(process)))
                .collect(),
            warning: loaded.warning.clone().or(taught.iter().find_map(|it| it.fault.clone())),
            are_for_its_script: script.is_some_and(|it| loaded.table.contains_key(it)),
            taught,
        }
    }

    fn edit<T>(&self, change: impl FnOnce(&mut Table) -> T) -> Result<T> {
        let Some(path) = self.path() else {
            let mut loaded = self.loaded.lock();
            let mut table = std::mem::take(&mut loaded.table);
            let result = change(&mut table);
            loaded.set(table);
            return Ok(result);
        };
        // The file itself is replaced on each write, so the lock is on its folder.
        let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        let _lock = files::lock_folder(folder)?;
        let before = read(path)?;
        let mut table = before.clone();
        let result = change(&mut table);
        if table != before {
            let text = serde_json::to_string_pretty(&table).unwrap_or_default() + "\n";
            files::write_atomically(path, text.as_bytes())?;
        }
        Ok(result)
    }
}

impl Loaded {
    fn set(&mut self, table: Table) {
        self.warning = None;
        self.compiled = vec![OnceLock::new(); table.len()];
        self.table = table;
    }
}

/// Whether patterns under `key` are for the process called `name`.
fn is_known_as(name: &str, key: &str) -> bool {
    /// The kernel cuts a process's name to this length.
    const NAME_LENGTH: usize = 15;
    let has_suffix = name.strip_prefix(key).is_some_and(|rest| rest.starts_with('.'));
    [name, unversioned(name)].iter().any(|form| form.eq_ignore_ascii_case(key))
        || has_suffix
        || name.len() == NAME_LENGTH && key.starts_with(name)
}

fn read(path: &Path) -> Result<Table> {
    let text = if Revision::of(path).is_some() { files::read_text(path)? } else { String::new() };
    if text.trim().is_empty() {
        return Ok(Table::new());
    }
    serde_json::from_str(&text).map_err(|cause| {
        Error::usage(
            format!("{} does not parse: {cause}", path.display()),
            r#"mend it by hand; it should read like {"python": {"ready": [">>> "]}}"#,
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_file(content: &str) -> (tempfile::TempDir, Patterns) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("patterns.json"), content).unwrap();
        let patterns = Patterns::in_file(folder.path().join("patterns.json"));
        (folder, patterns)
    }

    #[test]
    fn a_file_from_elsewhere_works_and_keeps_what_we_do_not_know() {
        let (_folder, patterns) =
            in_file("\u{feff}{\"Lua\": {\"ready\": [\"^> $\"],\r\n\"note\": 1}}\r\n");
        assert_eq!(patterns.test("lua5.4", "> ").unwrap(), Some(Kind::Ready));
        assert_eq!(patterns.test("lua5.4", "x> ").unwrap(), None);
        assert!(patterns.add("lua", Kind::Busy, ">").unwrap());
        assert_eq!(patterns.test("lua5.4", "> ").unwrap(), Some(Kind::Busy));
        assert!(std::fs::read_to_string(patterns.path().unwrap()).unwrap().contains("note"));
    }

    #[test]
    fn a_broken_file_is_reported_and_left_alone() {
        let broken = "{\"a\": {\n\"ready\": [\"x\",]}}";
        let (_folder, patterns) = in_file(broken);
        assert!(patterns.add("b", Kind::Ready, "y").unwrap_err().message.contains("line 2"));
        assert_eq!(std::fs::read_to_string(patterns.path().unwrap()).unwrap(), broken);
    }

    #[test]
    fn concurrent_writers_lose_nothing() {
        let (_folder, patterns) = in_file("");
        std::thread::scope(|scope| {
            for writer in 0..16 {
                let own = Patterns::in_file(patterns.path().unwrap());
                scope.spawn(move || own.add("repl", Kind::Ready, &format!("p{writer}")).unwrap());
            }
        });
        assert_eq!(patterns.list().unwrap()["repl"].ready.len(), 16);
        assert_eq!(patterns.remove("repl", None, Some("p3")).unwrap(), 1);
    }
}
