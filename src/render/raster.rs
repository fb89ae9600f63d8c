//! The shade of every dot in a view, found by walking only the part of the tree that is in it.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::dots::paint_leaf;
use crate::pattern::{Cells, LEAF_LEVEL, Quad, Tree, shade};

/// Rows are produced this many at a time, so that they are still in the cache when they are coloured.
const BAND: usize = 32;

/// Gives the shades of a view row by row: 0 for no life, 255 for a live cell.
pub struct Raster<'a> {
    tree: &'a Tree,
    shift: u32,
    /// The 2×2 nodes under the view, each 2^`span` dots wide.
    block: Quad,
    span: u32,
    /// The view's corner within those, in dots.
    left: usize,
    top: usize,
    width: usize,
    /// The shades of one band, from the band's own multiple of 32 columns on.
    band: Vec<u8>,
    stride: usize,
    /// The first row of that band, in the block.
    loaded: Option<usize>,
}

impl<'a> Raster<'a> {
    /// A view of `size` dots of 2^`shift` cells, from the dot `first` on.
    pub fn new(cells: &'a Cells, shift: u32, first: [BigInt; 2], (width, height): (usize, usize)) -> Self {
        let span = width.max(height).max(BAND).next_power_of_two().ilog2();
        let [x, y] = [&first[0] - (&cells.x >> shift), &first[1] - (&cells.y >> shift)];
        let block = cells.block_at(shift + span, &(&x << shift), &(&y << shift));
        let [left, top] = [x, y].map(|dot| (&dot - (&dot >> span << span)).to_usize().unwrap_or(0));
        let stride = (left % BAND + width).next_multiple_of(BAND);
        Self {
            tree: &cells.tree,
            shift,
            block,
            span,
            left,
            top,
            width,
            band: vec![0; stride * BAND],
            stride,
            loaded: None,
        }
    }

    /// The shades of one row of the view.
    pub fn row(&mut self, y: usize) -> &[u8] {
        let y = self.top + y;
        let band_top = y / BAND * BAND;
        if self.loaded != Some(band_top) {
            self.loaded = Some(band_top);
            self.band.fill(0);
            for (quarter, node) in self.block.into_iter().enumerate() {
                let (x, y) = ((quarter % 2) << self.span, (quarter / 2) << self.span);
                self.find(
                    node,
                    self.span,
                    x as isize - (self.left / BAND * BAND) as isize,
                    y as isize - band_top as isize,
                );
            }
        }
        &self.band[y % BAND * self.stride + self.left % BAND..][..self.width]
    }

    /// Goes down to the squares of 32 dots that are in the band. Those need no more clipping.
    fn find(&mut self, node: u32, span: u32, x: isize, y: isize) {
        let side = 1 << span;
        if node == 0 || x >= self.stride as isize || x + side <= 0 || y > 0 || y + side <= 0 {
            return;
        }
        if side == BAND as isize {
            return self.paint(node, span, x as usize);
        }
        for (quarter, child) in self.tree.children(self.shift + span, node).into_iter().enumerate() {
            self.find(child, span - 1, x + quarter as isize % 2 * side / 2, y + quarter as isize / 2 * side / 2);
        }
    }

    /// Paints a node of 2^`span` dots, from one place in the band on.
    fn paint(&mut self, node: u32, span: u32, at: usize) {
        let (level, stride) = (self.shift + span, self.stride);
        let tree = self.tree;
        if level == LEAF_LEVEL && span > 2 {
            paint_leaf(&tree.leaves()[node as usize], self.shift, &mut self.band[at..], stride);
        } else if level <= tree.level() && span <= 2 {
            let thumbnail = tree.thumbnails((level - LEAF_LEVEL) as usize)[node as usize];
            for part in 0..16 {
                let dot = &mut self.band[at + ((part / 4) >> (2 - span)) * stride + ((part % 4) >> (2 - span))];
                *dot = thumbnail[part / 4][part % 4].max(*dot);
            }
        } else if span == 0 {
            self.band[at] = shade(0.0);
        } else if span == 4 && level <= tree.level() && level >= LEAF_LEVEL + 2 {
            // Most of the work of a zoomed-out view: sixteen thumbnails, with no more tests.
            let (thumbnails, middle) =
                (tree.thumbnails((level - 2 - LEAF_LEVEL) as usize), &tree.levels()[(level - 2 - LEAF_LEVEL) as usize]);
            let quads = tree.children(level, node).map(|child| middle[child as usize]);
            for y in 0..4 {
                let parts: [_; 4] =
                    std::array::from_fn(|x| thumbnails[quads[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2] as usize]);
                for row in 0..4 {
                    let shades = parts.map(|part| part[row]);
                    self.band[at + (y * 4 + row) * stride..][..16].copy_from_slice(shades.as_flattened());
                }
            }
        } else {
            for (quarter, child) in tree.children(level, node).into_iter().enumerate().filter(|&(_, child)| child != 0)
            {
                self.paint(child, span - 1, at + ((quarter % 2 + quarter / 2 * stride) << (span - 1)));
            }
        }
    }
}
