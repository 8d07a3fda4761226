//! One client's requests, answered in turn.

use std::sync::Arc;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::sync::watch;
use ttydrive::operation::{Operation, SessionUse};
use ttydrive::operations::{self, Ls};
use ttydrive::{Error, ErrorKind, hint};
use ttydrive_core::os::caller::{self, CallerState};

use super::control;
use super::conventions::{CHANGEOVER, LIFE_LOCK, SOCKET, STATUS, STOP, VERSION, former_runtime};
use super::lease::Lease;
use super::lock::take_lock;
use super::state::{Daemon, Phase};
use crate::introduction::{Introduction, state_of};
use crate::rpc::{self, Answer, Fault, Message};

struct Connection {
    stream: BufReader<UnixStream>,
    daemon: Arc<Daemon>,
    phase: watch::Receiver<Phase>,
    /// The sessions that end with it.
    leases: Vec<Lease>,
    /// Its client has made the daemon retire, and learns of the exit when this closes.
    has_dismissed: bool,
    /// It counts among the calls under way before its first request has been read.
    first_call: Option<watch::Receiver<()>>,
}

pub async fn serve(
    stream: UnixStream,
    daemon: Arc<Daemon>,
    first_call: watch::Receiver<()>,
    phase: watch::Receiver<Phase>,
) {
    let stream = BufReader::new(stream);
    let mut connection = Connection {
        stream,
        daemon,
        phase,
        leases: Vec::new(),
        has_dismissed: false,
        first_call: Some(first_call),
    };
    while connection.exchange().await.is_some() && !connection.has_dismissed {}
    let Connection { stream, daemon, leases, has_dismissed, phase, .. } = connection;
    if has_dismissed {
        std::mem::forget(stream);
        daemon.dismissed.notify_one();
    } else if *daemon.phase.borrow() != Phase::Leaving {
        for lease in leases {
            lease.end(&daemon.driver).await;
        }
    }
    drop(phase);
    daemon.left.notify_one();
}

impl Connection {
    /// Reads one request and answers it. `None` ends the connection.
    async fn exchange(&mut self) -> Option<()> {
        let mut line = Vec::new();
        let mut limited = (&mut self.stream).take(rpc::MAX_LINE as u64);
        let length = tokio::select! {
            biased;
            read = limited.read_until(b'\n', &mut line) => read.ok().filter(|length| *length > 0)?,
            () = leaving(&mut self.phase) => return None,
        };
        if line.trim_ascii().is_empty() {
            return Some(());
        }
        let call = self.first_call.take().unwrap_or_else(|| self.daemon.calls.subscribe());
        let parsed = Message::parse(&line);
        drop(line);
        let (id, answer) = match parsed {
            Err((id, fault)) => (Some(id), Err(fault)),
            Ok(request) => (request.id.clone(), self.attend_to(request).await?),
        };
        drop(call);
        if let Some(id) = id {
            let response = rpc::response_line(id, answer);
            tokio::select! {
                biased;
                written = self.stream.write_all(&response) => written.ok()?,
                () = leaving(&mut self.phase) => return None,
            }
        }
        (length < rpc::MAX_LINE).then_some(())
    }

