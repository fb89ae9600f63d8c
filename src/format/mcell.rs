//! The files of Mirek's Cellebration.

use num_bigint::BigInt;

use super::draft::Draft;
use super::lines::Lines;
use super::runs::Runs;
use crate::error::{Fault, Result, excerpt};
use crate::pattern::Pattern;
use crate::rule::{Edges, Grid};

/// Reads an MCell file.
pub fn read(lines: &mut Lines) -> Result<Pattern> {
    let (mut draft, mut runs) = (Draft::default(), Runs::default());
    let (mut board, mut edges) = (None, Edges::Dead);
    while lines.advance()? {
        let text = lines.text()?;
        let (key, value) = text.trim().split_once([' ', '\t']).unwrap_or((text.trim(), ""));
        let refuse = |fault: fn(String) -> Fault| lines.error(fault(excerpt(text.trim())));
        match (key.to_ascii_uppercase().as_str(), value.trim()) {
            ("#GAME", game) if !game.eq_ignore_ascii_case("life") => {
                return Err(refuse(|text| Fault::OtherGame { text }));
            }
            ("#RULE", rule) => draft.set_rule(rule, lines)?,
            ("#BOARD", size) => {
                board = Some(Grid::parse_size(size).ok_or_else(|| refuse(|text| Fault::NotABoard { text }))?)
            }
            ("#WRAP", "0") => edges = Edges::Dead,
            ("#WRAP", "1") => edges = Edges::Torus,
            ("#WRAP", _) => return Err(refuse(|text| Fault::NotAWrap { text })),
            ("#D", _) => draft.labelled_comment(value, lines)?,
            ("#L", cells) => {
                // In a two-state game the states past 1 only colour a live cell by its age.
                let is_alive = |letter: u8, _| {
                    if letter.is_ascii_uppercase() { Ok(true) } else { Err(Fault::NotACell { sign: letter as char }) }
                };
                runs.feed(cells.replace(|c| ('a'..='j').contains(&c), "").as_bytes(), is_alive)
                    .map_err(|cause| lines.error(cause))?;
            }
            (key, _) if key.is_empty() || key.starts_with('#') => {}
            _ => return Err(refuse(|text| Fault::NotMcell { text })),
        }
    }
    let mut cells = runs.finish().map_err(|cause| lines.error(cause))?;
    if let Some((width, height)) = board {
        draft.pattern.rule.grid = Some(Grid { width, height, edges });
        draft.pattern.names_rule = true;
        if let Some(bounds) = cells.bounds() {
            let start = |side: u32, taken: BigInt| (BigInt::from(side) + 1 - taken) / 2 - side / 2;
            cells = cells.moved(
                &(start(width, bounds.width.into()) - bounds.x),
                &(start(height, bounds.height.into()) - bounds.y),
            );
        }
    }
    draft.finish(cells, lines)
}
