//! Keeps glibc from holding on to what closed sessions have freed. Other allocators need no help.

/// Call it before there are threads. Each would get an arena, which keeps megabytes for itself.
pub fn share_arenas() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it only sets a limit that the allocator reads.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 2);
    }
}

/// Returns free memory, such as the many small rows of a scrollback, to the system.
pub fn give_back() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it touches only free memory, under the allocator's own locks.
    tokio::task::spawn_blocking(|| unsafe { libc::malloc_trim(0) });
}