    /// The answer, unless the client has gone.
    async fn attend_to(&mut self, mut request: Message) -> Option<Answer> {
        // Whoever sends a notification does not wait for it, so leaving cancels nothing.
        let is_awaited = request.id.is_some();
        // A client that gave up on a stopped daemon has been told that its call is cancelled.
        if is_awaited && is_gone(&self.stream) {
            return None;
        }
        let peer = || peer_of(&self.stream);
        let caller = request.caller.take().map(Introduction::state).or_else(|| state_of(peer()?));
        let daemon = &self.daemon;
        if let Some(answer) = answer_about_itself(&request, caller.as_ref(), daemon).await {
            self.has_dismissed = answer.retired;
            return Some(answer.answer);
        }
        let name = request.params.get("session").and_then(Value::as_str).filter(|_| request.leases);
        let leased = name.filter(|name| ttydrive::check_name(name).is_ok()).map(str::to_owned);
        self.leases.extend(leased.iter().map(|name| Lease::new(&daemon.address.folder, name)));
        // A retiring daemon waits for these, so that their callers learn what became of the session.
        let is_seen_through = operations::named(&request.method)
            .is_some_and(|it| matches!(it.effects.session, SessionUse::Opens | SessionUse::Closes));
        let answered = tokio::select! {
            biased;
            answer = caller::acting_for(caller.map(Arc::new), answer(request, daemon)) => Some(answer),
            () = hung_up(&mut self.stream), if is_awaited => None,
            () = leaving(&mut self.phase), if !is_seen_through => {
                let message = "the daemon was stopped during the call, which may have taken effect";
                let error = Error::new(ErrorKind::Daemon, message, hint!["see what is left with ", Ls]);
                Some(Err(Fault::new(rpc::FAILED, error)))
            }
        };
        match (leased.map(|name| daemon.driver.session(&name)), &answered) {
            (Some(Ok(session)), Some(Ok(_))) => {
                self.leases.last_mut()?.settle(&session, peer_of(&self.stream));
            }
            (Some(_), Some(_)) => _ = self.leases.pop(),
            _ => {}
        }
        answered
    }
}

fn peer_of(stream: &BufReader<UnixStream>) -> Option<u32> {
    stream.get_ref().peer_cred().ok()?.pid()?.try_into().ok()
}

async fn leaving(phase: &mut watch::Receiver<Phase>) {
    _ = phase.wait_for(|phase| *phase == Phase::Leaving).await;
}

fn retiring() -> Answer {
    let error = Error::new(ErrorKind::Daemon, "the daemon is stopping", "connect again");
    Err(Fault::new(rpc::RETIRING, error))
}

struct AboutItself {
    answer: Answer,
    /// The request made the daemon retire.
    retired: bool,
}

/// Answers a request that is about the daemon, or that another daemon should get.
async fn answer_about_itself(
    request: &Message,
    caller: Option<&CallerState>,
    daemon: &Daemon,
) -> Option<AboutItself> {
    let flag = |name| request.params.get(name) == Some(&Value::Bool(true));
    let retirement = match (request.method.as_str(), request.version.as_deref()) {
        _ if !daemon.is_serving() => {
            return Some(AboutItself { answer: retiring(), retired: false });
        }
        (STATUS, _) => {
            let answer = Ok(json!(control::status(daemon, flag("verbose"))));
            return Some(AboutItself { answer, retired: false });
        }
        (STOP, _) => control::stop(daemon, flag("force")).await.map(|stopped| Ok(json!(stopped))),
        (_, Some(version)) if version != VERSION => {
            control::give_way(daemon, version).await.map(|()| retiring())
        }
        // A daemon that this caller starts can give it the limits and priority that this one cannot.
        (_, Some(_))
            if caller?.settings.exceed(&daemon.settings)
                && daemon.calls.receiver_count() == 1
                && daemon.holds_nothing() =>
        {
            daemon.retire_unless(|_| true).await.ok().map(|_| Ok(retiring()))?
        }
        _ => return None,
    };
    let retired = retirement.is_ok();
    let answer = retirement.unwrap_or_else(|error| Err(Fault::new(rpc::FAILED, error)));
    Some(AboutItself { answer, retired })
}

/// Takes up what 0.1.0 left where it kept this caller's sessions, once its daemon has gone.
async fn take_over_from_release(daemon: &Daemon) -> Option<()> {
    let former = former_runtime(&caller::current()?.variables)?;
    // One that has no socket any more is on its way out.
    let patience = if former.join(SOCKET).exists() { <_>::default() } else { CHANGEOVER };
    let (lock, driver) = (former.join(LIFE_LOCK), daemon.driver.clone());
    let taking = caller::spawn(async move {
        tokio::task::block_in_place(|| take_lock(&lock, patience)).ok()?;
        driver.take_over(&former).await;
        Some(())
    });
    ttydrive_core::joined(taking.await)
}

