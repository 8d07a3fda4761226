use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::exit_code::UNMET;
use crate::operation::{Call, Effects, Operation, Printout, printable, table};
use crate::patterns::{
    Kind, Patterns, ProcessPatterns, USUAL_CONTINUATION, built_in, propose, unversioned,
};
use crate::session::Session;
use crate::{Error, Result, Step, hint};

/// Teach, list, remove and try the patterns by which prompts are known
///
/// A ready pattern is a regular expression for the cursor's line, from its start up to the cursor.
/// So is a continuation pattern, for the prompt that asks for the rest of a statement. A busy pattern
/// may match anywhere in that line, and beats both. PROCESS names a program or a script: `python`
/// also covers `python3.12`, and `calc.py` only that script. They are kept in patterns.json, and
/// apply at once.
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ManagePatterns {
    /// What to do
    #[arg(ignore_case = true)]
    pub action: PatternsAction,
    /// As the action says
    #[arg(value_name = "ARGUMENT")]
    #[serde(default)]
    pub arguments: Vec<String>,
    /// With learn: only show what would be saved
    #[arg(long)]
    #[serde(default)]
    pub dry_run: bool,
}

/// What [`ManagePatterns`] does.
#[allow(rustdoc::broken_intra_doc_links, reason = "brackets mark what is optional")]
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum PatternsAction {
    /// list [PROCESS]: show the taught and the built-in patterns
    List,
    /// add PROCESS ready|continuation|busy REGEX
    Add,
    /// learn [continuation] [REGEX]: teach the prompt now on the session's screen, with its numbers and paths free to change
    #[value(alias = "teach")]
    Learn,
    /// remove PROCESS [ready|continuation|busy [REGEX]]
    Remove,
    /// test [PROCESS LINE]: say whether the line, or the session's, is ready; exit 1 if it is not
    Test,
}

/// What [`ManagePatterns`] did, by its action.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum PatternsResult {
    /// The taught patterns by process, with their file, and the built-in ones.
    Listed {
        path: Option<PathBuf>,
        patterns: BTreeMap<String, ProcessPatterns>,
        built_in: Vec<BuiltInPattern>,
    },
    /// A pattern, the line that it was learnt from if any, and whether it was new and is now saved.
    Taught {
        process: String,
        kind: Kind,
        pattern: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        line: Option<String>,
        added: bool,
    },
    /// How many patterns were removed.
    Removed { removed: usize },
    /// The kind of pattern that the line matches, if any.
    Tested { process: String, line: String, matched: Option<Kind> },
}

/// A prompt that needs no teaching.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BuiltInPattern {
    /// The names of the programs that have it.
    pub processes: Vec<String>,
    /// Its regular expression.
    pub ready: String,
}

fn kind(word: &str) -> Result<Kind> {
    serde_json::from_value(word.to_lowercase().into()).map_err(|_| {
        Error::usage(format!("{word:?} is no kind of pattern"), "write ready, continuation or busy")
    })
}

impl Operation for ManagePatterns {
    const NAME: &str = "patterns";
    const EXAMPLE: &str = "ttydrive patterns learn\nttydrive patterns add lua ready '>>? '\nttydrive patterns test lua '> '";
    const EFFECTS: Effects = Effects::NO_INPUT;
    type Output = PatternsResult;

    async fn run(self, call: Call<'_>) -> Result<PatternsResult> {
        // A session goes by the file of whoever opened it, which may not be this caller's.
        let is_of_session = self.is_about_a_session() || call.chosen_name().is_some();
        let store = match call.session() {
            Ok(session) if is_of_session => session.patterns().clone(),
            _ => call.driver()?.callers_patterns(),
        };
        let test = |process: String, line: String| {
            Ok(PatternsResult::Tested { matched: store.test(&process, &line)?, process, line })
        };
        match (self.action, &self.arguments[..]) {
            (PatternsAction::List, [] | [_]) => list(&store, self.arguments.first()),
            (PatternsAction::Add, [process, word, pattern]) => {
                let (process, kind, pattern) = (process.clone(), kind(word)?, pattern.clone());
                let added = store.add(&process, kind, &pattern)?;
                Ok(PatternsResult::Taught { process, kind, pattern, line: None, added })
            }
            (PatternsAction::Learn, [word, rest @ ..])
                if word == Kind::Continuation.name() && rest.len() <= 1 =>
            {
                self.learn(&store, &call.session()?, Kind::Continuation, rest.first()).await
            }
            (PatternsAction::Learn, rest @ ([] | [_])) => {
                self.learn(&store, &call.session()?, Kind::Ready, rest.first()).await
            }
            (PatternsAction::Remove, [process, rest @ ..]) if rest.len() <= 2 => {
                let kind = rest.first().map(|word| kind(word)).transpose()?;
                match store.remove(process, kind, rest.get(1).map(String::as_str))? {
                    0 => Err(Error::usage(
                        format!("no such pattern was taught for {process}"),
                        hint!["see ", Step::command("patterns list")],
                    )),
                    removed => Ok(PatternsResult::Removed { removed }),
                }
            }
            (PatternsAction::Test, [process, line]) => test(process.clone(), line.clone()),
            (PatternsAction::Test, []) => {
                let (process, line) = call.session()?.prompt_line().await?;
                test(process, line)
            }
            _ => Err(Error::usage(
                "the wrong number of arguments was given",
                hint!["see ", Step::help("patterns")],
            )),
        }
    }

