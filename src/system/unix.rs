//! Signals and the environment on Linux and macOS.

/// Calls `handler`, on a thread of its own, when the program is asked to stop. Under `nohup`, a hang-up does not ask that.
pub fn on_interrupt(handler: impl FnMut() + Send + 'static) {
    // SAFETY: ignoring a signal installs no code.
    let ignore_hang_up = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore_hang_up() == libc::SIG_IGN;
    _ = ctrlc::set_handler(handler);
    if was_ignored {
        ignore_hang_up();
    }
}

/// minifb crashes if XMODIFIERS names an input method that is not running. Dead keys need none.
///
/// It must be called before any thread starts.
pub fn prepare_window() {
    if !cfg!(target_os = "macos") {
        // SAFETY: the process still has one thread, so nothing else reads the environment.
        unsafe { std::env::set_var("XMODIFIERS", "@im=none") };
    }
}

/// Standard error is always a terminal or the desktop's log.
pub fn show_unseen_error(_: &str) {}
