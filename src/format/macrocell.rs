//! Golly's macrocell format: a quadtree with 8×8 leaves, children before parents.

use std::array;
use std::io::{self, Write};

use num_bigint::BigInt;
use num_traits::Zero;

use super::draft::Draft;
use super::lines::Lines;
use super::rows::write_tagged_comments;
use super::runs::unexpected;
use crate::error::Result;
use crate::pattern::{Cells, Interner, LEAF_LEVEL, Leaf, Pattern, Quad, Tree, level_for};

/// The highest level: enough for whatever the longest generation count can make.
pub const MAX_LEVEL: u32 = 400_000;

/// A line of the file.
#[derive(Clone, Copy, Default)]
struct Square {
    level: u32,
    /// Up to level 3, the first two words are a picture, a byte to a row.
    children: Quad,
    has_parent: bool,
}

impl Square {
    fn with_picture(level: u32, picture: u64) -> Self {
        Self { level, children: [picture as u32, (picture >> 32) as u32, 0, 0], has_parent: false }
    }

    fn picture(&self) -> u64 {
        u64::from(self.children[0]) | u64::from(self.children[1]) << 32
    }
}

/// Reads a macrocell file.
pub fn read(lines: &mut Lines) -> Result<Pattern> {
    let mut draft = Draft::default();
    let mut squares = vec![Square::default()];
    while lines.advance()? {
        let square = match lines.bytes() {
            [] | [b'[', b'M', b'2', b']', ..] => continue,
            [b'#', ..] => {
                let text = lines.text()?;
                match text.trim()[1..].split_once([' ', '\t']) {
                    Some(("R", rule)) => draft.set_rule(rule, lines)?,
                    Some(("G", generation)) => draft.set_generation(generation, lines)?,
                    Some(("FRAMES", _)) => return Err(lines.error("timelines are not supported; save a single frame")),
                    _ => draft.tagged_comment(&text.trim()[1..], lines)?,
                }
                continue;
            }
            line @ [b'.' | b'*' | b'$', ..] => read_leaf(line),
            line => read_node(line, &mut squares, &mut draft),
        };
        squares.push(square.map_err(|cause| lines.error(cause))?);
    }
    let (root, others) = squares.split_last().unwrap_or((&squares[0], &[]));
    if others.iter().skip(1).any(|square| !square.has_parent && square.level >= root.level) {
        return Err(lines.error("the last node does not hold the others; the file seems to be cut short"));
    }
    let half = BigInt::from(1) << root.level >> 1;
    let split = |_, index: u32| squares[index as usize].children.map(|child| (child != 0).then_some(child));
    let tree = Tree::grow(root.level.max(LEAF_LEVEL), others.len() as u32, split, |index| paint(&squares, index));
    draft.finish(Cells::new(tree, -&half, 1 - &half), lines)
}

/// The leaf with a square of level 5 or less in its corner.
fn paint(squares: &[Square], index: u32) -> Leaf {
    let quarter = |index: u32, level: u32, quarter: usize| match &squares[index as usize] {
        square if square.level == level => square.children[quarter],
        _ if quarter == 0 => index,
        _ => 0,
    };
    let pictures: [[u8; 8]; 16] = array::from_fn(|at| {
        let (x, y) = (at % 4, at / 4);
        let sixteen = quarter(index, 5, y / 2 * 2 + x / 2);
        squares[quarter(sixteen, 4, y % 2 * 2 + x % 2) as usize].picture().to_le_bytes()
    });
    Leaf::from_rows(|y| u32::from_le_bytes(array::from_fn(|x| pictures[y / 8 * 4 + x][y % 8])))
}

fn read_leaf(line: &[u8]) -> Result<Square, String> {
    let (mut x, mut y, mut picture) = (0, 0, 0);
    for (at, &byte) in line.iter().enumerate() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' => x += 1,
            b'*' if x < 8 && y < 8 => (picture, x) = (picture | 1 << (8 * y + x), x + 1),
            b'*' => return Err("a leaf is larger than 8x8".into()),
            _ => return Err(unexpected(&line[at..])),
        }
    }
    Ok(Square::with_picture(3, picture))
}

