//! Rules that run as a circuit: lays out each cell's nine inputs for the gates.

use super::bands::{Band, Bands, beside};
use super::lanes::{Lanes, Words};
use super::{Logic, Square};

/// A circuit that can be run.
pub trait Gates {
    /// Output i comes from the three vectors at i × `stride` in each line: west, centre and east.
    fn run<V: Lanes>(&mut self, lines: [&[Words]; 3], stride: usize, out: &mut [Words]);
}

/// Room for the inputs and outputs of the gates, for a whole square. It is too large to set up for every job.
#[derive(Default)]
pub struct Room {
    /// For each band, three lines of west, centre and east.
    pub lines: [[[Words; 3]; 3]; 8],
    /// For each band.
    pub out: [Words; 8],
}

/// One generation of a rule, as a circuit.
pub struct Wired<'a, G> {
    /// The circuit.
    pub gates: G,
    /// Where it works.
    pub room: &'a mut Room,
}

/// The west neighbours of some cells, the cells, and their east neighbours.
#[inline(always)]
fn line<V: Lanes>(row: V, side: Option<V>) -> [Words; 3] {
    let [west, east] = beside(row, side);
    [west.words(), row.words(), east.words()]
}

impl<G: Gates> Logic for Wired<'_, G> {
    const IS_CHEAP: bool = false;

    #[inline(always)]
    fn step_square<V: Lanes>(&mut self, rows: &mut Square<V>) {
        let lines = &mut self.room.lines.as_flattened_mut()[..10];
        (lines[0], lines[9]) = (line(rows[7].previous_lanes(), None), line(rows[0].next_lanes(), None));
        for (three, &row) in lines[1..].iter_mut().zip(&*rows) {
            *three = line(row, None);
        }
        let lines = lines.as_flattened();
        self.gates.run::<V>([lines, &lines[3..], &lines[6..]], 3, &mut self.room.out);
        for (row, words) in rows.iter_mut().zip(&self.room.out) {
            *row = V::load(words);
        }
    }

    #[inline(always)]
    fn step_row<V: Lanes>(&mut self, rows: [&[Words]; 3], out: &mut [Words]) {
        self.gates.run::<V>(rows, 1, out);
    }

    #[inline(always)]
    fn step_bands<V: Lanes>(&mut self, bands: &mut impl Bands) {
        let (mut starts, mut count) = ([0; 8], 0);
        while let Some(Band { start, rows, sides }) = bands.take::<V>() {
            let sides = sides.map_or([None; 3], |sides| sides.map(Some));
            starts[count] = start;
            self.room.lines[count] = [line(rows[0], sides[0]), line(rows[1], sides[1]), line(rows[2], sides[2])];
            count += 1;
        }
        if count > 0 {
            let lines = self.room.lines.as_flattened().as_flattened();
            self.gates.run::<V>([lines, &lines[3..], &lines[6..]], 9, &mut self.room.out[..count]);
        }
        for (&start, words) in starts.iter().zip(&self.room.out[..count]) {
            bands.put(start, V::load(words));
        }
    }
}
