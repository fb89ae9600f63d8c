//! What a display reports, and where each event goes.

use std::path::PathBuf;

use super::chores::Input;
use super::{App, Command, Panel, Purpose, Question, Screen, keys};

/// A key. Printable ones are the characters that they type, on any layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the other keys are named as on the keyboard")]
pub enum Key {
    /// A typed character.
    Char(char),
    /// A lower-case letter with Ctrl.
    Ctrl(char),
    Enter,
    Backspace,
    Tab,
    Escape,
    Delete,
    Left,
    Right,
    Up,
    Down,
    PageUp,
    PageDown,
    F1,
}

/// What a mouse button is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MouseButton {
    /// The left one.
    Draw,
    /// The left one with Shift.
    Select,
    /// The right or middle one.
    Pan,
}

/// Something that happened.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A key was pressed.
    Key(Key),
    /// The pointer is at this pixel.
    Move(i32, i32),
    /// The pointer has left.
    Leave,
    /// A button went down.
    Press(MouseButton),
    /// It came up.
    Release,
    /// The wheel or the touchpad moved up by so many notches.
    Wheel(f64),
    /// The display is on this screen.
    Screen(Screen),
    /// The user asks to close the display.
    Close,
    /// The display has this size in pixels.
    Resize(i32, i32),
    /// The clipboard's text, if it has any.
    Pasted(Option<String>),
    /// The file dialog's answer.
    Chosen(Purpose, PathBuf),
    /// There is no file dialog.
    NoDialog(Purpose),
}

impl App {
    /// Reacts to an event, now or as soon as the worker allows.
    pub fn handle(&mut self, event: Event) {
        self.receive(Input::Event(event));
    }

    pub(super) fn dispatch(&mut self, event: Event) {
        match event {
            Event::Key(key) => self.command_of(key).into_iter().for_each(|command| self.perform(command)),
            Event::Move(x, y) => self.pointer_moved((x, y)),
            Event::Leave => self.pointer_left(),
            Event::Press(button) => self.press(button),
            Event::Release => self.release(),
            Event::Wheel(up) if self.panel.is_some() => self.scroll -= (up * f64::from(self.font.scaled(80))) as i32,
            Event::Screen(screen) => self.move_to(screen),
            Event::Close => self.perform(Command::Quit),
            Event::Wheel(up) => self.view.zoom(up, self.pointer.at),
            Event::Resize(width, height) => self.resized_by_user((width, height)),
            Event::Pasted(text) if self.entry().is_some() => self.type_text(text.unwrap_or_default().trim()),
            Event::Pasted(text) => self.paste(text.unwrap_or_default()),
            Event::Chosen(purpose, path) => self.chosen(purpose, path, None),
            Event::NoDialog(purpose) => self.ask_for_path(purpose),
        }
    }

    /// An open panel has the first say on a key.
    pub(super) fn command_of(&self, key: Key) -> Option<Command> {
        let Some(panel) = &self.panel else { return keys::command(key) };
        let takes_answer = matches!(panel, Panel::GoTo(_) | Panel::Path(..) | Panel::Question(_));
        Some(match (key, panel) {
            (Key::Up | Key::Down, _) => Command::Scroll(if key == Key::Up { -1 } else { 1 }),
            (Key::PageUp | Key::PageDown, _) => Command::Scroll(if key == Key::PageUp { -4 } else { 4 }),
            (Key::Escape | Key::Ctrl('q'), _) | (Key::Ctrl('v'), Panel::GoTo(_) | Panel::Path(..)) => {
                keys::command(key)?
            }
            (Key::Enter, _) if takes_answer => Command::Confirm,
            (Key::Delete, Panel::Question(Question::Unsaved(_) | Question::Recover(_))) => Command::Discard,
            (Key::Char(letter), Panel::GoTo(_) | Panel::Path(..)) => Command::Type(letter),
            (Key::Backspace, _) if takes_answer => Command::Erase,
            _ if takes_answer => return None,
            _ => keys::command(key)?,
        })
    }
}
