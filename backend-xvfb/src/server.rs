//! Starting an X server that only this user can reach.

use std::os::fd::OwnedFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use rustix::net::{AddressFamily, SocketAddrUnix, SocketFlags, SocketType};
use tokio::io::{AsyncBufReadExt, BufReader};
use ttydrive_core::Result;
use ttydrive_core::os::process::random_hex;

use crate::host::{Host, Running, Tool};
use crate::layout::Extent;
use crate::{on_server, server_failed, unless_stalled};

/// Where X clients look for a display: in the abstract namespace first, then among the files.
const SOCKETS: &str = "/tmp/.X11-unix";
const SCHEME: &str = "MIT-MAGIC-COOKIE-1";

/// A running Xvfb. It listens on an abstract socket alone, so that no file can be left behind.
pub struct Server {
    pub process: Running,
    pub address: Address,
}

/// How to reach a [`Server`].
#[derive(Clone)]
pub struct Address {
    pub number: u16,
    /// The file from which Xlib programs take the cookie.
    pub authority: PathBuf,
    cookie: String,
}

impl Server {
    /// Starts a server whose screen has `extent`, on a display number that it finds free.
    pub async fn start(host: &Host, xvfb: &Tool, extent: Extent) -> Result<Self> {
        let cookie = random_hex::<16>();
        let authority = host.write("authority", authority_entry(&cookie))?;
        loop {
            let _reserved = reserve_file_sockets();
            let mut process = host.start(xvfb, |command| {
                command
                    .args(["-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix", "-auth"])
                    .arg(&authority)
                    .args(["-screen", "0", &format!("{extent}x24"), "-dpi", "96"])
                    .args(["-terminate", "-extension", "GLX", "-fp", "built-ins"])
                    // No pointer image, screen saver, key repeat or sticky keys.
                    .args(["-nocursor", "-s", "0", "-r", "-accessx"])
                    .stdout(Stdio::piped())
            })?;
            let mut report = BufReader::new(process.child.stdout.take().expect("it is piped"));
            let mut line = String::new();
            _ = unless_stalled("Xvfb", report.read_line(&mut line)).await?;
            let Ok(number) = line.trim().parse() else {
                return Err(unless_stalled("Xvfb", process.ended()).await?);
            };
            if !Path::new(&socket_name(number)).exists() {
                return Ok(Self { process, address: Address { number, authority, cookie } });
            }
            // This display has another server's socket file after all: a concurrent start had
            // reserved its name, and released it before our Xvfb chose. Try again.
            _ = process.child.kill().await;
        }
    }
}

impl Address {
    /// Connects with the cookie.
    pub async fn connect(&self) -> Result<xcb::Connection> {
        let Self { number, cookie, .. } = self.clone();
        on_server(move || {
            let socket = SocketAddr::from_abstract_name(socket_name(number))
                .and_then(|address| UnixStream::connect_addr(&address))
                .map_err(server_failed)?;
            let cookie = Some(xcb::AuthInfo { name: SCHEME, data: &cookie });
            let extensions = [xcb::Extension::Test];
            xcb::Connection::connect_with_fd_and_extensions(socket.into(), cookie, &extensions, &[])
                .map_err(server_failed)
        })
        .await
    }
}

fn socket_name(number: u16) -> String {
    format!("{SOCKETS}/X{number}")
}

/// Makes Xvfb pass over displays that have only a socket file, such as one mounted into a
/// container. It would otherwise take their abstract names, and with those their clients.
fn reserve_file_sockets() -> Vec<OwnedFd> {
    let reserve = |file: PathBuf| {
        let name = SocketAddrUnix::new_abstract_name(file.as_os_str().as_encoded_bytes()).ok()?;
        let (unix, stream) = (AddressFamily::UNIX, SocketType::STREAM);
        let socket = rustix::net::socket_with(unix, stream, SocketFlags::CLOEXEC, None).ok()?;
        rustix::net::bind(&socket, &name).ok().map(|()| socket)
    };
    let files = std::fs::read_dir(SOCKETS).into_iter().flatten().flatten();
    files.filter_map(|file| reserve(file.path())).collect()
}

/// An Xauthority entry for any address and any display number.
fn authority_entry(cookie: &str) -> Vec<u8> {
    let mut entry = vec![0xff, 0xff];
    for field in ["", "", SCHEME, cookie] {
        entry.extend((field.len() as u16).to_be_bytes());
        entry.extend(field.bytes());
    }
    entry
}
