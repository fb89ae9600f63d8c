//! Counting rules whose last stage is a circuit of their own, much shorter than a lookup that fits all.

use super::bands::Bands;
use super::counting::{Totals, Verdict, band_sums};
use super::lanes::{Lanes, Words};
use super::native::NativeSquare;
use super::wired::Gates;
use super::{Logic, Square};
use crate::rule::Table;

/// The vectors that go through the gates together.
const BATCH: usize = 16;
/// A cell, and the four bits of its block's total.
const INPUTS: usize = 5;
/// The cells of a [`verdict_table`] that stand for those.
pub const VERDICT_CELLS: [u8; INPUTS] = [8, 7, 6, 4, 3];

/// The last stage of a counting rule, as a table of the inputs that [`Summed`] lays out.
pub fn verdict_table([birth, survival]: [u16; 2]) -> Table {
    Table::from_fn(|inputs| {
        let [cell, units, carry, twos, fours] = VERDICT_CELLS.map(|bit| inputs >> bit & 1);
        [birth, survival << 1][cell] >> (units + 2 * (carry + twos) + 4 * fours) & 1 == 1
    })
}

/// A verdict that only notes what it is asked.
#[derive(Default)]
struct Questions {
    inputs: [[Words; INPUTS]; BATCH],
    count: usize,
}

impl Verdict for Questions {
    #[inline(always)]
    fn next<V: Lanes>(&mut self, [cell, units, carry, twos, fours]: [V; 5]) -> V {
        self.inputs[self.count % BATCH] = [cell.words(), units.words(), carry.words(), twos.words(), fours.words()];
        self.count += 1;
        cell
    }
}

/// One generation of a counting rule: the common adders, then the gates of its [`verdict_table`].
pub struct Summed<G> {
    gates: G,
    questions: Questions,
    answers: [Words; 8],
}

impl<G> Summed<G> {
    /// Makes room to run these gates in.
    pub fn new(gates: G) -> Self {
        Self { gates, questions: Questions::default(), answers: Default::default() }
    }
}

#[inline(always)]
fn answer<V: Lanes>(gates: &mut impl Gates, questions: &mut Questions, out: &mut [Words]) {
    let (inputs, count) = (questions.inputs.as_flattened(), std::mem::take(&mut questions.count));
    if count > 0 {
        gates.run::<V>([inputs, &inputs[2..], inputs], INPUTS, &mut out[..count]);
    }
}

impl<G: Gates> Logic for Summed<G> {
    const IS_CHEAP: bool = true;

    #[inline(always)]
    fn step_square<V: Lanes>(&mut self, rows: &mut Square<V>) {
        self.questions.count = 0;
        self.questions.step_square(rows);
        answer::<V>(&mut self.gates, &mut self.questions, &mut self.answers);
        for (row, words) in rows.iter_mut().zip(&self.answers) {
            *row = V::load(words);
        }
    }

    #[inline(always)]
    fn step_row<V: Lanes>(&mut self, [above, row, below]: [&[Words]; 3], out: &mut [Words]) {
        for (start, out) in (0..).step_by(BATCH).zip(out.chunks_mut(BATCH)) {
            self.questions.count = 0;
            self.questions.step_row::<V>([&above[start..], &row[start..], &below[start..]], out);
            answer::<V>(&mut self.gates, &mut self.questions, out);
        }
    }

    #[inline(always)]
    fn step_bands<V: Lanes>(&mut self, bands: &mut impl Bands) {
        let (mut starts, mut count) = ([0; 8], 0);
        while let Some(band) = bands.take::<V>() {
            self.questions.next(band_sums(band));
            (starts[count], count) = (band.start, count + 1);
        }
        answer::<V>(&mut self.gates, &mut self.questions, &mut self.answers);
        for (&start, words) in starts.iter().zip(&self.answers[..count]) {
            bands.put(start, V::load(words));
        }
    }
}

/// On AVX-512, passing the sums through memory costs what the gates save. So a whole square is machine
/// code, and the rest uses the lookup.
impl Logic for &(NativeSquare, Totals) {
    const IS_CHEAP: bool = true;

    #[inline(always)]
    fn step_square<V: Lanes>(&mut self, rows: &mut Square<V>) {
        self.0.run(rows);
    }

    #[inline(always)]
    fn step_row<V: Lanes>(&mut self, rows: [&[Words]; 3], out: &mut [Words]) {
        (&self.1).step_row::<V>(rows, out);
    }

    #[inline(always)]
    fn step_bands<V: Lanes>(&mut self, bands: &mut impl Bands) {
        (&self.1).step_bands::<V>(bands);
    }
}
