use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use ttydrive_backend_tmux::{Command, NewSession, PaneInfo, Socket, SystemExecutor, TmuxClient};
use ttydrive_core::Size;
use ttydrive_core::backend::{Connection, Event, Input, Origin, Seed, SpawnSpec, TerminalBackend};
use ttydrive_core::os::process::{Family, scratch_folder};

pub const TEST_TIMEOUT: Duration = Duration::from_secs(20);

pub fn spec(script: &str) -> SpawnSpec {
    SpawnSpec {
        palette: <_>::default(),
        name: "test".into(),
        program: "/bin/sh".into(),
        args: vec!["-c".into(), script.into()],
        cwd: "/".into(),
        env: [("PATH".into(), "/usr/bin:/bin".into())].into(),
        size: Size::default(),
        ..SpawnSpec::default()
    }
}

/// A connection, and what has come from it.
pub struct Terminal {
    pub connection: Connection,
    pub output: Vec<u8>,
    pub others: Vec<Event>,
}

impl From<Connection> for Terminal {
    fn from(connection: Connection) -> Self {
        Self { connection, output: Vec::new(), others: Vec::new() }
    }
}

impl Terminal {
    pub async fn run(backend: &impl TerminalBackend, script: &str) -> Self {
        backend.spawn(spec(script)).await.unwrap().into()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.output).into_owned()
    }

    pub fn take(&mut self, event: Event) {
        match event {
            Event::Output(bytes) => self.output.extend(bytes),
            other => self.others.push(other),
        }
    }

    pub async fn until(&mut self, done: impl Fn(&Self) -> bool) {
        while !done(self) {
            match tokio::time::timeout(TEST_TIMEOUT, self.connection.events.recv()).await {
                Ok(Some(event)) => self.take(event),
                _ => panic!("nothing more came after {:?} and {:?}", self.text(), self.others),
            }
        }
    }

    pub async fn shows(&mut self, text: &str) {
        self.until(|terminal| terminal.text().contains(text)).await;
    }

    /// The last event.
    pub async fn end(&mut self) -> Event {
        self.until(|it| matches!(it.others.last(), Some(Event::Exited(_) | Event::Lost(_)))).await;
        self.others.last().unwrap().clone()
    }

    pub async fn code(&mut self) -> Option<i32> {
        match self.end().await {
            Event::Exited(exit) => exit.code,
            other => panic!("{other:?}"),
        }
    }

    pub async fn send(&self, bytes: impl AsRef<[u8]>) {
        let input = Input { bytes: bytes.as_ref(), origin: Origin::Raw };
        self.connection.control.send(input).await.unwrap();
    }

    pub async fn signal(&self, name: &str) {
        self.connection.control.signal(name.parse().unwrap()).await.unwrap();
    }

    /// The first event, which must draw the terminal, and its paint as text.
    pub async fn seed(&mut self) -> (Seed, String) {
        let Some(Event::Resync(seed)) = self.connection.events.recv().await else {
            panic!("no seed")
        };
        let paint = String::from_utf8_lossy(&seed.paint).into_owned();
        (seed, paint)
    }

    pub fn pid(&self) -> u32 {
        self.connection.control.process().unwrap().pid
    }

    /// A client for the server that hosts this terminal.
    pub fn client(&self) -> TmuxClient {
        let command = self.connection.control.attach_command().unwrap();
        TmuxClient::new(Socket::Path(PathBuf::from(&command[2])))
    }
}

/// Runs one command whose words hold no spaces.
pub async fn tmux(client: &TmuxClient, line: &str) -> String {
    client.run(&[Command::new(line.split(' '))]).await.unwrap().trim_end().to_owned()
}

pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let deadline = tokio::time::Instant::now() + TEST_TIMEOUT;
    while !holds().await {
        assert!(tokio::time::Instant::now() < deadline, "never true: {what}");
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}

/// Like [`eventually`], for what follows the end of a pane's program.
pub async fn after_death(client: &TmuxClient, what: &str, mut holds: impl AsyncFnMut() -> bool) {
    eventually(what, async || {
        // tmux 3.3 can miss a death until another of its children ends.
        tmux(client, "run-shell :").await;
        holds().await
    })
    .await;
}

/// The letter for what a process is doing, unless it has ended.
pub fn state_of(pid: impl std::fmt::Display) -> Option<char> {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    stat.rsplit_once(") ")?.1.chars().next().filter(|state| *state != 'Z')
}

pub fn executable(path: &Path, content: &str) {
    // Written by another process, so that no fork of this one holds it open when it is run.
    let mut shell = std::process::Command::new("/bin/sh");
    shell.args(["-c", r#"printf %s "$1" >"$0" && chmod +x "$0""#]).arg(path).arg(content);
    assert!(shell.status().unwrap().success());
}

/// A lasting backend's folder, whose server is ended even if the test fails.
pub struct Lasting {
    pub folder: PathBuf,
    _scratch: TempDir,
}

impl Lasting {
    pub fn named(name: &str) -> Self {
        let scratch = scratch_folder().unwrap();
        Self { folder: scratch.path().join(name), _scratch: scratch }
    }
}

impl Drop for Lasting {
    fn drop(&mut self) {
        let mut tmux = std::process::Command::new(SystemExecutor::default().locate().unwrap());
        _ = tmux.arg("-S").arg(self.folder.join("tmux.sock")).arg("kill-server").output();
    }
}

/// A server such as a person runs, with the session `keep` to hold it open.
pub struct Decoy {
    pub client: TmuxClient,
    pub socket: Socket,
    pub folder: TempDir,
    family: Family,
}

impl Decoy {
    pub fn start() -> Self {
        let (folder, family) = (scratch_folder().unwrap(), Family::watched().unwrap());
        let path = folder.path().join("socket");
        let mut tmux = std::process::Command::new(SystemExecutor::default().locate().unwrap());
        tmux.env(Family::VARIABLE, family.marker()).env_remove("TMUX").arg("-S").arg(&path);
        tmux.args(["-f", "/dev/null", "new-session", "-d", "-s", "keep", "cat", "-"]);
        assert!(tmux.status().unwrap().success());
        let socket = Socket::Path(path);
        Self { client: TmuxClient::new(socket.clone()), socket, folder, family }
    }

    pub async fn run(&self, name: &str, script: &str) -> PaneInfo {
        let command = ["/bin/sh", "-c", script].map(Into::into).into();
        let session = NewSession { command, size: Some(Size::new(40, 10)), ..Default::default() };
        self.client.new_session(&name.parse().unwrap(), &session).await.unwrap()
    }

    pub async fn shows(&self, pane: &PaneInfo, text: &str) {
        let capture = async || self.client.capture(pane.id, Default::default()).await.unwrap();
        eventually(text, async || capture().await.contains(text)).await;
    }
}

impl Drop for Decoy {
    fn drop(&mut self) {
        self.family.end_blocking();
    }
}
