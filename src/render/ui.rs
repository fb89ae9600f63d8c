//! What the bar and the panels share: their colours, buttons, and the list of what can be clicked.

use super::font::Font;
use super::surface::{Area, Surface, mix};
use crate::config::{Color, Colors};

/// The interface's colours, which follow those of the cells.
#[derive(Clone, Copy)]
pub struct Theme {
    /// Behind panels.
    pub paper: Color,
    /// Behind the bar.
    pub bar: Color,
    /// Borders.
    pub rule: Color,
    /// Text.
    pub ink: Color,
    /// Less important text.
    pub faint: Color,
    /// Under the pointer.
    pub hover: Color,
    /// Errors.
    pub alarm: Color,
}

impl Theme {
    fn new(colors: &Colors) -> Self {
        let [_, red, green, blue] = colors.dead.to_be_bytes().map(u32::from);
        let is_dark = 3 * red + 6 * green + blue < 1280;
        let (paper, ink, alarm) = if is_dark { (0x24262e, 0xf0f0f0, 0xff8a80) } else { (0xffffff, 0x16161c, 0xb3261e) };
        Self {
            paper,
            bar: mix(paper, ink, 14),
            rule: mix(paper, ink, 60),
            ink,
            faint: mix(paper, ink, 165),
            hover: mix(paper, 0x4a7dff, 48),
            alarm,
        }
    }
}

/// A labelled button.
pub struct Button<A> {
    /// The text.
    pub label: String,
    /// What a click does.
    pub action: A,
}

impl<A> Button<A> {
    /// From a label and an action.
    pub fn new(label: impl Into<String>, action: A) -> Self {
        Self { label: label.into(), action }
    }
}

/// One frame of the interface. `A` is what a click can do.
pub struct Ui<'a, A> {
    /// The pixels.
    pub surface: Surface<'a>,
    /// The text.
    pub font: &'a mut Font,
    /// The colours of the cells.
    pub colors: Colors,
    /// The colours of the interface.
    pub theme: Theme,
    pointer: Option<(i32, i32)>,
    /// What was drawn that takes clicks, topmost last. `None` only keeps clicks from what is under it.
    pub hotspots: Vec<(Area, Option<A>)>,
}

impl<'a, A: Clone> Ui<'a, A> {
    /// Starts a frame.
    pub fn new(surface: Surface<'a>, font: &'a mut Font, colors: Colors, pointer: Option<(i32, i32)>) -> Self {
        Self { surface, font, theme: Theme::new(&colors), colors, pointer, hotspots: Vec::new() }
    }

    /// Makes the visible part of an area clickable, and says whether the pointer is on it.
    pub fn hotspot(&mut self, area: Area, action: Option<A>) -> bool {
        let area = area.within(self.surface.area());
        self.hotspots.push((area, action));
        self.pointer.is_some_and(|pointer| area.contains(pointer))
    }

    /// Draws a line of text, and returns where it ends.
    pub fn text(&mut self, corner: (i32, i32), text: &str, color: Color) -> i32 {
        self.font.draw(&mut self.surface, corner, text, color)
    }

    /// Draws a framed box that clicks do not pass through.
    pub fn card(&mut self, area: Area) {
        self.hotspot(area, None);
        self.surface.fill(area, self.theme.paper);
        self.surface.outline(area, 1, self.theme.rule);
    }

    /// Draws a row of buttons at the bottom of an area.
    pub fn strip(&mut self, over: Area, buttons: &[Button<A>]) {
        let gap = self.font.scaled(4);
        let places = flow(buttons.iter().map(|button| self.font.button_size(&button.label)), over.width - 4 * gap, gap);
        let Some((width, height)) = places.iter().map(Area::right).max().zip(places.last().map(Area::bottom)) else {
            return;
        };
        let (x, y) = (over.x + (over.width - width) / 2, over.bottom() - height - 2 * gap);
        self.card(Area::new(x, y, width, height).inset(-gap));
        buttons
            .iter()
            .zip(places)
            .for_each(|(button, place)| self.button(Area { x: place.x + x, y: place.y + y, ..place }, button));
    }

    /// Draws a button.
    pub fn button(&mut self, area: Area, button: &Button<A>) {
        let is_hovered = self.hotspot(area, Some(button.action.clone()));
        self.surface.fill(area, if is_hovered { self.theme.hover } else { self.theme.paper });
        self.surface.outline(area, 1, self.theme.rule);
        let corner = (
            area.x + (area.width - self.font.width(&button.label)) / 2,
            area.y + (area.height - self.font.line_height() + 1) / 2,
        );
        self.text(corner, &button.label, self.theme.ink);
    }
}

impl Font {
    /// The size of a button with this label.
    pub fn button_size(&mut self, label: &str) -> (i32, i32) {
        ((self.width(label) + self.scaled(14)).max(self.scaled(24)), self.scaled(23))
    }
}

/// Lays boxes out in rows no wider than `room`, from (0, 0). Returns their areas.
pub fn flow(sizes: impl IntoIterator<Item = (i32, i32)>, room: i32, gap: i32) -> Vec<Area> {
    let (mut x, mut y, mut tallest) = (0, 0, 0);
    let place = |(width, height): (i32, i32)| {
        if x > 0 && x + width > room {
            (x, y, tallest) = (0, y + tallest + gap, 0);
        }
        tallest = height.max(tallest);
        x += width + gap;
        Area::new(x - width - gap, y, width, height)
    };
    sizes.into_iter().map(place).collect()
}
