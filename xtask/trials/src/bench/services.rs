//! The processes that a job needs besides its own: each is our child, and listens on loopback only.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

use super::peers::isolated;
use super::{Lab, eventually};

/// A child that ends when this is dropped.
pub struct Service(pub Child);

impl Service {
    pub fn start(command: &mut Command) -> Result<Self> {
        Ok(Self(command.stdin(Stdio::null()).stderr(Stdio::null()).spawn()?))
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub const WEB_SERVER: &str = "python3 -u -m http.server 0 --bind 127.0.0.1";

/// The port that the [`WEB_SERVER`] has named in `text`.
pub fn port_in(text: &str) -> Result<u16> {
    let port = text.split_once(" port ").and_then(|(_, rest)| rest.split(' ').next());
    Ok(port.context("no port was named")?.parse()?)
}

/// Serves the lab's folder `name`, and gives the port.
pub fn web_server(lab: &Lab, name: &str) -> Result<(Service, u16)> {
    let mut command = isolated(&lab.folder().join(name), "env");
    let mut server = Service::start(command.args(WEB_SERVER.split(' ')).stdout(Stdio::piped()))?;
    let mut line = String::new();
    BufReader::new(server.0.stdout.as_mut().context("no pipe")?).read_line(&mut line)?;
    Ok((server, port_in(&line)?))
}

/// An sshd that `ssh -F ssh.conf far` reaches, with the folder `far` as its home.
pub fn sshd(lab: &Lab) -> Result<Service> {
    // As root, sshd wants /run/sshd, which only its service would make.
    lab.sh("mkdir -p /run/sshd 2> /dev/null || true
        mkdir far; for key in host user; do ssh-keygen -q -t ed25519 -N '' -f $key; done")?;
    let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
    let folder = lab.folder().display();
    let server = format!(
        "ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile {folder}/pid\n\
         AuthorizedKeysFile {folder}/user.pub\nStrictModes no\nPermitUserRC no\n\
         PasswordAuthentication no\nKbdInteractiveAuthentication no\n\
         SetEnv HOME={folder}/far\nForceCommand cd; exec bash --norc\n"
    );
    let client = format!(
        "HostName 127.0.0.1\nPort {port}\nIdentityFile {folder}/user\nIdentitiesOnly yes\n\
         BatchMode yes\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null\nLogLevel QUIET\n"
    );
    lab.write("ssh.conf", client)?;
    let mut command = Command::new("/usr/sbin/sshd");
    command.args(["-D", "-E", "/dev/null", "-f"]).arg(lab.write("sshd.conf", server)?);
    let sshd = Service::start(&mut command)?;
    // It writes that file once it listens.
    eventually(|| Ok(lab.folder().join("pid").exists())).context("sshd does not start")?;
    Ok(sshd)
}
