//! One frame: the app's state as cells, a bar and a panel, in the user's language.

mod bar;
mod explain;
mod graph;
mod panels;

use super::App;
use crate::config::{Color, Colors};
use crate::pattern::Cells;
use crate::render::{Area, Field, Surface, Ui, draw_cells, draw_changes, draw_rect};

/// Of the selection and the ghost: it stands out on light and dark, and is no colour of the course.
const MARKER: Color = 0xff8c00;

impl App {
    /// Draws a frame of the size that the app was last given.
    pub fn draw(&mut self, pixels: &mut [Color]) {
        let ((width, height), area) = (self.view.size, self.view.field);
        let mut surface = Surface::new(pixels, width as usize);
        self.draw_field(&mut surface);
        let field = Field { view: &self.view.port, area };
        self.document.selection.iter().for_each(|rect| draw_rect(&mut surface, field, rect, MARKER));
        if let Some(ghost) = self.placed_ghost() {
            ghost.bounds().iter().for_each(|bounds| draw_rect(&mut surface, field, bounds, MARKER));
            draw_changes(&mut surface, field, &ghost, &Cells::default(), self.settings.colors.alive, false);
        }

        let (bar, tools, graph, panel) =
            (self.bar(), self.tools(), self.shows_graph.then(|| self.graph()), self.panel());
        let mut ui = Ui::new(surface, &mut self.font, self.settings.colors, self.pointer.at);
        graph.iter().for_each(|graph| graph.draw(&mut ui, area));
        ui.strip(area, &tools);
        if let Some(panel) = panel {
            self.scroll = panel.draw(&mut ui, area, self.scroll);
        }
        if self.settings.toolbar {
            bar.draw(&mut ui, Area::new(0, area.height, width, height - area.height));
        } else {
            bar.draw_message_only(&mut ui, area);
        }
        self.hotspots = ui.hotspots;
    }

    /// The cells and their preview.
    pub(super) fn draw_field(&self, surface: &mut Surface) {
        let field = Field { view: &self.view.port, area: self.view.field };
        let colors = Colors { grid: self.settings.colors.grid.filter(|_| self.shows_lines), ..self.settings.colors };
        draw_cells(surface, field, &self.shown().pattern, &colors);
        if let Some((now, next)) = self.play.preview.as_ref().filter(|_| self.play.previews) {
            draw_changes(surface, field, now, next, colors.dying, true);
            draw_changes(surface, field, next, now, colors.born, true);
        }
    }

    /// The size of a frame.
    pub fn size(&self) -> (usize, usize) {
        (self.view.size.0 as usize, self.view.size.1 as usize)
    }

    /// The middle of the topmost thing in the last frame that does this when clicked.
    #[cfg(feature = "internals")]
    pub fn place_of(&self, command: &super::Command) -> Option<(i32, i32)> {
        let (area, _) =
            self.hotspots.iter().rfind(|(area, action)| action.as_ref() == Some(command) && area.height > 0)?;
        Some((area.x + area.width / 2, area.y + area.height / 2))
    }
}
