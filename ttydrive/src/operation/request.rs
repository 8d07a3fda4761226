//! Requests and results whose operation is known only at run time.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::path::Path;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::call::Call;
use super::definition::{Operation, perform};
use super::effects::Effects;
use super::printout::Printout;
use super::reaction::Reacted;
use crate::{Error, ErrorKind, Outcome, Result, Sent, Step, hint};

/// Any [`Operation`]. The methods that share a name with one of its own do the same.
#[expect(missing_docs, reason = "`Operation` has them")]
pub trait Request: Any + Send + Sync {
    fn name(&self) -> &'static str;
    fn effects(&self) -> Effects;
    fn is_about_a_session(&self) -> bool;
    fn text_mut(&mut self) -> Option<&mut String>;
    fn entered(&self) -> String;
    fn file(&self) -> Option<&Path>;

    /// Its fields, as the RPC's parameters.
    fn params(&self) -> Result<Value>;

    /// Carries it out in this process. A panic becomes an error, so that other calls go on.
    fn perform<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<Box<dyn Response>>>;

    /// Reads the `result` that another process has given for it.
    fn read(&self, result: Value) -> Result<Box<dyn Response>>;
}

/// The result of any [`Operation`], together with its request.
pub trait Response: Send + Sync {
    /// The result as its own type, which [`get`](#method.get) asks for.
    fn output(&self) -> &dyn Any;
    /// The result as `--json` prints it.
    fn json(&self) -> Value;
    /// The result for a person, and the exit code.
    fn print(&self) -> Printout;
    /// The request with which to go on, if this one streams.
    fn follow_up(&self) -> Option<Box<dyn Request>>;
    /// Has `edit` change each free text in the result. Fixed words, such as a state, stay.
    fn edit_texts(&mut self, edit: &dyn Fn(&mut String));
}

impl dyn Request {
    /// The request, if it is an `O`.
    pub fn get<O: Operation>(&self) -> Option<&O> {
        (self as &dyn Any).downcast_ref()
    }
}

impl dyn Response {
    /// The result, if it is a `T`.
    pub fn get<T: 'static>(&self) -> Option<&T> {
        self.output().downcast_ref()
    }

    /// For a request that sends keys or text: the output offset at which they went to a password
    /// prompt. A result that does not say counts as one that did.
    pub fn password_offset(&self) -> Option<u64> {
        let sent = self.get::<Sent>().or(self.get::<Reacted>().map(|it| &it.sent));
        match (sent, self.get::<Outcome>()) {
            (Some(sent), _) => sent.secret.then_some(sent.offset),
            (_, Some(outcome)) => outcome.sent_secret.then_some(outcome.offset),
            _ => Some(0),
        }
    }
}

impl<O: Operation> Request for O {
    fn name(&self) -> &'static str {
        O::NAME
    }

    fn effects(&self) -> Effects {
        O::EFFECTS
    }

    fn is_about_a_session(&self) -> bool {
        Operation::is_about_a_session(self)
    }

    fn text_mut(&mut self) -> Option<&mut String> {
        Operation::text_mut(self)
    }

    fn entered(&self) -> String {
        Operation::entered(self)
    }

    fn file(&self) -> Option<&Path> {
        Operation::file(self)
    }

    fn params(&self) -> Result<Value> {
        serde_json::to_value(self)
            .map_err(|cause| Error::usage(cause.to_string(), "use UTF-8 names"))
    }

    fn perform<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<Box<dyn Response>>> {
        Box::pin(async move {
            let ran = AssertUnwindSafe(perform(self.clone(), call)).catch_unwind().await;
            let output = ran.unwrap_or_else(|_| {
                let message =
                    format!("`{}` failed by a fault in ttydrive, and may be half done", O::NAME);
                Err(Error::backend(message, "report it, with the panic in daemon.log or above"))
            })?;
            Ok(Box::new(Answered { request: self.clone(), output }) as _)
        })
    }

    fn read(&self, result: Value) -> Result<Box<dyn Response>> {
        Ok(Box::new(Answered { request: self.clone(), output: read_result(result)? }))
    }
}

struct Answered<O: Operation> {
    request: O,
    output: O::Output,
}

impl<O: Operation> Response for Answered<O> {
    fn output(&self) -> &dyn Any {
        &self.output
    }

    fn json(&self) -> Value {
        serde_json::to_value(&self.output).unwrap_or_default()
    }

    fn print(&self) -> Printout {
        self.request.print(&self.output)
    }

    fn follow_up(&self) -> Option<Box<dyn Request>> {
        Some(Box::new(self.request.follow_up(&self.output)?))
    }

    fn edit_texts(&mut self, edit: &dyn Fn(&mut String)) {
        let (mut json, mut edits) = (self.json(), Vec::new());
        find_edits(&json, String::new(), edit, &mut edits);
        for (place, text) in edits {
            let before = json.pointer_mut(&place).map(|old| std::mem::replace(old, text.into()));
            match O::Output::deserialize(&json) {
                Ok(output) => self.output = output,
                // Only a fixed word cannot be changed.
                Err(_) => _ = json.pointer_mut(&place).zip(before).map(|(new, old)| *new = old),
            }
        }
    }
}

/// Adds to `edits` each string in `value` that `edit` changes, with its JSON pointer.
fn find_edits(
    value: &Value,
    place: String,
    edit: &dyn Fn(&mut String),
    edits: &mut Vec<(String, String)>,
) {
    match value {
        Value::String(text) => {
            let mut edited = text.clone();
            edit(&mut edited);
            edits.extend((edited != *text).then_some((place, edited)));
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                find_edits(item, format!("{place}/{index}"), edit, edits);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                let name = name.replace('~', "~0").replace('/', "~1");
                find_edits(field, format!("{place}/{name}"), edit, edits);
            }
        }
        _ => {}
    }
}

/// A result from the daemon, as its type.
pub fn read_result<T: DeserializeOwned>(result: Value) -> Result<T> {
    serde_json::from_value(result).map_err(|cause| {
        let message = format!("the daemon's answer makes no sense: {cause}");
        let hint = hint!["restart it with ", Step::command("daemon stop").in_full()];
        Error::new(ErrorKind::Daemon, message, hint)
    })
}
