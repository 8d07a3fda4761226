use std::time::Instant;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::stamp::Stamp;
use crate::operation::{Call, Effects, Operation};
use crate::{Error, ErrorKind, Modes, Result, Screen, hint};

/// Wait until a session looks different, and return how it looks
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    /// From the last result. Without it the call returns at once.
    #[arg(skip)]
    pub after: Option<Stamp>,
    /// A person has just attached.
    #[arg(skip)]
    pub arrives: bool,
}

/// How a session looks.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Viewed {
    /// For the next request.
    pub stamp: Stamp,
    /// Its screen.
    pub screen: Screen,
    /// What its keys, pastes and mouse must send.
    pub modes: Modes,
    /// Its program has ended, and this is the last screen.
    pub ended: bool,
}

impl Operation for View {
    const NAME: &str = "view";
    const EXAMPLE: &str = "ttydrive view --json";
    const EFFECTS: Effects = Effects::NO_INPUT;
    const IS_INTERNAL: bool = true;
    type Output = Viewed;

    async fn run(self, call: Call<'_>) -> Result<Viewed> {
        let session = call.session()?;
        if self.arrives {
            session.kept.attached.notify_waiters();
        }
        match self.after {
            Some(seen) => seen.rest().await,
            None => session.refresh().await?,
        }
        // The first look costs the most, since it draws all the output that nobody has looked at.
        let began = Instant::now();
        session.screen();
        let cost = began.elapsed();
        let stamp =
            |screen: &Screen, modes: Modes, ended: bool| Stamp::of(&(screen, modes, ended), cost);
        let is_news = |screen: &Screen| {
            stamp(screen, session.modes(), session.has_ended()).differs_from(self.after)
        };
        if session.watch_screen(is_news).await.is_err() {
            // Its end has been shown, so all that can still happen is that it is closed.
            let mut updates = session.subscribe();
            while updates.next().await.is_some() {}
            return Err(Error::new(
                ErrorKind::NoSession,
                "the session was closed",
                hint!["see ", Ls],
            ));
        }
        // The end is asked for before the screen, so that an ended session shows its last screen.
        let (ended, screen, modes) = (session.has_ended(), session.screen(), session.modes());
        Ok(Viewed { stamp: stamp(&screen, modes, ended), screen, modes, ended })
    }
}
