//! The engines, behind one contract, and the [`Universe`] that picks among them.
//!
//! | engine | where | its cost follows |
//! |---|---|---|
//! | `tiles` | anywhere | the cells that change, times the generations |
//! | `blocks` | in their place, for many states or a wide neighbourhood | the same |
//! | `panes` | in their place, on a long way across the plane | the same |
//! | `hashlife` | the plane | what it has not seen before |
//! | `grid` | a finite grid | the area, times the generations |

mod blocks;
mod bytes;
mod contract;
mod cycle;
mod driver;
mod grid;
mod hashlife;
mod kernel;
mod leaps;
mod limits;
mod pages;
mod panes;
mod referee;
mod tiles;
mod tiling;
mod universe;

pub use contract::{Engine, Sight, Tools, Turn};
pub use driver::Viewer;
pub use kernel::Path;
pub use limits::Limits;
pub use tiles::Tiles;
pub use universe::Universe;
