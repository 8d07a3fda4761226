//! A wrapped pane's folder, through which we talk to its `wrapper.sh`.
//!
//! It holds the script that launches the program, and two named pipes. The wrapper reports the
//! program's start and end on `bell`, and waits for a line on `gate` before it goes on. Once the
//! program has started, the folder can be deleted without harm.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use ttydrive_core::os::caller;
use ttydrive_core::os::process::{Family, Settings, random_hex};
use ttydrive_core::{Error, Result, Size};

use super::fifo::Fifo;
use super::launch::Launch;

/// The ids of the panes that this process is connected to, or is about to be.
#[derive(Clone, Default)]
pub struct Claims(Arc<Mutex<HashSet<String>>>);

/// Keeps a second connection away from a pane until it is dropped.
pub struct Claim(Claims, String);

impl Claims {
    pub fn claim(&self, id: &str) -> Option<Claim> {
        let is_new = self.ids().insert(id.to_owned());
        is_new.then(|| Claim(self.clone(), id.to_owned()))
    }

    fn ids(&self) -> MutexGuard<'_, HashSet<String>> {
        self.0.lock()
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.0.ids().remove(&self.1);
    }
}

/// One wrapped pane's folder.
pub struct PaneFolder {
    pub path: PathBuf,
    claim: Claim,
    /// The size that a new pane is to get, since tmux does not always give the one asked for.
    pub size: Option<Size>,
    /// The limits and priority of the caller for whom a new pane is made.
    pub settings: Option<Settings>,
    /// The family of a new pane's program.
    pub family: Option<Family>,
}

impl PaneFolder {
    /// Prepares a folder in `parent` for a pane that will run `launch`.
    pub fn create(
        parent: &Path,
        claims: &Claims,
        launch: &Launch,
        family: &Family,
    ) -> Result<Self> {
        let script = launch.script(family)?;
        let pane_folder = Self::claim(parent, claims, &random_hex::<8>()).expect("the id is new");
        let pane_folder =
            Self { settings: caller::settings(), family: Some(family.clone()), ..pane_folder };
        pane_folder.make_parents()?;
        let fill = || {
            std::fs::create_dir(&pane_folder.path)?;
            std::fs::write(pane_folder.file("wrapper"), include_str!("wrapper.sh"))?;
            std::fs::write(pane_folder.file("launch"), script)?;
            std::fs::write(
                pane_folder.file("label"),
                format!("{}\n{}", family.marker(), launch.label),
            )?;
            if launch.has_job_control() {
                std::fs::write(pane_folder.file("job-control"), "")?;
            }
            Fifo::make(&pane_folder.file("bell"))?;
            Fifo::make(&pane_folder.file("gate"))
        };
        fill().map_err(|cause| {
            pane_folder.remove();
            Error::file("write in", &pane_folder.path, cause)
        })?;
        Ok(pane_folder)
    }

    /// The folder `id` in `parent`, unless its pane has a connection.
    pub fn claim(parent: &Path, claims: &Claims, id: &str) -> Option<Self> {
        Some(Self {
            path: parent.join(id),
            claim: claims.claim(id)?,
            size: None,
            settings: None,
            family: None,
        })
    }

    /// Makes the folders above its own, which a cleaner of temporary files may have removed.
    pub fn make_parents(&self) -> Result<()> {
        let parents: Vec<_> = self.path.ancestors().skip(1).take(2).collect();
        parents.into_iter().rev().try_for_each(ttydrive_core::os::files::private_folder)
    }

    /// The command for the pane. Its last word is the id, which tmux remembers with the pane.
    pub fn command(&self) -> Vec<OsString> {
        let parent = self.path.parent().expect("the folder was joined to one");
        let (wrapper, id) = (self.file("wrapper").into(), self.id().into());
        vec!["/bin/sh".into(), "-m".into(), wrapper, parent.into(), id]
    }

    pub fn id(&self) -> &str {
        &self.claim.1
    }

    /// The id in a pane's start command, if that is a [`command`](Self::command).
    pub fn id_in(start_command: &str) -> Option<&str> {
        let (start, id) = start_command.rsplit_once(' ')?;
        start.contains(&format!("/{id}/wrapper")).then_some(id)
    }

    /// Opens the pipe on which the `wrapper` process reports the program's start and end.
    pub fn reports(&self, wrapper: u32) -> std::io::Result<Fifo> {
        Fifo::open(&self.pipe("bell", wrapper, 3))
    }

    /// Lets the `wrapper` process go on. Keep the result until it has, or the pipe may lose the
    /// line.
    pub fn open_gate(&self, wrapper: u32) -> std::io::Result<std::fs::File> {
        let path = self.pipe("gate", wrapper, 4);
        let mut gate = std::fs::File::options().read(true).write(true).open(path)?;
        gate.write_all(b"\n")?;
        Ok(gate)
    }

    /// The path of the pipe `name`. If that file is gone, Linux still offers the wrapper's own
    /// `descriptor`.
    fn pipe(&self, name: &str, wrapper: u32, descriptor: u8) -> PathBuf {
        let held = || format!("/proc/{wrapper}/fd/{descriptor}").into();
        Some(self.file(name)).filter(|path| path.exists()).unwrap_or_else(held)
    }

    /// Whether the wrapper may still be waiting to start the program.
    pub fn has_launch(&self) -> bool {
        self.file("launch").exists()
    }

    /// Removes the script, which holds the environment, once the program has started.
    pub fn forget_launch(&self) {
        _ = std::fs::remove_file(self.file("launch"));
    }

    pub fn remove(&self) {
        _ = std::fs::remove_dir_all(&self.path);
    }

    pub fn read(&self, name: &str) -> Option<String> {
        std::fs::read_to_string(self.file(name)).ok()
    }

    fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }
}
