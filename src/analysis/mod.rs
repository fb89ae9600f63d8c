//! Questions about patterns: what one is, what soups leave behind, and whether a pupil's grids are right.

mod census;
pub mod check;
pub mod cycle;
mod describe;
mod growth;
mod identify;
mod names;
mod object;
mod probe;
pub mod search;
mod settle;
mod shape;
mod streams;

pub use identify::{Identity, Kind, Shortage, USUAL_TIME, identify};
pub use object::{Motion, Object};
