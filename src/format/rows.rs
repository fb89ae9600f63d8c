//! What the writers share: cells in reading order, and comments as lines.

use std::io::{self, Write};

use crate::pattern::{Cells, LEAF_SIDE, Pattern};

/// Golly takes what follows 20,000 bytes of a comment line for cells.
const LONGEST_COMMENT: usize = 4000;

/// Visits each horizontal run of live cells in reading order: x, y and length, from the tree's corner.
pub fn try_for_each_run(cells: &Cells, mut visit: impl FnMut(u64, u64, u64) -> io::Result<()>) -> io::Result<()> {
    cells.try_for_each_band(|top, leaves| {
        for row in 0..LEAF_SIDE {
            let (mut start, mut end) = (0, 0);
            for &(left, leaf) in leaves {
                let mut word = u64::from(leaf.row(row));
                while word != 0 {
                    let first = word.trailing_zeros();
                    let length = (word >> first).trailing_ones();
                    word &= !0 << (first + length);
                    let x = left + u64::from(first);
                    if x != end {
                        if end > start {
                            visit(start, top + row as u64, end - start)?;
                        }
                        start = x;
                    }
                    end = x + u64::from(length);
                }
            }
            if end > start {
                visit(start, top + row as u64, end - start)?;
            }
        }
        Ok(())
    })
}

/// Writes the name, the author and each comment after its prefix.
pub fn write_comments(pattern: &Pattern, [name, author, comment]: [&str; 3], out: &mut dyn Write) -> io::Result<()> {
    let named = [(name, &pattern.name), (author, &pattern.author)]
        .into_iter()
        .filter_map(|(prefix, text)| Some((prefix, text.as_ref()?)));
    for (mut prefix, text) in named.chain(pattern.comments.iter().map(|text| (comment, text))) {
        let mut rest = crate::error::printable(text);
        loop {
            let tail = rest.split_off(rest.floor_char_boundary(LONGEST_COMMENT));
            writeln!(out, "{}", format!("{prefix}{rest}").trim_end())?;
            if tail.is_empty() {
                break;
            }
            (prefix, rest) = (comment, tail);
        }
    }
    Ok(())
}

/// [`write_comments`] for RLE and macrocell.
pub fn write_tagged_comments(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    write_comments(pattern, ["#N ", "#O ", "#C "], out)
}
