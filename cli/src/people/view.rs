use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use ttydrive::{
    Error, ErrorKind, Modes, MouseEncoding, MouseMode, Replay, Result, Screen, Session, Size,
};

use super::link;
use super::stamp::Stamp;
use crate::host::Call;
use crate::operation::Operation;
use crate::paint;
use crate::verbs::window;

/// Wait until a session looks different, and return how it looks
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[command(hide = true)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    /// From the last result. Without it the call returns at once.
    #[arg(skip)]
    pub after: Option<Stamp>,
    /// A person has just attached.
    #[arg(skip)]
    pub arrives: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Viewed {
    pub stamp: Stamp,
    pub look: Look,
}

#[derive(Serialize, Deserialize)]
pub struct Look {
    size: Size,
    paint: String,
    /// The rows whose line goes on in the next.
    wrapped: Vec<usize>,
    /// The DEC private modes that decide what keys, pastes and the mouse send.
    pub modes: Vec<u16>,
    pub ended: bool,
}

impl Look {
    fn of(session: &Session, screen: &Screen) -> Self {
        Self {
            size: screen.size,
            paint: paint::whole(screen),
            wrapped: (0..screen.rows.len()).filter(|row| screen.rows[*row].wrapped).collect(),
            modes: private_modes(session.modes()),
            ended: session.has_ended(),
        }
    }

    pub fn screen(&self) -> Result<Screen> {
        let mut terminal = Replay::new(self.size)?;
        terminal.feed(self.paint.as_bytes());
        let mut screen = terminal.screen();
        for (number, row) in screen.rows.iter_mut().enumerate() {
            row.wrapped = self.wrapped.contains(&number);
        }
        Ok(screen)
    }
}

fn private_modes(modes: Modes) -> Vec<u16> {
    let all = [
        (1, modes.application_cursor),
        (1000, modes.mouse == MouseMode::Clicks),
        (1002, modes.mouse == MouseMode::Drags),
        (1003, modes.mouse == MouseMode::Motion),
        (1005, modes.mouse_encoding == MouseEncoding::Utf8),
        (1006, modes.mouse_encoding == MouseEncoding::Sgr),
        (2004, modes.bracketed_paste),
    ];
    all.into_iter().filter_map(|(mode, on)| on.then_some(mode)).collect()
}

impl View {
    /// Hands each new look of `session` to `show`, until a call fails.
    pub async fn follow(mut self, session: &str, mut show: impl FnMut(Look)) -> Error {
        loop {
            match link::ask(self, Some(session)).await {
                Ok(Viewed { stamp, look }) => {
                    show(look);
                    self = Self { after: Some(stamp), arrives: false };
                }
                Err(error) => return error,
            }
        }
    }
}

impl Operation for View {
    const NAME: &str = "view";
    const EXAMPLE: &str = "ttydrive view --json";
    type Output = Viewed;

    async fn run(self, call: Call) -> Result<Viewed> {
        let session = call.session()?;
        if self.arrives {
            window::announce_arrival(&call);
        }
        match self.after {
            Some(seen) => seen.rest().await,
            None => session.refresh().await?,
        }
        // The first look is the dear one: it draws all the output that nobody has looked at.
        let began = Instant::now();
        session.screen();
        let cost = began.elapsed();
        let is_news =
            |screen: &Screen| Stamp::of(&Look::of(&session, screen), cost).differs_from(self.after);
        if session.wait_screen("a change", Duration::MAX, is_news).await.is_err() {
            // Its end has been shown, so all that can still happen is that it is closed.
            let mut updates = session.subscribe();
            while updates.next().await.is_some() {}
            return Err(Error::new(ErrorKind::NoSession, "the session was closed", "see `ls`"));
        }
        // Asked in this order, a look that says that it has ended holds the last screen.
        let ended = session.has_ended();
        let look = Look { ended, ..Look::of(&session, &session.screen()) };
        Ok(Viewed { stamp: Stamp::of(&look, cost), look })
    }
}
