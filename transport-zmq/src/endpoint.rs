//! Where to listen, and who could then read the stream.

use std::net::SocketAddr;
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use ttydrive_core::{Error, Result, Step, hint};

/// A place that a socket listens at. Its file, if it has one, goes with it.
pub struct Bound {
    pub endpoint: String,
    file: Option<PathBuf>,
}

pub fn bind(socket: &zmq::Socket, endpoint: &str, allow_remote: bool) -> Result<Bound> {
    let endpoint = endpoint.replace("tcp://localhost:", "tcp://127.0.0.1:");
    let (file, is_local) = match split(&endpoint)? {
        // Every user can reach a name in the abstract namespace.
        ("ipc", name) if name.starts_with('@') => (None, false),
        ("ipc", path) => (Some(vacant(Path::new(path))?), true),
        (_, address) => {
            let address = address.replace(":*", ":0").parse::<SocketAddr>();
            (None, address.is_ok_and(|address| address.ip().is_loopback()))
        }
    };
    if !is_local && !allow_remote {
        return Err(Error::refused(
            format!("others could read every terminal at {endpoint}: there is no authentication"),
            hint!["use an ipc path or 127.0.0.1, or pass ", Step::option("allow_remote")],
        ));
    }
    let failed = |cause| match cause {
        zmq::Error::EADDRINUSE => in_use(&endpoint),
        _ => Error::usage(format!("cannot listen at {endpoint}: {cause}"), FORMS),
    };
    socket.set_ipv6(endpoint.contains('[')).map_err(failed)?;
    let address = file.as_ref().map_or(endpoint.clone(), |it| format!("ipc://{}", it.display()));
    socket.bind(&address).map_err(failed)?;
    let bound =
        Bound { endpoint: socket.get_last_endpoint().map_err(failed)?.unwrap_or(address), file };
    bound.file.as_deref().map(protect).transpose()?;
    Ok(bound)
}

impl Bound {
    /// Has `socket` listen here again, if its file has been deleted.
    pub fn restore(&self, socket: &zmq::Socket) -> Result<()> {
        let Some(file) = self.file.as_deref().filter(|file| !file.exists()) else { return Ok(()) };
        socket.bind(&self.endpoint).map_err(|cause| Error::file("create", file, cause))?;
        protect(file)
    }
}

fn protect(file: &Path) -> Result<()> {
    let private = std::fs::set_permissions(file, std::fs::Permissions::from_mode(0o600));
    private.map_err(|cause| Error::file("protect", file, cause))
}

pub fn connect(socket: &zmq::Socket, endpoint: &str) -> Result<()> {
    split(endpoint)?;
    let connected = socket.set_ipv6(endpoint.contains('[')).and_then(|()| socket.connect(endpoint));
    connected.map_err(|cause| Error::usage(format!("cannot connect to {endpoint}: {cause}"), FORMS))
}

const FORMS: &str =
    "write tcp://127.0.0.1:PORT, or ipc://PATH with a short path in a folder that exists";

fn split(endpoint: &str) -> Result<(&str, &str)> {
    let parts = endpoint.split_once("://").filter(|(transport, address)| {
        matches!(*transport, "ipc" | "tcp") && !address.is_empty() && !address.contains('\0')
    });
    parts.ok_or_else(|| Error::usage(format!("{endpoint:?} is not an endpoint"), FORMS))
}

/// Checks that binding at `path` destroys nothing. libzmq deletes whatever is there, be it a
/// document or another publisher's socket.
fn vacant(path: &Path) -> Result<PathBuf> {
    match path.symlink_metadata() {
        Ok(found) if !found.file_type().is_socket() => Err(Error::refused(
            format!("{} exists and is not a socket", path.display()),
            "choose another path",
        )),
        Ok(_) if UnixStream::connect(path).is_ok() => Err(in_use(&path.display().to_string())),
        _ => std::path::absolute(path).map_err(|cause| Error::file("find", path, cause)),
    }
}

fn in_use(place: &str) -> Error {
    Error::refused(format!("{place} is in use"), "choose another, or stop what listens there")
}

impl Drop for Bound {
    fn drop(&mut self) {
        // One that stays behind is replaced by the next publisher.
        _ = self.file.as_ref().map(std::fs::remove_file);
    }
}
