//! Any rule at all, compiled to a circuit of multiplexers: its smallest decision diagram.

use ahash::AHashMap;

use super::lanes::{Lanes, Words};
use super::wired::Gates;
use crate::rule::Table;

/// Vectors that pass through a gate together: enough to hide its decoding, few enough to stay in cache.
const BLOCK: usize = 4;

/// The values on a circuit's wires. Wire 0 is all dead and wire 1 all alive.
pub type Wires = [[Words; BLOCK]; 256];

/// `out` takes `set` where the layer's cell is alive, and `clear` elsewhere.
#[derive(Clone, Copy)]
pub struct Gate {
    pub(super) set: u8,
    pub(super) clear: u8,
    pub(super) out: u8,
}

/// Layers of gates, each switched by one cell of the neighbourhood.
pub struct Circuit {
    pub(super) layers: Vec<(usize, Vec<Gate>)>,
    pub(super) output: u8,
}

impl Circuit {
    /// Compiles a table, moving one cell at a time in the order of layers while that saves gates.
    pub fn new(table: &Table) -> Self {
        let mut order: Vec<usize> = (0..9).collect();
        let mut best = Self::in_order(table, &order);
        for cell in (0..9).chain(0..9) {
            for place in 0..9 {
                let mut tried = order.clone();
                tried.retain(|&other| other != cell);
                tried.insert(place, cell);
                let circuit = Self::in_order(table, &tried);
                if circuit.gates() < best.gates() {
                    (best, order) = (circuit, tried);
                }
            }
        }
        best
    }

    fn gates(&self) -> usize {
        self.layers.iter().map(|(_, gates)| gates.len()).sum()
    }

    /// A diagram of nine inputs has at most 141 gates, so a byte names a wire.
    fn in_order(table: &Table, order: &[usize]) -> Self {
        let mut neighbourhoods = vec![0];
        for cell in order {
            neighbourhoods.extend_from_within(..);
            let half = neighbourhoods.len() / 2;
            neighbourhoods[half..].iter_mut().for_each(|cells| *cells |= 1 << cell);
        }
        let mut wires: Vec<u8> = neighbourhoods.into_iter().map(|cells| u8::from(table.next(cells))).collect();
        let mut last_wire = 1;
        let mut layers = Vec::new();
        for &cell in order {
            let (mut gates, mut known) = (Vec::new(), AHashMap::new());
            let mut gate = |&[clear, set]: &[u8; 2]| {
                *known.entry([clear, set]).or_insert_with(|| {
                    last_wire += 1;
                    gates.push(Gate { set, clear, out: last_wire });
                    last_wire
                })
            };
            wires =
                wires.as_chunks().0.iter().map(|pair| if pair[0] == pair[1] { pair[0] } else { gate(pair) }).collect();
            layers.push((cell, gates));
        }
        layers.retain(|(_, gates)| !gates.is_empty());
        Self { layers, output: wires[0] }
    }

    /// Renumbers wires so that a spent one is written again, which keeps them all in the first cache.
    pub fn reusing_wires(mut self) -> Self {
        let mut readers = [0; 256];
        for gate in self.layers.iter().flat_map(|(_, gates)| gates) {
            readers[usize::from(gate.set)] += 1;
            readers[usize::from(gate.clear)] += 1;
        }
        let mut renamed: [u8; 256] = std::array::from_fn(|wire| wire as u8);
        let mut free: Vec<u8> = (2..=255).rev().collect();
        for gate in self.layers.iter_mut().flat_map(|(_, gates)| gates) {
            for input in [&mut gate.set, &mut gate.clear] {
                let old = usize::from(*input);
                *input = renamed[old];
                readers[old] -= 1;
                if readers[old] == 0 && old > 1 {
                    free.push(*input);
                }
            }
            renamed[usize::from(gate.out)] = free.pop().expect("there are more wires than gates");
            gate.out = renamed[usize::from(gate.out)];
        }
        self.output = renamed[usize::from(self.output)];
        self
    }
}

/// A circuit with room to run in.
pub struct Running<'a> {
    circuit: &'a Circuit,
    wires: &'a mut Wires,
}

impl<'a> Running<'a> {
    /// Sets up the constant wires.
    pub fn new(circuit: &'a Circuit, wires: &'a mut Wires) -> Self {
        wires[0] = [Words::splat(0); BLOCK];
        wires[1] = [Words::splat(!0); BLOCK];
        Self { circuit, wires }
    }

    /// `input(row, column, index)` is that cell of the 3×3 neighbourhood, for vector `index` of the block.
    #[inline(always)]
    fn evaluate<V: Lanes>(&mut self, input: impl Fn(usize, usize, usize) -> V) -> &[Words; BLOCK] {
        let wires = &mut *self.wires;
        for (cell, gates) in &self.circuit.layers {
            let (row, column) = (2 - cell / 3, 2 - cell % 3);
            let switch = [input(row, column, 0), input(row, column, 1), input(row, column, 2), input(row, column, 3)];
            for &Gate { set, clear, out } in gates {
                for (index, switch) in switch.iter().enumerate() {
                    let (set, clear) =
                        (V::load(&wires[usize::from(set)][index]), V::load(&wires[usize::from(clear)][index]));
                    wires[usize::from(out)][index] = switch.choose(set, clear).words();
                }
            }
        }
        &wires[usize::from(self.circuit.output)]
    }
}

impl Gates for Running<'_> {
    #[inline(always)]
    fn run<V: Lanes>(&mut self, lines: [&[Words]; 3], stride: usize, out: &mut [Words]) {
        let last = out.len() - 1;
        for (start, out) in (0..).step_by(BLOCK).zip(out.chunks_mut(BLOCK)) {
            let block = self.evaluate(
                #[inline(always)]
                |row, column, index| V::load(&lines[row][last.min(start + index) * stride + column]),
            );
            out.copy_from_slice(&block[..out.len()]);
        }
    }
}
