//! Finds the processes of a family, and the shared services among them.

use std::{fmt, io};

use serde::{Deserialize, Serialize};

/// A process of a session that lives on after `close`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Survivor {
    /// Its process id.
    pub pid: u32,
    /// Its name.
    pub name: String,
    /// The Unix socket that it serves. Some agents keep that from being seen.
    pub socket: Option<String>,
}

impl fmt::Display for Survivor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (pid {}", self.name, self.pid)?;
        self.socket.iter().try_for_each(|socket| write!(f, ", serving {socket}"))?;
        f.write_str(")")
    }
}

/// The first process of a family, which leads a Unix session or process group of its own.
#[derive(Clone, Copy, Debug)]
pub struct Leader {
    pub pid: u32,
    /// Tells it from a later process with the same id.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub started: u64,
}

#[derive(Default)]
pub struct Members {
    pub to_end: Vec<Survivor>,
    /// Their children, which are spared too, are not listed.
    pub services: Vec<Survivor>,
}

#[cfg(target_os = "linux")]
pub use linux::find;

#[cfg(target_os = "linux")]
mod linux {
    use std::io;
    use std::path::Path;

    use super::{Leader, Members, Survivor, unless_short};
    use crate::process::table::{self, Stat};
    use crate::process::{Family, sockets};

    /// The live members. Only those that `may_spare` count as services.
    pub fn find(
        leader: Option<Leader>,
        marker: &str,
        may_spare: impl Fn(u32) -> bool,
    ) -> io::Result<Members> {
        let since = leader.map_or(0, |leader| leader.started);
        let mut all = Vec::new();
        for pid in unless_short(table::try_numbered("/proc"))?.into_iter().flatten() {
            all.extend(unless_short(Stat::read(pid))?.filter(|stat| stat.started >= since));
        }
        let reused = |leader: &Leader| {
            all.iter().any(|stat| stat.pid == leader.pid && stat.started != leader.started)
        };
        let leader = leader.filter(|leader| !reused(leader)).map(|leader| leader.pid);
        let follows_leader = |stat: &Stat| [Some(stat.session), Some(stat.group)].contains(&leader);

        let live = all.iter().filter(|stat| !stat.is_dead() && stat.pid != std::process::id());
        let (mut members, mut others): (Vec<_>, Vec<_>) = live.partition(|it| follows_leader(it));
        let is_child = |known: &Stat, other: &Stat| other.parent == known.pid;
        gather(&mut members, &mut others, is_child);
        let attached = members.len();
        for stat in std::mem::take(&mut others) {
            if is_marked(stat.pid, marker)? { &mut members } else { &mut others }.push(stat);
        }
        gather(&mut members, &mut others, is_child);

        let mut services = Vec::new();
        for (index, stat) in members.iter().enumerate() {
            // A helper that still reads from its parent, like an editor's engine, is not detached.
            let is_detached = || index >= attached || reads_nothing(stat.pid);
            if stat.tty == 0 && !follows_leader(stat) && may_spare(stat.pid) && is_detached() {
                services.extend(as_service(stat)?);
            }
        }
        let hosts: Vec<_> = services.iter().filter(|it| hosts_terminals(it.pid)).collect();
        let is_served = |stat: &mut &Stat| {
            services.iter().any(|it| it.pid == stat.pid)
                || !follows_leader(stat) && hosts.iter().any(|host| was_started_in(stat.pid, host))
        };
        let mut spared = members.extract_if(.., is_served).collect();
        gather(&mut spared, &mut members, |known, other| {
            is_child(known, other) || other.session == known.session
        });
        Ok(Members { to_end: members.into_iter().map(|it| named(it, None)).collect(), services })
    }