fn read_node(line: &[u8], squares: &mut [Square], draft: &mut Draft) -> Result<Square, String> {
    const MALFORMED: &str = "a node is five numbers: its level and its four children";
    let (mut numbers, mut count, mut in_number) = ([0u32; 5], 0, false);
    for &byte in line {
        if byte.is_ascii_digit() {
            count += usize::from(!in_number);
            let number = numbers.get_mut(count - 1).ok_or(MALFORMED)?;
            *number = number.saturating_mul(10).saturating_add((byte - b'0').into());
        } else if !byte.is_ascii_whitespace() {
            return Err(MALFORMED.into());
        }
        in_number = byte.is_ascii_digit();
    }
    let (5, [level @ (1..), children @ ..]) = (count, numbers) else { return Err(MALFORMED.into()) };
    if level > MAX_LEVEL {
        return Err(format!("level {level} is past the limit of {MAX_LEVEL}"));
    }
    let mut whole = 0;
    for (quarter, child) in children.into_iter().enumerate().filter(|&(_, child)| child != 0) {
        let picture = if level == 1 {
            draft.is_alive(child)?.into()
        } else {
            let below =
                squares.get_mut(child as usize).ok_or_else(|| format!("node {child} is used before it is defined"))?;
            if below.level != level - 1 {
                return Err(format!(
                    "node {child} has level {}, so it cannot be a child at level {level}",
                    below.level
                ));
            }
            below.has_parent = true;
            below.picture()
        };
        if level <= 3 {
            whole |= picture << ((quarter % 2 + quarter / 2 * 8) << (level - 1));
        }
    }
    Ok(if level <= 3 { Square::with_picture(level, whole) } else { Square { level, children, has_parent: false } })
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
    let tree = pattern.cells.reframed(&-&half, &(1 - &half), level).tree;

    let (mut pictures, mut sixteens) = (Interner::new(0u64), Interner::<Quad>::new([0; 4]));
    let mut eight = |leaf: &Leaf, x: usize, y: usize| {
        pictures.intern((0..8).map(|row| u64::from((leaf.row(y + row) >> x) as u8) << (8 * row)).sum())
    };
    let mut sixteen = |leaf: &Leaf, x: usize, y: usize| {
        sixteens.intern(array::from_fn(|q| eight(leaf, x + q % 2 * 8, y + q / 2 * 8)))
    };
    let leaves: Vec<Quad> =
        tree.leaves().iter().map(|leaf| array::from_fn(|q| sixteen(leaf, q % 2 * 16, q / 2 * 16))).collect();
    let pictures = pictures.finish();
    for picture in &pictures[1..] {
        let rows = picture.to_le_bytes();
        for row in &rows[..8 - picture.leading_zeros() as usize / 8] {
            let mut text = array::from_fn::<u8, 9, _>(|x| if u16::from(*row) >> x & 1 == 1 { b'*' } else { b'.' });
            let length = 8 - row.leading_zeros() as usize;
            text[length] = b'$';
            out.write_all(&text[..=length])?;
        }
        out.write_all(b"\n")?;
    }
    // Lines are numbered through the whole file, and each level follows the one below.
    let (mut before, mut written) = (0, pictures.len() - 1);
    for (nodes, level) in [&sixteens.finish(), &leaves].into_iter().chain(tree.levels()).zip(4..) {
        for quad in &nodes[1..] {
            let [nw, ne, sw, se] = quad.map(|child| if child == 0 { 0 } else { before + child as usize });
            writeln!(out, "{level} {nw} {ne} {sw} {se}")?;
        }
        (before, written) = (written, written + nodes.len() - 1);
    }
    Ok(())
}
