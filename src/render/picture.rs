//! Pictures of a pattern, as PNG and GIF files.

use std::io;
use std::path::Path;

use ahash::AHashMap;

use super::{Area, Field, Surface, Viewport, draw_cells};
use crate::config::{Color, Colors};
use crate::error::{Error, Result};
use crate::format::write_atomically;
use crate::pattern::Pattern;

/// Draws a view of a pattern into new pixels.
pub fn draw(pattern: &Pattern, view: &Viewport, (width, height): (u16, u16), colors: &Colors) -> Vec<Color> {
    let mut pixels = vec![0; usize::from(width) * usize::from(height)];
    let field = Field { view, area: Area::new(0, 0, width.into(), height.into()) };
    draw_cells(&mut Surface::new(&mut pixels, width.into()), field, pattern, colors);
    pixels
}

fn rgb(color: &Color) -> [u8; 3] {
    let [_, red, green, blue] = color.to_be_bytes();
    [red, green, blue]
}

/// Saves pixels as a PNG.
pub fn save_png(path: &Path, pixels: &[Color], (width, height): (u16, u16)) -> Result<()> {
    write_atomically(path, |out| {
        let mut encoder = png::Encoder::new(out, width.into(), height.into());
        encoder.set_color(png::ColorType::Rgb);
        let bytes: Vec<u8> = pixels.iter().flat_map(rgb).collect();
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&bytes).and_then(|()| writer.finish()));
        written.map_err(|error| Error::io(path.display(), error.into()))
    })
}

/// Saves frames from [`draw`] as a GIF that loops at ten frames a second.
pub fn save_gif(
    path: &Path,
    frames: impl Iterator<Item = Result<Vec<Color>>>,
    (width, height): (u16, u16),
) -> Result<()> {
    let failed = |error| Error::io(path.display(), io::Error::other(error));
    write_atomically(path, |out| {
        let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        for pixels in frames {
            // A frame has fewer than 256 colours: the shades, the lines and the outside.
            let (mut indices, mut palette, mut buffer) = (AHashMap::new(), Vec::new(), Vec::new());
            for run in pixels?.chunk_by(|a, b| a == b) {
                let index = *indices.entry(run[0]).or_insert_with(|| {
                    palette.extend(rgb(&run[0]));
                    (palette.len() / 3 - 1) as u8
                });
                buffer.resize(buffer.len() + run.len(), index);
            }
            let frame = gif::Frame {
                width,
                height,
                delay: 10,
                palette: Some(palette),
                buffer: buffer.into(),
                ..gif::Frame::default()
            };
            encoder.write_frame(&frame).map_err(failed)?;
        }
        encoder.into_inner().map(drop).map_err(failed)
    })
}
