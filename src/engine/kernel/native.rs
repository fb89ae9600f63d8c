//! Runs a circuit as machine code, which is several times faster than going through its gates.
#![allow(unsafe_code)]

use memmap2::{Mmap, MmapMut};

use super::assemble::assemble;
use super::circuit::{Circuit, neighbourhoods};
use super::lanes::{Lanes, Words};
use super::{Logic, Square};

type Function = unsafe extern "sysv64" fn(*const Words, *const Words, *const Words, *mut Words, usize, usize);

/// Executable memory with a circuit in it.
pub struct Native(Mmap);

impl Native {
    /// `None` without AVX-512, or if the system does not let programs make code.
    pub fn new(circuit: &Circuit) -> Option<Self> {
        let code = assemble(circuit).filter(|_| is_x86_feature_detected!("avx512f"))?;
        let mut memory = MmapMut::map_anon(code.len()).ok()?;
        memory.copy_from_slice(&code);
        memory.make_exec().ok().map(Self)
    }

    /// Output i comes from the three vectors at i × `stride` in each line.
    #[inline(always)]
    fn run(&self, lines: [&[Words]; 3], stride: usize, out: &mut [Words]) {
        assert!(!out.is_empty() && lines.iter().all(|line| line.len() >= (out.len() - 1) * stride + 3));
        let [above, row, below] = lines.map(<[Words]>::as_ptr);
        // SAFETY: the memory holds what `assemble` made, a function of this type that the processor
        // can run. It reads and writes only the aligned vectors that the assertion covers.
        unsafe {
            let function = std::mem::transmute::<*const u8, Function>(self.0.as_ptr());
            function(above, row, below, out.as_mut_ptr(), out.len(), stride * size_of::<Words>());
        }
    }
}

impl Logic for &Native {
    #[inline(always)]
    fn step_square<V: Lanes>(&mut self, rows: &mut Square<V>) {
        let (lines, mut out) = (neighbourhoods(rows), [Words::default(); 8]);
        let lines = lines.as_flattened();
        self.run([lines, &lines[3..], &lines[6..]], 3, &mut out);
        for (row, words) in rows.iter_mut().zip(&out) {
            *row = V::load(words);
        }
    }

    #[inline(always)]
    fn step_row<V: Lanes>(&mut self, rows: [&[Words]; 3], out: &mut [Words]) {
        self.run(rows, 1, out);
    }
}
