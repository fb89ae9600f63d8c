//! RLE, with Golly's `#CXRLE` line for position and generation.

use std::io::{self, Write};

use num_bigint::BigInt;
use num_traits::Zero;

use super::draft::Draft;
use super::lines::Lines;
use super::rows::{try_for_each_run, write_tagged_comments};
use super::runs::{Runs, unexpected};
use crate::error::{Result, excerpt};
use crate::number::MAX_DIGITS;
use crate::pattern::Pattern;
use crate::rule::Grid;

/// Whether a line is the header, `x = …`.
pub fn is_header(line: &str) -> bool {
    line.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// Whether a line can be RLE cells and cannot be a picture of cells.
pub fn is_cells(line: &str) -> bool {
    let (cells, ended) = line.split_once('!').map_or((line, false), |(cells, _)| (cells, true));
    let counted = cells.contains(|c: char| c.is_ascii_digit()) && cells.contains(['o', 'A']);
    cells.chars().all(|c| c.is_ascii_digit() || "bo.A$ ".contains(c))
        && (ended || counted || cells.contains(['b', '$']))
}

/// Reads an RLE file.
pub fn read(lines: &mut Lines) -> Result<Pattern> {
    let mut draft = Draft::default();
    let (mut position, mut size) = (None, None);
    let mut runs = Runs::default();
    let (mut commented, mut started) = (false, false);
    while !runs.ended && lines.advance()? {
        let start = if started && lines.bytes().first().is_some_and(|&byte| byte != b'#' && byte.is_ascii()) {
            "o".into()
        } else {
            lines.start()
        };
        if start.starts_with('#') {
            let text = lines.text()?;
            let text = &text.trim()[1..];
            match (text.strip_prefix("CXRLE"), text.strip_prefix("r ")) {
                (Some(fields), _) if !commented => position = read_extended(fields, &mut draft, lines)?.or(position),
                (_, Some(rule)) if size.is_none() || !draft.pattern.names_rule => draft.set_rule(rule, lines)?,
                _ => draft.tagged_comment(text, lines)?,
            }
            commented |= !text.starts_with("CXRLE");
        } else if size.is_none() && is_header(&start) {
            size = Some(read_header(&lines.text()?, &mut draft, lines)?);
        } else if !start.is_empty() {
            started = true;
            let is_alive = |letter: u8| match letter {
                b'x' | b'y' => Ok(true),
                b'A'..=b'X' => draft
                    .is_alive((letter - b'A' + 1).into())
                    .map_err(|cause| format!("{cause} ({:?}; dead and live cells are b and o)", letter as char)),
                _ => Err(unexpected(&[letter])),
            };
            runs.feed(lines.bytes(), is_alive).map_err(|cause| lines.error(cause))?;
        }
    }
    if !started && size.is_some_and(|size| size != [0, 0]) {
        return Err(lines.error("no cells follow the header; the file seems to be cut short"));
    }
    if let Some([_, height]) = size.filter(|&[_, height]| !runs.ended && runs.y as u64 + 1 < height) {
        return Err(lines.error(format!(
            "the cells stop short of the header's {height} rows, with no final !; the file seems to be cut short"
        )));
    }
    let [x, y] = position.unwrap_or_else(|| {
        let grid = draft.pattern.rule.grid.map_or([0, 0], |grid| [grid.width.into(), grid.height.into()]);
        let fits = |size: u64, side: u64| size > 0 && (size <= side || side == u64::from(Grid::ENDLESS));
        let fitting = size.filter(|size| grid != [0, 0] && fits(size[0], grid[0]) && fits(size[1], grid[1]));
        fitting.unwrap_or(grid).map(|side| -BigInt::from(side / 2))
    });
    let cells = runs.finish().map_err(|cause| lines.error(cause))?;
    draft.finish(cells.moved(&x, &y), lines)
}

/// Reads `Pos=x,y Gen=n`, and returns the position.
fn read_extended(fields: &str, draft: &mut Draft, lines: &Lines) -> Result<Option<[BigInt; 2]>> {
    let fields: String = fields.split_whitespace().collect();
    let value = |key: &str| fields.split_once(key).map(|(_, rest)| rest.split(['P', 'G']).next().unwrap_or(rest));
    if let Some(generation) = value("Gen=") {
        draft.set_generation(generation, lines)?;
    }
    let Some(position) = value("Pos=") else { return Ok(None) };
    let pair = position.split_once(',').filter(|_| position.len() <= 2 * MAX_DIGITS + 8);
    let pair = pair.and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
    pair.map(Some).ok_or_else(|| lines.error(format!("\"{}\" is not a position such as Pos=-3,12", excerpt(position))))
}

/// Reads `x = 3, y = 2, rule = B3/S23`, and returns the size.
fn read_header(line: &str, draft: &mut Draft, lines: &Lines) -> Result<[u64; 2]> {
    let malformed =
        || lines.error(format!("\"{}\" is not a header such as x = 3, y = 3, rule = B3/S23", excerpt(line.trim())));
    let lower = line.to_ascii_lowercase();
    let (sizes, rule) = lower.find("rule").map_or((lower.as_str(), None), |at| (&lower[..at], Some(&line[at + 4..])));
    let sizes: String = sizes.split(|c: char| c.is_whitespace() || c == ',').collect();
    let (width, height) = sizes.strip_prefix("x=").and_then(|rest| rest.split_once("y=")).ok_or_else(malformed)?;
    if let Some(rule) = rule {
        draft.set_rule(rule.trim().strip_prefix('=').ok_or_else(malformed)?.trim_end_matches(','), lines)?;
    }
    Ok([width.parse().map_err(|_| malformed())?, height.parse().map_err(|_| malformed())?])
}

/// Writes RLE.
pub fn write(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    let (x, y, width, height) =
        pattern.bounds().map(|bounds| (bounds.x, bounds.y, bounds.width, bounds.height)).unwrap_or_default();
    if !pattern.generation.is_zero() {
        writeln!(out, "#CXRLE Pos={x},{y} Gen={}", pattern.generation)?;
    } else if !x.is_zero() || !y.is_zero() || pattern.rule.grid.is_some() {
        writeln!(out, "#CXRLE Pos={x},{y}")?;
    }
    write_tagged_comments(pattern, out)?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", pattern.rule)?;
    let mut line = Vec::new();
    let mut put = |count: u64, tag: u8| -> io::Result<()> {
        let start = line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..10 => line.push(b'0' + count as u8),
            _ => write!(line, "{count}")?,
        }
        line.push(tag);
        if line.len() > 70 {
            out.write_all(&line[..start])?;
            out.write_all(b"\n")?;
            line.drain(..start);
        }
        Ok(())
    };
    let (mut column, mut row) = (0, 0);
    try_for_each_run(&pattern.cells.normalized(), |x, y, length| {
        if y > row {
            put(y - row, b'$')?;
            (column, row) = (0, y);
        }
        put(x - column, b'b')?;
        column = x + length;
        put(length, b'o')
    })?;
    put(1, b'!')?;
    out.write_all(&line)?;
    out.write_all(b"\n")
}
