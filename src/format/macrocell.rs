//! Golly's macrocell format: a quadtree with 8×8 leaves, children before parents.

use std::array;
use std::io::{self, Write};

use ahash::AHashMap;
use num_bigint::BigInt;
use num_traits::Zero;

use super::draft::Draft;
use super::lines::Lines;
use super::rows::write_tagged_comments;
use super::runs::first_sign;
use crate::control::foresee_entry;
use crate::error::{Fault, Result};
use crate::number::parse_count;
use crate::pattern::walk::{Square, fold_nodes};
use crate::pattern::{Cells, LEAF_LEVEL, Leaf, Node, Pattern, level_for};

/// The highest level: enough for whatever the longest generation count can make.
pub const MAX_LEVEL: u32 = 400_000;

/// A line of the file.
#[derive(Default)]
struct Line {
    level: u32,
    has_parent: bool,
    content: Content,
}

/// The cells of a square. A picture is 8×8 cells, a byte to a row.
enum Content {
    /// Up to level 3.
    Picture(u64),
    /// At level 4: the numbers of four lines.
    Pictures([u32; 4]),
    /// From the level of vivant's own leaves on.
    Node(Node),
}

impl Default for Content {
    fn default() -> Self {
        Self::Node(Node::EMPTY)
    }
}

impl Line {
    fn picture(&self) -> u64 {
        if let Content::Picture(picture) = self.content { picture } else { 0 }
    }

    /// The four pictures of the 16×16 square that has this one in its corner.
    fn pictures(&self, squares: &[Self]) -> [u64; 4] {
        match self.content {
            Content::Pictures(quarters) => quarters.map(|quarter| squares[quarter as usize].picture()),
            _ => [self.picture(), 0, 0, 0],
        }
    }

    fn node(&self, squares: &[Self]) -> Node {
        match &self.content {
            Content::Node(node) => node.clone(),
            _ => paint([self.pictures(squares), [0; 4], [0; 4], [0; 4]]),
        }
    }
}

/// Reads a macrocell file.
pub fn read(lines: &mut Lines) -> Result<Pattern> {
    let mut draft = Draft::default();
    let mut squares = vec![Line::default()];
    while lines.advance()? {
        let square = match lines.bytes() {
            [] | [b'[', b'M', b'2', b']', ..] => continue,
            [b'#', ..] => {
                let text = lines.text()?;
                let text = &text.trim()[1..];
                let (is_spaced, is_number) =
                    (|rest: &str| rest.starts_with([' ', '\t']), |rest: &str| parse_count(rest).is_ok());
                match text.split_at_checked(1) {
                    Some(("R", rule)) if is_spaced(rule) => draft.set_rule(rule, lines)?,
                    Some(("R" | "r", rule)) if draft.tagged_rule(rule, lines)? => {}
                    Some(("G", generation)) if is_spaced(generation) || is_number(generation) => {
                        draft.set_generation(generation, lines)?
                    }
                    _ if text.starts_with("FRAMES ") => return Err(lines.error(Fault::Timeline)),
                    _ => draft.tagged_comment(text, lines)?,
                }
                continue;
            }
            line @ [b'.' | b'*' | b'$', ..] => read_leaf(line),
            line => read_node(line, &mut squares, &mut draft),
        };
        squares.push(square.map_err(|cause| lines.error(cause))?);
    }
    let (root, others) = squares.split_last().unwrap_or((&squares[0], &[]));
    match others.iter().skip(1).filter(|square| !square.has_parent).map(|square| square.level).max() {
        Some(level) if level >= root.level => return Err(lines.error(Fault::LooseNodes.cut_short())),
        Some(_) => draft.warn(Fault::LooseNodes.cut_short()),
        None => {}
    }
    let half = BigInt::from(1) << root.level >> 1;
    draft.finish(Cells::new(root.node(&squares), root.level.max(LEAF_LEVEL), -&half, 1 - &half), lines)
}

/// The leaf of four quarters, each of four pictures.
fn paint(quarters: [[u64; 4]; 4]) -> Node {
    let mut leaf = Leaf::EMPTY;
    for (quarter, pictures) in quarters.iter().enumerate() {
        for (part, picture) in pictures.iter().enumerate().filter(|&(_, &picture)| picture != 0) {
            let (x, y) = (quarter % 2 * 16 + part % 2 * 8, quarter / 2 * 16 + part / 2 * 8);
            for (row, cells) in picture.to_le_bytes().into_iter().enumerate() {
                *leaf.row_mut(y + row) |= u32::from(cells) << x;
            }
        }
    }
    Node::of_leaf(&leaf)
}

fn read_leaf(line: &[u8]) -> Result<Line, Fault> {
    let (mut x, mut y, mut picture) = (0, 0, 0);
    for (at, &byte) in line.iter().enumerate() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' => x += 1,
            b'*' if x < 8 && y < 8 => (picture, x) = (picture | 1 << (8 * y + x), x + 1),
            b'*' => return Err(Fault::LargeLeaf),
            _ => return Err(Fault::NotACell { sign: first_sign(&line[at..]) }),
        }
    }
    Ok(Line { level: 3, has_parent: false, content: Content::Picture(picture) })
}

