//! What an operation provides, and the one way in which every interface has it carried out.

use std::any::Any;
use std::path::Path;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::call::Call;
use super::call_site::CallSite;
use super::effects::{Effects, SessionUse};
use super::findings::Findings;
use super::printout::Printout;
use crate::driver::Driver;
use crate::session::Session;
use crate::trace::StepInProgress;
use crate::{Error, ErrorKind, Locator, Outcome, Result};

/// A request. Its fields are the verb's arguments and the RPC method's parameters, and its doc
/// comments are their help.
pub trait Operation:
    clap::Args + Clone + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static
{
    /// The verb, which is also the RPC method.
    const NAME: &str;
    /// One command line or more that use it.
    const EXAMPLE: &str;
    /// What it does to its session.
    const EFFECTS: Effects;
    /// The time that each field has if it is left out, for the help and the schema.
    const DEFAULT_TIMES: &[(&str, Duration)] = &[];
    /// It serves our own viewers, so it is in no help, schema or timeline.
    const IS_INTERNAL: bool = false;
    /// The result.
    type Output: Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static;

    /// Runs where the request was written, which may be another process than the sessions'. It
    /// fills in what is known only there, and finds faults before anything is done.
    fn prepare(&mut self, _site: &CallSite) -> Result<()> {
        Ok(())
    }

    /// Does the work. It is dropped if the caller goes away. Callers use `perform`.
    fn run(self, call: Call<'_>) -> impl Future<Output = Result<Self::Output>> + Send;

    /// The result for a person, and the exit code.
    fn print(&self, _output: &Self::Output) -> Printout {
        Printout::default()
    }

    /// The request with which the command line goes on, if this one streams.
    fn follow_up(&self, _output: &Self::Output) -> Option<Self> {
        None
    }

    /// Whether this request is about one session.
    fn is_about_a_session(&self) -> bool {
        Self::EFFECTS.session != SessionUse::None
    }

    /// The field with the text that it sends, if its effects say that it sends one.
    fn text_mut(&mut self) -> Option<&mut String> {
        None
    }

    /// What it enters, with a line feed for Enter. By default that is its text.
    fn entered(&self) -> String {
        self.clone().text_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The command that it runs, which may give away a secret by its name.
    fn command_words(&self) -> &[String] {
        &[]
    }

    /// Takes out what no trace may show. By default that is its text.
    fn conceal(&mut self) {
        self.text_mut().into_iter().for_each(|text| *text = "…".into());
    }

    /// What a trace shows of the result.
    fn findings(&self, output: &Self::Output) -> Findings {
        Findings::new(self.print(output), &[])
    }

    /// What it looks for on the screen, so that a trace of its failure can show what was there.
    fn looks_for(&self) -> Option<Locator> {
        None
    }

    /// The file that it names.
    fn file(&self) -> Option<&Path> {
        None
    }
}

/// How many bytes of its output a command that failed is quoted with.
const EXCERPT: usize = 2000;

/// Runs `request`, and notes its start and end in its session's timeline and in any trace.
pub(super) async fn perform<O: Operation>(request: O, call: Call<'_>) -> Result<O::Output> {
    let is_noted = !O::IS_INTERNAL && O::EFFECTS.session == SessionUse::Uses;
    // Texts and commands are left out, since any of them can be a password given in the wrong place.
    let subject = request.file().map(Path::to_string_lossy).unwrap_or_default().into_owned();
    let session = is_noted.then(|| call.session().ok()).flatten();
    let underway = session.as_ref().map(|session| session.core.begin(O::NAME, &subject));
    let mut result = StepInProgress::run(request, call, session.as_ref()).await;
    session.iter().for_each(|session| prepare_for_reports(&mut result, session));
    if let Some(underway) = underway {
        underway.end(result.as_ref().err().map(|error| error.kind));
    }
    result
}

/// A failure ends up in logs and reports, and may quote what the program printed.
fn prepare_for_reports(result: &mut Result<impl Any>, session: &Session) {
    match result {
        Err(Error { kind, message, screen, .. })
            if screen.is_some() || matches!(kind, ErrorKind::Unmet | ErrorKind::Timeout) =>
        {
            let secrets = session.secrets();
            screen.iter_mut().chain([message]).for_each(|text| secrets.hide(text));
        }
        Ok(output) => {
            if let Some(outcome @ Outcome { found: Some(false), .. }) =
                (output as &mut dyn Any).downcast_mut()
            {
                let mut text = outcome.screen.as_ref().unwrap_or(&outcome.output).clone();
                // Twice as much is searched, so that the cut leaves no part of a secret.
                text.drain(..text.floor_char_boundary(text.len().saturating_sub(2 * EXCERPT)));
                session.secrets().hide(&mut text);
                text.drain(..text.floor_char_boundary(text.len().saturating_sub(EXCERPT)));
                outcome.excerpt = Some(text).filter(|text| !text.is_empty());
            }
        }
        Err(_) => {}
    }
}

impl Session {
    /// Carries out any of the [operations](crate::operations) that is about one session. Dropping
    /// the future cancels it.
    pub async fn perform<O: Operation>(&self, request: O) -> Result<O::Output> {
        perform(request, Call::OnSession(self)).await
    }
}

impl Driver {
    /// Carries out any of the [operations](crate::operations), in the session called `session` or
    /// else `default`. Dropping the future cancels it.
    pub async fn perform<O: Operation>(
        &self,
        session: Option<&str>,
        request: O,
    ) -> Result<O::Output> {
        perform(request, Call::OnDriver(self, session)).await
    }
}