async fn answer(request: Message, daemon: &Daemon) -> Answer {
    take_over_from_release(daemon).await;
    // While the tmux sessions are out of reach, neither a list nor "no such session" would be true.
    let missing = daemon.driver.find_missing().await.err();
    if let Some(error) = missing.as_ref().filter(|_| request.method == Ls::NAME) {
        return Err(Fault::new(rpc::FAILED, error.clone()));
    }
    request.perform(&daemon.driver, None).await.map_err(|fault| match (fault.kind(), missing) {
        // It began to retire as the call came in.
        (ErrorKind::Daemon, _) => Fault::new(rpc::RETIRING, fault.into_error()),
        (ErrorKind::NoSession, Some(missing)) => Fault::new(rpc::FAILED, missing),
        _ => fault,
    })
}

/// Whether the client has gone. One that has only stopped writing still gets its answer.
fn is_gone(stream: &BufReader<UnixStream>) -> bool {
    rustix::io::write(stream.get_ref(), &[]).is_err_and(|cause| cause != rustix::io::Errno::AGAIN)
}

/// Waits until the client has gone.
async fn hung_up(stream: &mut BufReader<UnixStream>) {
    let at_end = stream.fill_buf().await.map_or(true, <[u8]>::is_empty);
    if !at_end || !is_gone(stream) {
        std::future::pending().await
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use ttydrive::operation::DEFAULT_SESSION;
    use ttydrive::{Backend, Driver, OpenOptions, limits};
    use ttydrive_core::os::process::Settings;

    use super::*;
    use crate::daemon::address::Address;
    use crate::daemon::outgoing::read_response;

    /// The methods that start no program, and touch no file or socket.
    #[rustfmt::skip]
    const HARMLESS: [&str; 15] = [
        "type", "paste", "press", "mouse", "wait", "screen", "output", "expect", "resize", "status",
        "patterns", "queue", "view", "overview", "send-bytes",
    ];
    #[rustfmt::skip]
    const PARAMETERS: &[&str] = &[
        r#""text":"up","#, r#""keys":["C-a"],"#, r#""action":"drag","#, r#""action":"list","#,
        r#""at":["1,1","65535,0"],"#, r#""until":"output","#, r#""format":"styled","#, r#""id":1,"#,
        r#""since":18446744073709551615,"#, r#""limit":3,"#, r#""size":{"cols":9,"rows":2},"#,
        r#""what":"style","style":"bold","#, r#""regex":true,"#, r#""timeout":"1ms","#,
        r#""action":"test","arguments":["sh","$ "],"#, r#""bytes":[255],"#, r#""session":null,"#,
        r#""after":{"digest":0,"cost":{"secs":0,"nanos":1}},"#,
    ];

    #[test]
    fn fuzz_any_request_gets_a_response() {
        let (runtime, driver) = (crate::runtime().unwrap(), Driver::default());
        let sink = r"stty raw -echo; printf '\033[?1003hup'; exec cat >/dev/null";
        let options =
            OpenOptions { command: ["sh", "-c", sink].map(Into::into).into(), ..<_>::default() };
        runtime.block_on(async {
            let session = driver.open(DEFAULT_SESSION, Backend::Pty, options, false).await;
            session.unwrap().wait_text("up", limits::EXEC_TIMEOUT).await.unwrap();
        });
        let daemon =
            Daemon::new(driver, Address::new("unused".into()), Settings::of_this_process());
        ttydrive_fuzz::check(PARAMETERS, move |input| {
            let method = HARMLESS[input.len() % HARMLESS.len()];
            let start = format!(r#"{{"method":"{method}","params":{{"#);
            let line =
                [start.as_bytes(), input.strip_suffix(b",").unwrap_or(input), b"}}"].concat();
            let answered = match Message::parse(&line) {
                // A call that waits is cancelled, as if its client had left.
                Ok(request) if request.version.is_none() => runtime.block_on(async {
                    tokio::time::timeout(Duration::from_millis(2), answer(request, &daemon)).await
                }),
                parsed => Ok(parsed.map(|_| Value::Null).map_err(|(_, fault)| fault)),
            };
            let Ok(answered) = answered else { return };
            let expected = answered
                .as_ref()
                .map(|result| Some(result.clone()))
                .map_err(|it| (**it).clone().into_error());
            assert_eq!(read_response(Ok(&rpc::response_line(1.into(), answered))), expected);
        });
    }
}
