//! Keeps glibc from holding on to what has been freed. Other allocators need no help.

/// A block of this size goes back to the system as soon as it is freed.
#[cfg(target_env = "gnu")]
const LARGE: libc::c_int = 4 << 20;

/// Call it before there are threads.
pub fn tune() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it only sets limits that the allocator reads.
    unsafe {
        // Each thread would get an arena, which keeps megabytes for itself.
        libc::mallopt(libc::M_ARENA_MAX, 2);
        // Otherwise these two grow with the largest block that was ever freed.
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * LARGE);
    }
}

/// Returns free memory, such as the many small rows of a scrollback, to the system.
pub fn give_back() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it touches only free memory, under the allocator's own locks.
    tokio::task::spawn_blocking(|| unsafe { libc::malloc_trim(0) });
}