fn read_node(line: &[u8], squares: &mut [Line], draft: &mut Draft) -> Result<Line, Fault> {
    let (mut numbers, mut rest) = ([0u32; 5], line);
    for number in &mut numbers {
        let (mut value, length) = (0u64, rest.len());
        while let [digit @ b'0'..=b'9', more @ ..] = rest {
            (value, rest) = ((value * 10 + u64::from(digit - b'0')).min(u32::MAX.into()), more);
        }
        if rest.len() == length {
            return Err(Fault::MalformedNode);
        }
        (*number, rest) = (value as u32, rest.trim_ascii_start());
    }
    let ([], [level @ (1..), children @ ..]) = (rest, numbers) else { return Err(Fault::MalformedNode) };
    if level > MAX_LEVEL {
        return Err(Fault::HighLevel { level, most: MAX_LEVEL });
    }
    let mut whole = 0;
    for (quarter, child) in children.into_iter().enumerate().filter(|&(_, child)| child != 0) {
        let picture = if level == 1 {
            draft.is_alive(child)?.into()
        } else {
            let Some(below) = squares.get_mut(child as usize) else { return Err(Fault::UndefinedNode { node: child }) };
            if below.level != level - 1 {
                return Err(Fault::WrongLevel { node: child, level: below.level, parent: level });
            }
            below.has_parent = true;
            below.picture()
        };
        if level <= 3 {
            whole |= picture << ((quarter % 2 + quarter / 2 * 8) << (level - 1));
        }
    }
    let quarters = || children.map(|child| &squares[child as usize]);
    let content = match level {
        ..=3 => Content::Picture(whole),
        4 => Content::Pictures(children),
        LEAF_LEVEL => Content::Node(paint(quarters().map(|quarter| quarter.pictures(squares)))),
        _ => Content::Node(Node::join(level, quarters().map(|quarter| quarter.node(squares)))),
    };
    Ok(Line { level, has_parent: false, content })
}

/// Writes a macrocell file.
pub fn write(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "[M2] (vivant)\n#R {}", pattern.rule)?;
    if !pattern.generation.is_zero() {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    write_tagged_comments(pattern, out)?;
    let Some(bounds) = pattern.bounds() else { return Ok(()) };
    // The root's south-east quarter starts at (0, 1).
    let reaches = [-&bounds.x, bounds.right(), 1 - &bounds.y, bounds.bottom() - 1];
    let level = level_for(reaches.into_iter().max().unwrap_or_default().magnitude()) + 1;
    let half = BigInt::from(1) << (level - 1);
    let root = pattern.cells.reframed(&-&half, &(1 - &half), level).root;
    let mut writer = Writer { out, numbers: AHashMap::new(), outcome: Ok(()) };
    fold_nodes(
        level,
        &root,
        |_, node| node.is_empty().then_some(0),
        |square| match square {
            Square::Leaf(node) => writer.part(node.leaf(), LEAF_LEVEL, 0, 0),
            Square::Branch(level, quarters) => writer.line(level, quarters.map(|&number| number)),
        },
    );
    writer.outcome
}

/// Gives each distinct square a line, after those of its quarters.
struct Writer<'a> {
    out: &'a mut dyn Write,
    /// By level and quarters. At level 3, the first two words are a picture.
    numbers: AHashMap<(u32, [u32; 4]), u32>,
    outcome: io::Result<()>,
}

impl Writer<'_> {
    /// The number of the square of this level at (`x`, `y`) in a leaf.
    fn part(&mut self, leaf: &Leaf, level: u32, x: usize, y: usize) -> u32 {
        let half = 1 << (level - 1);
        let words = if level == 3 {
            let rows = |top: usize| u32::from_le_bytes(array::from_fn(|row| (leaf.row(top + row) >> x) as u8));
            [rows(y), rows(y + 4), 0, 0]
        } else {
            array::from_fn(|quarter| self.part(leaf, level - 1, x + quarter % 2 * half, y + quarter / 2 * half))
        };
        self.line(level, words)
    }

    fn line(&mut self, level: u32, words @ [nw, ne, sw, se]: [u32; 4]) -> u32 {
        if words == [0; 4] || self.outcome.is_err() {
            return 0;
        }
        foresee_entry::<((u32, [u32; 4]), u32)>(self.numbers.len(), self.numbers.capacity());
        let next = self.numbers.len() as u32 + 1;
        *self.numbers.entry((level, words)).or_insert_with(|| {
            self.outcome = match level {
                3 => write_picture(u64::from(nw) | u64::from(ne) << 32, self.out),
                _ => writeln!(self.out, "{level} {nw} {ne} {sw} {se}"),
            };
            next
        })
    }
}

fn write_picture(picture: u64, out: &mut dyn Write) -> io::Result<()> {
    for row in &picture.to_le_bytes()[..8 - picture.leading_zeros() as usize / 8] {
        let mut text = array::from_fn::<u8, 9, _>(|x| if u16::from(*row) >> x & 1 == 1 { b'*' } else { b'.' });
        let length = 8 - row.leading_zeros() as usize;
        text[length] = b'$';
        out.write_all(&text[..=length])?;
    }
    out.write_all(b"\n")
}