    fn print(&self, result: &PatternsResult) -> Printout {
        match result {
            PatternsResult::Listed { patterns, built_in, .. } => {
                Printout::text(listing(patterns, built_in))
            }
            PatternsResult::Taught { process, kind, pattern, line: Some(_), .. } => {
                Printout::lines(printable(&format!("{process} {} '{pattern}'", kind.name())))
            }
            PatternsResult::Tested { process, line, matched } => match matched {
                Some(Kind::Ready) => Printout::lines("ready"),
                Some(kind) => Printout::lines(kind.name()).code(UNMET),
                None => {
                    let (process, line) = (printable(process), serde_json::json!(line));
                    Printout::lines(format!("no pattern of {process} matches {line}")).code(UNMET)
                }
            },
            PatternsResult::Taught { .. } | PatternsResult::Removed { .. } => Printout::default(),
        }
    }

    fn is_about_a_session(&self) -> bool {
        self.action == PatternsAction::Learn
            || self.action == PatternsAction::Test && self.arguments.is_empty()
    }
}

impl ManagePatterns {
    async fn learn(
        &self,
        store: &Patterns,
        session: &Session,
        kind: Kind,
        given: Option<&String>,
    ) -> Result<PatternsResult> {
        let (process, line) = session.prompt_line().await?;
        if line.trim().is_empty() && !session.core.is_only_reading().await {
            return Err(Error::refused(
                "the cursor's line shows no prompt, and the program is not seen to be reading",
                hint!["wait for it; see ", Screen],
            ));
        }
        // Where a REPL's own prompt is known already, bare signs ask for the rest of a statement.
        let is_taught = store.list()?.get(&process).is_some_and(|it| !it.ready.is_empty());
        let is_continuation = is_taught
            && !session.core.is_relayed()
            && given.is_none()
            && !line.contains(char::is_alphanumeric)
            && store.test(&process, &line)? != Some(Kind::Ready);
        let kind = if is_continuation { Kind::Continuation } else { kind };
        let pattern = given.cloned().unwrap_or_else(|| match kind {
            // An editor indents the lines of a block.
            Kind::Continuation if line.ends_with(' ') && line.trim() != "" => {
                propose(line.trim_end()) + " +"
            }
            _ => propose(&line),
        });
        if !kind.compile(&pattern)?.is_match(&line) {
            return Err(Error::usage(
                format!("`{pattern}` does not match the prompt {line:?}"),
                "it must match all of it",
            ));
        }
        // A shell, a relay and a known REPL have their continuation prompts already.
        let is_new = !line.is_empty() && !store.knows(&process);
        let added = !self.dry_run && store.add(&process, kind, &pattern)?;
        if added && is_new && kind == Kind::Ready {
            store.add(&process, Kind::Continuation, USUAL_CONTINUATION)?;
        }
        Ok(PatternsResult::Taught { process, kind, pattern, line: Some(line), added })
    }
}

/// The patterns of the process `only`, or all.
fn list(store: &Patterns, only: Option<&String>) -> Result<PatternsResult> {
    let is_wanted = |process: &str| only.is_none_or(|it| [it, unversioned(it)].contains(&process));
    let mut patterns = store.list()?;
    patterns.retain(|process, _| is_wanted(process));
    let wanted = built_in().filter(|(processes, _)| processes.iter().any(|it| is_wanted(it)));
    let built_in = wanted.map(|(processes, ready)| BuiltInPattern {
        processes: processes.iter().map(ToString::to_string).collect(),
        ready: ready.to_owned(),
    });
    Ok(PatternsResult::Listed {
        path: store.path().map(Into::into),
        patterns,
        built_in: built_in.collect(),
    })
}

fn listing(taught: &BTreeMap<String, ProcessPatterns>, built_in: &[BuiltInPattern]) -> String {
    let row = |process: &str, kind: &str, pattern: &str| {
        vec![process.to_owned(), kind.to_owned(), format!("'{pattern}'")]
    };
    let mut rows = Vec::new();
    for (process, patterns) in taught {
        rows.extend(patterns.all().map(|(kind, pattern)| row(process, kind.name(), pattern)));
    }
    for BuiltInPattern { processes, ready } in built_in {
        rows.extend(processes.first().map(|process| row(process, "ready (built in)", ready)));
    }
    table(&rows)
}
