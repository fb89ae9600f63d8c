//! Conway's Game of Life and other two-state rules, at any size and for any number of generations.
//!
//! Load a [`Pattern`], advance it in a [`Universe`], query it, and save it:
//!
//! ```
//! use vivant::{BigUint, Pattern, Universe};
//!
//! let mut universe = Universe::new(Pattern::named("gosper-gun")?);
//! universe.advance(BigUint::from(10u32).pow(30))?;
//!
//! let pattern = universe.pattern();
//! assert!(pattern.population() > BigUint::from(10u32).pow(29));
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("gun.mc.gz");
//! pattern.save(&path)?;
//! assert_eq!(Pattern::load(&path)?.bounds(), pattern.bounds());
//! # Ok::<(), vivant::Error>(())
//! ```
//!
//! With `default-features = false` the crate is this library alone, without the window.

mod engine;
mod error;
mod format;
mod number;
mod pattern;
mod rule;

pub use num_bigint::{BigInt, BigUint};

pub use engine::{Control, Limits, Universe};
pub use error::{Error, Result};
pub use format::Format;
pub use pattern::{Pattern, Rect};
pub use rule::Rule;
