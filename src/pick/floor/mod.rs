//! The warehouse floor: a grid of open and blocked cells, its shelves and its dock.
//!
//! Every kind of layout becomes this one grid. A shelf is a dead end with one door, so no walk
//! passes through it. In a layout of aisles and cells there are no shelf cells: picks are made
//! from the aisle itself.

mod aisles;
mod doors;
mod text;

use std::collections::VecDeque;
use std::fmt;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use aisles::{Aisles, End};

use super::PickError;

/// The most rows, and the most columns, of a floor: 2.5 km at half a metre a cell.
pub const MAX_SIDE: usize = 5_000;
/// The most shelves, which then take about 400 MB.
pub const MAX_SHELVES: usize = 5_000_000;

/// A cell. Rows count from the top and columns from the left, both from 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(into = "[u16; 2]")]
pub struct Spot {
    pub row: u16,
    pub column: u16,
}

impl Spot {
    pub const fn new(row: u16, column: u16) -> Self {
        Self { row, column }
    }

    /// The neighbouring cell, which may lie off the floor.
    pub fn step(self, side: Side) -> Self {
        let (down, right) = match side {
            Side::Up => (-1, 0),
            Side::Down => (1, 0),
            Side::Left => (0, -1),
            Side::Right => (0, 1),
        };
        Self::new(self.row.wrapping_add_signed(down), self.column.wrapping_add_signed(right))
    }

    /// The moves to `other` if nothing were in the way.
    pub fn manhattan(self, other: Self) -> u32 {
        u32::from(self.row.abs_diff(other.row)) + u32::from(self.column.abs_diff(other.column))
    }
}

impl From<Spot> for [u16; 2] {
    fn from(spot: Spot) -> Self {
        [spot.row, spot.column]
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.column)
    }
}

/// A side of a cell, and the move through it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Up,
    Down,
    Left,
    Right,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The two sides at right angles to this one, the lower coordinate first.
    pub fn flanks(self) -> [Self; 2] {
        match self {
            Self::Up | Self::Down => [Self::Left, Self::Right],
            Self::Left | Self::Right => [Self::Up, Self::Down],
        }
    }
}

impl std::str::FromStr for Side {
    type Err = PickError;

    fn from_str(word: &str) -> Result<Self, PickError> {
        match word.to_lowercase().as_str() {
            "up" | "u" | "north" | "n" => Ok(Self::Up),
            "down" | "d" | "south" | "s" => Ok(Self::Down),
            "left" | "l" | "west" | "w" => Ok(Self::Left),
            "right" | "r" | "east" | "e" => Ok(Self::Right),
            _ => Err(PickError::NotASide(word.to_owned())),
        }
    }
}

/// Where a pick is made, and the open cell from which it is reached. Both are the same cell for a
/// pick made from the aisle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub at: Spot,
    pub door: Spot,
}

impl Place {
    pub const fn open(at: Spot) -> Self {
        Self { at, door: at }
    }

