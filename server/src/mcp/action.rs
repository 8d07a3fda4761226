//! What `terminal_exec` and `terminal_input` do, once their arguments are known to be good.

use ttydrive::operation::{Reaction, Request, read_result};
use ttydrive::operations::{PatternsResult, React, ReactStage};
use ttydrive::{Error, Result};

use super::link::call;
use super::tools::Condition;
use super::view::View;
use crate::daemon::Client;

pub enum Action {
    /// A command or an answer, which waits by itself and gives an outcome.
    Line(Box<dyn Request>),
    /// Inputs, each with the name of its argument, and what to wait for after the last.
    Inputs(Vec<(&'static str, Box<dyn Request>)>, Afterwards),
}

pub enum Afterwards {
    Reaction(Reaction),
    Condition(Condition),
}

impl Action {
    pub async fn perform(&self, session: &str) -> Result<View> {
        let client = Client::new(Some(session));
        let (inputs, afterwards) = match self {
            Self::Line(request) => {
                return View::of_outcome(session, read_result(client.send(&**request).await?)?)
                    .await;
            }
            Self::Inputs(inputs, afterwards) => (inputs, afterwards),
        };
        let mut before = None;
        if let Afterwards::Reaction(then) = afterwards
            && then.until.is_some()
        {
            let stage = ReactStage::Before(inputs.iter().map(|(_, it)| it.entered()).collect());
            before = call(session, React { stage, then: then.clone() }).await?.before;
        }
        let (mut done, mut lessons) = (Vec::new(), Vec::new());
        for (name, input) in inputs {
            let result = client.send(&**input).await.map_err(|error| after(&done, error))?;
            if let Ok(PatternsResult::Taught { process, kind, pattern, .. }) = read_result(result) {
                lessons
                    .push(format!("saved '{pattern}' as a {} pattern of {process}", kind.name()));
            }
            done.push(*name);
        }
        let view = async {
            match afterwards {
                Afterwards::Condition(condition) => condition.met(session).await,
                Afterwards::Reaction(then) => {
                    call(session, React { stage: ReactStage::After(before), then: then.clone() })
                        .await?;
                    View::now(session).await
                }
            }
        };
        let mut view = view.await.map_err(|error| after(&done, error))?;
        view.notes.extend(lessons);
        Ok(view)
    }
}

/// A model that took the whole call for failed would send its input twice.
pub fn after(done: &[&str], error: Error) -> Error {
    if done.is_empty() {
        return error;
    }
    error.prefixed(format!("{} went through, but then: ", done.join(" and ")))
}
