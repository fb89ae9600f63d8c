//! The window itself: its size, its title, its pixels and its input.

use minifb::{ScaleMode, Window, WindowOptions};

use super::keyboard::Keyboard;
use super::mouse::Mouse;
use crate::app::{App, Event};
use crate::config::Color;
use crate::error::{Fault, Result};

/// An open window.
pub struct Display {
    // Dropped before the window that it listens to.
    mouse: Mouse,
    window: Window,
    keyboard: Keyboard,
    /// Windows paints from the last buffer that it was given, so this changes only just before a frame.
    pixels: Vec<Color>,
    size: (usize, usize),
    title: String,
    was_active: bool,
}

impl Display {
    /// Opens a window of the app's size.
    pub fn open(app: &App) -> Result<Self> {
        let (size, title) = (app.size(), app.title());
        let options = WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
        let mut window = Window::new(&title, size.0, size.1, options).map_err(|error| {
            let cause = if let minifb::Error::WindowCreate(cause) = error { cause } else { error.to_string() };
            Fault::NoDisplay { cause }
        })?;
        window.set_target_fps(0);
        let keyboard = Keyboard::default();
        window.set_input_callback(Box::new(keyboard.clone()));
        Ok(Self { mouse: Mouse::new(&window), window, keyboard, pixels: Vec::new(), size, title, was_active: false })
    }

    /// Replaces the window by a new one in the same place.
    pub fn reopen(&mut self, app: &App) -> Result<()> {
        let (x, y) = self.window.get_position();
        #[cfg(target_os = "linux")]
        let (x, y) = if let Mouse::Queued(link) = &self.mouse { link.corner().unwrap_or((x, y)) } else { (x, y) };
        *self = Self::open(app)?;
        self.window.set_position(x, y);
        Ok(())
    }

    /// Takes the app's size. minifb has no call for that, so the window is replaced unless X11 can be asked.
    pub fn resize(&mut self, app: &App) -> Result<()> {
        #[cfg(target_os = "linux")]
        if let Mouse::Queued(link) = &self.mouse
            && link.resize(app.size()).is_ok()
        {
            return Ok(());
        }
        self.reopen(app)
    }

    /// Whether the user has closed it.
    pub fn is_closed(&self) -> bool {
        !self.window.is_open()
    }

    /// What has happened since the last call.
    pub fn events(&mut self) -> Vec<Event> {
        self.window.update();
        // A key that is let go in another window would stay down.
        let is_active = self.window.is_active();
        if std::mem::replace(&mut self.was_active, is_active) != is_active {
            self.keyboard.forget_modifiers();
        }
        let (size, mut events) = (self.window.get_size(), Vec::new());
        // A minimised window may have no size.
        if size.0 * size.1 > 0 && std::mem::replace(&mut self.size, size) != size {
            events.push(Event::Resize(size.0 as i32, size.1 as i32));
        }
        self.mouse.poll(&self.window, self.keyboard.is_shifted(), &mut events);
        events.extend(self.keyboard.take().into_iter().map(Event::Key));
        events
    }

    /// Shows a frame, which is drawn anew if `is_stale`.
    pub fn present(&mut self, app: &mut App, is_stale: bool) -> Result<()> {
        let (width, height) = app.size();
        if is_stale || self.pixels.len() != width * height {
            self.pixels.resize(width * height, 0);
            app.draw(&mut self.pixels);
        }
        if self.title != app.title() {
            self.title = app.title();
            self.window.set_title(&self.title);
        }
        self.window
            .update_with_buffer(&self.pixels, width, height)
            .map_err(|error| Fault::WindowFailed { cause: error.to_string() }.into())
    }
}
