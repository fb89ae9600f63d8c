//! Zeroed memory straight from the system. Its pages cost nothing until they are touched.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Zeroable;
use memmap2::{MmapOptions, MmapRaw};

/// The size of a huge page, in bytes.
pub const HUGE_PAGE: usize = 2 << 20;

/// A slice of values that are all zero at first.
pub struct Pages<T> {
    map: MmapRaw,
    /// The bytes before the first value, which starts a huge page.
    offset: usize,
    length: usize,
    values: PhantomData<[T]>,
}

impl<T: Zeroable> Pages<T> {
    /// Reserves addresses for so many values. `None` if the system refuses.
    pub fn new(length: usize) -> Option<Self> {
        let bytes = length.checked_mul(size_of::<T>())?.checked_add(2 * HUGE_PAGE)?;
        let map = MmapRaw::from(MmapOptions::new().len(bytes).no_reserve_swap().map_anon().ok()?);
        Some(Self { offset: map.as_ptr().align_offset(HUGE_PAGE), map, length, values: PhantomData })
    }

    /// The address of the first value.
    #[inline(always)]
    pub fn start(&self) -> *mut T {
        self.map.as_mut_ptr().wrapping_add(self.offset).cast()
    }

    /// With small pages, most reads at random would also miss the address cache. Small work does not want huge ones.
    pub fn prefer_huge(&self) {
        #[cfg(target_os = "linux")]
        let _ = self.map.advise(memmap2::Advice::HugePage);
    }

    /// Has the system prepare the page of a value, so that the first write there does not wait.
    pub fn touch(&self, index: usize) {
        assert!(index < self.length);
        #[cfg(target_os = "linux")]
        let _ = self.map.advise_range(memmap2::Advice::PopulateWrite, self.offset + index * size_of::<T>(), 1);
    }

    /// Gives the whole pages among these values back to the system. The values become meaningless.
    pub fn release(&mut self, values: Range<usize>) {
        /// A multiple of every system's page.
        const GRAIN: usize = 64 << 10;
        assert!(values.end <= self.length);
        let start = (values.start * size_of::<T>()).next_multiple_of(GRAIN);
        let length = (values.end * size_of::<T>()).saturating_sub(start) / GRAIN * GRAIN;
        #[cfg(unix)]
        // SAFETY: `&mut self` rules out references into the pages. Each then reads as it was or as zero,
        // and `T` is plain numbers, of which either is valid.
        let _ =
            unsafe { self.map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, self.offset + start, length) };
        #[cfg(not(unix))]
        let _ = length;
    }
}

impl<T: Zeroable> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping holds `length` aligned values, which start as zeros and so are valid.
        unsafe { std::slice::from_raw_parts(self.start(), self.length) }
    }
}

impl<T: Zeroable> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and `&mut self` makes the reference the only one.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.length) }
    }
}

/// Starts loading the cache line at an address.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
