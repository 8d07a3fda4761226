//! Finds a family in Linux's process table.

use std::io;

use super::{Leader, Members, ServiceClues, Survivor, none_if_unseen, services};
use crate::os::probe::Sources;
use crate::os::process::table::{self, Stat};
use crate::os::process::{Family, unlisted};

/// The live members. Without `clues`, none counts as a service.
pub fn find(
    leader: Option<Leader>,
    marker: &str,
    clues: Option<&ServiceClues>,
) -> io::Result<Members> {
    if let Some(leader) = leader.filter(|_| !Sources::here().processes) {
        return without_a_table(leader);
    }
    let since = leader.map_or(0, |leader| leader.started);
    let mut all = Vec::new();
    for pid in none_if_unseen(table::try_numbered("/proc"))?.into_iter().flatten() {
        all.extend(none_if_unseen(Stat::read(pid))?.filter(|stat| stat.started >= since));
    }
    let reused = |leader: &Leader| {
        all.iter().any(|stat| stat.pid == leader.pid && stat.started != leader.started)
    };
    let leader = leader.filter(|leader| !reused(leader)).map(|leader| leader.pid);

    let live = all.iter().filter(|stat| !stat.is_dead() && stat.pid != std::process::id());
    let (mut attached, mut others): (Vec<_>, Vec<_>) = live.partition(|it| Some(it.pid) == leader);
    gather(&mut attached, &mut others, is_child);
    let mut detached = Vec::new();
    for stat in std::mem::take(&mut others) {
        let follows_leader = [Some(stat.session), Some(stat.group)].contains(&leader);
        let is_member = follows_leader || is_marked(stat.pid, marker)?;
        if is_member { &mut detached } else { &mut others }.push(stat);
    }
    gather(&mut detached, &mut others, is_child);

    let services = match clues {
        Some(clues) => services::take_out(&mut attached, &mut detached, leader, clues)?,
        None => Vec::new(),
    };
    let to_end = attached.into_iter().chain(detached).map(|it| named(it, None)).collect();
    Ok(Members { to_end, services })
}

/// With `/proc` hidden, only those are found that have not left the leader's session.
fn without_a_table(leader: Leader) -> io::Result<Members> {
    let mut pids = unlisted::followers(leader.pid)?;
    if leader.has_ended && pids.contains(&leader.pid) {
        pids.clear();
    }
    Ok(Members { to_end: pids.into_iter().map(Survivor::unnamed).collect(), services: Vec::new() })
}

pub fn is_child(known: &Stat, other: &Stat) -> bool {
    other.parent == known.pid
}

/// Moves into `found` those of `others` that are related to it, however remotely.
pub fn gather<'a>(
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
        none_if_unseen(table::read(&format!("/proc/{pid}/{file}"))).map(Option::unwrap_or_default)
    };
    let limits = read("limits")?;
    let values = limits.lines().find_map(|line| line.strip_prefix("Max file locks"));
    let mut values = values.unwrap_or_default().split_whitespace();
    // The variable can be copied into an unrelated process, so it counts only if the limit is
    // unusable.
    if let (Some(soft), Some("unlimited")) = (values.next(), values.next())
        && Family::is_carried(marker)
    {
        return Ok(soft == marker);
    }
    let entry = format!("{}={marker}", Family::VARIABLE);
    Ok(read("environ")?.split('\0').any(|it| it == entry))
}

pub fn named(stat: &Stat, socket: Option<String>) -> Survivor {
    Survivor { pid: stat.pid, name: stat.name.replace(char::is_control, "?"), socket }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_that_was_lost_or_damaged_finds_nobody() {
        for damaged in ["", " ", "0", "unlimited"] {
            let family = Family::lasting(damaged.into());
            assert_eq!(find(None, family.marker(), None).unwrap().to_end, [], "{damaged:?}");
        }
    }
}
