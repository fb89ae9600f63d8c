//! Any rule at all, compiled to a circuit of multiplexers: its smallest decision diagram.

use super::lanes::{LANES, Lanes, Words};
use super::wired::Gates;
use crate::rule::Table;

/// The values on a circuit's wires. Wire 0 is all dead and wire 1 all alive.
pub type Wires = [Words; 256];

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
            let mut gates: Vec<Gate> = Vec::new();
            let mut gate = |&[clear, set]: &[u8; 2]| {
                let known = gates.iter().find(|gate| (gate.clear, gate.set) == (clear, set)).map(|gate| gate.out);
                known.unwrap_or_else(|| {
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
        (wires[0], wires[1]) = (Words([0; LANES]), Words([!0; LANES]));
        Self { circuit, wires }
    }
}

impl Gates for Running<'_> {
    /// A vector at a time: it is four registers of NEON or SSE2, which hide the decoding of a gate.
    #[inline(always)]
    fn run<V: Lanes>(&mut self, lines: [&[Words]; 3], stride: usize, out: &mut [Words]) {
        let wires = &mut *self.wires;
        for (index, out) in out.iter_mut().enumerate() {
            let [above, row, below] = lines.map(|line| &line[index * stride..][..3]);
            let cells = [&below[2], &below[1], &below[0], &row[2], &row[1], &row[0], &above[2], &above[1], &above[0]];
            for (cell, gates) in &self.circuit.layers {
                let switch = V::load(cells[*cell]);
                for &Gate { set, clear, out } in gates {
                    let (set, clear) = (V::load(&wires[usize::from(set)]), V::load(&wires[usize::from(clear)]));
                    wires[usize::from(out)] = switch.choose(set, clear).words();
                }
            }
            *out = wires[usize::from(self.circuit.output)];
        }
    }
}
