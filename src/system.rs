//! The few calls to the system that no safe crate makes for vivant.
#![allow(unsafe_code)]

/// Has the allocator return its free pages to the system, where it does not do so by itself.
pub fn give_back_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer, and any thread may call it at any time.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Calls `handler`, on a thread of its own, when the program is asked to stop. Under `nohup`, a hang-up does not ask that.
#[cfg(feature = "window")]
pub fn on_interrupt(handler: impl FnMut() + Send + 'static) {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no code.
    let ignore_hang_up = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    #[cfg(unix)]
    let was_ignored = ignore_hang_up() == libc::SIG_IGN;
    _ = ctrlc::set_handler(handler);
    #[cfg(unix)]
    if was_ignored {
        ignore_hang_up();
    }
}

/// minifb crashes if XMODIFIERS names an input method that is not running. Dead keys need none.
///
/// It must be called before any thread starts.
#[cfg(feature = "window")]
pub fn avoid_input_method() {
    if cfg!(target_os = "linux") {
        // SAFETY: the process still has one thread, so nothing else reads the environment.
        unsafe { std::env::set_var("XMODIFIERS", "@im=none") };
    }
}
