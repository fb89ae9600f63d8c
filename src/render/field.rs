//! The cells in colour: their lines, the edges of the grid, and what is drawn over them.

use num_traits::ToPrimitive;

use super::raster::Raster;
use super::surface::{Area, Surface, mix};
use super::viewport::{Viewport, floor_div};
use crate::config::{Color, Colors};
use crate::pattern::{Cells, Pattern, Rect};

/// Smaller cells have no lines between them.
const LINED: u32 = 5;

/// A view, and the pixels that it is drawn in.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// The view; its corner is the area's.
    pub view: &'a Viewport,
    /// The pixels.
    pub area: Area,
}

impl Field<'_> {
    /// The shades in the visible part, that part, and how many pixels of the first dot are left out.
    fn raster(&self, cells: &Cells, surface: &Surface) -> (Raster, Area, [usize; 2]) {
        let (visible, size) = (self.area.within(surface.area()), self.view.pixels);
        let corner =
            [&self.view.corner[0] + (visible.x - self.area.x), &self.view.corner[1] + (visible.y - self.area.y)];
        let first = corner.each_ref().map(|pixel| floor_div(pixel, size));
        let hidden = [0, 1].map(|axis| (&corner[axis] - &first[axis] * size).to_usize().unwrap_or(0));
        let dots = |pixels: i32, hidden: usize| (pixels as usize + hidden).div_ceil(size as usize);
        (
            Raster::new(
                cells,
                self.view.shift,
                first,
                (dots(visible.width, hidden[0]), dots(visible.height, hidden[1])),
            ),
            visible,
            hidden,
        )
    }

    fn area_of(&self, rect: &Rect) -> Area {
        let area = self.view.area_of(rect);
        Area { x: area.x + self.area.x, y: area.y + self.area.y, ..area }
    }
}

/// Paints the whole field.
pub fn draw_cells(surface: &mut Surface, field: Field, pattern: &Pattern, colors: &Colors) {
    let (mut raster, visible, hidden) = field.raster(&pattern.cells, surface);
    let palette: [Color; 256] = std::array::from_fn(|shade| mix(colors.dead, colors.alive, shade as u8));
    let size = field.view.pixels as usize;
    let lines = colors.grid.filter(|_| field.view.pixels >= LINED);
    let mut line = vec![0; visible.width as usize + 2 * size + 4];
    for (y, row) in (hidden[1]..).zip(surface.rows(visible)) {
        if size == 1 {
            colour_dots(raster.row(y), &palette, row);
            continue;
        }
        if y % size == 0 || y == hidden[1] {
            // Four pixels are always written, which is quicker than two or three; the next dot covers the rest.
            for (&shade, start) in raster.row(y / size).iter().zip((0..).step_by(size)) {
                let color = palette[usize::from(shade)];
                if size <= 4 { line[start..][..4].fill(color) } else { line[start..][..size].fill(color) }
            }
            lines
                .into_iter()
                .for_each(|color| line.iter_mut().skip(size - 1).step_by(size).for_each(|pixel| *pixel = color));
        }
        match lines {
            Some(color) if y % size == size - 1 => row.fill(color),
            _ => row.copy_from_slice(&line[hidden[0]..][..row.len()]),
        }
    }
    if let Some(grid) = &pattern.rule.grid {
        let (inside, outside) = (field.area_of(&Rect::of_grid(grid)), mix(colors.dead, 0x808080, 72));
        surface.fill(Area { height: inside.y - visible.y, ..visible }.within(visible), outside);
        surface.fill(Area { width: inside.x - visible.x, ..visible }.within(visible), outside);
        surface.fill(
            Area { y: inside.bottom(), height: visible.bottom() - inside.bottom(), ..visible }.within(visible),
            outside,
        );
        surface.fill(
            Area { x: inside.right(), width: visible.right() - inside.right(), ..visible }.within(visible),
            outside,
        );
    }
}

fn colour_dots(shades: &[u8], palette: &[Color; 256], pixels: &mut [Color]) {
    let ((shades, last_shades), (pixels, last_pixels)) = (shades.as_chunks::<16>(), pixels.as_chunks_mut::<16>());
    for (shades, pixels) in shades.iter().zip(pixels) {
        if *shades == [0; 16] {
            pixels.fill(palette[0]);
        } else {
            pixels.iter_mut().zip(shades).for_each(|(pixel, &shade)| *pixel = palette[usize::from(shade)]);
        }
    }
    last_pixels.iter_mut().zip(last_shades).for_each(|(pixel, &shade)| *pixel = palette[usize::from(shade)]);
}

/// Marks the dots that have life in `cells` and none in `others`: with an outline if `solid`, else with a tint.
pub fn draw_changes(surface: &mut Surface, field: Field, cells: &Cells, others: &Cells, color: Color, solid: bool) {
    let ((mut ours, visible, hidden), (mut theirs, ..)) = (field.raster(cells, surface), field.raster(others, surface));
    let (size, clip) = (field.view.pixels as i32, surface.area());
    let inner = if field.view.pixels >= LINED { size - 1 } else { size };
    surface.set_clip(visible);
    for (row, y) in (visible.y - hidden[1] as i32..visible.bottom()).step_by(size as usize).enumerate() {
        let marked = ours
            .row(row)
            .iter()
            .zip(theirs.row(row))
            .zip(0..)
            .filter(|&((&ours, &theirs), _)| ours != 0 && theirs == 0);
        for (_, column) in marked {
            let dot = Area::new(visible.x - hidden[0] as i32 + column * size, y, inner, inner);
            if solid { surface.outline(dot, (size / 5).clamp(1, 6), color) } else { surface.tint(dot, color, 150) }
        }
    }
    surface.set_clip(clip);
}

/// Tints and frames a rectangle of cells.
pub fn draw_rect(surface: &mut Surface, field: Field, rect: &Rect, color: Color) {
    let (area, clip) = (field.area_of(rect), surface.area());
    surface.set_clip(field.area.within(clip));
    surface.tint(area, color, 48);
    surface.outline(area, 1, color);
    surface.set_clip(clip);
}
