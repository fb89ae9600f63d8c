//! Any text is refused, or is a count that reads the same from its digits.
#![no_main]

use vivant::internals::{parse_count, parse_memory};

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = parse_memory(text);
    if let Some(count) = parse_count(text).ok().filter(|count| count.bits() < 4096) {
        assert_eq!(parse_count(&count.to_string()).unwrap(), count);
    }
});
