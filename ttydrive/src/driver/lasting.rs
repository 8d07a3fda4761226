//! A driver whose tmux sessions outlive it, and how the next one takes them up.

use std::path::Path;
use std::sync::atomic::Ordering;

use ttydrive_core::os::files;

use super::Driver;
use super::notes::SessionNotes;
use crate::backend::TerminalBackend;
use crate::patterns::Patterns;
use crate::session::Session;
use crate::{Backend, Result};

#[cfg(feature = "tmux")]
use crate::tmux::TmuxBackend;

/// In the state folder, a link to another whose sessions were taken up and may still be running.
const FORMER: &str = "former";
/// In the state folder, those of the tmux backend and of its sessions' own files.
const TMUX: &str = "tmux";
pub const HOMES: &str = "homes";

impl Driver {
    /// A driver whose tmux sessions outlive it. It takes up those that an earlier driver left in
    /// `state_folder`, and lists that driver's other sessions as lost. One at a time may use it.
    pub async fn lasting(state_folder: &Path, patterns: Patterns) -> Result<Self> {
        let mut driver = Self::new(patterns);
        files::private_folder(state_folder)?;
        driver.state_folder = Some(state_folder.to_owned());
        #[cfg(feature = "tmux")]
        {
            driver.tmux = TmuxBackend::lasting(state_folder.join(TMUX)).into();
        }
        let knows_tmux = driver.take_stock().await;
        driver.lacks_tmux.store(!knows_tmux, Ordering::Relaxed);
        if let Ok(former) = state_folder.join(FORMER).read_link() {
            driver.take_over(&former).await;
        }
        driver.list_lost(state_folder, knows_tmux).await;
        Ok(driver)
    }

    /// Takes up what a driver with another state folder left there, and removes its files once
    /// nothing of it runs. That driver must have ended.
    pub async fn take_over(&self, former: &Path) {
        let mut taken = self.former_folders.lock().await;
        let Some(link) = self.state_folder.as_ref().map(|folder| folder.join(FORMER)) else {
            return;
        };
        if taken.iter().any(|folder| folder == former) {
            return;
        }
        taken.push(former.to_owned());
        #[cfg(feature = "tmux")]
        let running = self.take_up(&TmuxBackend::lasting(former.join(TMUX))).await.ok();
        #[cfg(not(feature = "tmux"))]
        let running = (!former.join(TMUX).exists()).then_some(0);
        self.list_lost(former, running.is_some()).await;
        _ = std::fs::remove_file(&link);
        // Its sessions are noted in our own folder from now on.
        _ = std::fs::remove_dir_all(former.join(SessionNotes::FOLDER));
        if running == Some(0) {
            [TMUX, HOMES].into_iter().for_each(|it| _ = std::fs::remove_dir_all(former.join(it)));
        } else {
            _ = std::os::unix::fs::symlink(former, link);
        }
    }

    /// Whether `folder` holds anything that [`take_over`](Self::take_over) would take up.
    pub fn has_state_in(folder: &Path) -> bool {
        [SessionNotes::FOLDER, TMUX].iter().any(|name| folder.join(name).exists())
    }

    /// Takes up the tmux sessions if their server could not be asked before. It fails while they
    /// are missing from [`sessions`](Self::sessions).
    pub async fn find_missing(&self) -> Result<()> {
        #[cfg(feature = "tmux")]
        if self.lacks_tmux.load(Ordering::Relaxed) {
            self.refresh_tmux()
                .await
                .map_err(|error| error.prefixed("the tmux sessions are out of reach: "))?;
            self.lacks_tmux.store(false, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Makes again its sockets and what a later driver needs, after the state folder has been deleted.
    pub async fn restore_state(&self) -> Result<()> {
        self.sessions().iter().for_each(|it| SessionNotes::note(self.state_folder.as_deref(), it));
        // Looking for a server's sessions makes it listen again.
        #[cfg(feature = "tmux")]
        let _ = self.tmux.has_session("").await;
        cfg_select! {
            feature = "zmq" => self.publishing.restore().await,
            _ => Ok(()),
        }
    }

    /// Opens no more sessions, closes those that would not outlive it, completes the recordings of
    /// the others, and stops a tmux server that has no session left.
    pub async fn retire(&self) -> Result<super::Closed> {
        self.shut_unless(|_| false).await;
        let is_over = |session: &Session| !session.outlives_owner() || session.is_closed();
        let mut closed = self.close_where(is_over, <_>::default()).await;
        for session in self.sessions() {
            // Half of a reply would stay with a program that lives on.
            session.await_input().await;
            closed = session.finish_files().await.and(closed);
        }
        #[cfg(feature = "tmux")]
        {
            self.take_stock().await;
            // A server that cannot be asked goes away by itself, and only leaves its socket.
            _ = self.tmux.retire().await;
        }
        closed
    }

    /// Lists as lost the sessions that are noted in `folder` and are not running.
    async fn list_lost(&self, folder: &Path, knows_tmux: bool) {
        // A tmux server that cannot be asked may well have its sessions still.
        for backend in Backend::ALL.into_iter().filter(|it| knows_tmux || *it != Backend::Tmux) {
            let notes = SessionNotes::new(folder, backend);
            for found in notes.recover().await.unwrap_or_default() {
                if self.roster.session(&found.name).is_none() {
                    self.list(ttydrive_core::Session::resume(&notes, found, &self.context).await);
                }
            }
        }
    }

    /// Takes up every tmux session, and removes the files of those that are gone, which a crash or
    /// a shortage of descriptors can leave behind. Returns whether tmux could be asked.
    #[cfg(feature = "tmux")]
    async fn take_stock(&self) -> bool {
        // A broken tmux must not keep the other backends from working; `open` reports it.
        let is_known = self.refresh_tmux().await.is_ok();
        if is_known {
            let sessions = Vec::from_iter(self.sessions().into_iter().map(|it| it.core));
            self.context_for(Backend::Tmux).keep_only_files_of(&sessions);
        }
        is_known
    }

    #[cfg(not(feature = "tmux"))]
    async fn take_stock(&self) -> bool {
        false
    }

    /// Lists the tmux sessions that are not listed yet. One whose name is taken is closed.
    #[cfg(feature = "tmux")]
    pub(super) async fn refresh_tmux(&self) -> Result<()> {
        let mut taken = Ok(());
        for session in
            ttydrive_core::Session::recover(&*self.tmux, &self.context_for(Backend::Tmux)).await?
        {
            if !self.list(session.clone()) {
                taken = session.close().await.and(Err(super::roster::name_in_use(session.name())));
            }
        }
        taken
    }

    /// Lists the sessions of another server, each under a name that is free. Returns how many.
    #[cfg(feature = "tmux")]
    async fn take_up(&self, backend: &TmuxBackend) -> Result<usize> {
        let all = backend.recover().await?;
        let count = all.len();
        for mut found in all {
            while !self.roster.is_free(&found.name) {
                found.name += "-old";
            }
            self.list(
                ttydrive_core::Session::resume(backend, found, &self.context_for(Backend::Tmux))
                    .await,
            );
        }
        Ok(count)
    }

    /// Returns whether its name was free.
    fn list(&self, session: ttydrive_core::Session) -> bool {
        let session = Session::new(session);
        self.roster.frees_name_of(&session, SessionNotes::forgetter(self.state_folder.as_deref()));
        let is_listed = self.roster.take_up(session.clone());
        is_listed.then(|| SessionNotes::note(self.state_folder.as_deref(), &session)).is_some()
    }
}
