//! What a system says about the window, as plain data in one queue, so that nothing is lost between two frames.

use std::cell::RefCell;

use minifb::InputCallback;

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// The main one.
    Left,
    /// The main one, with Shift.
    ShiftLeft,
    /// The right or middle one.
    Other,
}

/// One piece of news.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// From minifb: a key went down or up. Windows and macOS name it by its place on a US keyboard.
    Key(minifb::Key, bool),
    /// From minifb: a typed character, or on Windows and macOS half of one.
    Char(u32),
    /// The pointer is at this pixel.
    Pointer(i32, i32),
    /// The pointer has left.
    Left,
    /// A button went down.
    Pressed(Button),
    /// No button is down.
    Released,
    /// The wheel or the touchpad moved up by so many notches.
    Wheel(f64),
    /// Keys go to another window.
    Unfocused,
    /// The window is on another screen, or the screen has changed.
    #[cfg_attr(all(unix, not(target_os = "macos")), allow(dead_code))]
    Screen,
    /// The user asks to close the window.
    Close,
}

thread_local! {
    /// Systems call back on the window's thread, some with no place for a pointer.
    static QUEUE: RefCell<Vec<Signal>> = const { RefCell::new(Vec::new()) };
}

/// Adds to the queue.
pub fn send(signals: impl IntoIterator<Item = Signal>) {
    QUEUE.with_borrow_mut(|queue| queue.extend(signals));
}

/// Empties the queue.
pub fn take() -> Vec<Signal> {
    QUEUE.take()
}

/// Sends what minifb hears of the keyboard.
pub struct Keyboard;

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        send([Signal::Char(code)]);
    }

    fn set_key_state(&mut self, key: minifb::Key, is_down: bool) {
        send([Signal::Key(key, is_down)]);
    }
}
