//! Long work: a progress bar on a terminal, and a clean end on Ctrl+C.

use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::control::Control;

/// Shorter work shows no bar.
const DELAY: Duration = Duration::from_millis(700);

/// Does some work under a control that Ctrl+C cancels.
pub fn watch<T>(work: impl FnOnce(&Control) -> T) -> T {
    let control = Control::default();
    let interrupted = control.clone();
    _ = ctrlc::set_handler(move || {
        interrupted.cancel();
        // Writing a file does not look at the control. Such a file has no name until it is whole.
        std::thread::sleep(Duration::from_millis(500));
        std::process::exit(super::INTERRUPTED.into());
    });
    if !std::io::stderr().is_terminal() {
        return work(&control);
    }
    let (working, done) = channel::<()>();
    std::thread::scope(|scope| {
        let control = &control;
        scope.spawn(move || {
            let lasts = |time| done.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if lasts(DELAY) {
                let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {elapsed}")
                    .unwrap_or(ProgressStyle::default_bar());
                let bar = ProgressBar::new(1000).with_style(style).with_elapsed(DELAY);
                while lasts(Duration::from_millis(100)) {
                    bar.set_position((control.progress() * 1000.0) as u64);
                }
                bar.finish_and_clear();
            }
        });
        let _working = working;
        work(control)
    })
}
