//! Which cells are at which pixels, from large cells out to patterns of any width.

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::surface::Area;
use crate::pattern::Rect;

/// The sizes of a cell that zooming stops at, in pixels.
const CELL_SIZES: [u32; 14] = [1, 2, 3, 4, 6, 8, 10, 14, 20, 28, 40, 56, 80, 112];
/// Pixels further off than this are all alike: far outside.
const FAR: i32 = 1 << 24;

/// A view of the plane. A dot is 2^`shift` cells wide and `pixels` pixels wide; one of the two is 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// Pixels to a dot.
    pub pixels: u32,
    /// A dot holds 2^shift cells each way.
    pub shift: u32,
    /// The view's top-left corner, in pixels from the origin of the plane.
    pub corner: [BigInt; 2],
}

/// Division that rounds down.
pub fn floor_div(number: &BigInt, divisor: u32) -> BigInt {
    if number.is_negative() { (number + 1 - BigInt::from(divisor)) / divisor } else { number / divisor }
}

impl Viewport {
    /// The closest view, up to `largest` pixels a cell, that has a rectangle in the middle of an area.
    pub fn fitting(rect: &Rect, (width, height): (i32, i32), largest: u32) -> Self {
        let sides = [(&rect.width, width.max(2) as u32), (&rect.height, height.max(2) as u32)];
        let pixels = sides
            .iter()
            .map(|&(cells, room)| (BigUint::from(room) / cells).to_u32().unwrap_or(0))
            .fold(largest, u32::min);
        // A dot may straddle each end, so one pixel is kept spare.
        let needed = |&(cells, room): &(&BigUint, u32)| ((cells - 1u32) / (room - 1)).bits() as u32;
        let shift = if pixels > 0 { 0 } else { sides.iter().map(needed).max().unwrap_or(0) };
        let pixels = pixels.max(1);
        let corner = |low: &BigInt, high: BigInt, room: i32| ((((low + high) * pixels) >> shift) - room + 1) >> 1;
        Self { pixels, shift, corner: [corner(&rect.x, rect.right(), width), corner(&rect.y, rect.bottom(), height)] }
    }

    /// The same with a margin, unless the cells are at their largest without one.
    pub fn fitting_loosely(rect: &Rect, (width, height): (i32, i32), largest: u32) -> Self {
        let tight = Self::fitting(rect, (width, height), largest);
        if (tight.pixels, tight.shift) == (largest, 0) {
            return tight;
        }
        let margin = width.min(height) / 40;
        let mut loose = Self::fitting(rect, (width - 2 * margin, height - 2 * margin), largest);
        loose.pan(-margin, -margin);
        loose
    }

    /// The cell at a pixel; when zoomed out, the first of its cells.
    pub fn cell_at(&self, (x, y): (i32, i32)) -> (BigInt, BigInt) {
        let along = |corner: &BigInt, pixel: i32| floor_div(&(corner + pixel), self.pixels) << self.shift;
        (along(&self.corner[0], x), along(&self.corner[1], y))
    }

    /// The pixels that show a rectangle of cells, cut off far outside the view.
    pub fn area_of(&self, rect: &Rect) -> Area {
        let pixel = |dot: BigInt, axis: usize| {
            (dot * self.pixels - &self.corner[axis]).clamp((-FAR).into(), FAR.into()).to_i32().unwrap_or(0)
        };
        let (x, y) = (pixel(&rect.x >> self.shift, 0), pixel(&rect.y >> self.shift, 1));
        let (right, bottom) =
            (pixel(((rect.right() - 1) >> self.shift) + 1, 0), pixel(((rect.bottom() - 1) >> self.shift) + 1, 1));
        Area::new(x, y, right - x, bottom - y)
    }

    /// Moves the view, in pixels.
    pub fn pan(&mut self, right: i32, down: i32) {
        self.corner[0] += right;
        self.corner[1] += down;
    }

    /// Zooms one notch in or out, keeping what is at one pixel in place.
    pub fn zoom(&mut self, closer: bool, (x, y): (i32, i32)) {
        let (pixels, shift) = match (closer, self.pixels, self.shift) {
            (true, _, 1..) => (1, self.shift - 1),
            (true, now, 0) => (CELL_SIZES.into_iter().find(|&size| size > now).unwrap_or(now), 0),
            (false, 1, _) => (1, self.shift + 1),
            (false, now, _) => (CELL_SIZES.into_iter().rfind(|&size| size < now).unwrap_or(1), 0),
        };
        for (corner, pixel) in self.corner.iter_mut().zip([x, y]) {
            let middle = (((&*corner + pixel) * 2 + 1) * pixels) << self.shift;
            *corner = (floor_div(&middle, self.pixels) >> (shift + 1)) - pixel;
        }
        (self.pixels, self.shift) = (pixels, shift);
    }
}
