//! The successive grids that a program printed.

use std::io::Read;

use super::lines::Lines;
use super::text_rows::{Line, Scanner};
use crate::control::{foresee, heed};
use crate::error::{Fault, Result, excerpt};

/// The most cells in all the grids of a file.
const MAX_CELLS: usize = 1 << 27;

/// Rows of cells, all of one length.
pub type Board = Vec<Vec<bool>>;

/// What a program printed.
pub struct Series {
    /// Two grids or more, of one size.
    pub boards: Vec<Board>,
    /// The line on which each starts.
    pub lines: Vec<u64>,
    /// The first words after the last grid, which may tell of a crash.
    pub afterword: Option<String>,
}

/// Reads grids of one size, separated by empty lines, headings, a cleared screen, or the end of a list of rows.
pub fn read(source: impl Read, name: &str) -> Result<Series> {
    let (mut lines, mut scanner) = (Lines::new(source, name)?, Scanner::default());
    // Each grid, with the line on which it starts.
    let mut boards: Vec<(u64, Board)> = Vec::new();
    let (mut is_open, mut cells, mut numeric_width) = (false, 0, None);
    let mut afterword = None;
    while lines.advance()? {
        let text = lines.text()?;
        is_open &= !["\x1b[H", "\x1b[2J", "\x1bc", "\x0c"].iter().any(|clearing| text.contains(clearing));
        let line = if text.trim_start().starts_with('!') {
            Line::Heading
        } else {
            scanner.scan(&text).map_err(|cause| lines.error(cause))?
        };
        let Line::Rows(rows) = line else {
            is_open &= scanner.in_list();
            if afterword.is_none() && text.contains(char::is_alphabetic) {
                afterword = Some(excerpt(text.trim()));
            }
            continue;
        };
        afterword = None;
        for row in rows {
            if !std::mem::replace(&mut is_open, true) || row.starts_list {
                boards.push((lines.number(), Vec::new()));
            }
            cells += row.cells.len() + 24;
            if cells > MAX_CELLS {
                return Err(lines.error(Fault::LargeGrids { most: MAX_CELLS }));
            }
            if row.is_numeric && *numeric_width.get_or_insert(row.cells.len()) != row.cells.len() {
                return Err(lines.error(Fault::UnevenRow { cells: row.cells.len(), first: numeric_width.unwrap_or(0) }));
            }
            boards.last_mut().into_iter().for_each(|(_, board)| board.push(row.cells.clone()));
        }
    }
    scanner.finish().map_err(|cause| lines.error(cause))?;
    let [(_, first), _, ..] = &boards[..] else {
        return Err(lines.error(match boards.len() {
            0 => Fault::NoGrid,
            _ => Fault::OneGrid,
        }));
    };
    let (height, width) = (first.len(), boards.iter().flat_map(|(_, board)| board).map(Vec::len).max().unwrap_or(0));
    if let Some((line, board)) = boards.iter().find(|(_, board)| board.len() != height) {
        return Err(lines.error_at(*line, Fault::UnevenGrid { rows: board.len(), first: height }));
    }
    if boards.len().saturating_mul(width).saturating_mul(height) > MAX_CELLS {
        return Err(lines.error(Fault::LargeGrids { most: MAX_CELLS }));
    }
    for row in boards.iter_mut().flat_map(|(_, board)| board) {
        heed(width);
        row.resize(width, false);
    }
    foresee(size_of_val(&boards[..]));
    let (lines, boards) = boards.into_iter().unzip();
    Ok(Series { boards, lines, afterword })
}
