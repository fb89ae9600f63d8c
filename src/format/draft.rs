//! A pattern while its file is being read: what every reader collects besides the cells.

use num_bigint::BigUint;

use super::lines::Lines;
use crate::error::{Fault, Result, printable};
use crate::number::parse_count;
use crate::pattern::{Canvas, Cells, Pattern};
use crate::rule::Rule;

/// The most bytes of comments.
pub const MAX_COMMENTS: usize = 8 << 20;
/// What a line counts for beside its text.
pub const LINE_OVERHEAD: usize = 32;
/// The most 32×32 blocks with a live cell in a flat file.
pub const MAX_TILES: usize = 1 << 22;
/// The same, in one band of 32 rows, or in a format whose cells come in any order.
pub const MAX_OPEN_TILES: usize = 1 << 20;
/// The largest coordinate in a flat file.
pub const MAX_COORDINATE: i64 = 1 << 60;

/// Everything but the cells.
#[derive(Default)]
pub struct Draft {
    /// The name, rule, generation and comments so far.
    pub pattern: Pattern,
    /// Whether the rule is LifeHistory, or another with its states.
    history: bool,
    rule_line: u64,
    comment_bytes: usize,
}

impl Draft {
    /// Takes the rule on the current line.
    pub fn set_rule(&mut self, text: &str, lines: &Lines) -> Result<()> {
        self.pattern.rule = text.parse().map_err(|error| lines.error(error))?;
        self.pattern.names_rule = true;
        self.history = text.split(':').next().is_some_and(|rule| rule.trim().to_ascii_lowercase().ends_with("history"));
        self.rule_line = lines.number();
        Ok(())
    }

    /// Takes the generation on the current line.
    pub fn set_generation(&mut self, text: &str, lines: &Lines) -> Result<()> {
        let generation: BigUint = parse_count(text.trim())
            .map_err(|error| lines.error(Fault::InGeneration { fault: Box::new(error.into()) }))?;
        self.pattern.generation = generation;
        Ok(())
    }

    /// Takes a line of RLE or macrocell that starts with `#`, given without it.
    pub fn tagged_comment(&mut self, line: &str, lines: &Lines) -> Result<()> {
        let (tag, text) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        match tag {
            "N" if self.pattern.name.is_none() && !text.is_empty() => self.pattern.name = Some(printable(text.trim())),
            "O" if self.pattern.author.is_none() && !text.is_empty() => {
                self.pattern.author = Some(printable(text.trim()))
            }
            "C" | "c" | "D" | "N" | "O" | "" => self.comment(text, lines)?,
            _ => self.comment(line, lines)?,
        }
        Ok(())
    }

    /// Takes what follows `#R` or `#r` if it is a rule, with or without a space before it. False if it is a comment.
    pub fn tagged_rule(&mut self, text: &str, lines: &Lines) -> Result<bool> {
        // A rule that vivant cannot run is an error, and must not pass for a comment such as "#Rakes".
        let is_one_word = !text.trim().contains(char::is_whitespace);
        let is_rule = text.parse::<Rule>().is_ok()
            || (is_one_word && text.contains('/') && text.contains(|c: char| c.is_ascii_digit()));
        if is_rule { self.set_rule(text, lines).map(|()| true) } else { Ok(false) }
    }

    /// Takes a line that follows the cells. Such text is no reason to refuse them.
    pub fn afterword(&mut self, text: &str, lines: &Lines) {
        let kept = match text.trim() {
            "" | "```" => Ok(()),
            text if text.starts_with('#') => self.tagged_comment(&text[1..], lines),
            text => self.comment(text, lines),
        };
        if kept.is_err() {
            self.warn(Fault::LongAfterword);
        }
    }

    /// Adds a warning, once.
    pub fn warn(&mut self, warning: Fault) {
        if !self.pattern.warnings.contains(&warning) {
            self.pattern.warnings.push(warning);
        }
    }

    /// Takes a comment of a format in which `Name:` and `Author:` introduce those.
    pub fn labelled_comment(&mut self, text: &str, lines: &Lines) -> Result<()> {
        match text.trim().split_once(':') {
            Some(("Name", name)) if self.pattern.name.is_none() => self.pattern.name = Some(printable(name.trim())),
            Some(("Author", author)) if self.pattern.author.is_none() => {
                self.pattern.author = Some(printable(author.trim()))
            }
            _ => self.comment(text.strip_prefix(' ').unwrap_or(text), lines)?,
        }
        Ok(())
    }

    fn comment(&mut self, text: &str, lines: &Lines) -> Result<()> {
        self.comment_bytes += text.len() + LINE_OVERHEAD;
        if self.comment_bytes > MAX_COMMENTS {
            return Err(lines.error(TOO_MANY_COMMENTS));
        }
        std::sync::Arc::make_mut(&mut self.pattern.comments).push(printable(text.trim_end()));
        Ok(())
    }

    /// Whether a cell in this state is alive, if the rule has such a state.
    pub fn is_alive(&mut self, state: u32) -> Result<bool, Fault> {
        if state == 6 && self.history {
            self.warn(Fault::Walls);
        }
        if state > if self.history { 6 } else { 1 } {
            return Err(Fault::NoSuchState { state });
        }
        self.pattern.had_states |= state > 1;
        Ok(state % 2 == 1)
    }

    /// The pattern, if its cells are on the grid that its rule names.
    pub fn finish(mut self, cells: Cells, lines: &Lines) -> Result<Pattern> {
        self.pattern.cells = cells;
        self.pattern.check_fit().map_err(|cause| lines.error_at(self.rule_line, cause))?;
        Ok(self.pattern)
    }
}

/// Why comments past [`MAX_COMMENTS`] are refused.
pub const TOO_MANY_COMMENTS: Fault = Fault::LongComments { mebibytes: MAX_COMMENTS >> 20 };

/// Refuses a canvas that would be past the limits with `more` cells in a row.
#[inline]
pub fn check_size(canvas: &Canvas, more: i64) -> Result<(), Fault> {
    let ((open, all), more) = (canvas.tiles(), (more / 32) as usize);
    if open.saturating_add(more) > MAX_OPEN_TILES || all + more > MAX_TILES {
        return Err(Fault::LargeFlatFile);
    }
    Ok(())
}
