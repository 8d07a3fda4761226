//! What `subscribe` does in a build that has ZeroMQ.

use std::collections::HashMap;
use std::path::Path;
use std::time::Instant;

use serde_json::json;
use ttydrive::operation::Printout;
use ttydrive::operations::Publish;
use ttydrive::zmq::{Change, Event, Frame, Kind, Message, Subscriber};
use ttydrive::{Error, ErrorKind, Result};
use ttydrive_core::os::files;
use ttydrive_server::daemon::{self, Client};

use super::Subscribe;
use crate::local::Context;
use crate::print::Emit;

impl Subscribe {
    pub fn receive(self, context: &Context) -> Result<u8> {
        let (subscriber, started) = (self.connect(context)?, Instant::now());
        let (mut losses, mut received) = (Losses::default(), 0);
        while self.count.is_none_or(|count| received < count.get()) {
            let left = self.timeout.map(|it| it.0.saturating_sub(started.elapsed()));
            if left.is_some_and(|left| left.is_zero()) {
                let Some(count) = self.count else { break };
                let message = format!("timed out after {received} of {count} messages");
                return Err(Error::new(ErrorKind::Timeout, message, "see `publish --status`"));
            }
            let message = match subscriber.receive(left) {
                Ok(Some(message)) => message,
                Ok(None) => continue,
                Err(error) if error.kind == ErrorKind::Usage => {
                    remark(&error.message);
                    continue;
                }
                Err(error) => return Err(error),
            };
            losses.note(&message);
            let printed = match (&self.frames, &message) {
                (None, _) => Printout::lines(message.encode()),
                (Some(folder), Message::Frame(frame @ Frame { png: Some(png), .. })) => {
                    save(folder, frame, png, context)?
                }
                (Some(_), _) => continue,
            };
            match printed.emit() {
                0 => received += 1,
                code => return Ok(code),
            }
        }
        Ok(0)
    }

    fn connect(&self, context: &Context) -> Result<Subscriber> {
        let named = self.endpoint.clone().or(self.port.map(Publish::loopback));
        let subscriber = Subscriber::connect(&named.map_or_else(daemon_endpoint, Ok)?, &[])?;
        let mut kinds: Vec<_> = self.types.iter().map(|it| Kind::ALL[*it as usize]).collect();
        if let Some(folder) = &self.frames {
            let created = std::fs::create_dir_all(folder);
            created.map_err(|cause| Error::file("create the folder", folder, cause))?;
            subscriber.ask_for_png()?;
            kinds.push(Kind::Frame);
        } else if kinds.is_empty() {
            kinds.extend(Kind::ALL);
        }
        let session = context.session.as_deref();
        kinds.into_iter().try_for_each(|kind| subscriber.subscribe(kind, session))?;
        Ok(subscriber)
    }
}

fn daemon_endpoint() -> Result<String> {
    if daemon::is_running()? {
        let request = Publish { status: true, ..Publish::default() };
        if let Some(endpoint) = Client::new(None).perform_blocking(request)?.endpoint {
            return Ok(endpoint);
        }
    }
    remark("publishing is off; waiting for `ttydrive publish`");
    Publish::default_endpoint()
}

/// The time keeps a later session of the same name from replacing an earlier one's files.
fn save(folder: &Path, frame: &Frame, png: &[u8], context: &Context) -> Result<Printout> {
    let name = format!("{}-{}-{:06}.png", frame.session, frame.timestamp as u64, frame.seq);
    let path = folder.join(name);
    files::write_atomically(&path, png)?;
    let path = path.display().to_string();
    Ok(if context.json { Printout::json(&json!({ "path": path })) } else { Printout::lines(path) })
}

fn remark(text: &str) {
    Printout::default().note(text).emit();
}

/// The last `seq` of each type, for each open session.
#[derive(Default)]
struct Losses(HashMap<String, [Option<u64>; Kind::ALL.len()]>);

impl Losses {
    fn note(&mut self, message: &Message) {
        let (kind, session, seq) = message.place();
        let last = self.0.entry(session.to_owned()).or_default()[kind as usize].replace(seq);
        if let Some(step @ 2..) = last.and_then(|last| seq.checked_sub(last)) {
            remark(&format!("{} {} messages of {session} were lost", step - 1, kind.name()));
        }
        if matches!(message, Message::Event(Event { change: Change::Closed, .. })) {
            self.0.remove(session);
        }
    }
}