    /// Moves into `found` those of `others` that are related to it, however remotely.
    fn gather<'a>(
        found: &mut Vec<&'a Stat>,
        others: &mut Vec<&'a Stat>,
        is_related: impl Fn(&Stat, &Stat) -> bool,
    ) {
        let mut next = 0;
        while let Some(known) = found.get(next).copied() {
            found.extend(others.extract_if(.., |other| is_related(known, other)));
            next += 1;
        }
    }

    fn is_marked(pid: u32, marker: &str) -> io::Result<bool> {
        let read = |file| {
            unless_short(table::read(&format!("/proc/{pid}/{file}"))).map(Option::unwrap_or_default)
        };
        let is_carried = |limits: String| {
            let values = limits.lines().find_map(|line| line.strip_prefix("Max file locks"));
            values.and_then(|values| values.split_whitespace().next()) == Some(marker)
        };
        let entry = format!("{}={marker}", Family::VARIABLE);
        Ok(is_carried(read("limits")?) || read("environ")?.split('\0').any(|it| it == entry))
    }

    fn hosts_terminals(pid: u32) -> bool {
        let mut files =
            std::fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
        files.any(|file| file.path().read_link().is_ok_and(|target| target.ends_with("ptmx")))
    }

    /// A job that has detached itself in a multiplexer's window still has the variable that leads to
    /// its socket, as tmux's `TMUX` and screen's `STY` do.
    fn was_started_in(pid: u32, host: &Survivor) -> bool {
        let Some(socket) = &host.socket else { return false };
        let environment = table::read(&format!("/proc/{pid}/environ")).unwrap_or_default();
        let mut values = environment.split('\0').filter_map(|entry| Some(entry.split_once('=')?.1));
        values.any(|value| {
            value.contains(socket) || Path::new(socket).file_name() == Some(value.as_ref())
        })
    }

    fn reads_nothing(pid: u32) -> bool {
        let input = std::fs::read_link(format!("/proc/{pid}/fd/0"));
        input.ok().is_none_or(|input| input == Path::new("/dev/null"))
    }

    fn as_service(stat: &Stat) -> io::Result<Option<Survivor>> {
        Ok(match sockets::served_by(stat.pid) {
            // An agent that holds keys lets nobody look into it.
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
                Some(named(stat, None))
            }
            served => unless_short(served)?.flatten().map(|socket| named(stat, Some(socket))),
        })
    }

    fn named(stat: &Stat, socket: Option<String>) -> Survivor {
        Survivor { pid: stat.pid, name: stat.name.replace(char::is_control, "?"), socket }
    }

    #[test]
    fn a_marker_that_was_lost_or_damaged_finds_nobody() {
        for damaged in ["", " ", "0", "unlimited"] {
            let family = Family::lasting(damaged.into());
            assert_eq!(find(None, family.marker(), |_| false).unwrap().to_end, [], "{damaged:?}");
        }
    }
}

/// The live members of the leader's process group, which a service has left.
#[cfg(not(target_os = "linux"))]
pub fn find(leader: Option<Leader>, _: &str, _: impl Fn(u32) -> bool) -> io::Result<Members> {
    let Some(leader) = leader else { return Ok(Members::default()) };
    let mut ps = std::process::Command::new("ps");
    let listing = unless_short(ps.args(["-A", "-o", "pid=,pgid=,state=,ucomm="]).output())?;
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    let member = |line: &str| {
        let [pid, group, state, name, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let member = Survivor { pid: pid.parse().ok()?, name: name.to_owned(), socket: None };
        (group.parse() == Ok(leader.pid) && !state.starts_with('Z')).then_some(member)
    };
    let to_end = String::from_utf8_lossy(&listing).lines().filter_map(member).collect();
    Ok(Members { to_end, services: Vec::new() })
}

/// A process that has gone, or is not ours to see, is `None`. A shortage tells nothing of it.
fn unless_short<T>(looked: io::Result<T>) -> io::Result<Option<T>> {
    use libc::{EAGAIN, EMFILE, ENFILE, ENOMEM};

    match looked {
        Err(cause) if matches!(cause.raw_os_error(), Some(EMFILE | ENFILE | ENOMEM | EAGAIN)) => {
            Err(cause)
        }
        looked => Ok(looked.ok()),
    }
}
