//! Gives marks to each new shell in a session that was opened to do so.

use parking_lot::Mutex;
use tokio::time::Instant;

use super::ready_check::HeldPrompt;
use crate::profile::runs_no_shell;
use crate::queue::{Action, Stage};
use crate::ready::timing::ONE_KEY;
use crate::ready::{Prompt, Readiness};
use crate::session::deadline;
use crate::{Result, Session, State};

#[derive(Default)]
pub struct Integration {
    /// The prompt of the last program that did not take marks, which is not asked again.
    declined: Mutex<Option<Prompt>>,
}

impl Session {
    fn is_new_shell(&self, prompt: &Prompt) -> bool {
        let is_same = |last: &Prompt| last.process == prompt.process;
        self.0
            .integration
            .as_ref()
            .is_some_and(|it| !it.declined.lock().as_ref().is_some_and(is_same))
            && prompt.marked.is_none()
            && prompt.profile.is_shell()
            && !prompt.continuation
            && !prompt.is_painted
            && prompt.half_typed.is_none()
            && !self.0.control.is_approximate()
            && !self.foreground_program().is_some_and(|relay| {
                relay.names.first().is_some_and(|name| runs_no_shell(name, &relay.arguments))
            })
    }

    /// Marks a new shell at which a command is about to be typed. Returns the prompt to type it at.
    pub(super) async fn mark_before_command(
        &self,
        ready: HeldPrompt,
        action: &mut Action,
        until: Instant,
    ) -> Result<HeldPrompt> {
        if ready.shell.as_ref().is_some_and(|shell| !shell.traits.is_current) {
            self.install_marks(ready, action, until).await?;
        } else if self.is_new_shell(&ready.prompt) {
            self.try_marks(ready, action).await;
        } else {
            return Ok(ready);
        }
        self.ready_check(action, false, until).await
    }

    /// Marks a new shell that a call has found at its prompt, if that can be nothing else. Output
    /// such as `Issue # ` may be a question, which our line would answer.
    pub(super) async fn mark_after_call(&self, readiness: &Readiness) {
        let is_sure = |prompt: &Prompt| {
            let is_named = !readiness.kernel.names().is_empty() && !readiness.kernel.is_blind();
            is_named || prompt.profile.recognise(&prompt.text).is_some_and(|it| it.is_distinctive)
        };
        let prompt = readiness.prompt.clone().filter(|_| readiness.state == State::Ready);
        let Some(prompt) = prompt.filter(|it| self.is_new_shell(it) && is_sure(it)) else { return };
        // It must not stay half done, with the echo off, if the caller goes away.
        let (session, inputs) = (self.clone(), readiness.inputs);
        let marking = tokio::spawn(async move {
            if let Some(ready) = session.hold_prompt(prompt, inputs).await {
                let mut action = session.0.context.queue.enter("(integrate)");
                action.advance(Stage::ReadyCheck, session.name());
                session.try_marks(ready, &mut action).await;
            }
        });
        crate::joined(marking.await);
    }

    /// A shell that does not take marks still runs commands, whose results then lack exit codes.
    async fn try_marks(&self, ready: HeldPrompt, action: &mut Action) {
        let prompt = ready.prompt.clone();
        let is_declined = self.install_marks(ready, action, deadline(ONE_KEY)).await.is_err();
        if let Some(integration) = &self.0.integration {
            *integration.declined.lock() = is_declined.then_some(prompt);
        }
    }
}
