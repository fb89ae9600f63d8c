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

pub use identify::{Identity, Kind, USUAL_TIME, identify};
pub use object::{Motion, Object};
