//! The RPC on standard input and output, for a client that starts this process and owns its sessions.

use std::collections::HashMap;
use std::io::{BufRead, Read, Write};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::Mode;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use ttydrive::operation::{CallSite, Operation, SessionUse};
use ttydrive::operations::Close;
use ttydrive::patterns::Patterns;
use ttydrive::{Driver, Error, ErrorKind, Result, folders};

use ttydrive_core::os::process::Settings;

use crate::daemon::Client;
use crate::memory;
use crate::rpc::{self, Answer, Fault, MAX_LINE, Message};
use crate::runtime::serving_runtime;
use crate::unreceived::Unreceived;

/// The method that ends the call whose id is its parameter `id`.
const CANCEL: &str = "cancel";
/// How long later requests are held up for a cancelled call that is in the middle of some work.
const STOPPING: Duration = Duration::from_millis(50);

/// Serves until its input has ended and all calls are answered, or until nobody reads its output.
/// It then closes its sessions. If it `is_shared` it has none, and passes calls on to the daemon.
pub fn serve(is_shared: bool) -> Result<()> {
    memory::tune();
    let runtime = serving_runtime()?;
    let driver = Arc::new(Driver::new(Patterns::in_file(folders::patterns_file())));
    let ((responses, to_write), (end, ended)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
    let server = Server {
        driver: driver.clone(),
        is_shared,
        parents_umask: Arc::new(parents_umask().into()),
        responses,
        calls: Arc::default(),
        unreceived: Arc::default(),
    };
    let (handle, end_too) = (runtime.handle().clone(), end.clone());
    // Plain threads, since tokio's own standard streams hand each read and write to another thread.
    start_thread(move || server.read_requests(&handle))?;
    start_thread(move || {
        let mut stdout = std::io::stdout();
        _ = to_write.iter().try_for_each(|line| stdout.write_all(&line));
        _ = end.send(());
    })?;
    start_thread(move || {
        await_lost_reader();
        _ = end_too.send(());
    })?;
    _ = ended.recv();
    let retired = runtime.block_on(driver.retire());
    runtime.shutdown_background();
    retired.map(drop)
}

fn parents_umask() -> Option<u32> {
    Some(Settings::of(std::os::unix::process::parent_id())?.umask)
}

fn start_thread(work: impl FnOnce() + Send + 'static) -> Result<()> {
    let started = std::thread::Builder::new().spawn(work);
    started.map(drop).map_err(|cause| Error::shortage("start a thread", cause))
}

/// Returns when the other end of standard output has been closed, as it is when the client dies.
fn await_lost_reader() {
    let stdout = std::io::stdout();
    // A hang-up or an error is reported whatever is asked for.
    while !matches!(poll(&mut [PollFd::new(&stdout, PollFlags::empty())], None), Ok(1..)) {}
}

/// Cancels a call, which drops what it is sent once it has stopped.
type Canceller = oneshot::Sender<mpsc::Sender<()>>;

#[derive(Clone)]
struct Server {
    driver: Arc<Driver>,
    is_shared: bool,
    parents_umask: Arc<Mutex<Option<u32>>>,
    responses: mpsc::Sender<Vec<u8>>,
    /// The calls under way by their ids, each with what cancels it until that has been used.
    calls: Arc<Mutex<HashMap<Value, Option<Canceller>>>>,
    unreceived: Arc<Mutex<Unreceived>>,
}

impl Server {
    fn read_requests(self, runtime: &Handle) {
        let (_in_runtime, mut stdin) = (runtime.enter(), std::io::stdin().lock());
        loop {
            let mut line = Vec::new();
            let Ok(1..) = (&mut stdin).take(MAX_LINE as u64).read_until(b'\n', &mut line) else {
                return;
            };
            if line.len() == MAX_LINE && !line.ends_with(b"\n") {
                // The rest of a line that is too long is no request of its own.
                _ = stdin.skip_until(b'\n');
            }
            match Message::parse(&line) {
                _ if line.trim_ascii().is_empty() => {}
                Ok(message) if message.method == CANCEL => self.cancel(message),
                Ok(message) => self.start(message),
                Err((id, fault)) => self.respond(Some(id), Err(fault)),
            }
        }
    }

    fn start(&self, mut message: Message) {
        let (id, (cancel, mut cancelled)) = (message.id.take(), oneshot::channel());
        if let Some(id) = &id {
            let mut calls = self.calls.lock();
            if calls.contains_key(id) {
                let error = Error::usage(
                    format!("a call with the id {id} is under way"),
                    "give each call its own",
                );
                return self
                    .respond(Some(Value::Null), Err(Fault::new(rpc::INVALID_REQUEST, error)));
            }
            calls.insert(id.clone(), Some(cancel));
            self.unreceived.lock().begin(id, &mut message);
        }
        let server = self.clone();
        // Only the daemon's answer tells whether a session is there to be closed again.
        let is_seen_through = self.is_shared
            && message.entry().is_ok_and(|entry| entry.effects.session == SessionUse::Opens);
        let mut call = Box::pin(async move {
            let answer = tokio::select! {
                biased;
                answer = server.answer(message) => answer,
                Ok(_stopped) = &mut cancelled, if !is_seen_through => {
                    let message = "the call was cancelled, and may have taken effect";
                    Err(Error::new(ErrorKind::Cancelled, message, "").into())
                }
            };
            if let (Some(id), Ok(result)) = (&id, &answer) {
                server.unreceived.lock().note_result(id, result);
            }
            // A cancellation that came too late holds back the next call until here.
            drop(cancelled);
            id.as_ref().map(|id| server.calls.lock().remove(id));
            server.respond(id, answer);
        });
        // Each call takes its first step here, so that calls get in line for a session's keyboard in
        // the order in which they came.
        if (&mut call).now_or_never().is_none() {
            tokio::spawn(call);
        }
    }

    async fn answer(&self, mut message: Message) -> Answer {
        let opens = message.entry()?.effects.session == SessionUse::Opens;
        if opens || message.params.contains_key("file") {
            self.follow_umask();
        }
        let site = CallSite { has_own_sessions: !self.is_shared, ..CallSite::default() };
        if !self.is_shared {
            return message.perform(&self.driver, Some(&site)).await;
        }
        let session = message.take_session()?;
        let request = (message.entry()?.from_params)(message.params.into(), Some(&site))?;
        Ok(Client::new(session.as_deref()).send(&*request).await?)
    }

    /// Takes over the client's umask if that has changed since it started this process.
    fn follow_umask(&self) {
        let (now, mut known) = (parents_umask(), self.parents_umask.lock());
        if let Some(mask) = now.filter(|_| now != *known) {
            *known = now;
            rustix::process::umask(Mode::from_bits_truncate(mask as _));
        }
    }

    fn cancel(&self, message: Message) {
        let Some(id) = message.params.get("id") else {
            let error =
                Error::usage("`cancel` names no call", "give that call's id as the parameter id");
            return self.respond(message.id, Err(error.into()));
        };
        let opens = self.unreceived.lock().cancel(id);
        let cancel = self.calls.lock().get_mut(id).and_then(Option::take);
        let (stopped, has_stopped) = mpsc::channel();
        let was_under_way = cancel.map(|cancel| cancel.send(stopped).is_ok()) == Some(true);
        // The next call must find all that this one has done.
        _ = has_stopped.recv_timeout(if opens { Duration::MAX } else { STOPPING });
        let opened = self.unreceived.lock().take_opened(id);
        let close = opened.map(|params| json!({ "method": Close::NAME, "params": params }));
        if let Some(Ok(close)) = close.map(serde_json::from_value) {
            _ = Handle::current().block_on(self.answer(close));
        }
        self.respond(message.id, Ok(json!({ "cancelled": was_under_way })));
    }

    /// A notification has no `id`, and gets no response.
    fn respond(&self, id: Option<Value>, answer: Answer) {
        id.map(|id| self.responses.send(rpc::response_line(id, answer)));
    }
}
