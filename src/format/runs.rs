//! The run-length stream of cells that RLE and MCell share.

use super::draft::{MAX_COORDINATE, check_size};
use crate::pattern::{Canvas, Cells};

/// A decoder that is fed the stream a line at a time, so that a count may span two lines.
#[derive(Default)]
pub struct Runs {
    canvas: Canvas,
    x: i64,
    y: i64,
    /// The count being read, if a digit has been seen.
    count: Option<i64>,
    /// Whether the final `!` has been read.
    pub ended: bool,
}

impl Runs {
    /// Decodes a line. `is_alive` judges every letter but `b` and `o`.
    pub fn feed(&mut self, line: &[u8], mut is_alive: impl FnMut(u8) -> Result<bool, String>) -> Result<(), String> {
        let (mut x, mut count, mut counting) = (self.x, self.count.unwrap_or(0), self.count.is_some());
        for (at, &byte) in line.iter().enumerate() {
            if byte.is_ascii_digit() {
                if count > MAX_COORDINATE / 10 {
                    return Err("a run count is too large".into());
                }
                (count, counting) = (count * 10 + i64::from(byte - b'0'), true);
                continue;
            }
            let run = if counting { count } else { 1 };
            let alive = match byte {
                _ if run == 0 => return Err("a run count is 0".into()),
                b'b' | b'o' | b'.' => byte == b'o',
                b'$' => {
                    (x, self.y, count, counting) = (0, self.y + run, 0, false);
                    self.canvas.rows_done(self.y);
                    if self.y > MAX_COORDINATE {
                        return Err("the pattern is too high".into());
                    }
                    continue;
                }
                b'!' => {
                    (self.ended, counting) = (true, false);
                    break;
                }
                b' ' | b'\t' if counting => return Err(format!("a space stands between the count {count} and what it counts")),
                b' ' | b'\t' => continue,
                // Web pages indent with no-break spaces.
                0xc2 if line.get(at + 1) == Some(&0xa0) => continue,
                0xa0 if at > 0 && line[at - 1] == 0xc2 => continue,
                _ if byte.is_ascii_alphabetic() => is_alive(byte)?,
                _ => return Err(unexpected(&line[at..])),
            };
            if x + run > MAX_COORDINATE {
                return Err("the pattern is too wide".into());
            }
            if alive {
                check_size(&self.canvas, run)?;
                self.canvas.set_run(x, self.y, run);
            }
            (x, count, counting) = (x + run, 0, false);
        }
        (self.x, self.count) = (x, counting.then_some(count));
        Ok(())
    }

    /// The cells, with the stream's start at (0, 0).
    pub fn finish(self) -> Result<Cells, &'static str> {
        match self.count {
            Some(_) => Err("the file ends in the middle of a run; it seems to be cut short"),
            None => Ok(self.canvas.finish()),
        }
    }
}

/// Names the first character of some text as one that has no place among cells.
pub fn unexpected(text: &[u8]) -> String {
    let character = String::from_utf8_lossy(&text[..text.len().min(4)]).chars().next().unwrap_or(' ');
    format!("{character:?} is not a cell")
}
