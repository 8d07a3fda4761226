//! Tells a family's shared services, such as a tmux server, and their processes from the rest.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::linux::{gather, is_child, named};
use super::{ServiceClues, Survivor, none_if_unseen};
use crate::os::process::sockets;
use crate::os::process::table::{self, Stat};

/// Takes the services and their processes out of `attached`, which descend from the `leader`, and
/// out of `detached`, which do not. Returns the services to report.
pub fn take_out<'a>(
    attached: &mut Vec<&'a Stat>,
    detached: &mut Vec<&'a Stat>,
    leader: Option<u32>,
    clues: &ServiceClues,
) -> io::Result<Vec<Survivor>> {
    let may_spare = |stat: &Stat| !clues.signalled.contains(&stat.pid);
    let has_left = |stat: &Stat| Some(stat.session) != leader;
    // A helper that still reads from its parent, like an editor's engine, is no service.
    let let_go = attached.iter().filter(|it| has_left(it) && it.tty == 0 && reads_nothing(it.pid));
    let mut services = Vec::new();
    for stat in let_go.chain(&*detached).filter(|it| may_spare(it)) {
        services.extend(as_service(stat)?);
    }
    if services.is_empty() {
        return Ok(services);
    }

    let is_service = |stat: &mut &Stat| services.iter().any(|it| it.pid == stat.pid);
    let mut spared: Vec<_> = attached.extract_if(.., is_service).collect();
    spared.extend(detached.extract_if(.., is_service));
    let held: Vec<Vec<_>> = services.iter().map(|it| open_files(it.pid).collect()).collect();
    let is_theirs = |stat: &mut &Stat| {
        let mut services = services.iter().zip(&held);
        may_spare(stat)
            && services.any(|(service, files)| {
                feeds(stat.pid, files) || was_in_a_window(stat.pid, service, files)
            })
    };
    spared.extend(detached.extract_if(.., is_theirs));
    let goes_with = |known: &Stat, other: &Stat| {
        is_child(known, other) || other.session == known.session && has_left(other)
    };
    gather(&mut spared, attached, goes_with);
    gather(&mut spared, detached, goes_with);

    // An orphan that began while the shell ran no command may have been started by a service, for
    // someone else. So it is spared too.
    let pids: Vec<_> = detached.iter().map(|stat| stat.pid).collect();
    let is_anothers = |stat: &mut &Stat| {
        has_left(stat) && may_spare(stat) && !pids.contains(&stat.parent) && began_idle(stat, clues)
    };
    let mut anothers: Vec<_> = detached.extract_if(.., is_anothers).collect();
    services.extend(anothers.iter().map(|stat| named(stat, None)));
    gather(&mut anothers, detached, goes_with);

    // Some bind under one name, and then rename the file.
    let is_stale = |socket: &mut String| socket.starts_with('/') && !Path::new(socket).exists();
    services.iter_mut().for_each(|service| _ = service.socket.take_if(is_stale));
    Ok(services)
}

fn as_service(stat: &Stat) -> io::Result<Option<Survivor>> {
    Ok(match sockets::served_by(stat.pid) {
        // An agent that holds keys lets nobody look into it.
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
            (stat.tty == 0).then(|| named(stat, None))
        }
        served => none_if_unseen(served)?.flatten().map(|socket| named(stat, Some(socket))),
    })
}

fn open_files(pid: u32) -> impl Iterator<Item = PathBuf> {
    table::open_files(pid).into_iter().flatten()
}

fn reads_nothing(pid: u32) -> bool {
    let input = std::fs::read_link(format!("/proc/{pid}/fd/0"));
    input.ok().is_none_or(|input| input == Path::new("/dev/null"))
}

/// Whether `pid` writes into a pipe among a service's `files`, as ssh's proxy command does.
fn feeds(pid: u32, files: &[PathBuf]) -> bool {
    let output = std::fs::read_link(format!("/proc/{pid}/fd/1"));
    output.is_ok_and(|output| {
        output.to_string_lossy().starts_with("pipe:") && files.contains(&output)
    })
}

/// A job that has detached itself in a multiplexer's window still has the variable that leads to its
/// socket, as tmux's `TMUX` and screen's `STY` do.
fn was_in_a_window(pid: u32, service: &Survivor, files: &[PathBuf]) -> bool {
    let has_terminals = files.iter().any(|file| file.ends_with("ptmx"));
    let Some(socket) = service.socket.as_ref().filter(|_| has_terminals) else { return false };
    crate::os::process::variables_of(pid).values().any(|value| {
        value.to_string_lossy().contains(socket) || Path::new(socket).file_name() == Some(value)
    })
}

fn began_idle(stat: &Stat, clues: &ServiceClues) -> bool {
    /// A command's child may detach itself this long after the command has ended.
    const LAG: Duration = Duration::from_millis(100);
    let began = stat.start_time();
    began.is_some_and(|began| clues.idle.iter().any(|it| it.start + LAG < began && began < it.end))
}
