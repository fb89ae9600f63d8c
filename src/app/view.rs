//! The window's size, and which part of the plane it shows.

use num_bigint::BigInt;

use super::{App, Effect};
use crate::config::Settings;
use crate::engine::Sight;
use crate::pattern::Rect;
use crate::render::{Area, Font, Viewport, field_size};
use crate::rule::{Edges, Grid};

/// The smallest field that the window asks for, in which panels can still be read.
const SMALLEST_FIELD: (u32, u32) = (320, 200);
/// The largest cells when a grid fills the window.
const LARGEST_CELL: u32 = 112;

/// What a display is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    /// Its pixels to one of the config's: 1.5 at 150%.
    pub density: f64,
    /// The largest window that fits on it, if that is known.
    pub room: Option<(i32, i32)>,
    /// Whether shortcuts are made with Cmd.
    pub is_mac: bool,
}

impl Default for Screen {
    fn default() -> Self {
        Self { density: 1.0, room: None, is_mac: false }
    }
}

impl Screen {
    /// A length of the config's, in real pixels.
    pub fn pixels(&self, length: u32) -> u32 {
        ((f64::from(length) * self.density).round() as u32).max(1)
    }

    /// A text with the keys named as they are here.
    pub fn keys(&self, text: &str) -> String {
        if self.is_mac { text.replace("Ctrl+", "Cmd+") } else { text.into() }
    }
}

/// What is seen.
pub struct View {
    /// What it is seen on.
    pub screen: Screen,
    /// The part of a zoom that was too small to show.
    zoom_rest: f64,
    /// Which cells are at which pixels.
    pub port: Viewport,
    /// The window's size.
    pub size: (i32, i32),
    /// The part of the window that shows cells.
    pub field: Area,
    /// Whether the view follows the pattern.
    pub is_fitting: bool,
    /// Whether a grid may fill the window with larger cells than the configured ones.
    pub fills: bool,
    /// The size of the grid that was left for the plane.
    pub last_grid: Option<(u32, u32)>,
    /// The largest fitted cell, on a display whose pixels are not those of the config.
    largest: Option<u32>,
}

impl View {
    /// Before the window has a size.
    pub fn new(pixels: u32) -> Self {
        let port = Viewport { pixels, shift: 0, corner: Default::default() };
        Self {
            screen: Screen::default(),
            zoom_rest: 0.0,
            port,
            size: (0, 0),
            field: Area::default(),
            is_fitting: true,
            fills: false,
            last_grid: None,
            largest: None,
        }
    }

    /// Zooms about a pixel of the field, or else about its middle.
    pub fn zoom(&mut self, notches: f64, at: Option<(i32, i32)>) {
        self.zoom_rest = self.port.zoom(
            self.zoom_rest + notches,
            at.filter(|&at| self.field.contains(at)).unwrap_or((self.field.width / 2, self.field.height / 2)),
        );
        self.is_fitting = false;
    }

    /// Moves the view, in pixels.
    pub fn pan(&mut self, right: i32, down: i32) {
        self.port.pan(right, down);
        self.is_fitting &= (right, down) == (0, 0);
    }

    /// Moves the view by eighths of the field, and by whole cells.
    pub fn pan_eighths(&mut self, right: i32, down: i32) {
        let stride =
            (self.field.width.min(self.field.height) as u32 / 8).max(1).next_multiple_of(self.port.pixels) as i32;
        self.pan(right * stride, down * stride);
    }

    /// What is seen, and what a drag may show before the next frame.
    pub fn sight(&self) -> Sight {
        let Rect { x, y, width, height } = self.visible();
        let area = Rect::new(
            x - BigInt::from(&width / 4u32),
            y - BigInt::from(&height / 4u32),
            width * 3u32 / 2u32,
            height * 3u32 / 2u32,
        );
        Sight { area, level: self.port.shift }
    }

    /// The cells that are at least partly in the field.
    pub fn visible(&self) -> Rect {
        let ((x, y), (right, bottom)) =
            (self.port.cell_at((0, 0)), self.port.cell_at((self.field.width - 1, self.field.height - 1)));
        let side = |length: BigInt| length.into_parts().1 + 1u32;
        Rect::new(x.clone(), y.clone(), side(right - x), side(bottom - y))
    }
}

