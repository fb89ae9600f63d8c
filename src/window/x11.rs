//! What minifb lacks on X11: every click, however short, a size that can be set, and a class.
//!
//! Only one client may listen to a window's buttons. So a second connection lays an invisible
//! child over the window and listens to that. Keys pass through it to minifb.

use x11rb::connection::Connection;
use x11rb::protocol::Event as XEvent;
use x11rb::protocol::xproto::{
    AtomEnum, ConfigureWindowAux, ConnectionExt, CreateWindowAux, EventMask, KeyButMask, NotifyMode, PropMode,
    WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::app::{Event, MouseButton};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The child's side. It is clipped to the window, so it never needs resizing.
const COVER: u16 = i16::MAX as u16;

/// The second connection.
pub struct Link {
    connection: RustConnection,
    window: u32,
}

impl Link {
    /// Listens to a window.
    pub fn new(window: u32) -> Result<Self> {
        let (connection, _) = x11rb::connect(None)?;
        let child = connection.generate_id()?;
        let heard = EventMask::BUTTON_PRESS
            | EventMask::BUTTON_RELEASE
            | EventMask::POINTER_MOTION
            | EventMask::ENTER_WINDOW
            | EventMask::LEAVE_WINDOW;
        connection
            .create_window(
                0,
                child,
                window,
                0,
                0,
                COVER,
                COVER,
                0,
                WindowClass::INPUT_ONLY,
                0,
                &CreateWindowAux::new().event_mask(heard),
            )?
            .check()?;
        connection.change_property8(
            PropMode::REPLACE,
            window,
            AtomEnum::WM_CLASS,
            AtomEnum::STRING,
            b"vivant\0Vivant\0",
        )?;
        connection.map_window(child)?.check()?;
        Ok(Self { connection, window })
    }

    /// Asks for a size.
    pub fn resize(&self, (width, height): (usize, usize)) -> Result<()> {
        Ok(self
            .connection
            .configure_window(self.window, &ConfigureWindowAux::new().width(width as u32).height(height as u32))?
            .check()?)
    }

    /// The top-left corner of the window's frame, by which a window is placed. minifb reports another point.
    pub fn corner(&self) -> Option<(isize, isize)> {
        let root = self.connection.get_geometry(self.window).ok()?.reply().ok()?.root;
        let inside = self.connection.translate_coordinates(self.window, root, 0, 0).ok()?.reply().ok()?;
        let name = self.connection.intern_atom(true, b"_NET_FRAME_EXTENTS").ok()?.reply().ok()?.atom;
        let extents =
            self.connection.get_property(false, self.window, name, AtomEnum::CARDINAL, 0, 4).ok()?.reply().ok()?;
        let [left, _, top, _] = extents.value32()?.collect::<Vec<_>>()[..] else { return None };
        Some((isize::from(inside.dst_x) - left as isize, isize::from(inside.dst_y) - top as isize))
    }

    /// Adds the mouse events since the last call.
    pub fn poll(&self, events: &mut Vec<Event>) {
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            match event {
                XEvent::MotionNotify(to) => events.push(Event::Move(to.event_x.into(), to.event_y.into())),
                XEvent::EnterNotify(to) => events.push(Event::Move(to.event_x.into(), to.event_y.into())),
                XEvent::LeaveNotify(left) if left.mode != NotifyMode::GRAB => events.push(Event::Leave),
                XEvent::ButtonRelease(button) if button.detail <= 3 => events.push(Event::Release),
                XEvent::ButtonPress(button) => {
                    events.push(Event::Move(button.event_x.into(), button.event_y.into()));
                    events.extend(match button.detail {
                        1 if button.state.contains(KeyButMask::SHIFT) => Some(Event::Press(MouseButton::Select)),
                        1 => Some(Event::Press(MouseButton::Draw)),
                        2 | 3 => Some(Event::Press(MouseButton::Pan)),
                        4 | 5 => Some(Event::Wheel(button.detail == 4)),
                        _ => None,
                    });
                }
                _ => {}
            }
        }
    }
}
