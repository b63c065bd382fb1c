//! A region of space, square to the walls.

use serde::{Deserialize, Serialize};

use super::Length;

/// The axis from the nose to the door.
pub const X: usize = 0;
/// The axis from left to right.
pub const Y: usize = 1;
/// The axis from the floor to the roof.
pub const Z: usize = 2;

/// Two opposite corners in micrometres. Faces that only touch do not overlap.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "[i32; 6]", into = "[i32; 6]")]
pub struct Cuboid {
    /// The corner nearest the origin.
    pub lo: [i32; 3],
    /// The corner furthest from it.
    pub hi: [i32; 3],
}

impl Cuboid {
    /// From the corner nearest the origin and the extent.
    #[inline]
    pub fn new(corner: [i32; 3], extent: [i32; 3]) -> Self {
        Self { lo: corner, hi: std::array::from_fn(|axis| corner[axis] + extent[axis]) }
    }

    /// The length along [`X`], [`Y`] or [`Z`].
    #[inline]
    pub fn side(&self, axis: usize) -> i32 {
        self.hi[axis] - self.lo[axis]
    }

    /// The lengths along all three axes.
    #[inline]
    pub fn extent(&self) -> [i32; 3] {
        [self.side(X), self.side(Y), self.side(Z)]
    }

    /// Cubic micrometres.
    pub fn volume(&self) -> u128 {
        self.extent().iter().map(|&side| side as u128).product()
    }

    /// The length shared along one axis; minus the gap where nothing is shared.
    #[inline]
    pub fn shared(&self, other: &Self, axis: usize) -> i32 {
        self.hi[axis].min(other.hi[axis]) - self.lo[axis].max(other.lo[axis])
    }

    /// Whether the two share any length along one axis.
    #[inline]
    pub fn overlaps_on(&self, other: &Self, axis: usize) -> bool {
        self.shared(other, axis) > 0
    }

    /// Whether the two share any space.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.overlaps_on(other, X) & self.overlaps_on(other, Y) & self.overlaps_on(other, Z)
    }

    /// Whether all of `other` lies within this.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (0..3).fold(true, |all, a| all & (self.lo[a] <= other.lo[a]) & (other.hi[a] <= self.hi[a]))
    }

    /// Whether this lies over any part of `other`.
    #[inline]
    pub fn is_over(&self, other: &Self) -> bool {
        self.overlaps_on(other, X) & self.overlaps_on(other, Y) & (self.lo[Z] >= other.hi[Z])
    }

    /// Whether this lies between any part of `other` and the door.
    #[inline]
    pub fn is_before(&self, other: &Self) -> bool {
        self.overlaps_on(other, Y) & self.overlaps_on(other, Z) & (self.lo[X] >= other.hi[X])
    }
}

/// Stored as `[x, y, z, dx, dy, dz]`.
impl TryFrom<[i32; 6]> for Cuboid {
    type Error = &'static str;

    fn try_from([x, y, z, dx, dy, dz]: [i32; 6]) -> Result<Self, Self::Error> {
        let most = Length::MAX.0;
        let sound = [x, y, z].iter().all(|at| (-most..=most).contains(at))
            && [dx, dy, dz].iter().all(|side| (1..=most).contains(side));
        sound
            .then(|| Self::new([x, y, z], [dx, dy, dz]))
            .ok_or("a place must lie within 100 m and have sides above 0")
    }
}

impl From<Cuboid> for [i32; 6] {
    fn from(at: Cuboid) -> Self {
        [at.lo[X], at.lo[Y], at.lo[Z], at.side(X), at.side(Y), at.side(Z)]
    }
}
