//! Any bytes are refused, or give a pattern that is the same after saving and reading again.
#![no_main]

use vivant::internals::read_series;
use vivant::{BigUint, Format, Pattern};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = read_series(bytes, "series");
    let Ok(pattern) = Pattern::read(bytes, "input") else { return };
    let summary = |pattern: &Pattern| {
        (pattern.population(), pattern.bounds(), pattern.rule().clone(), pattern.generation().clone(), pattern.state(0, 0))
    };
    let is_small = pattern.population() < BigUint::from(10_000u32);
    for format in [Format::Macrocell].into_iter().chain(is_small.then_some(Format::Rle)) {
        let mut saved = Vec::new();
        if pattern.write(&mut saved, format).is_ok() {
            assert_eq!(summary(&Pattern::read(&saved[..], "saved").unwrap()), summary(&pattern));
        }
    }
});
