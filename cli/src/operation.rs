//! What every operation provides, and the plumbing that lets interfaces treat them all alike.

use std::pin::Pin;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ttydrive::{Error, ErrorKind, Result};

use crate::args::{self, Invocation, Verb};
use crate::caller::Caller;
use crate::host::Call;
use crate::report::Printed;

/// A request. Its fields are the verb's arguments and the RPC method's parameters.
pub trait Operation: clap::Args + Serialize + DeserializeOwned + Send + Sync + 'static {
    const NAME: &str;
    const EXAMPLE: &str;
    type Output: Serialize + DeserializeOwned;

    /// Runs in the caller's process: fills in what only it knows, and finds faults early.
    fn prepare(&mut self, _caller: &Caller) -> Result<()> {
        Ok(())
    }

    /// Runs where the sessions are. It is dropped if the caller goes away.
    fn run(self, call: Call) -> impl Future<Output = Result<Self::Output>> + Send;

    /// The result for a person, and the exit code.
    fn print(&self, _output: Self::Output) -> Printed {
        Printed::default()
    }

    /// The request with which the command line goes on, if this one streams.
    fn follow_up(&self, _result: &Value) -> Option<Self> {
        None
    }
}

/// Any [`Operation`], ready to be sent.
pub trait Request: Send + Sync {
    fn verb(&self) -> &'static str;
    fn params(&self) -> Result<Value>;
    fn print(&self, result: Value, json: bool) -> Result<Printed>;
    fn follow_up(&self, result: &Value) -> Option<Box<dyn Request>>;
}

impl<O: Operation> Request for O {
    fn verb(&self) -> &'static str {
        O::NAME
    }

    fn params(&self) -> Result<Value> {
        serde_json::to_value(self)
            .map_err(|cause| Error::usage(cause.to_string(), "use UTF-8 names"))
    }

    fn print(&self, result: Value, json: bool) -> Result<Printed> {
        let as_json = json.then(|| Printed::json(&result));
        let printed = Operation::print(self, read_result(result)?);
        Ok(as_json.map_or(printed.clone(), |as_json| as_json.code(printed.code)))
    }

    fn follow_up(&self, result: &Value) -> Option<Box<dyn Request>> {
        Some(Box::new(Operation::follow_up(self, result)?))
    }
}

/// A result from the daemon, as its type.
pub fn read_result<T: DeserializeOwned>(result: Value) -> Result<T> {
    serde_json::from_value(result).map_err(|cause| {
        let message = format!("the daemon's answer makes no sense: {cause}");
        Error::new(ErrorKind::Daemon, message, "restart it with `ttydrive daemon stop`")
    })
}

type Running = Pin<Box<dyn Future<Output = Result<Value>> + Send>>;

/// An operation's line in the list of all.
pub struct Listed {
    pub verb: Verb,
    pub run: fn(Value, Call) -> Running,
    /// Reads parameters as `run` does, and writes them again.
    #[cfg(test)]
    pub rewrite: fn(Value) -> serde_json::Result<Value>,
}

impl Listed {
    pub const fn of<O: Operation>() -> Self {
        let verb = Verb {
            name: O::NAME,
            arguments: O::augment_args,
            example: O::EXAMPLE,
            parse: |matches, caller| {
                let mut request =
                    O::from_arg_matches(matches).map_err(|error| args::usage(&error, None))?;
                request.prepare(caller)?;
                Ok(Invocation::Operation(Box::new(request)))
            },
        };
        let run = |params, call| -> Running {
            Box::pin(async move {
                let request: O = serde_json::from_value(params).map_err(|cause| {
                    let hint =
                        format!("the parameters are named as in `ttydrive {} --help`", O::NAME);
                    Error::usage(format!("bad parameters for {}: {cause}", O::NAME), hint)
                })?;
                Ok(serde_json::to_value(request.run(call).await?).unwrap_or_default())
            })
        };
        Self {
            verb,
            run,
            #[cfg(test)]
            rewrite: |params| serde_json::to_value(serde_json::from_value::<O>(params)?),
        }
    }
}
