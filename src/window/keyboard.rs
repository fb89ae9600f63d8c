//! Keys, queued as they come so that none is lost between two frames.

use std::cell::RefCell;
use std::rc::Rc;

use minifb::{InputCallback, Key as Physical};

use crate::app::Key;

#[derive(Default)]
struct State {
    queue: Vec<Key>,
    shift: bool,
    /// The Command key of macOS, which types no control characters.
    command: bool,
}

/// The queue. Clones share it.
#[derive(Clone, Default)]
pub struct Keyboard(Rc<RefCell<State>>);

impl Keyboard {
    /// The keys since the last call.
    pub fn take(&self) -> Vec<Key> {
        std::mem::take(&mut self.0.borrow_mut().queue)
    }

    /// Whether Shift is down.
    pub fn is_shifted(&self) -> bool {
        self.0.borrow().shift
    }

    /// Takes every modifier to be up.
    pub fn forget_modifiers(&self) {
        let mut state = self.0.borrow_mut();
        (state.shift, state.command) = (false, false);
    }
}

impl State {
    fn shortcut(&mut self, letter: char) {
        self.queue.push(Key::Ctrl(if letter == 'z' && self.shift { 'y' } else { letter }));
    }
}

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        let mut state = self.0.borrow_mut();
        match char::from_u32(code) {
            // Backspace, Tab and Enter come as keys too.
            Some('\x08' | '\t' | '\n' | '\r') => {}
            Some('\x01'..='\x1a') => state.shortcut(char::from(b'a' + code as u8 - 1)),
            Some(letter) if !letter.is_control() && !state.command => state.queue.push(Key::Char(letter)),
            _ => {}
        }
    }

    fn set_key_state(&mut self, key: Physical, is_down: bool) {
        let mut state = self.0.borrow_mut();
        let key = match key {
            Physical::LeftShift | Physical::RightShift => return state.shift = is_down,
            Physical::LeftSuper | Physical::RightSuper | Physical::LeftCtrl | Physical::RightCtrl => {
                return state.command = is_down && cfg!(target_os = "macos");
            }
            _ if !is_down => return,
            _ if state.command && (Physical::A..=Physical::Z).contains(&key) => {
                return state.shortcut(char::from(b'a' + (key as u8 - Physical::A as u8)));
            }
            Physical::Enter | Physical::NumPadEnter => Key::Enter,
            Physical::Backspace => Key::Backspace,
            Physical::Tab => Key::Tab,
            Physical::Escape => Key::Escape,
            Physical::Delete => Key::Delete,
            Physical::Left => Key::Left,
            Physical::Right => Key::Right,
            Physical::Up => Key::Up,
            Physical::Down => Key::Down,
            Physical::PageUp => Key::PageUp,
            Physical::PageDown => Key::PageDown,
            Physical::F1 => Key::F1,
            _ => return,
        };
        state.queue.push(key);
    }
}
