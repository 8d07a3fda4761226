use anyhow::Result;
use procfs::process::{Process, Stat};

/// The live processes that descend from `root`.
pub fn descendants(root: i32) -> Result<Vec<Stat>> {
    let all = procfs::process::all_processes()?.filter_map(|process| process.ok()?.stat().ok());
    let mut others: Vec<_> = all.filter(|stat| stat.state != 'Z').collect();
    let mut found: Vec<_> = others.extract_if(.., |stat| stat.ppid == root).collect();
    let mut next = 0;
    while let Some(parent) = found.get(next).map(|stat| stat.pid) {
        found.extend(others.extract_if(.., |stat| stat.ppid == parent));
        next += 1;
    }
    Ok(found)
}

pub fn resident_megabytes(process: &Process) -> Result<f64> {
    Ok(process.status()?.vmrss.unwrap_or_default() as f64 * 1024e-6)
}
