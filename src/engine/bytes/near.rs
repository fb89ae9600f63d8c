//! Rules that look one cell far. A window is one long row to them, and what they make of its margin is never used.

use std::sync::Arc;

use super::{CHUNK, Chunk, Window, decayed, lanes};
use crate::rule::{CENTRE, Rule, Tree};

/// A chunk of cells in the middle, and their neighbours in reading order.
pub type Block<'a> = [&'a Chunk; 9];
/// The place of the cells themselves in a block.
pub const MIDDLE: usize = 4;
/// The largest tree that is written out as one table, which still suits the cache.
const LARGEST_TABLE: usize = 1 << 20;

/// Steps a window chunk by chunk.
#[inline(always)]
pub fn sweep(Window { cells, stride, size, .. }: Window, out: &mut [u8], next: impl Fn(Block) -> Chunk) {
    let length = (size[1] * stride).next_multiple_of(CHUNK);
    for (out, start) in out[..length].as_chunks_mut().0.iter_mut().zip((0..).step_by(CHUNK)) {
        let row =
            |y: usize| -> &[u8; CHUNK + 2] { cells[start + y * stride..].first_chunk().expect("a window has slack") };
        let [above, middle, below] = [row(0), row(1), row(2)];
        *out = next([
            from(above, 0),
            from(above, 1),
            from(above, 2),
            from(middle, 0),
            from(middle, 1),
            from(middle, 2),
            from(below, 0),
            from(below, 1),
            from(below, 2),
        ]);
    }
}

#[inline(always)]
fn from(row: &[u8; CHUNK + 2], x: usize) -> &Chunk {
    row[x..].first_chunk().expect("a row has two more cells")
}

/// The highest state in a block.
#[inline(always)]
pub fn highest(block: Block) -> u8 {
    let mut all = [0; CHUNK];
    for cells in block {
        all = lanes(
            #[inline(always)]
            |lane| all[lane].max(cells[lane]),
        );
    }
    all.into_iter().fold(0, u8::max)
}

/// Whether cells live, by a two-state table.
pub struct Verdict {
    /// 1 for each place of a block that is a neighbour.
    pub neighbours: [u8; 9],
    /// If only the count matters: the totals that give life, where a live cell adds 16 to its own.
    totals: Option<Vec<u8>>,
    table: [u8; 512],
}

impl Verdict {
    /// Of a rule that has a table.
    pub fn new(rule: &Rule) -> Self {
        let totals = rule.counts().map(|[birth, survival]| {
            (0..32).filter(|total| (u32::from(survival) << 16 | u32::from(birth)) >> total & 1 == 1).collect()
        });
        let neighbours = std::array::from_fn(|place| u8::from(rule.neighbours & !CENTRE & 256 >> place != 0));
        Self { neighbours, totals, table: std::array::from_fn(|cells| rule.table.next(cells).into()) }
    }

    /// Whether only the count matters.
    pub fn counts(&self) -> bool {
        self.totals.is_some()
    }

    /// The verdict on one cell, from the bits of its neighbourhood.
    #[inline(always)]
    pub fn of_cell(&self, cells: usize) -> bool {
        self.table[cells % 512] != 0
    }

    /// 1 for each cell that lives next, and 0 for the others. `is_alive` judges a state.
    #[inline(always)]
    pub fn of(&self, block: Block, is_alive: impl Fn(u8) -> bool) -> Chunk {
        let Some(totals) = &self.totals else {
            let mut cells = [0u16; CHUNK];
            for states in block {
                for lane in 0..CHUNK {
                    cells[lane] = cells[lane] << 1 | u16::from(is_alive(states[lane]));
                }
            }
            return if cells == [0; CHUNK] {
                [0; CHUNK]
            } else {
                lanes(
                    #[inline(always)]
                    |lane| self.table[usize::from(cells[lane]) % 512],
                )
            };
        };
        let mut sums: Chunk = [0; CHUNK];
        for (place, states) in block.into_iter().enumerate() {
            let weight = if place == MIDDLE { 16 } else { self.neighbours[place] };
            sums = lanes(
                #[inline(always)]
                |lane| sums[lane].wrapping_add(if is_alive(states[lane]) { weight } else { 0 }),
            );
        }
        let mut lives = [0; CHUNK];
        for &total in totals {
            lives = lanes(
                #[inline(always)]
                |lane| if sums[lane] == total { 1 } else { lives[lane] },
            );
        }
        lives
    }
}

/// Generations, whose last state is given.
#[inline(always)]
pub fn decay(block: Block, verdict: &Verdict, last: u8) -> Chunk {
    let lives = verdict.of(
        block,
        #[inline(always)]
        |state| state == 1,
    );
    lanes(
        #[inline(always)]
        |lane| decayed(block[MIDDLE][lane], lives[lane], last),
    )
}

/// A rule tree, and if it is small enough, its answer for every neighbourhood.
pub struct Lookup {
    tree: Arc<Tree>,
    answers: Vec<u8>,
}

impl Lookup {
    /// Writes the tree out if it can.
    pub fn new(tree: &Arc<Tree>) -> Self {
        let (states, mut answers) = (usize::from(tree.states), Vec::new());
        if states.checked_pow(tree.inputs.len() as u32).is_some_and(|size| size <= LARGEST_TABLE) {
            let children = |node: u32| tree.branches[node as usize..][..states].iter().copied();
            let last_nodes = (1..tree.inputs.len())
                .fold(vec![tree.root()], |nodes, _| nodes.into_iter().flat_map(children).collect());
            last_nodes.into_iter().for_each(|node| answers.extend(children(node).map(|state| state as u8)));
        }
        Self { tree: tree.clone(), answers }
    }

    /// All the cells go down one level before any goes down the next, so that their loads overlap.
    #[inline(always)]
    pub fn next(&self, block: Block) -> Chunk {
        let Tree { states, inputs, branches } = &*self.tree;
        if highest(block) == 0 {
            return [0; CHUNK];
        }
        if self.answers.is_empty() {
            let mut nodes = [self.tree.root(); CHUNK];
            for &input in inputs {
                for (node, &state) in nodes.iter_mut().zip(block[input]) {
                    *node = branches[*node as usize + usize::from(state)];
                }
            }
            return lanes(
                #[inline(always)]
                |lane| nodes[lane] as u8,
            );
        }
        let mut indices = [0; CHUNK];
        for &input in inputs {
            for (index, &state) in indices.iter_mut().zip(block[input]) {
                *index = u32::wrapping_mul(*index, (*states).into()).wrapping_add(state.into());
            }
        }
        lanes(
            #[inline(always)]
            |lane| self.answers[indices[lane] as usize],
        )
    }
}
