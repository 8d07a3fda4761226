//! What sessions share, and the folder that each has to itself.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Session;
use crate::os::files;
use crate::patterns::Patterns;
use crate::queue::Queue;

/// What sessions share.
#[derive(Clone, Default)]
pub struct Context {
    /// The prompts that have been taught.
    pub patterns: Arc<Patterns>,
    /// Where each `exec` is listed while it lasts.
    pub queue: Arc<Queue>,
    /// Where a session that outlives this process keeps its files.
    pub lasting_folder: Option<PathBuf>,
}

impl Context {
    /// Removes from the lasting folder the files of all but `sessions`: those of sessions that
    /// ended while nobody owned them. No session may be opening meanwhile.
    pub fn keep_only_files_of(&self, sessions: &[Session]) {
        let homes = || sessions.iter().filter_map(|session| session.0.home.0.as_ref());
        let folders = self.lasting_folder.iter().flat_map(|parent| files::entries(parent));
        folders
            .filter(|folder| homes().all(|home| home.file_name() != folder.file_name()))
            .for_each(|folder| files::remove_folder(&folder));
    }
}

/// A session's own folder, if it needs one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SessionFolder(pub Option<PathBuf>);

impl SessionFolder {
    pub fn remove(&self) {
        // What stays is removed with the folder around it.
        self.0.iter().for_each(|folder| files::remove_folder(folder));
    }
}
