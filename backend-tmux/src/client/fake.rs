//! A stand-in for tmux, for tests.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::{Mutex, MutexGuard};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::sync::mpsc;

use super::control::PRINT_TOKEN;
use super::{Executor, Finished, Invocation, Pipes};

/// An [`Executor`] that starts nothing. It records each call and gives the results queued for it.
///
/// Each process, and each request on a control connection, takes the next result in the queue, or
/// succeeds silently if there is none. The question for the version is answered apart from those.
/// Clones share everything.
///
/// ```
/// # use std::sync::Arc;
/// # use ttydrive_backend_tmux::{FakeExecutor, Socket, TmuxClient};
/// # #[tokio::main] async fn main() -> Result<(), ttydrive_backend_tmux::TmuxError> {
/// let fake = FakeExecutor::new("3.4");
/// let client = TmuxClient::with_executor(Socket::Name("work".into()), Arc::new(fake.clone()));
/// fake.fail("can't find session: build");
/// assert!(!client.has_session(&"build".parse()?).await?);
/// assert_eq!(fake.calls()[0].args, ["-L", "work", "-u", "-N", "has-session", "-t", "=build:"]);
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct FakeExecutor(Arc<Mutex<Script>>);

#[derive(Default)]
struct Script {
    version: String,
    results: VecDeque<Finished>,
    calls: Vec<Invocation>,
    requests: Vec<String>,
    connection: Option<mpsc::UnboundedSender<String>>,
}

impl FakeExecutor {
    /// A fake that claims to be tmux `version`.
    pub fn new(version: &str) -> Self {
        Self(Arc::new(Mutex::new(Script { version: version.to_owned(), ..Script::default() })))
    }

    /// Queues a success that prints `stdout`.
    pub fn succeed(&self, stdout: &str) {
        self.script().results.push_back(Finished { stdout: stdout.into(), ..Finished::default() });
    }

    /// Queues a failure with tmux's `message`.
    pub fn fail(&self, message: &str) {
        let failure = Finished { stdout: Vec::new(), stderr: message.into(), code: 1 };
        self.script().results.push_back(failure);
    }

    /// Makes the newest control connection print `line`, such as `%output %1 hello`.
    pub fn notify(&self, line: &str) {
        self.script().connection.iter().for_each(|lines| _ = lines.send(format!("{line}\n")));
    }

    /// Ends the newest control connection.
    pub fn disconnect(&self) {
        self.script().connection = None;
    }

    /// The processes that were asked for, oldest first.
    pub fn calls(&self) -> Vec<Invocation> {
        self.script().calls.clone()
    }

    /// The lines of commands that were sent on control connections, oldest first.
    pub fn requests(&self) -> Vec<String> {
        self.script().requests.clone()
    }

    fn script(&self) -> MutexGuard<'_, Script> {
        self.0.lock()
    }

    fn answer(&self, request: String, number: usize) -> String {
        let Finished { stdout, stderr, code } = match request.strip_prefix(PRINT_TOKEN) {
            Some(token) => Finished { stdout: token.into(), ..Finished::default() },
            None => {
                let mut script = self.script();
                script.requests.push(request);
                script.results.pop_front().unwrap_or_default()
            }
        };
        let text = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
        let text: String = text.lines().flat_map(|line| [line, "\n"]).collect();
        let end = if code == 0 { "end" } else { "error" };
        format!("%begin 0 {number} 1\n{text}%{end} 0 {number} 1\n")
    }

    async fn converse(self, stream: DuplexStream, mut lines: mpsc::UnboundedReceiver<String>) {
        let (reader, mut writer) = tokio::io::split(stream);
        let mut requests = BufReader::new(reader).lines();
        for number in 0.. {
            let text = tokio::select! {
                line = lines.recv() => line,
                request = requests.next_line() => {
                    request.ok().flatten().map(|request| self.answer(request, number))
                }
            };
            let Some(text) = text else { return };
            _ = writer.write_all(text.as_bytes()).await;
        }
    }
}

#[async_trait]
impl Executor for FakeExecutor {
    async fn run(&self, invocation: Invocation) -> io::Result<Finished> {
        let mut script = self.script();
        if invocation.args == ["-V"] {
            let stdout = format!("tmux {}\n", script.version).into();
            return Ok(Finished { stdout, ..Finished::default() });
        }
        script.calls.push(invocation);
        Ok(script.results.pop_front().unwrap_or_default())
    }

    fn connect(&self, invocation: Invocation) -> io::Result<Pipes> {
        let (lines, receiver) = mpsc::unbounded_channel();
        self.script().calls.push(invocation);
        self.script().connection = Some(lines);
        self.notify("%session-changed $0 fake");
        let (ours, theirs) = tokio::io::duplex(1 << 20);
        tokio::spawn(self.clone().converse(ours, receiver));
        let (stdout, stdin) = tokio::io::split(theirs);
        Ok(Pipes { stdin: Box::new(stdin), stdout: Box::new(stdout), guard: Box::new(()) })
    }

    fn serve(&self, invocation: Invocation) -> io::Result<()> {
        self.script().calls.push(invocation);
        Ok(())
    }
}
