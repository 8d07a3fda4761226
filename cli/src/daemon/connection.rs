//! One client's requests, answered in turn.

use std::sync::Arc;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use ttydrive::{Error, ErrorKind, limits};

use super::protocol::{self, Answer, Fault, Request};
use super::server::Daemon;
use super::{STATUS, STOP, control};
use crate::host::Hold;

pub async fn serve(stream: UnixStream, daemon: Arc<Daemon>, hold: Hold) {
    let mut stream = BufReader::new(stream);
    while exchange(&mut stream, &daemon).await.is_some() {}
    drop(hold);
    daemon.left.notify_one();
}

/// Reads one request and answers it. `None` ends the connection.
async fn exchange(stream: &mut BufReader<UnixStream>, daemon: &Daemon) -> Option<()> {
    let mut line = Vec::new();
    let read = (&mut *stream).take(protocol::MAX_LINE as u64).read_until(b'\n', &mut line).await;
    let length = read.ok().filter(|length| *length > 0)?;
    if line.trim_ascii().is_empty() {
        return Some(());
    }
    let overlong = length == protocol::MAX_LINE;
    let parsed = match limits::check_input("the request", length).err().filter(|_| overlong) {
        Some(error) => Err(Fault::new(protocol::INVALID_REQUEST, error)),
        None => parse(&line),
    };
    drop(line);
    let was_retiring = *daemon.retiring.borrow();
    let (id, answer, dismisses) = match parsed {
        Err(fault) => (Some(Value::Null), Err(fault), false),
        Ok(mut request) => {
            let id = request.id.take();
            let may_dismiss = request.method == STOP || is_other_version(&request);
            // Whoever sends a notification does not wait for it, so leaving cancels nothing.
            let answer = tokio::select! {
                biased;
                answer = answer(request, daemon) => answer,
                () = hung_up(stream), if id.is_some() && !may_dismiss => return None,
            };
            (id, answer, may_dismiss && !was_retiring && *daemon.retiring.borrow())
        }
    };
    let written = match id {
        Some(id) => stream.write_all(&protocol::response_line(id, answer)).await,
        None => Ok(()),
    };
    if dismisses {
        daemon.dismissed.notify_one();
    }
    written.ok().filter(|()| !overlong)
}

fn parse(line: &[u8]) -> Result<Request, Box<Fault>> {
    serde_json::from_slice(line).map_err(|cause| {
        let code = if cause.is_data() { protocol::INVALID_REQUEST } else { protocol::PARSE_ERROR };
        let hint = r#"send one line like {"jsonrpc":"2.0","id":1,"method":"ls","params":{}}"#;
        Fault::new(code, Error::usage(format!("malformed request: {cause}"), hint))
    })
}

fn is_other_version(request: &Request) -> bool {
    request.version.as_ref().is_some_and(|version| version != protocol::VERSION)
}

async fn answer(mut request: Request, daemon: &Daemon) -> Answer {
    let failed = |error| Fault::new(protocol::FAILED, error);
    let retiring = || {
        let error = Error::new(ErrorKind::Daemon, "the daemon is stopping", "connect again");
        Err(Fault::new(protocol::RETIRING, error))
    };
    let flag = |name| request.params.get(name) == Some(&Value::Bool(true));
    match request.method.as_str() {
        _ if *daemon.retiring.borrow() => return retiring(),
        STATUS => return Ok(serde_json::json!(control::status(daemon, flag("verbose")))),
        STOP => {
            return control::stop(daemon, flag("force"))
                .await
                .map(|it| serde_json::json!(it))
                .map_err(failed);
        }
        _ if is_other_version(&request) => {
            control::give_way(daemon, &request.version.unwrap_or_default())
                .await
                .map_err(failed)?;
            return retiring();
        }
        _ => {}
    }
    let session = match request.params.remove("session") {
        Some(Value::String(name)) => Some(name),
        None | Some(Value::Null) => None,
        Some(_) => {
            let error = Error::usage("the session is not a string", "give its name");
            return Err(Fault::new(protocol::INVALID_PARAMS, error));
        }
    };
    let is_known = crate::verbs::named(&request.method).is_some();
    daemon.host.run(&request.method, request.params.into(), session).await.map_err(|error| {
        let code = match error.kind {
            _ if !is_known => protocol::NO_METHOD,
            ErrorKind::Usage => protocol::INVALID_PARAMS,
            _ => protocol::FAILED,
        };
        Fault::new(code, error)
    })
}

/// Waits until the client has gone. One that has only stopped writing still gets its answer.
async fn hung_up(stream: &mut BufReader<UnixStream>) {
    let at_end = stream.fill_buf().await.map_or(true, <[u8]>::is_empty);
    if !at_end || rustix::io::write(stream.get_ref(), &[]).is_ok() {
        std::future::pending().await
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use ttydrive::{Backend, Driver, OpenOptions};

    use super::*;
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
        let daemon = Daemon::new(host, "unused".into());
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
                protocol::read_response(&protocol::response_line(1.into(), answered)),
                expected
            );
        });
    }
}