impl App {
    /// The window that the settings ask for: the grid, and the bar under it.
    pub fn wanted_size(&mut self) -> (i32, i32) {
        let (screen, Settings { size, cell_size, .. }) = (self.view.screen, self.settings.clone());
        let cells = self.settings.fresh_rule().grid.map_or(size, |grid| grid.size_or(size));
        let mut bar = 0;
        // A narrower window may need a taller bar.
        loop {
            let room = screen.room.map(|(width, height)| (width, height - bar));
            let (width, height) = field_size(cells, screen.pixels(cell_size), room);
            let width = screen.pixels(SMALLEST_FIELD.0).max(width.into()) as i32;
            let height = screen.pixels(SMALLEST_FIELD.1).max(height.into()) as i32;
            let needed = self.bar_height(width);
            if needed <= bar {
                return (width, height + needed);
            }
            bar = needed;
        }
    }

    /// Takes the density and the room of a screen. A window that the user has sized keeps its size.
    pub(super) fn move_to(&mut self, screen: Screen) {
        let was_as_wanted = self.wanted_size() == self.view.size;
        (self.view.screen, self.font) = (screen, Font::new(self.settings.scale * screen.density));
        let size = if was_as_wanted { self.wanted_size() } else { self.view.size };
        self.effects.extend((size != self.view.size).then_some(Effect::Resize));
        self.resize(size);
    }

    /// Takes a size that the app asked for, or lays the same size out anew.
    pub(super) fn resize(&mut self, (width, height): (i32, i32)) {
        if self.view.largest.is_some() {
            return;
        }
        let (width, height) = (width.max(1), height.max(1));
        let field = Area::new(0, 0, width, (height - self.bar_height(width)).max(1));
        self.lay_out((width, height), field);
    }

    /// Takes a size in which there is no bar, and whose cells are at most `largest` pixels when fitted.
    pub fn resize_bare(&mut self, (width, height): (i32, i32), largest: u32) {
        self.view.largest = Some(largest);
        self.lay_out((width, height), Area::new(0, 0, width.max(1), height.max(1)));
    }

    fn lay_out(&mut self, size: (i32, i32), field: Area) {
        let old = std::mem::replace(&mut self.view.field, field);
        (self.view.size, self.needs_drawing) = (size, true);
        self.view.port.pan(old.width / 2 - field.width / 2, old.height / 2 - field.height / 2);
        if self.view.is_fitting {
            self.fit();
        }
    }

    pub(super) fn resized_by_user(&mut self, size: (i32, i32)) {
        if size != self.view.size {
            self.view.fills = true;
            self.resize(size);
        }
    }

    /// Which cells are at which pixels.
    pub fn viewport(&self) -> &Viewport {
        &self.view.port
    }

    fn fitted(&self) -> Viewport {
        let (field, (width, height)) = (self.view.field, self.settings.size);
        let largest = self.view.largest.unwrap_or(self.view.screen.pixels(self.settings.cell_size));
        if let Some(grid) = &self.pattern().rule.grid.filter(Grid::is_finite) {
            let largest =
                if self.view.fills && self.view.largest.is_none() { largest.max(LARGEST_CELL) } else { largest };
            return Viewport::fitting(&Rect::of_grid(grid), (field.width, field.height), largest);
        }
        let bounds = self.shown().bounds.clone().unwrap_or(Rect::of_grid(&Grid { width, height, edges: Edges::Dead }));
        Viewport::fitting_loosely(&bounds.across(self.pattern().rule.grid), (field.width, field.height), largest)
    }

    /// Shows the whole grid or pattern, and goes on doing so.
    pub(super) fn fit(&mut self) {
        (self.view.port, self.view.is_fitting) = (self.fitted(), true);
    }

    /// The same, with a grid as large as the window allows.
    pub(super) fn fit_fully(&mut self) {
        self.view.fills = true;
        self.fit();
    }

    /// Fits again only if the pattern has left the view or has become much smaller, so that the view is calm.
    pub(super) fn follow(&mut self) {
        let Some(bounds) = self.shown().bounds.as_ref().filter(|_| self.view.is_fitting) else { return };
        let (shown, port, best) = (self.view.port.area_of(bounds), &self.view.port, self.fitted());
        let is_small = best.shift + 1 < port.shift || best.pixels > 2 * port.pixels;
        if shown.within(self.view.field) != shown
            || (is_small && self.pattern().rule.grid.is_none_or(|grid| !grid.is_finite()))
        {
            self.view.port = best;
        }
    }
}
