//! One load, filled a box at a time. This is the only place where the rules are enforced.
//!
//! Whatever [`Load`] accepts, the plain twin in `check` accepts too. The reverse does not hold
//! for balance: `Load` keeps one valid set of forces, where the twin searches all of them.

mod forces;
mod free;
mod item;
mod patches;

use crate::cargo::{
    Access, BRACE_GAP, Carton, Cuboid, LANE, Refusal, Rules, Setup, Stowage, Stowed, Weight, X, Y, Z,
};
use forces::{Contact, Forces};
pub use free::{Free, Space, TIPPING_SLOPE, Tile, tipping_line};
pub use item::Item;
pub use patches::Patch;

/// Shares are compared as floats; this lets an exact 40% pass a limit of 0.4.
const SHARE_TOLERANCE: f64 = 1e-10;

/// The rule that a placement would break.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Breach {
    #[error("it would stick out of the container")]
    Outside,
    #[error("it would overlap another box")]
    Overlap,
    #[error("it may not be turned that way")]
    Pose,
    #[error("it does not pass the door")]
    Door,
    #[error("there is no room to lift it above the door's lintel")]
    Lintel,
    #[error("it would pass the payload")]
    Payload,
    #[error("it leaves no clearance to its neighbour")]
    Clearance,
    #[error("another box lies over that spot")]
    Under,
    #[error("another box lies between that spot and the door")]
    Behind,
    #[error("that spot is out of reach")]
    Reach,
    #[error("it is too heavy to lift so high")]
    Lift,
    #[error("it would rest on nothing")]
    Floating,
    #[error("too little of its base is supported")]
    Support,
    #[error("it would rest on something that carries nothing")]
    CarriesNothing,
    #[error("it would stand tall and thin with nothing to brace it")]
    Slender,
    #[error("the stack would tip")]
    Balance,
    #[error("it would crush a box beneath it")]
    Crush,
}

/// What a thing in the load is to the boxes that come after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    Box { stop: Option<u16> },
    Overridden { stop: Option<u16> },
    Blocked { carries: bool },
}

/// A container and the boxes in it so far.
#[derive(Debug, Clone)]
pub struct Load {
    setup: std::sync::Arc<Setup>,
    /// Blocked space first, then boxes in loading order.
    places: Vec<Cuboid>,
    roles: Vec<Role>,
    /// For each entry of `places`, the furthest that it or an earlier one ends along x. A query
    /// skips the entries that lie wholly behind it, so its cost does not grow with the load.
    fronts: Vec<i32>,
    forces: Forces,
    weight: Weight,
    volume: u128,
    near: Vec<u32>,
    contacts: Vec<Contact>,
    patches: Vec<Patch>,
}

impl Load {
    pub fn new(setup: &Setup) -> Self {
        let mut load = Self {
            setup: setup.clone().into(),
            places: Vec::new(),
            roles: Vec::new(),
            fronts: Vec::new(),
            forces: Forces::default(),
            weight: Weight(0),
            volume: 0,
            near: Vec::new(),
            contacts: Vec::new(),
            patches: Vec::new(),
        };
        for blocked in &setup.container.blocked {
            load.forces.add_fixed(&blocked.at);
            load.push(blocked.at, Role::Blocked { carries: blocked.carries });
        }
        load
    }

