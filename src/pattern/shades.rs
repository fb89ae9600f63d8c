//! A 4×4 thumbnail of every node, so that a zoomed-out view visits one node for 16 pixels.

use std::array;

use super::leaf::Leaf;
use super::tree::Tree;

/// How full each sixteenth of a square is, row by row. See [`shade`].
pub type Thumbnail = [[u8; 4]; 4];

/// The thumbnails of a tree by level, leaves first.
#[derive(Debug)]
pub struct Shades(Vec<Vec<Thumbnail>>);

/// The shade of a square that holds some life: from faint but visible, to 255 when half full.
///
/// The fourth root spreads out the low densities at which large patterns live.
pub fn shade(density: f32) -> u8 {
    (96.0 + 159.0 * (2.0 * density).sqrt().sqrt()) as u8
}

impl Tree {
    /// The thumbnails of one level's nodes, by index. They are computed on first use.
    pub fn thumbnails(&self, height_above_leaves: usize) -> &[Thumbnail] {
        &self.shades.get_or_init(|| Shades::of(self)).0[height_above_leaves]
    }
}

impl Shades {
    fn of(tree: &Tree) -> Self {
        let shade_of = |density: f32| if density == 0.0 { 0 } else { shade(density) };
        // A density never rounds down to zero, or a lone glider would vanish.
        let mean = |parts: [f32; 4]| match parts.iter().sum::<f32>() {
            0.0 => 0.0,
            sum => (sum / 4.0).max(1e-30),
        };
        let by_count: [u8; 65] = array::from_fn(|count| shade_of(count as f32 / 64.0));
        let mut thumbnails = Vec::with_capacity(tree.leaves.len());
        // For each node of the current level: its density, and the shades of its quarters.
        let mut summaries: Vec<(f32, [u8; 4])> = Vec::with_capacity(tree.leaves.len());
        let summary = |quarters: [f32; 4]| (mean(quarters), quarters.map(shade_of));
        for leaf in &tree.leaves {
            let counts = sixteenths(leaf);
            thumbnails.push(counts.map(|row| row.map(|count| by_count[usize::from(count)])));
            let quarter = |q: usize| {
                (0..4).map(|i| u32::from(counts[q / 2 * 2 + i / 2][q % 2 * 2 + i % 2])).sum::<u32>() as f32 / 256.0
            };
            summaries.push(summary(array::from_fn(quarter)));
        }
        let mut levels = vec![thumbnails];
        for nodes in &tree.levels {
            let (thumbnails, above) = nodes
                .iter()
                .map(|quad| {
                    let parts = quad.map(|child| summaries[child as usize]);
                    let thumbnail: Thumbnail =
                        array::from_fn(|y| array::from_fn(|x| parts[y / 2 * 2 + x / 2].1[y % 2 * 2 + x % 2]));
                    (thumbnail, summary(parts.map(|part| part.0)))
                })
                .unzip();
            levels.push(thumbnails);
            summaries = above;
        }
        Self(levels)
    }
}

/// The population of each 8×8 part of a leaf.
fn sixteenths(leaf: &Leaf) -> [[u8; 4]; 4] {
    let by_byte = |row: u32| {
        let pairs = row - (row >> 1 & 0x5555_5555);
        let fours = (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333);
        (fours + (fours >> 4)) & 0x0f0f_0f0f
    };
    array::from_fn(|band| (0..8).map(|y| by_byte(leaf.row(band * 8 + y))).sum::<u32>().to_le_bytes())
}
