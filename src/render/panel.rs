//! A panel over the grid: a title, and items that flow into columns and scroll.

use super::surface::Area;
use super::ui::{Button, Ui, flow};
use super::{Field, Viewport, draw_cells};
use crate::config::Colors;
use crate::pattern::Pattern;

/// Something in a panel.
pub enum Item<A> {
    /// A paragraph.
    Text(String),
    /// A paragraph that reports a fault.
    Error(String),
    /// The title of a group.
    Heading(&'static str),
    /// A key, what it does, and that action if a click can do it too.
    Key(String, &'static str, Option<A>),
    /// A pattern with its title and line, the action of a click on it, and a second action.
    Pattern(&'static Pattern, (&'static str, &'static str), A, Button<A>),
    /// A line being typed.
    Input(String),
    /// Buttons in a row.
    Buttons(Vec<Button<A>>),
}

/// A panel's contents.
pub struct Panel<A> {
    /// Its title. What follows a colon is left out if there is no room.
    pub title: &'static str,
    /// The width that it would like, at scale 1.
    pub width: i32,
    /// From the top.
    pub items: Vec<Item<A>>,
    /// The actions that scroll up, scroll down and close.
    pub controls: [A; 3],
}

impl<A: Clone> Item<A> {
    fn size(&self, ui: &mut Ui<A>, room: i32) -> (i32, i32) {
        let font = &mut *ui.font;
        let (line, gap) = (font.line_height(), font.scaled(6));
        let column = |least: i32| room / (room / least).max(1);
        match self {
            Self::Text(text) | Self::Error(text) => (room, font.wrap(text, room).len() as i32 * line + gap),
            Self::Heading(_) => (room, line + 2 * gap),
            Self::Key(_, meaning, _) => {
                let width = column(font.scaled(350));
                (width, font.wrap(meaning, width - font.scaled(134)).len() as i32 * line + font.scaled(1))
            }
            Self::Pattern(_, (_, caption), ..) => {
                let width = column(font.scaled(340));
                (width, (font.wrap(caption, width - font.scaled(84)).len().max(2) as i32 + 1) * line + font.scaled(15))
            }
            Self::Input(_) => (room, line + 3 * gap),
            Self::Buttons(buttons) => {
                let places = flow(buttons.iter().map(|button| font.button_size(&button.label)), room, gap);
                (room, places.last().map_or(0, Area::bottom) + gap)
            }
        }
    }

    fn draw(&self, ui: &mut Ui<A>, area: Area) {
        let (theme, line, gap) = (ui.theme, ui.font.line_height(), ui.font.scaled(6));
        let paragraph = |ui: &mut Ui<A>, text: &str, (x, y): (i32, i32), width: i32, color| {
            ui.font
                .wrap(text, width)
                .iter()
                .zip(0..)
                .for_each(|(text, index)| _ = ui.text((x, y + index * line), text, color));
        };
        match self {
            Self::Text(text) => paragraph(ui, text, (area.x, area.y), area.width, theme.ink),
            Self::Error(text) => paragraph(ui, text, (area.x, area.y), area.width, theme.alarm),
            Self::Heading(text) => {
                let end = ui.text((area.x, area.y + gap), text, theme.faint) + gap;
                ui.surface.fill(Area::new(end, area.y + gap + line / 2, area.right() - end, 1), theme.rule);
            }
            Self::Key(key, meaning, action) => {
                if action.is_some() && ui.hotspot(area, action.clone()) {
                    ui.surface.fill(area, theme.hover);
                }
                let indent = ui.font.scaled(130);
                ui.text((area.x + gap / 2, area.y), key, theme.faint);
                paragraph(ui, meaning, (area.x + indent, area.y), area.width - ui.font.scaled(134), theme.ink);
            }
            Self::Pattern(pattern, (title, caption), action, button) => {
                if ui.hotspot(area, Some(action.clone())) {
                    ui.surface.fill(area, theme.hover);
                }
                let (side, indent) = (ui.font.scaled(64), ui.font.scaled(76));
                let frame = Area::new(area.x + gap / 2, area.y + gap / 2, side, side);
                if let Some(bounds) = pattern.bounds() {
                    let mut view = Viewport::fitting(&bounds, (side - gap, side - gap), side as u32 / 7);
                    view.pan(-gap / 2, -gap / 2);
                    draw_cells(
                        &mut ui.surface,
                        Field { view: &view, area: frame },
                        pattern,
                        &Colors { grid: Some(ui.colors.dead), ..ui.colors },
                    );
                }
                ui.surface.outline(frame, 1, theme.rule);
                ui.text((area.x + indent, frame.y + gap / 3), title, theme.ink);
                paragraph(
                    ui,
                    caption,
                    (area.x + indent, frame.y + line + gap),
                    area.width - ui.font.scaled(84),
                    theme.faint,
                );
                let (width, height) = ui.font.button_size(&button.label);
                ui.button(Area::new(area.right() - width - gap, frame.y, width, height), button);
            }
            Self::Input(text) => {
                let (frame, clip) = (Area { height: line + 2 * gap, ..area }, ui.surface.area());
                ui.surface.outline(frame, 1, theme.faint);
                ui.surface.set_clip(frame.inset(2).within(clip));
                let x = (frame.x + gap).min(frame.right() - gap - ui.font.width(text));
                let end = ui.text((x, frame.y + gap), text, theme.ink);
                ui.surface.fill(Area::new(end + 1, frame.y + gap, ui.font.scaled(1), line), theme.ink);
                ui.surface.set_clip(clip);
            }
            Self::Buttons(buttons) => {
                let places = flow(buttons.iter().map(|button| ui.font.button_size(&button.label)), area.width, gap);
                buttons.iter().zip(places).for_each(|(button, place)| {
                    ui.button(Area { x: place.x + area.x, y: place.y + area.y, ..place }, button)
                });
            }
        }
    }
}

impl<A: Clone> Panel<A> {
    /// Draws it in the middle of an area, scrolled by some pixels. Returns how far it really is scrolled.
    pub fn draw(&self, ui: &mut Ui<A>, over: Area, scroll: i32) -> i32 {
        let (margin, header, side) = (ui.font.scaled(12), ui.font.scaled(38), ui.font.scaled(24));
        let room = over.inset(margin / 2);
        let width = ui.font.scaled(self.width).min(room.width);
        let sizes: Vec<_> = self.items.iter().map(|item| item.size(ui, (width - 2 * margin).max(1))).collect();
        let places = flow(sizes, width - 2 * margin, 0);
        let content = places.iter().map(Area::bottom).max().unwrap_or(0);
        let height = (header + content + margin / 2).min(room.height);
        let frame = Area::new(room.x + (room.width - width) / 2, room.y + (room.height - height) / 2, width, height);
        let body = Area::new(frame.x + 1, frame.y + header, width - 2, height - header - margin / 2);
        let hidden = (content - body.height).max(0);
        let scroll = scroll.clamp(0, hidden);

        let clip = ui.surface.area();
        ui.surface.tint(over, ui.theme.bar, 110);
        ui.card(frame);
        let controls = ["▲", "▼", "×"].into_iter().zip(&self.controls).rev().take(if hidden > 0 { 3 } else { 1 });
        let mut left = frame.right() - margin / 2;
        for (label, action) in controls {
            left -= side + margin / 3;
            ui.button(Area::new(left, frame.y + margin * 2 / 3, side, side), &Button::new(label, action.clone()));
        }
        ui.surface.set_clip(Area { width: left - frame.x - 2, ..frame }.within(clip));
        let fits = frame.x + margin + ui.font.width(self.title) < left - 2;
        let title = self.title.split_once(':').filter(|_| !fits).map_or(self.title, |(name, _)| name);
        ui.text((frame.x + margin, frame.y + margin * 5 / 6), title, ui.theme.ink);
        ui.text((frame.x + margin + 1, frame.y + margin * 5 / 6), title, ui.theme.ink);
        ui.surface.set_clip(body.within(clip));
        for (item, place) in self.items.iter().zip(places) {
            let place = Area { x: place.x + frame.x + margin, y: place.y + body.y - scroll, ..place };
            if place.within(body).height > 0 {
                item.draw(ui, place);
            }
        }
        if hidden > 0 && body.height > 0 {
            let thumb = Area::new(
                body.right() - margin / 2,
                body.y + scroll * body.height / content,
                margin / 4,
                body.height * body.height / content,
            );
            ui.surface.fill(thumb, ui.theme.rule);
        }
        ui.surface.set_clip(clip);
        scroll
    }
}
