//! Pattern files: one module for each format, and the built-in library.

pub mod apgcode;
pub mod destination;
mod draft;
mod header;
pub mod library;
mod life;
pub mod lines;
mod macrocell;
mod mcell;
mod read;
mod rle;
mod rows;
mod runs;
pub mod text;
pub mod text_rows;
mod write;

pub use write::Format;
