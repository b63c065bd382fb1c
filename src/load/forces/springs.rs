//! How one rigid box shares its weight among springs that push and never pull.

/// Rounds of releasing the springs that would pull. Three or four nearly always settle it.
const MOST_ROUNDS: usize = 16;

/// A value at the origin, and its slopes along x and y.
pub type Plane = [f64; 3];

pub fn height(plane: &Plane, [x, y]: [f64; 2]) -> f64 {
    plane[0] + plane[1] * x + plane[2] * y
}

#[derive(Debug, Clone, Copy)]
pub struct Spring {
    /// From the line of force, in lengths of the footing.
    pub arm: [f64; 2],
    pub stiffness: f64,
    /// How far the box sinks before this spring begins to push.
    pub slack: f64,
    pub share: f64,
}

impl Spring {
    /// Its stiffness while it is in touch, and otherwise none.
    pub fn grip(&self) -> f64 {
        if self.share > 0.0 { self.stiffness } else { 0.0 }
    }
}

/// Finds shares that sum to 1 and meet the line of force. False when that lies outside the support.
pub fn settle(springs: &mut [Spring]) -> bool {
    (0..MOST_ROUNDS).map_while(|_| tilt(springs)).any(|settled| settled)
}

/// The plane on which the springs now in touch bear `load`, when each has its entry of `slacks`.
/// With no load, that is the plane nearest the slacks. `None` when those springs lie on one line.
pub fn rest(springs: &[Spring], slacks: impl Iterator<Item = f64>, load: f64) -> Option<Plane> {
    let ([mut k, mut x, mut y, mut xx, mut xy, mut yy], mut sums) = ([0.0; 6], [load, 0.0, 0.0]);
    for (spring, slack) in springs.iter().zip(slacks) {
        let (grip, [a, b]) = (spring.grip(), spring.arm);
        (k, x, y) = (k + grip, x + grip * a, y + grip * b);
        (xx, xy, yy) = (xx + grip * a * a, xy + grip * a * b, yy + grip * b * b);
        sums = [sums[0] + grip * slack, sums[1] + grip * a * slack, sums[2] + grip * b * slack];
    }
    let first = [xx * yy - xy * xy, xy * y - x * yy, x * xy - xx * y];
    let determinant = k * first[0] + x * first[1] + y * first[2];
    let cofactors =
        [first, [first[1], k * yy - y * y, x * y - k * xy], [first[2], x * y - k * xy, k * xx - x * x]];
    (determinant > 1e-14 * k * k * k)
        .then(|| cofactors.map(|row| (row[0] * sums[0] + row[1] * sums[1] + row[2] * sums[2]) / determinant))
}

/// Gives each spring its share of the plane on which those now in touch balance, or none where it
/// would pull. Answers whether those shares balance.
fn tilt(springs: &mut [Spring]) -> Option<bool> {
    let plane = rest(springs, springs.iter().map(|spring| spring.slack), 1.0)?;
    let mut error = [-1.0, 0.0, 0.0];
    for spring in springs {
        let [a, b] = spring.arm;
        spring.share = (spring.stiffness * (height(&plane, spring.arm) - spring.slack)).max(0.0);
        error = [error[0] + spring.share, error[1] + spring.share * a, error[2] + spring.share * b];
    }
    Some(error.iter().all(|term| term.abs() < 1e-10))
}
