mod display;
mod input;

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::time::Duration;

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use ttydrive::operation::{DEFAULT_SESSION, Printout};
use ttydrive::operations::{ReadStatus, SendBytes, View};
use ttydrive::{Error, ErrorKind, Result, Screen};
use ttydrive_server::runtime;

use self::display::Display;
use self::input::{DetachKey, Input};
use super::link;
use super::terminal::{self, Event, Terminal};
use crate::local::{Context, LocalCommand};
use crate::print::Emit;

/// How long keys that were typed before the detach key may take to arrive.
const LAST_KEYS: Duration = Duration::from_secs(1);
/// The most bytes that one call carries.
const BATCH: usize = 1 << 20;
/// With --read-only, `q` and Ctrl+C detach too.
const READ_ONLY_EXITS: &[u8] = b"q\x03";

/// Watch a session live and type into it, until you press the detach key
///
/// The session keeps its size. A smaller terminal shows the part around the cursor.
#[derive(Default, clap::Args)]
pub struct Attach {
    /// Only watch; q and Ctrl+C then detach too
    #[arg(long, short)]
    pub read_only: bool,
    /// [default: Ctrl+]]
    #[arg(long, value_name = "KEY")]
    pub detach_key: Option<DetachKey>,
}

/// Why a person is no longer attached.
pub enum Ending {
    Detached,
    /// The program ended, and left this.
    Ended(Screen),
    Closed,
    /// This process should exit with this code.
    Quit(u8),
}

impl Attach {
    /// Gives `terminal` to the session `name`, and takes it back with the session's modes off.
    pub async fn to(&self, name: &str, terminal: &mut Terminal) -> Result<Ending> {
        let (keys, typed) = unbounded_channel();
        let (refuse, refusals) = unbounded_channel();
        let sending = pass_on(name, typed, refuse);
        tokio::pin!(sending);
        terminal::write(&format!("{}\x1b]2;{}\x07", terminal::RESET, self.label(name)))?;
        let ending = tokio::select! {
            biased;
            ending = self.converse(name, terminal, keys, refusals) => ending,
            () = &mut sending => Ok(Ending::Detached),
        };
        if matches!(ending, Ok(Ending::Detached)) {
            // A program that does not read must not keep the person from leaving.
            _ = tokio::time::timeout(LAST_KEYS, sending).await;
        }
        _ = terminal::write(terminal::RESET);
        ending
    }

    fn label(&self, name: &str) -> String {
        match self.read_only {
            true => format!("{name} · read-only · q detaches"),
            false => format!("{name} · {} detaches", self.detach_key.unwrap_or_default()),
        }
    }

    async fn converse(
        &self,
        name: &str,
        terminal: &mut Terminal,
        keys: UnboundedSender<Vec<u8>>,
        mut refusals: UnboundedReceiver<Error>,
    ) -> Result<Ending> {
        let mut display = Display::new(self.label(name), !self.read_only);
        let mut input = Input::new(self.detach_key.unwrap_or_default());
        let (show, mut looks) = unbounded_channel();
        let following =
            link::follow(View { after: None, arrives: true }, name, |look| _ = show.send(look));
        tokio::pin!(following);
        loop {
            tokio::select! {
                biased;
                Some(look) = looks.recv() => {
                    let has_ended = look.ended;
                    display.show(look)?;
                    if has_ended {
                        return Ok(Ending::Ended(display.screen));
                    }
                }
                error = &mut following => return match error.kind {
                    ErrorKind::NoSession => Ok(Ending::Closed),
                    _ => Err(error),
                },
                Some(error) = refusals.recv() => {
                    display.warning = Some(error.message);
                    display.draw()?;
                }
                event = terminal.next() => match event {
                    Event::Quit(code) => return Ok(Ending::Quit(code)),
                    Event::Resized => display.draw_afresh()?,
                    Event::Input(bytes) => {
                        let (origin, size) = (display.viewport.origin, display.screen.size);
                        let (bytes, detach) = input.take(&bytes, origin, size);
                        let quits = bytes.iter().any(|it| READ_ONLY_EXITS.contains(it));
                        if !self.read_only && !bytes.is_empty() {
                            _ = keys.send(bytes);
                        }
                        if detach || self.read_only && quits {
                            return Ok(Ending::Detached);
                        }
                        if std::mem::take(&mut display.greets) | display.warning.take().is_some() {
                            display.draw()?;
                        }
                    }
                },
            }
        }
    }
}

/// Sends what is typed, in order. The drawing goes on meanwhile, even if the program does not read.
async fn pass_on(
    name: &str,
    mut typed: UnboundedReceiver<Vec<u8>>,
    refuse: UnboundedSender<Error>,
) {
    while let Some(mut bytes) = typed.recv().await {
        while bytes.len() < BATCH
            && let Ok(more) = typed.try_recv()
        {
            bytes.extend(more);
        }
        let request = SendBytes { bytes: OsString::from_vec(bytes).into() };
        if let Err(error) = link::ask(request, Some(name)).await {
            _ = refuse.send(error);
        }
    }
}

impl LocalCommand for Attach {
    const NAME: &str = "attach";
    const EXAMPLE: &str = "ttydrive attach\nttydrive attach -s build --read-only";

    fn run(self, context: &Context) -> Result<u8> {
        let name = context.session.as_deref().unwrap_or(DEFAULT_SESSION);
        link::start_daemon()?;
        runtime()?.block_on(async {
            // A wrong name is reported before the terminal is touched.
            link::ask(View::default(), Some(name)).await?;
            let ending = self.to(name, &mut Terminal::enter(Self::NAME)?).await?;
            let printed = match ending {
                Ending::Quit(code) => return Ok(code),
                Ending::Detached => Printout::default().note(format!("detached from {name}")),
                Ending::Closed => Printout::default().note(format!("{name} was closed")),
                Ending::Ended(screen) => {
                    Printout::lines(screen.ansi()).note(how_it_ended(name).await)
                }
            };
            Ok(printed.emit())
        })
    }
}

pub async fn how_it_ended(name: &str) -> String {
    match link::ask(ReadStatus {}, Some(name)).await.map(|it| (it.lost, it.exit_code)) {
        Ok((Some(cause), _)) => format!("{name} is lost: {cause}"),
        Ok((None, Some(code))) => format!("{name} exited with code {code}"),
        Ok((None, None)) => format!("{name} has ended"),
        Err(_) => format!("{name} was closed"),
    }
}
