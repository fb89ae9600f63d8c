//! The run-length stream of cells that RLE and MCell share.

use std::hint::select_unpredictable;

use super::draft::{MAX_COORDINATE, check_size};
use crate::error::Fault;
use crate::pattern::{Canvas, Cells};

/// A decoder that is fed the stream a line at a time, so that a count may span two lines.
#[derive(Default)]
pub struct Runs {
    canvas: Canvas,
    x: i64,
    /// The row being read.
    pub y: i64,
    /// The count being read; 0 before its first digit.
    count: i64,
    /// Whether the final `!` has been read.
    pub ended: bool,
}

impl Runs {
    /// Decodes a line, and returns what follows the final `!`. `state` judges every other letter than `b` and `o`, with the state that it spells, if any.
    pub fn feed<'a>(
        &mut self,
        line: &'a [u8],
        mut state: impl FnMut(u8, Option<u32>) -> Result<u8, Fault>,
    ) -> Result<&'a [u8], Fault> {
        let mut rest = line;
        while !self.ended {
            rest = &rest[self.feed_short_runs(rest)..];
            check_size(&self.canvas, 0)?;
            let run = self.count.max(1);
            let cell = match *rest {
                [] => break,
                [b'0', ..] if self.count == 0 => return Err(Fault::RunOfZero),
                [b'0'..=b'9', ..] if self.count > MAX_COORDINATE / 10 => return Err(Fault::LongRun),
                [digit @ b'0'..=b'9', ..] => {
                    self.count = self.count * 10 + i64::from(digit - b'0');
                    None
                }
                [b'$', ..] => {
                    (self.x, self.y, self.count) = (0, self.y + run, 0);
                    self.canvas.rows_done(self.y);
                    None
                }
                [b'!', ..] => {
                    (self.ended, self.count) = (true, 0);
                    None
                }
                [b' ' | b'\t', ..] if self.count > 0 => {
                    return Err(Fault::SpaceInRun { count: run as u64 });
                }
                [b' ' | b'\t', ..] => None,
                // Web pages indent with no-break spaces.
                [0xc2, 0xa0, ..] => {
                    rest = &rest[1..];
                    None
                }
                [tag @ (b'b' | b'o' | b'.'), ..] => Some(u8::from(tag == b'o')),
                [prefix @ b'p'..=b'y', letter @ b'A'..=b'X', ..] => {
                    rest = &rest[1..];
                    Some(state(prefix, Some(24 * u32::from(prefix - b'o') + u32::from(letter - b'@')))?)
                }
                [letter @ b'A'..=b'X', ..] => Some(state(letter, Some((letter - b'@').into()))?),
                [letter, ..] if letter.is_ascii_alphabetic() => Some(state(letter, None)?),
                _ => return Err(Fault::NotACell { sign: first_sign(rest) }),
            };
            if self.y.max(self.x + run) > MAX_COORDINATE {
                return Err(Fault::LongRun);
            }
            if let Some(state) = cell {
                if state > 0 {
                    check_size(&self.canvas, run)?;
                    self.canvas.set_states(self.x, self.y, run, state);
                }
                (self.x, self.count) = (self.x + run, 0);
            }
            rest = &rest[1..];
        }
        Ok(rest)
    }

    /// Takes short runs of `b` and `o`, and returns how many bytes they were.
    ///
    /// In a dense pattern these come at random, so nothing here branches on them.
    fn feed_short_runs(&mut self, line: &[u8]) -> usize {
        let (mut column, mut bit, mut count, mut word) = (self.x >> 5, self.x & 31, self.count, 0u64);
        let mut taken = 0;
        for &byte in &line[..line.len().min(4096)] {
            let digit = i64::from(byte) - i64::from(b'0');
            let (is_digit, is_alive) = ((digit >= i64::from(count == 0)) & (digit < 10), byte == b'o');
            if !(is_digit | is_alive | (byte == b'b')) | (count > 32) {
                break;
            }
            let run = select_unpredictable(is_digit, 0, count.max(1));
            count = select_unpredictable(is_digit, count * 10 + digit, 0);
            word |= ((u64::from(is_alive) << run) - u64::from(is_alive)) << bit;
            (bit, taken) = (bit + run, taken + 1);
            if bit >= 32 {
                self.canvas.set_word(column, self.y, word as u32);
                (column, bit, word) = (column + 1, bit - 32, word >> 32);
            }
        }
        self.canvas.set_word(column, self.y, word as u32);
        (self.x, self.count) = (column * 32 + bit, count);
        taken
    }

    /// The cells, with the stream's start at (0, 0).
    pub fn finish(self) -> Result<Cells, Fault> {
        if self.count > 0 { Err(Fault::UnfinishedRun.cut_short()) } else { Ok(self.canvas.finish()) }
    }
}

/// The first character of some text.
pub fn first_sign(text: &[u8]) -> char {
    String::from_utf8_lossy(&text[..text.len().min(4)]).chars().next().unwrap_or(' ')
}

/// How RLE spells a state among many.
pub fn letters(state: u8) -> impl Iterator<Item = u8> {
    let (prefix, letter) = (state.saturating_sub(1) / 24, state.saturating_sub(1) % 24);
    (prefix > 0).then_some(b'o' + prefix).into_iter().chain([if state == 0 { b'.' } else { b'A' + letter }])
}