    /// The moves from the door to the pick: 1 for a shelf, otherwise 0.
    pub fn depth(self) -> u32 {
        u32::from(self.at != self.door)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shelf {
    /// Shelves that share a name hold the same stock.
    pub name: String,
    pub at: Spot,
    /// In a [`Survey`], `None` leaves the choice to the floor. On a [`Floor`], it means that no
    /// walk from the dock reaches the shelf.
    pub door: Option<Side>,
}

impl Shelf {
    pub fn place(&self) -> Option<Place> {
        self.door.map(|side| Place { at: self.at, door: self.at.step(side) })
    }
}

/// A floor as the user describes it, not yet checked.
#[derive(Debug, Clone, Default)]
pub struct Survey {
    pub rows: usize,
    pub columns: usize,
    pub dock: Spot,
    pub shelves: Vec<Shelf>,
    /// Opposite corners of each blocked rectangle. A shelf may stand inside one.
    pub obstacles: Vec<[Spot; 2]>,
}

/// What a cell holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tile<'a> {
    Open,
    Dock,
    Shelf(&'a Shelf),
    Obstacle,
    Outside,
}

/// A checked floor.
#[derive(Debug, Clone)]
pub struct Floor {
    rows: u16,
    columns: u16,
    dock: Spot,
    /// Row by row with a closed border, so that searches need no bounds tests of their own.
    open: Vec<bool>,
    /// Moves from the dock, indexed like `open`.
    from_dock: Vec<u32>,
    /// Sorted by name.
    shelves: Vec<Shelf>,
    /// One more than each cell's place in `shelves`, indexed like `open`; 0 for no shelf.
    shelf_at: Vec<u32>,
    /// The runs of `shelves` under each lower-case name, for look-ups that forgive the letter case.
    named: FxHashMap<String, Vec<Range<usize>>>,
    aisles: Option<Aisles>,
}

impl Floor {
    pub fn new(survey: Survey) -> Result<Self, PickError> {
        let Survey { rows, columns, dock, mut shelves, obstacles } = survey;
        if rows.max(columns) > MAX_SIDE {
            return Err(PickError::TooLarge { rows, columns });
        }
        if shelves.len() > MAX_SHELVES {
            return Err(PickError::TooManyShelves);
        }
        let cells = (rows + 2) * (columns + 2);
        shelves.sort_by(|a, b| (&a.name, a.at).cmp(&(&b.name, b.at)));
        let mut floor = Self {
            rows: rows as u16,
            columns: columns as u16,
            dock,
            open: vec![false; cells],
            from_dock: Vec::new(),
            shelves: Vec::new(),
            shelf_at: vec![0; cells],
            named: FxHashMap::default(),
            aisles: None,
        };
        floor.require("the dock", dock)?;
        floor.fill([Spot::default(), Spot::new(floor.rows - 1, floor.columns - 1)], true);
        for corners in obstacles {
            corners.iter().try_for_each(|&corner| floor.require("an obstacle", corner))?;
            floor.fill(corners, false);
        }
        for (index, shelf) in shelves.iter().enumerate() {
            floor.require(format_args!("shelf {}", shelf.name), shelf.at)?;
            let cell = floor.index(shelf.at);
            if let Some(other) = std::mem::replace(&mut floor.shelf_at[cell], index as u32 + 1).checked_sub(1)
            {
                let names = [shelves[other as usize].name.clone(), shelf.name.clone()];
                return Err(PickError::SharedCell { names, at: shelf.at });
            }
            floor.open[cell] = false;
        }
        let mut start = 0;
        for run in shelves.chunk_by(|a, b| a.name == b.name) {
            floor.named.entry(run[0].name.to_lowercase()).or_default().push(start..start + run.len());
            start += run.len();
        }
        if !floor.is_open(dock) {
            return Err(PickError::BlockedDock(dock));
        }
        floor.shelves = shelves;
        floor.from_dock = floor.flood();
        let doors = doors::choose(&floor);
        floor.shelves.iter_mut().zip(doors).for_each(|(shelf, door)| shelf.door = door);
        Ok(floor)
    }

    fn require(&self, what: impl fmt::Display, at: Spot) -> Result<(), PickError> {
        if self.contains(at) {
            return Ok(());
        }
        Err(PickError::Outside { what: what.to_string(), at, rows: self.rows, columns: self.columns })
    }

    fn fill(&mut self, [a, b]: [Spot; 2], open: bool) {
        for row in a.row.min(b.row)..=a.row.max(b.row) {
            let [left, right] = [a.column, b.column].map(|column| self.index(Spot::new(row, column)));
            self.open[left.min(right)..=left.max(right)].fill(open);
        }
    }

    fn flood(&self) -> Vec<u32> {
        let mut moves = vec![u32::MAX; self.open.len()];
        let mut queue = VecDeque::from([self.index(self.dock)]);
        moves[self.index(self.dock)] = 0;
        while let Some(cell) = queue.pop_front() {
            for next in self.around(cell) {
                if self.open[next] && moves[next] == u32::MAX {
                    moves[next] = moves[cell] + 1;
                    queue.push_back(next);
                }
            }
        }
        moves
    }

    pub fn rows(&self) -> u16 {
        self.rows
    }

    pub fn columns(&self) -> u16 {
        self.columns
    }

    pub fn dock(&self) -> Spot {
        self.dock
    }

    /// Every shelf, in order of name.
    pub fn shelves(&self) -> &[Shelf] {
        &self.shelves
    }

    pub fn aisles(&self) -> Option<&Aisles> {
        self.aisles.as_ref()
    }

    /// Every cell, row by row.
    pub fn spots(&self) -> impl Iterator<Item = Spot> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| Spot::new(row, column)))
    }

    fn contains(&self, spot: Spot) -> bool {
        spot.row < self.rows && spot.column < self.columns
    }

    pub fn is_open(&self, spot: Spot) -> bool {
        self.contains(spot) && self.open[self.index(spot)]
    }

    pub fn tile(&self, spot: Spot) -> Tile<'_> {
        if !self.contains(spot) {
            Tile::Outside
        } else if spot == self.dock {
            Tile::Dock
        } else if self.open[self.index(spot)] {
            Tile::Open
        } else {
            let index = self.shelf_at[self.index(spot)].checked_sub(1);
            index.map_or(Tile::Obstacle, |index| Tile::Shelf(&self.shelves[index as usize]))
        }
    }

    /// The fewest moves from the dock to an open cell; `None` if no walk gets there.
    pub fn moves_from_dock(&self, spot: Spot) -> Option<u32> {
        self.contains(spot).then(|| self.from_dock[self.index(spot)]).filter(|&moves| moves != u32::MAX)
    }

    /// The reachable places that `text` stands for: a shelf's name, `aisle:cell` among aisles or
    /// `row:column` on a grid, with `|` between alternatives.
    pub fn locate(&self, text: &str) -> Result<Vec<Place>, PickError> {
        let (mut places, mut cut_off) = (Vec::new(), None);
        for name in text.split('|').map(str::trim) {
            for at in self.spots_named(name)? {
                let place = match self.tile(at) {
                    Tile::Shelf(shelf) => shelf.place(),
                    _ => self.moves_from_dock(at).map(|_| Place::open(at)),
                };
                match place {
                    Some(place) => places.push(place),
                    None => cut_off = Some(PickError::Unreachable { name: name.to_owned(), at }),
                }
            }
        }
        places.sort_unstable();
        places.dedup();
        cut_off.filter(|_| places.is_empty()).map_or(Ok(places), Err)
    }

    fn spots_named(&self, name: &str) -> Result<Vec<Spot>, PickError> {
        if let Some(alike) = self.named.get(&name.to_lowercase()) {
            let alike = alike.iter().flat_map(|run| &self.shelves[run.clone()]);
            let exact = alike.clone().any(|shelf| shelf.name == name);
            return Ok(alike.filter(|shelf| !exact || shelf.name == name).map(|shelf| shelf.at).collect());
        }
        // A spreadsheet takes 3:5 for a time of day, and saves it as 3:05:00.
        let numbers = |(a, b): (&str, &str)| {
            a.trim().parse().ok().zip(b.strip_suffix(":00").unwrap_or(b).trim().parse().ok())
        };
        let pair = name.split_once(':').and_then(numbers);
        let (first, second) = pair.ok_or_else(|| PickError::UnknownPlace(name.to_owned()))?;
        let at = match &self.aisles {
            Some(aisles) => aisles.spot(first, second)?,
            None => Spot::new(first, second),
        };
        self.require(name, at)?;
        Ok(vec![at])
    }

    /// The name by which [`Self::locate`] knows a cell.
    pub fn name_of(&self, spot: Spot) -> String {
        match (self.tile(spot), &self.aisles) {
            (Tile::Shelf(shelf), _) => shelf.name.clone(),
            (_, Some(aisles)) => aisles.name_of(spot),
            _ => format!("{}:{}", spot.row, spot.column),
        }
    }

    /// The cells as searches see them: see [`Self::index`].
    pub(super) fn open_cells(&self) -> &[bool] {
        &self.open
    }

    pub(super) fn index(&self, spot: Spot) -> usize {
        (usize::from(spot.row) + 1) * (usize::from(self.columns) + 2) + usize::from(spot.column) + 1
    }

    /// The indices next to `cell`, in the order of [`Side::ALL`].
    #[inline]
    pub(super) fn around(&self, cell: usize) -> [usize; 4] {
        let stride = usize::from(self.columns) + 2;
        [cell - stride, cell + stride, cell - 1, cell + 1]
    }
}
