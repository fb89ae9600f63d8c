//! Drawing into a slice of pixels: the cells, the bar and the panels. Nothing here knows a window.

pub mod bar;
mod dots;
mod field;
mod font;
pub mod graph;
mod hexagons;
pub mod palette;
pub mod panel;
pub mod picture;
mod raster;
mod surface;
mod ui;
mod viewport;

pub use field::{Field, draw_cells, draw_changes, draw_rect};
pub use font::Font;
pub use surface::{Area, Surface};
pub use ui::{Button, Ui};
pub use viewport::{Viewport, field_size};
