//! What a caller can say to an engine: its limits beforehand, and "stop" while it works.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use rayon::ThreadPool;

use crate::error::{Error, Result};

/// How much of the machine an engine may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most memory, in bytes. The default is 2 GiB; small work takes little of it.
    pub memory: u64,
    /// The most threads. The default, 0, is one for each core. Results never depend on it.
    pub threads: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory: 2 << 30, threads: 0 }
    }
}

impl Limits {
    /// The number of threads to use: never more than there are cores.
    pub(crate) fn thread_count(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from));
        if self.threads == 0 { cores } else { self.threads.min(cores) }
    }

    pub(crate) fn exceeded(&self) -> Error {
        Error::OutOfMemory { limit: self.memory }
    }
}

/// Threads that start only when some work is large enough to share.
pub struct Workers {
    count: usize,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    /// Starts no thread yet.
    pub fn new(limits: &Limits) -> Self {
        Self { count: limits.thread_count(), pool: OnceLock::new() }
    }

    /// The threads, if the work is `worth_sharing` and there can be several.
    pub fn pool(&self, worth_sharing: bool) -> Option<&ThreadPool> {
        let start = || rayon::ThreadPoolBuilder::new().num_threads(self.count).build().ok();
        (worth_sharing && self.count > 1).then(|| self.pool.get_or_init(start).as_ref())?
    }
}

/// A handle to watch and cancel a long step from another thread. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    cancelled: AtomicBool,
    /// The bits of an `f64`. Those of positive numbers sort as the numbers do.
    progress: AtomicU64,
    /// The control that also cancels this one, and the time that does.
    outer: Option<Control>,
    deadline: Option<Instant>,
}

impl Control {
    /// Makes every step under this control, now or later, end with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// An estimate of how far the latest step has come, from 0 to 1.
    pub fn progress(&self) -> f64 {
        f64::from_bits(self.0.progress.load(Relaxed))
    }

    /// A control with its own progress, that is cancelled when this one is, or after some time.
    pub(crate) fn within(&self, time: std::time::Duration) -> Self {
        Self(Arc::new(Shared {
            outer: Some(self.clone()),
            deadline: Instant::now().checked_add(time),
            ..Shared::default()
        }))
    }

    #[inline]
    pub(crate) fn is_cancelled(&self) -> bool {
        let Shared { cancelled, outer, deadline, .. } = &*self.0;
        cancelled.load(Relaxed)
            || outer.as_ref().is_some_and(Self::is_cancelled)
            || deadline.is_some_and(|end| Instant::now() >= end)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn restart_progress(&self) {
        self.0.progress.store(0, Relaxed);
    }

    pub(crate) fn report(&self, progress: f64) {
        if progress > self.progress() + 1e-4 {
            self.0.progress.fetch_max(progress.to_bits(), Relaxed);
        }
    }
}
