//! The processes and files behind one terminal, and their removal.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use parking_lot::Mutex;
use tempfile::TempDir;
use tokio::process::{Child, Command};
use ttydrive_core::os::caller;
use ttydrive_core::os::process::{Family, find_program, scratch_folder};
use ttydrive_core::{Error, Result};

use crate::lost;

/// An installed program that the backend runs.
pub struct Tool {
    name: &'static str,
    path: PathBuf,
}

impl Tool {
    /// Finds `program`, which plays the part of `name` and comes in the Debian `package`.
    pub fn find(name: &'static str, program: &Path, package: &str) -> Result<Self> {
        let cwd = std::env::current_dir().unwrap_or_else(|_| "/".into());
        let path = find_program(program.as_os_str(), caller::variable("PATH").as_deref(), &cwd);
        path.map(|path| Self { name, path }).ok_or_else(|| {
            Error::backend(
                format!("the xvfb backend needs {name}, but cannot find {}", program.display()),
                format!("install the package {package} (apt install {package})"),
            )
        })
    }
}

/// A [`Tool`] that was started.
pub struct Running {
    pub child: Child,
    name: &'static str,
    log: PathBuf,
}

impl Running {
    /// Waits for its end, and describes that with its last words.
    pub async fn ended(&mut self) -> Error {
        let status = self.child.wait().await;
        let status = status.map_or_else(|cause| cause.to_string(), |status| status.to_string());
        let log = std::fs::read(&self.log).unwrap_or_default();
        let words = String::from_utf8_lossy(&log[log.len().saturating_sub(300)..]);
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        lost(format!("{} ended ({status}) {words}", self.name).trim_end())
    }
}

/// Starts tools in a private folder. Dropping it ends them and removes the folder.
pub struct Host {
    folder: PathBuf,
    family: Family,
    /// `None` once it has been ended.
    scratch: Mutex<Option<TempDir>>,
}

impl Host {
    pub fn new() -> Result<Self> {
        let (family, scratch) = (Family::watched()?, scratch_folder()?);
        Ok(Self { folder: scratch.path().to_owned(), family, scratch: Some(scratch).into() })
    }

    /// Writes the private file `name`, and returns its path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.folder.join(name);
        std::fs::write(&path, content).map_err(|cause| Error::file("write", &path, cause))?;
        Ok(path)
    }

    /// Starts `tool` with nothing of the user's environment, once `prepare` has added the rest.
    pub fn start(
        &self,
        tool: &Tool,
        prepare: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<Running> {
        let log = self.folder.join(format!("{}.log", tool.name));
        let mut command = Command::new(&tool.path);
        command
            .current_dir(&self.folder)
            .env_clear()
            .env("HOME", &self.folder)
            .env("LANG", "C.UTF-8")
            .env(Family::VARIABLE, self.family.marker())
            // Ctrl+C and Ctrl+Z at the owner's terminal are not meant for it.
            .process_group(0)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(&log).map_err(|cause| Error::file("write", &log, cause))?);
        let child = prepare(&mut command).spawn().map_err(|cause| {
            let message = format!("cannot start {}: {cause}", tool.path.display());
            Error::backend(message, "check that it runs from a shell")
        })?;
        child.id().inspect(|pid| self.family.add_helper(*pid));
        Ok(Running { child, name: tool.name, log })
    }

    /// Ends the tools and removes the folder.
    pub async fn end(&self) -> Result<()> {
        self.family.end().await?;
        self.scratch.lock().take();
        Ok(())
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let Some(scratch) = self.scratch.get_mut().take() else { return };
        let family = self.family.clone();
        // If no thread can be had, the watchdog ends the tools with this process.
        _ = std::thread::Builder::new().spawn(move || {
            family.end_blocking();
            drop(scratch);
        });
    }
}
