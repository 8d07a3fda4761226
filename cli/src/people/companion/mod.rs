mod dialog;
mod draw;
mod feed;
mod field;
mod job;
mod keyboard;
mod keys;
mod state;

use std::io::Stdout;
use std::sync::Arc;

use ratatui::backend::CrosstermBackend;
use tokio::sync::{Notify, watch};
use tokio::task::JoinSet;
use ttydrive::operations::View;
use ttydrive::{Error, Result, Screen};
use ttydrive_server::runtime;

use self::dialog::Dialog;
use self::job::{Job, JobResult};
use self::keyboard::{Keyboard, Stroke};
use self::keys::Effect;
use self::state::{App, Notice, Tab};
use super::attach::{Attach, Ending, how_it_ended};
use super::link;
use super::terminal::{self, Event, Terminal};
use crate::local::{Context, LocalCommand};

/// Sets the title, and has pastes marked so that their letters are not taken for commands.
const SETUP: &str = "\x1b]2;ttydrive companion\x07\x1b[?2004h";
const BELL: &str = "\x07";

/// See every session, answer what exec is stuck on, and teach prompts
///
/// While it is open, an exec that meets an unknown prompt or names no session asks here instead of
/// being refused.
#[derive(clap::Args)]
pub struct Companion {}

impl LocalCommand for Companion {
    const NAME: &str = "companion";
    const EXAMPLE: &str = "ttydrive companion";

    fn run(self, context: &Context) -> Result<u8> {
        runtime()?.block_on(async {
            let terminal = Terminal::enter(Self::NAME)?;
            link::start_daemon()?;
            let app = App { session: context.session.clone(), ..App::default() };
            Running::new(app, terminal)?.run().await
        })
    }
}

struct Running {
    app: App,
    terminal: Terminal,
    canvas: ratatui::Terminal<CrosstermBackend<Stdout>>,
    /// Each gives its result, and the dialog to go back to if that is a failure.
    jobs: JoinSet<(Result<JobResult>, Option<Dialog>)>,
    preview: Preview,
    /// Asks the feed for a fresh look.
    stale: Arc<Notify>,
}

/// Follows one session's screen for as long as it is kept.
struct Preview {
    /// The session's name and process, which tell it from an earlier one of that name.
    of: Option<(String, Option<u32>)>,
    screens: watch::Receiver<Option<Screen>>,
    _follower: JoinSet<Error>,
}

impl Preview {
    fn start(of: Option<(String, Option<u32>)>) -> Self {
        let (show, screens) = watch::channel(None);
        let follow = |(name, _): (String, _)| async move {
            link::follow(View::default(), &name, |look| _ = show.send(Some(look.screen))).await
        };
        Self { _follower: of.clone().map(follow).into_iter().collect(), of, screens }
    }
}

impl Running {
    fn new(app: App, terminal: Terminal) -> Result<Self> {
        terminal::write(SETUP)?;
        Ok(Self {
            app,
            terminal,
            canvas: canvas()?,
            jobs: JoinSet::new(),
            preview: Preview::start(None),
            stale: Arc::default(),
        })
    }

    async fn run(mut self) -> Result<u8> {
        let (publish, mut news) = watch::channel(None);
        tokio::spawn(feed::run(publish, self.stale.clone()));
        let (mut keyboard, mut is_first) = (Keyboard::default(), true);
        loop {
            tokio::select! {
                Ok(()) = news.changed() => {
                    let asks = self.app.learn(news.borrow_and_update().clone());
                    if std::mem::take(&mut is_first) && asks {
                        self.app.tab = Tab::Queue;
                    } else if asks {
                        terminal::write(BELL)?;
                    }
                }
                Ok(()) = self.preview.screens.changed() => {
                    self.app.preview.clone_from(&self.preview.screens.borrow_and_update());
                }
                Some(Ok((result, dialog))) = self.jobs.join_next() => {
                    self.conclude(result, dialog);
                    self.stale.notify_one();
                }
                event = self.terminal.next() => match event {
                    Event::Quit(code) => return Ok(code),
                    Event::Resized => self.canvas = canvas()?,
                    Event::Input(bytes) => {
                        if let Some(code) = self.obey(keyboard.strokes(&bytes)).await? {
                            return Ok(code);
                        }
                    }
                },
            }
            self.draw()?;
        }
    }

    fn draw(&mut self) -> Result<()> {
        let wanted = self.app.previewed().map(|it| (it.name.clone(), it.pid));
        if wanted != self.preview.of {
            (self.preview, self.app.preview) = (Preview::start(wanted), None);
            self.app.viewport = <_>::default();
        }
        self.canvas
            .draw(|frame| draw::all(frame, &mut self.app))
            .map(drop)
            .map_err(terminal::failed)
    }

    /// Returns the exit code, if the companion is to end.
    async fn obey(&mut self, strokes: Vec<Stroke>) -> Result<Option<u8>> {
        let tab = self.app.tab;
        for stroke in strokes {
            match self.app.press(&stroke) {
                Ok(None) => {}
                Ok(Some(Effect::Quit)) => return Ok(Some(0)),
                Ok(Some(Effect::Start(job))) => self.start(job),
                // Keys that came with this one were meant for the session, so none is a command.
                Ok(Some(Effect::Attach { session, read_only })) => {
                    return self.attach(&session, read_only).await;
                }
                Err(error) => self.conclude(Err(error), None),
            }
        }
        if self.app.tab != tab {
            // The patterns file may have been edited meanwhile.
            self.stale.notify_one();
        }
        Ok(None)
    }

    fn start(&mut self, job: Job) {
        self.app.expected = job.adds();
        let dialog = self.app.dialog.take().filter(|_| !matches!(job, Job::Password { .. }));
        self.jobs.spawn(async move { (job.run().await, dialog) });
    }

    async fn attach(&mut self, session: &str, read_only: bool) -> Result<Option<u8>> {
        self.preview = Preview::start(None);
        let attach = Attach { read_only, ..Attach::default() };
        let said = match attach.to(session, &mut self.terminal).await {
            Ok(Ending::Quit(code)) => return Ok(Some(code)),
            Ok(Ending::Detached) => Ok(format!("Detached from {session}")),
            Ok(Ending::Ended(_) | Ending::Closed) => Ok(how_it_ended(session).await),
            Err(error) => Err(error),
        };
        self.conclude(said.map(JobResult::Say), None);
        terminal::write(SETUP)?;
        self.canvas = canvas()?;
        Ok(None)
    }

    fn conclude(&mut self, result: Result<JobResult>, dialog: Option<Dialog>) {
        let next = match result {
            Ok(JobResult::Ask(next)) => Some(next),
            Ok(JobResult::Say(text)) => {
                self.app.notice = Some(Notice::Done(text));
                None
            }
            Err(error) => {
                self.app.notice = Some(Notice::Failed(format!("{error}; {}", error.hint)));
                dialog
            }
        };
        self.app.dialog = self.app.dialog.take().or(next);
    }
}

/// A blank canvas, which assumes nothing of what the terminal showed.
fn canvas() -> Result<ratatui::Terminal<CrosstermBackend<Stdout>>> {
    terminal::write("\x1b[2J")?;
    ratatui::Terminal::new(CrosstermBackend::new(std::io::stdout())).map_err(terminal::failed)
}
