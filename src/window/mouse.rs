//! The mouse, as events.

use minifb::{MouseMode, Window};

use crate::app::{Event, MouseButton};

/// Where mouse events come from.
pub enum Mouse {
    /// From the X server, with none lost.
    #[cfg(target_os = "linux")]
    Queued(Box<super::x11::Link>),
    /// From changes in what minifb reports, which misses a click that is over between two looks.
    Polled { at: Option<(i32, i32)>, held: Option<MouseButton> },
}

impl Mouse {
    /// The best source for this window.
    pub fn new(#[cfg_attr(not(target_os = "linux"), allow(unused))] window: &Window) -> Self {
        #[cfg(target_os = "linux")]
        if let Ok(link) = super::x11::Link::new(window.get_window_handle() as u32) {
            return Self::Queued(Box::new(link));
        }
        Self::Polled { at: None, held: None }
    }

    /// Adds what has happened since the last call.
    pub fn poll(&mut self, window: &Window, is_shifted: bool, events: &mut Vec<Event>) {
        match self {
            #[cfg(target_os = "linux")]
            Self::Queued(link) => link.poll(events),
            Self::Polled { at, held } => {
                let mode = if held.is_some() { MouseMode::Pass } else { MouseMode::Discard };
                let now = window.get_mouse_pos(mode).map(|(x, y)| (x as i32, y as i32));
                if std::mem::replace(at, now) != now {
                    events.push(now.map_or(Event::Leave, |(x, y)| Event::Move(x, y)));
                }
                let left = window.get_mouse_down(minifb::MouseButton::Left).then_some(if is_shifted {
                    MouseButton::Select
                } else {
                    MouseButton::Draw
                });
                let other = [minifb::MouseButton::Right, minifb::MouseButton::Middle]
                    .into_iter()
                    .any(|button| window.get_mouse_down(button));
                let down = left.or(other.then_some(MouseButton::Pan));
                if std::mem::replace(held, down).is_some() != down.is_some() {
                    events.push(down.map_or(Event::Release, Event::Press));
                }
                // Each system has its own unit, so only the direction counts.
                events.extend(
                    window.get_scroll_wheel().filter(|&(_, up)| up != 0.0).map(|(_, up)| Event::Wheel(up > 0.0)),
                );
            }
        }
    }
}
