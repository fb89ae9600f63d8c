//! What minifb lacks, through the window's native handle: one file for each system.
//!
//! Each has a `Link` with the same methods. It sends every click, gesture and request to close to the
//! queue of signals, and knows the screen and the window's size in real pixels.

#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(all(unix, not(target_os = "macos")), path = "x11.rs")]
mod system;

pub use system::Link;

/// The system's own words for a failure.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
