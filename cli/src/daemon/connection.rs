//! One client's requests, answered in turn.

use std::sync::Arc;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::sync::watch;
use ttydrive::caller::{self, CallerState};
use ttydrive::{Error, ErrorKind, limits};

use super::caller::{Introduction, state_of};
use super::control::{self, STATUS, STOP};
use super::lease::Lease;
use super::protocol::{self, Answer, Fault, Request};
use super::server::{Daemon, Phase};
use super::{CHANGEOVER, LIFE_LOCK, take_lock};
use crate::folders;
use crate::host::Hold;

/// The methods that a daemon waits for as it retires, so that their callers can be told.
const SEEN_THROUGH: [&str; 3] = ["open", "adopt", "close"];

struct Connection {
    stream: BufReader<UnixStream>,
    daemon: Arc<Daemon>,
    phase: watch::Receiver<Phase>,
    /// The sessions that end with it.
    leases: Vec<Lease>,
    /// Its client has made the daemon retire, and learns of the exit when this closes.
    has_dismissed: bool,
    answered: Option<watch::Receiver<()>>,
}

pub async fn serve(
    stream: UnixStream,
    daemon: Arc<Daemon>,
    hold: Hold,
    phase: watch::Receiver<Phase>,
) {
    let stream = BufReader::new(stream);
    let mut connection = Connection {
        stream,
        daemon,
        phase,
        leases: Vec::new(),
        has_dismissed: false,
        answered: None,
    };
    while connection.exchange().await.is_some() && !connection.has_dismissed {}
    let Connection { stream, daemon, leases, has_dismissed, answered, .. } = connection;
    if has_dismissed {
        std::mem::forget(stream);
        daemon.dismissed.notify_one();
    } else if *daemon.phase.borrow() != Phase::Leaving {
        for lease in leases {
            lease.end(&daemon.host).await;
        }
    }
    drop((hold, answered));
    daemon.left.notify_one();
}

impl Connection {
    /// Reads one request and answers it. `None` ends the connection.
    async fn exchange(&mut self) -> Option<()> {
        let mut line = Vec::new();
        let mut limited = (&mut self.stream).take(protocol::MAX_LINE as u64);
        let length = tokio::select! {
            biased;
            read = limited.read_until(b'\n', &mut line) => read.ok().filter(|length| *length > 0)?,
            () = leaving(&mut self.phase) => return None,
        };
        if line.trim_ascii().is_empty() {
            return Some(());
        }
        self.answered = None;
        let overlong = length == protocol::MAX_LINE;
        let parsed = match limits::check_input("the request", length).err().filter(|_| overlong) {
            Some(error) => Err(Fault::new(protocol::INVALID_REQUEST, error)),
            None => parse(&line),
        };
        drop(line);
        let (id, answer) = match parsed {
            Err(fault) => (Some(Value::Null), Err(fault)),
            Ok(request) => (request.id.clone(), self.attend_to(request).await?),
        };
        self.answered = Some(self.daemon.answered.subscribe());
        if let Some(id) = id {
            let response = protocol::response_line(id, answer);
            tokio::select! {
                biased;
                written = self.stream.write_all(&response) => written.ok()?,
                () = leaving(&mut self.phase) => return None,
            }
        }
        (!overlong).then_some(())
    }