    /// The load that holds these boxes already.
    pub fn of(stowage: &Stowage) -> Self {
        let mut load = Self::new(&stowage.setup);
        for stowed in &stowage.stowed {
            load.record(stowed);
        }
        load
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// A carton as this load's rules see it.
    pub fn item(&self, carton: &Carton) -> Item {
        Item::new(carton, &self.setup)
    }

    /// The places of the boxes, in loading order.
    pub fn boxes(&self) -> &[Cuboid] {
        &self.places[self.setup.container.blocked.len()..]
    }

    pub fn fill(&self) -> f64 {
        self.volume as f64 / self.setup.container.size.volume() as f64
    }

    /// Refuses a box for the reasons that do not depend on a spot.
    pub fn admits(&self, item: &Item) -> Result<(), Refusal> {
        match item.unfit {
            Some(refusal) => Err(refusal),
            None if self.exceeds_payload(item) => Err(Refusal::Payload),
            None => Ok(()),
        }
    }

    /// Whether `item` may go `at`. The load is left as it was.
    pub fn check(&mut self, item: &Item, at: Cuboid) -> Result<(), Breach> {
        self.check_geometry(item, &at)?;
        self.bear(item, &at)?;
        self.forces.take_back();
        Ok(())
    }

    /// Puts `item` there if every rule allows it.
    pub fn place(&mut self, item: &Item, at: Cuboid) -> Result<(), Breach> {
        self.check_geometry(item, &at)?;
        self.bear(item, &at)?;
        self.add(item, at, Role::Box { stop: item.stop });
        Ok(())
    }

    /// Records a box that is already in the container, and tells whether it can carry others.
    /// An overridden box, or one that these rules would not allow, is fixed and carries nothing.
    pub fn record(&mut self, stowed: &Stowed) -> bool {
        let item = self.item(&stowed.carton);
        let sound = !stowed.overridden && self.place(&item, stowed.at).is_ok();
        if !sound {
            self.forces.add_fixed(&stowed.at);
            self.add(&item, stowed.at, Role::Overridden { stop: item.stop });
        }
        sound
    }

    /// The boxes, by their index in [`Self::boxes`], with which `item` would conflict `at`: one of
    /// the pair is for a later stop and lies over the other or between it and the door.
    pub fn stop_conflicts(&self, item: &Item, at: Cuboid) -> impl Iterator<Item = usize> {
        let (own, first) = (item.stop, self.setup.container.blocked.len());
        let by_door = !self.setup.container.pallet;
        let blocks = move |a: &Cuboid, b: &Cuboid| a.is_over(b) || (by_door && a.is_before(b));
        let others = if own.is_some() { self.boxes() } else { &[] };
        others.iter().zip(&self.roles[first..]).enumerate().filter_map(move |(index, (other, role))| {
            let (Role::Box { stop } | Role::Overridden { stop }) = *role else { return None };
            let (own, stop) = (own?, stop?);
            ((own > stop && blocks(&at, other)) || (own < stop && blocks(other, &at))).then_some(index)
        })
    }

    fn exceeds_payload(&self, item: &Item) -> bool {
        let limit = self.setup.container.payload;
        limit.zip(item.weight).is_some_and(|(limit, weight)| self.weight + weight > limit)
    }

    fn add(&mut self, item: &Item, at: Cuboid, role: Role) {
        self.weight = self.weight + item.weight.unwrap_or_default();
        self.volume += at.volume();
        self.push(at, role);
    }

    fn push(&mut self, at: Cuboid, role: Role) {
        let front = if matches!(role, Role::Blocked { .. }) { i32::MIN } else { at.hi[X] };
        self.fronts.push(self.fronts.last().map_or(front, |&last| last.max(front)));
        self.places.push(at);
        self.roles.push(role);
    }

    /// Every rule but those that need forces. Leaves the contacts in `self.contacts`.
    fn check_geometry(&mut self, item: &Item, at: &Cuboid) -> Result<(), Breach> {
        let (container, rules) = (&self.setup.container, self.setup.rules);
        require(container.inside().contains(at), Breach::Outside)?;
        let lane = lane(at, container.size.width().0);
        let room = BRACE_GAP.0.max(container.clearance.0);
        let region = Cuboid {
            lo: [at.lo[X] - room, lane[0].min(at.lo[Y] - room), 0],
            hi: [i32::MAX, lane[1].max(at.hi[Y] + room), i32::MAX],
        };
        let blocked = container.blocked.len();
        let first = self.fronts.partition_point(|&front| front < region.lo[X]).max(blocked);
        self.near.clear();
        self.near.extend(0..blocked as u32);
        gather(&self.places, first, &region, &mut self.near);

        let near = || self.near.iter().map(|&index| &self.places[index as usize]);
        let boxes = || near().skip(blocked);
        require(!near().any(|other| other.overlaps(at)), Breach::Overlap)?;
        require(item.poses.contains(&at.extent()), Breach::Pose)?;
        require(item.unfit != Some(Refusal::Door), Breach::Door)?;
        require(!self.exceeds_payload(item), Breach::Payload)?;
        if container.door.is_some_and(|door| at.hi[Z] > door.height.0) {
            require(at.hi[X] + at.side(X) <= container.size.length().0, Breach::Lintel)?;
        }
        let gap = -container.clearance.0;
        let crowds = |b: &Cuboid| b.overlaps_on(at, Z) && b.shared(at, X) > gap && b.shared(at, Y) > gap;
        require(gap == 0 || !boxes().any(crowds), Breach::Clearance)?;
        require(rules.access == Access::Any || !boxes().any(|other| other.is_over(at)), Breach::Under)?;
        require(rules.access != Access::Door || !boxes().any(|other| other.is_before(at)), Breach::Behind)?;
        if let Some(reach) = rules.reach {
            let hides = |b: &Cuboid| b.lo[Y] < lane[1] && lane[0] < b.hi[Y] && b.hi[X] - at.hi[X] > reach.0;
            require(!boxes().any(hides), Breach::Reach)?;
        }
        require(at.lo[Z] <= item.highest_base, Breach::Lift)?;
        self.check_support(&rules, at)?;
        require(!item.needs_brace(&rules, at.extent()) || self.is_braced(at), Breach::Slender)
    }

    fn check_support(&mut self, rules: &Rules, at: &Cuboid) -> Result<(), Breach> {
        self.contacts.clear();
        if at.lo[Z] == 0 {
            return Ok(());
        }
        let mut touches = false;
        for &lower in &self.near {
            let other = &self.places[lower as usize];
            let gap = at.lo[Z] - other.hi[Z];
            if let Some(patch) =
                Patch::shared(at, other, [X, Y]).filter(|_| (0..=rules.give.0).contains(&gap))
            {
                let carries =
                    matches!(self.roles[lower as usize], Role::Box { .. } | Role::Blocked { carries: true });
                require(carries, Breach::CarriesNothing)?;
                touches |= gap == 0;
                self.contacts.push(Contact::new(lower, patch));
            }
        }
        require(touches || !rules.rests, Breach::Floating)?;
        self.patches.clear();
        self.patches.extend(self.contacts.iter().map(|contact| contact.patch));
        let base = Patch::face(at, [X, Y]);
        let share = patches::union_area(&self.patches) as f64 / base.area() as f64;
        require(share >= rules.contact - SHARE_TOLERANCE, Breach::Support)?;
        if share < rules.span {
            let span = patches::hull_area(&self.patches) / base.area() as f64;
            require(span >= rules.span - SHARE_TOLERANCE, Breach::Support)?;
        }
        if rules.corners {
            let held = base
                .corners()
                .iter()
                .filter(|corner| self.patches.iter().any(|patch| patch.corners().contains(corner)))
                .count();
            require(
                share > 0.95 || (share > 0.85 && held >= 3) || (share > 0.6 && held == 4),
                Breach::Support,
            )?;
        }
        Ok(())
    }

    /// Whether a wall, or boxes over half its area, back one of the broad upright faces.
    fn is_braced(&mut self, at: &Cuboid) -> bool {
        let (thin, broad) = if at.side(Y) < at.side(X) { (Y, X) } else { (X, Y) };
        let close = |gap: i32| (0..=BRACE_GAP.0).contains(&gap);
        let walled = self.setup.rules.access == Access::Door && !self.setup.container.pallet;
        if walled
            && (close(at.lo[thin]) || (thin == Y && close(self.setup.container.size.width().0 - at.hi[Y])))
        {
            return true;
        }
        [false, true].into_iter().any(|far| {
            let gap = |other: &Cuboid| {
                if far { other.lo[thin] - at.hi[thin] } else { at.lo[thin] - other.hi[thin] }
            };
            let backers =
                self.near.iter().map(|&index| &self.places[index as usize]).filter(|other| close(gap(other)));
            self.patches.clear();
            self.patches.extend(backers.filter_map(|other| Patch::shared(at, other, [broad, Z])));
            2 * patches::union_area(&self.patches) >= Patch::face(at, [broad, Z]).area()
        })
    }

    /// Passes the box's weight down. On failure nothing changes.
    fn bear(&mut self, item: &Item, at: &Cuboid) -> Result<(), Breach> {
        self.forces.add(item, at, &self.contacts, self.setup.rules.balance)
    }
}

fn require(holds: bool, breach: Breach) -> Result<(), Breach> {
    if holds { Ok(()) } else { Err(breach) }
}

/// The stretch of y in which reach is measured: the box's own, widened to [`LANE`].
#[inline]
pub fn lane(at: &Cuboid, container_width: i32) -> [i32; 2] {
    let width = at.side(Y).max(LANE.0);
    let left = (at.lo[Y] - (width - at.side(Y)) / 2).min(container_width - width).max(0);
    [left, left + width]
}

/// Appends the indices from `first` on whose places meet `region` in plan, touching included.
fn gather(places: &[Cuboid], first: usize, region: &Cuboid, out: &mut Vec<u32>) {
    let mut count = out.len();
    out.resize(count + places.len() - first + 1, 0);
    for (index, place) in places.iter().enumerate().skip(first) {
        out[count] = index as u32;
        count += usize::from(
            (place.hi[X] >= region.lo[X]) & (place.hi[Y] >= region.lo[Y]) & (place.lo[Y] <= region.hi[Y]),
        );
    }
    out.truncate(count);
}
