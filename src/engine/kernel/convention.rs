//! What both assemblers' code has in common: how it is called, and how it loops.
//!
//! It is a System V function of (above, row, below, out, count, stride): for each of `count` vectors,
//! it reads three from each line, writes one, and moves the lines on by `stride` bytes.

/// The registers rdi, rsi and rdx, which point to the three lines of a neighbourhood.
pub const LINES: [u8; 3] = [7, 6, 2];
/// The register rcx, which points to the output.
pub const OUTPUT: u8 = 1;

/// Appends the end of the loop that begins at `start`.
pub fn close_loop(code: &mut Vec<u8>, start: usize) {
    code.extend(LINES.iter().flat_map(|line| [0x4c, 0x01, 0xc8 | line])); // add line, r9
    code.extend([0x48, 0x83, 0xc0 | OUTPUT, 64]); // add rcx, 64
    code.extend([0x49, 0xff, 0xc8, 0x0f, 0x85]); // dec r8; jnz …
    code.extend((start as i32 - code.len() as i32 - 4).to_le_bytes()); // … to the start
}
