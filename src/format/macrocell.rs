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

/// A line of the file. Up to level 3 it is a picture, a byte to a row; above, it has children.
#[derive(Clone, Copy, Default)]
struct Square {
    level: u32,
    children: Quad,
    picture: u64,
    has_parent: bool,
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
    let tree = Tree::grow(root.level.max(LEAF_LEVEL), others.len() as u32, split, |index| {
        let mut leaf = Leaf::EMPTY;
        paint(&squares, index, (0, 0), &mut leaf);
        leaf
    });
    draft.finish(Cells::new(tree, -&half, 1 - &half), lines)
}

fn paint(squares: &[Square], index: u32, (x, y): (usize, usize), leaf: &mut Leaf) {
    let square = &squares[index as usize];
    if square.level <= 3 {
        (0..8).for_each(|row| *leaf.row_mut(y + row) |= u32::from((square.picture >> (8 * row)) as u8) << x);
        return;
    }
    let half = 1 << (square.level - 1);
    for (quarter, &child) in square.children.iter().enumerate().filter(|&(_, &child)| child != 0) {
        paint(squares, child, (x + quarter % 2 * half, y + quarter / 2 * half), leaf);
    }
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
    Ok(Square { level: 3, picture, ..Square::default() })
}

fn read_node(line: &[u8], squares: &mut [Square], draft: &mut Draft) -> Result<Square, String> {
    let number = |word: &[u8]| word.iter().try_fold(0u32, |number, &byte| number.checked_mul(10)?.checked_add((byte as char).to_digit(10)?));
    let mut words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).map(number);
    let [Some(Some(level @ 1..)), Some(Some(nw)), Some(Some(ne)), Some(Some(sw)), Some(Some(se)), None] = array::from_fn(|_| words.next()) else {
        return Err("a node is five numbers: its level and its four children".into());
    };
    if level > MAX_LEVEL {
        return Err(format!("level {level} is past the limit of {MAX_LEVEL}"));
    }
    let mut square = Square { level, children: [nw, ne, sw, se], ..Square::default() };
    for (quarter, child) in square.children.into_iter().enumerate().filter(|&(_, child)| child != 0) {
        let picture = if level == 1 {
            draft.is_alive(child)?.into()
        } else {
            let below = squares.get_mut(child as usize).ok_or_else(|| format!("node {child} is used before it is defined"))?;
            if below.level != level - 1 {
                return Err(format!("node {child} has level {}, so it cannot be a child at level {level}", below.level));
            }
            below.has_parent = true;
            below.picture
        };
        if level <= 3 {
            square.picture |= picture << ((quarter % 2 + quarter / 2 * 8) << (level - 1));
        }
    }
    Ok(square)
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
    let mut eight = |leaf: &Leaf, x: usize, y: usize| pictures.intern((0..8).map(|row| u64::from((leaf.row(y + row) >> x) as u8) << (8 * row)).sum());
    let mut sixteen = |leaf: &Leaf, x: usize, y: usize| sixteens.intern(array::from_fn(|q| eight(leaf, x + q % 2 * 8, y + q / 2 * 8)));
    let leaves: Vec<Quad> = tree.leaves().iter().map(|leaf| array::from_fn(|q| sixteen(leaf, q % 2 * 16, q / 2 * 16))).collect();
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
