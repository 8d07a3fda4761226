//! The memory that all the sessions of this process share for what they keep.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::limits::SHARED_MEMORY;

static SPENT: AtomicUsize = AtomicUsize::new(0);

/// A part of the budget, which goes back when this is dropped.
#[derive(Debug)]
pub struct Share(usize);

impl Share {
    /// `bytes` of the budget, if so many are left.
    pub fn take(bytes: usize) -> Option<Self> {
        let spend = |spent: usize| Some(spent + bytes).filter(|sum| *sum <= SHARED_MEMORY);
        SPENT.try_update(Ordering::Relaxed, Ordering::Relaxed, spend).ok().map(|_| Self(bytes))
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        SPENT.fetch_sub(self.0, Ordering::Relaxed);
    }
}
