//! What can be wrong with a layout or an order.

use super::Spot;
use super::floor::{MAX_SHELVES, MAX_SIDE};
use super::metric::MAX_PLACES;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PickError {
    #[error(
        "line {line}: row {row} has {found} cells where the others have {columns}; the grid is ragged, \
         so fill the gaps with . or #"
    )]
    Ragged { line: usize, row: u16, found: usize, columns: usize },
    #[error(
        "line {line}: {cell:?} at {at} is not a cell; use . for floor, # for an obstacle, S for the dock \
         and a letter for a shelf"
    )]
    NotACell { line: usize, at: Spot, cell: String },
    #[error("the layout has no dock; mark one cell with S")]
    NoDock,
    #[error("the layout has two docks, at {} and at {}; keep one", .0[0], .0[1])]
    TwoDocks([Spot; 2]),
    #[error("the dock at {0} is on a shelf or an obstacle")]
    BlockedDock(Spot),
    #[error("the layout has {rows} rows and {columns} columns; the limit is {MAX_SIDE} of each")]
    TooLarge { rows: usize, columns: usize },
    #[error("the layout is over the limit of {MAX_SHELVES} shelves")]
    TooManyShelves,
    #[error("{what} at {at} is outside the floor of {rows} rows and {columns} columns, counted from 0")]
    Outside { what: String, at: Spot, rows: u16, columns: u16 },
    #[error("shelves {} and {} are both at {at}", names[0], names[1])]
    SharedCell { names: [String; 2], at: Spot },
    #[error("{0:?} is not a side; use up, down, left or right")]
    NotASide(String),
    #[error("a door is given for {0}, but no shelf has that name")]
    DoorOfNothing(String),
    #[error("{0:?} is not an end of the aisles; use front or back")]
    NotAnEnd(String),
    #[error(
        "{aisles} aisles of {cells} cells in {blocks} blocks: give at least one aisle, and one cell a block"
    )]
    EmptyAisles { aisles: u16, cells: u16, blocks: u16 },
    #[error("the dock is at aisle {aisle}, but the {aisles} aisles count from 0")]
    NoSuchDock { aisle: u16, aisles: u16 },
    #[error("there is no place {aisle}:{cell}: the {aisles} aisles and their {cells} cells count from 0")]
    NoSuchCell { aisle: u16, cell: u16, aisles: u16, cells: u16 },
    #[error("unknown place {0:?}: no shelf has that name")]
    UnknownPlace(String),
    #[error("shelf {name} at {at} is unreachable: no walk from the dock gets there")]
    Unreachable { name: String, at: Spot },
    #[error(
        "order {order} has {places} places to visit or choose from; the limit is {MAX_PLACES}, so divide it"
    )]
    TooManyPlaces { order: String, places: usize },
    #[error("order {order} would fill {carts} carts; check its quantities and the size of the cart")]
    TooManyCarts { order: String, carts: u64 },
}
