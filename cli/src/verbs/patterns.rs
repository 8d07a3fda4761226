use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ttydrive::patterns::{self, Kind, ProcessPatterns};
use ttydrive::{Error, Result};

use crate::host::Call;
use crate::operation::Operation;
use crate::report::{self, Printed};

/// Teach, list, remove and try the patterns by which prompts are known
///
/// A ready pattern is a regular expression for the cursor's line, from its start up to the cursor.
/// A busy pattern may match anywhere in that line, and beats a ready one. Patterns for `python`
/// also cover `python3.12`. They are kept in patterns.json, and apply at once.
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Patterns {
    #[arg(ignore_case = true)]
    pub action: Action,
    #[arg(value_name = "ARGUMENT")]
    #[serde(default)]
    pub arguments: Vec<String>,
    /// With learn: only show what would be saved
    #[arg(long)]
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// list [PROCESS]: show the taught and the built-in patterns
    List,
    /// add PROCESS ready|busy REGEX
    Add,
    /// learn [REGEX]: teach the prompt now on the session's screen, with its numbers free to change
    #[value(alias = "teach")]
    Learn,
    /// remove PROCESS [ready|busy [REGEX]]
    Remove,
    /// test [PROCESS LINE]: say whether the line, or the session's, is ready; exit 1 if it is not
    Test,
}

fn kind(word: &str) -> Result<Kind> {
    serde_json::from_value(word.to_lowercase().into())
        .map_err(|_| Error::usage(format!("{word:?} is no kind of pattern"), "write ready or busy"))
}

impl Operation for Patterns {
    const NAME: &str = "patterns";
    const EXAMPLE: &str = "ttydrive patterns learn\nttydrive patterns add lua ready '>>? '\nttydrive patterns test lua '> '";
    type Output = Value;

    async fn run(self, call: Call) -> Result<Value> {
        // A session goes by the file of whoever opened it, which may not be this caller's.
        let uses_session = self.action == Action::Learn
            || self.action == Action::Test && self.arguments.is_empty();
        let session = call.session().ok().filter(|_| uses_session || call.session.is_some());
        let store = session.map(|it| it.patterns().clone());
        let store = store.unwrap_or_else(|| call.host.driver.callers_patterns());
        let test = |process: &str, line: &str| {
            Ok(json!({ "process": process, "line": line, "matched": store.test(process, line)? }))
        };
        let arguments: Vec<_> = self.arguments.iter().map(String::as_str).collect();
        match (self.action, &arguments[..]) {
            (Action::List, [] | [_]) => {
                let is_wanted = |process: &str| {
                    arguments
                        .first()
                        .is_none_or(|it| [*it, patterns::unversioned(it)].contains(&process))
                };
                let mut taught = store.list()?;
                taught.retain(|process, _| is_wanted(process));
                let built_in = patterns::built_in()
                    .filter(|(processes, _)| processes.iter().any(|it| is_wanted(it)));
                let built_in: Vec<_> = built_in
                    .map(|(processes, ready)| json!({ "processes": processes, "ready": ready }))
                    .collect();
                Ok(json!({ "path": store.path(), "patterns": taught, "built_in": built_in }))
            }
            (Action::Add, [process, word, pattern]) => {
                let added = store.add(process, kind(word)?, pattern)?;
                Ok(
                    json!({ "process": process, "kind": kind(word)?, "pattern": pattern, "added": added }),
                )
            }
            (Action::Learn, [] | [_]) => {
                let (process, line) = call.session()?.prompt_line().await?;
                if line.trim().is_empty() {
                    return Err(Error::refused(
                        "the cursor's line shows no prompt",
                        "wait for it; see `screen`",
                    ));
                }
                let pattern =
                    arguments.first().map_or_else(|| patterns::propose(&line), |it| it.to_string());
                if !Kind::Ready.compile(&pattern)?.is_match(&line) {
                    return Err(Error::usage(
                        format!("`{pattern}` does not match the prompt {line:?}"),
                        "it must match all of it",
                    ));
                }
                let added = !self.dry_run && store.add(&process, Kind::Ready, &pattern)?;
                Ok(
                    json!({ "process": process, "kind": Kind::Ready, "pattern": pattern, "line": line, "added": added }),
                )
            }
            (Action::Remove, [process, rest @ ..]) if rest.len() <= 2 => {
                match store.remove(
                    process,
                    rest.first().map(|word| kind(word)).transpose()?,
                    rest.get(1).copied(),
                )? {
                    0 => Err(Error::usage(
                        format!("no such pattern was taught for {process}"),
                        "see `patterns list`",
                    )),
                    removed => Ok(json!({ "removed": removed })),
                }
            }
            (Action::Test, [process, line]) => test(process, line),
            (Action::Test, []) => call
                .session()?
                .prompt_line()
                .await
                .and_then(|(process, line)| test(&process, &line)),
            _ => Err(Error::usage(
                "the wrong number of arguments was given",
                "see `ttydrive patterns --help`",
            )),
        }
    }

    fn print(&self, result: Value) -> Printed {
        let text = |name: &str| report::printable(result[name].as_str().unwrap_or_default());
        match self.action {
            Action::List => Printed::text(list(&result)),
            Action::Learn => {
                Printed::lines(format!("{} ready '{}'", text("process"), text("pattern")))
            }
            Action::Test if result["matched"] == "ready" => Printed::lines("ready"),
            Action::Test if result["matched"] == "busy" => {
                Printed::lines("busy").code(report::UNMET)
            }
            Action::Test => Printed::lines(format!(
                "no pattern of {} matches {}",
                text("process"),
                result["line"]
            ))
            .code(report::UNMET),
            Action::Add | Action::Remove => Printed::default(),
        }
    }
}

fn list(result: &Value) -> String {
    let taught: std::collections::BTreeMap<String, ProcessPatterns> =
        <_>::deserialize(&result["patterns"]).unwrap_or_default();
    let row = |process: &str, kind: &str, pattern: &str| {
        vec![process.to_owned(), kind.to_owned(), format!("'{pattern}'")]
    };
    let mut rows = Vec::new();
    for (process, patterns) in &taught {
        rows.extend(patterns.ready.iter().map(|pattern| row(process, "ready", pattern)));
        rows.extend(patterns.busy.iter().map(|pattern| row(process, "busy", pattern)));
    }
    for built_in in result["built_in"].as_array().into_iter().flatten() {
        let (process, pattern) = (built_in["processes"][0].as_str(), built_in["ready"].as_str());
        rows.push(row(
            process.unwrap_or_default(),
            "ready (built in)",
            pattern.unwrap_or_default(),
        ));
    }
    report::table(&rows)
}