    /// The answer, unless the client has gone.
    async fn attend_to(&mut self, mut request: Request) -> Option<Answer> {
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
        let is_seen_through = SEEN_THROUGH.contains(&request.method.as_str());
        let answered = tokio::select! {
            biased;
            answer = caller::acting_for(caller.map(Arc::new), answer(request, daemon)) => Some(answer),
            () = hung_up(&mut self.stream), if is_awaited => None,
            () = leaving(&mut self.phase), if !is_seen_through => {
                let message = "the daemon was stopped during the call, which may have taken effect";
                let error = Error::new(ErrorKind::Daemon, message, "see what is left with `ls`");
                Some(Err(Fault::new(protocol::FAILED, error)))
            }
        };
        match (leased.map(|name| daemon.host.driver.session(&name)), &answered) {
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

fn parse(line: &[u8]) -> Result<Request, Box<Fault>> {
    serde_json::from_slice(line).map_err(|cause| {
        let code = if cause.is_data() { protocol::INVALID_REQUEST } else { protocol::PARSE_ERROR };
        let hint = r#"send one line like {"jsonrpc":"2.0","id":1,"method":"ls","params":{}}"#;
        Fault::new(code, Error::usage(format!("malformed request: {cause}"), hint))
    })
}

fn retiring() -> Answer {
    let error = Error::new(ErrorKind::Daemon, "the daemon is stopping", "connect again");
    Err(Fault::new(protocol::RETIRING, error))
}

struct AboutItself {
    answer: Answer,
    /// The request made the daemon retire.
    retired: bool,
}

/// Answers a request that is about the daemon, or that another daemon should get.
async fn answer_about_itself(
    request: &Request,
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
        (_, Some(version)) if version != protocol::VERSION => {
            control::give_way(daemon, version).await.map(|()| retiring())
        }
        // A daemon that this caller starts can give it the limits and priority that this one cannot.
        (_, Some(_))
            if caller?.settings.exceed(&daemon.settings)
                && daemon.is_unused(1 + daemon.answered.receiver_count()) =>
        {
            daemon.retire_unless(|_| true).await.ok().map(|_| Ok(retiring()))?
        }
        _ => return None,
    };
    let retired = retirement.is_ok();
    let answer = retirement.unwrap_or_else(|error| Err(Fault::new(protocol::FAILED, error)));
    Some(AboutItself { answer, retired })
}

/// Takes up what 0.1.0 left where it kept this caller's sessions, once its daemon has gone.
async fn take_over_from_release(daemon: &Daemon) -> Option<()> {
    let former = folders::former_runtime(&caller::current()?.variables)?;
    // One that has no socket any more is on its way out.
    let patience = if former.join(super::SOCKET).exists() { <_>::default() } else { CHANGEOVER };
    let (lock, driver) = (former.join(LIFE_LOCK), daemon.host.driver.clone());
    let taking = caller::spawn(async move {
        tokio::task::block_in_place(|| take_lock(&lock, patience)).ok()?;
        driver.take_over(&former).await;
        Some(())
    });
    ttydrive::joined(taking.await)
}

async fn answer(mut request: Request, daemon: &Daemon) -> Answer {
    take_over_from_release(daemon).await;
    let session = match request.params.remove("session") {
        Some(Value::String(name)) => Some(name),
        None | Some(Value::Null) => None,
        Some(_) => {
            let error = Error::usage("the session is not a string", "give its name");
            return Err(Fault::new(protocol::INVALID_PARAMS, error));
        }
    };
    let missing = daemon.host.driver.find_missing().await;
    if let (Err(error), "ls") = (&missing, request.method.as_str()) {
        return Err(Fault::new(protocol::FAILED, error.clone()));
    }
    let is_known = crate::verbs::named(&request.method).is_some();
    daemon.host.run(&request.method, request.params.into(), session).await.map_err(|error| {
        let code = match error.kind {
            _ if !is_known => protocol::NO_METHOD,
            // It began to retire as the call came in.
            ErrorKind::Daemon => protocol::RETIRING,
            ErrorKind::NoSession => {
                return Fault::new(protocol::FAILED, missing.err().unwrap_or(error));
            }
            ErrorKind::Usage => protocol::INVALID_PARAMS,
            _ => protocol::FAILED,
        };
        Fault::new(code, error)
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

    use ttydrive::process::Settings;
    use ttydrive::{Backend, Driver, OpenOptions};

    use super::*;
    use crate::daemon::address::Address;
    use crate::host::{self, DEFAULT_SESSION, Host};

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
        let (runtime, host) = (host::runtime().unwrap(), Host::new(Driver::default()));
        let sink = r"stty raw -echo; printf '\033[?1003hup'; exec cat >/dev/null";
        let options =
            OpenOptions { command: ["sh", "-c", sink].map(Into::into).into(), ..<_>::default() };
        runtime.block_on(async {
            let session = host.driver.open(DEFAULT_SESSION, Backend::Pty, options, false).await;
            session.unwrap().wait_text("up", limits::EXEC_TIMEOUT).await.unwrap();
        });
        let daemon = Daemon::new(host, Address::new("unused".into()), Settings::of_this_process());
        ttydrive_fuzz::check(PARAMETERS, move |input| {
            let method = HARMLESS[input.len() % HARMLESS.len()];
            let start = format!(r#"{{"method":"{method}","params":{{"#);
            let line =
                [start.as_bytes(), input.strip_suffix(b",").unwrap_or(input), b"}}"].concat();
            let answered = match parse(&line) {
                // A call that waits is cancelled, as if its client had left.
                Ok(request) if request.version.is_none() => runtime.block_on(async {
                    tokio::time::timeout(Duration::from_millis(2), answer(request, &daemon)).await
                }),
                parsed => Ok(parsed.map(|_| Value::Null)),
            };
            let Ok(answered) = answered else { return };
            let expected =
                answered.as_ref().map(|result| Some(result.clone())).map_err(|it| it.data.clone());
            assert_eq!(
                protocol::read_response(Ok(&protocol::response_line(1.into(), answered))),
                expected
            );
        });
    }
}
