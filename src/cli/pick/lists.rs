//! What to pick, from a file: orders, a load plan, or a table of whole routing problems.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashMap;

use crate::cli::options;
use crate::cli::output::note;
use crate::input::number::fold;
use crate::input::table::{self, Column, Field, Row, Table, TableError};
use crate::pick::{End, Floor, Line, Order, PickError, Place};
use crate::text::quoted;

const ITEM: &[&str] = &["sku", "article", "product", "item_id", "item_code", "items", "id", "barcode"];
const PLACE: &[&str] = &["shelf", "location", "bin", "slot", "places", "picks"];

/// Orders that share a floor and may share a cart.
pub struct Wave {
    pub name: String,
    pub floor: Arc<Floor>,
    pub orders: Vec<Order>,
}

pub struct Lists {
    pub waves: Vec<Wave>,
    /// Each order is one container's boxes, in loading order.
    pub from_plan: bool,
}

/// The columns that can say where something lies.
#[derive(Clone, Copy)]
struct Whereabouts {
    place: Field,
    aisle: Field,
    cell: Field,
}

impl Whereabouts {
    fn of(self, row: Row) -> Result<Option<String>, TableError> {
        Ok(match (row.text(self.place), row.optional::<u16>(self.aisle)) {
            ("", aisle) if !row.is_blank(self.cell) => Some(format!(
                "{}:{}",
                aisle?.ok_or_else(|| row.missing(self.aisle))?,
                row.get::<u16>(self.cell)?
            )),
            ("", _) => None,
            (place, _) => Some(place.to_owned()),
        })
    }
}

/// Finds the places of items, and remembers them.
struct Finder<'a> {
    floor: &'a Floor,
    /// For the key of each item, its places with `|` between them.
    stock: Option<FxHashMap<String, String>>,
    found: FxHashMap<String, Arc<[Place]>>,
}

impl<'a> Finder<'a> {
    fn new(floor: &'a Floor, stock: Option<&Path>) -> Result<Self> {
        Ok(Self { floor, stock: stock.map(read_stock).transpose()?, found: FxHashMap::default() })
    }

    /// A line for an item at the place given, or else where the stock list has it, or else on the
    /// shelf of its own name.
    fn line(
        &mut self,
        order: &Arc<str>,
        item: &str,
        place: Option<&str>,
        quantity: u32,
    ) -> Result<Line, String> {
        let stocked = self.stock.as_ref().and_then(|stock| stock.get(&table::key(item)));
        let text = place.or(stocked.map(String::as_str)).unwrap_or(item);
        let places = match self.found.get(text) {
            Some(places) => Arc::clone(places),
            None => {
                let places = self.floor.locate(text).map_err(|error| match error {
                    PickError::UnknownPlace(_) if place.is_none() && stocked.is_none() => {
                        let advice = if self.stock.is_some() {
                            "and it is not in the stock list"
                        } else {
                            "so say where it lies with --stock FILE"
                        };
                        format!("unknown item {}: no shelf has that name, {advice}", quoted(item))
                    }
                    error if text == item => error.to_string(),
                    error => format!("item {}: {error}", quoted(item)),
                })?;
                Arc::clone(self.found.entry(text.to_owned()).or_insert(places.into()))
            }
        };
        Ok(Line { order: Arc::clone(order), item: item.into(), quantity, places })
    }
}

fn read_stock(path: &Path) -> Result<FxHashMap<String, String>> {
    let columns = [
        Column::required("item", ITEM),
        Column::optional("place", PLACE),
        Column::optional("aisle", &[]),
        Column::optional("cell", &[]),
    ];
    let (table, [item, place, aisle, cell]) = Table::open(path, columns)?;
    table.require(&[if table.has(cell) { aisle } else { place }])?;
    table.notes().iter().for_each(|text| note(text));
    let mut stock: FxHashMap<String, String> = FxHashMap::default();
    for row in table.rows() {
        let Some(text) = (Whereabouts { place, aisle, cell }).of(row)? else { continue };
        let places = stock.entry(row.key(item)).or_default();
        places.extend([if places.is_empty() { "" } else { "|" }, &text]);
    }
    Ok(stock)
}

/// Reads orders or a plan for a floor.
pub fn read(path: &Path, floor: Floor, stock: Option<&Path>) -> Result<Lists> {
    let floor = Arc::new(floor);
    let mut finder = Finder::new(&floor, stock)?;
    if !options::is_journal(path) {
        return orders(path, &floor, &mut finder);
    }
    let mut orders = Vec::new();
    for (number, stowage) in (1..).zip(options::read_shift(path)?.stowages()) {
        let name: Arc<str> = format!("load {number}").into();
        let lines = stowage.stowed.iter().map(|stowed| finder.line(&name, &stowed.carton.id, None, 1));
        let lines = lines
            .collect::<Result<Vec<_>, _>>()
            .map_err(|cause| TableError::new(path.display().to_string(), cause))?;
        orders.extend((!lines.is_empty()).then_some(Order { name, lines }));
    }
    Ok(Lists {
        waves: vec![Wave { name: String::new(), floor: Arc::clone(&floor), orders }],
        from_plan: true,
    })
}

fn orders(path: &Path, floor: &Arc<Floor>, finder: &mut Finder) -> Result<Lists> {
    let columns = [
        Column::optional(
            "order",
            &["order_id", "order_no", "order_number", "order_nr", "order_ref", "pick_list"],
        ),
        Column::optional("item", ITEM),
        Column::optional("place", PLACE),
        Column::optional("aisle", &[]),
        Column::optional("cell", &[]),
        Column::optional("quantity", &["qty", "units", "count", "pieces"]),
        Column::optional("wave", &["truck"]),
        Column::optional("load", &["container"]),
        Column::optional("dz", &[]),
    ];
    let (table, [order, item, place, aisle, cell, quantity, wave, load, dz]) = Table::open(path, columns)?;
    if !table.has(place) && !table.has(cell) {
        table.require(&[item])?;
    }
    table.notes().iter().for_each(|text| note(text));
    // Only the placements of a plan have extents.
    let from_plan = table.has(dz);
    if !from_plan && !table.has(order) {
        note(&format!("{} has no order column, so its rows are taken as one order", table.name()));
    }
    let mut waves: Vec<Wave> = Vec::new();
    let mut wave_numbers: FxHashMap<String, usize> = FxHashMap::default();
    let mut order_numbers: FxHashMap<Cow<str>, (usize, usize)> = FxHashMap::default();
    for row in table.rows() {
        let key = row.text(if from_plan { load } else { order });
        if key.is_empty() && !from_plan && table.has(order) {
            bail!(row.missing(order));
        }
        let units = row.optional(quantity)?.unwrap_or(1);
        // A box that the plan left over has no extent.
        if units == 0 || (from_plan && row.is_blank(dz)) {
            continue;
        }
        let wave_number = *wave_numbers.entry(row.key(wave)).or_insert_with(|| {
            waves.push(Wave {
                name: row.text(wave).to_owned(),
                floor: Arc::clone(floor),
                orders: Vec::new(),
            });
            waves.len() - 1
        });
        let orders = &mut waves[wave_number].orders;
        let (first_wave, number) = *order_numbers.entry(fold(key)).or_insert_with(|| {
            let name = if key.is_empty() { "1" } else { key };
            orders.push(Order {
                name: if from_plan { format!("load {name}").into() } else { name.into() },
                lines: Vec::new(),
            });
            (wave_number, orders.len() - 1)
        });
        if first_wave != wave_number {
            bail!(row.bad(wave, format!("an earlier row puts order {} in another wave", quoted(key))));
        }
        let at = Whereabouts { place, aisle, cell }.of(row)?;
        let name = Some(row.text(item))
            .filter(|name| !name.is_empty())
            .or(at.as_deref())
            .ok_or_else(|| row.missing(item))?;
        let Order { name: order, lines } = &mut orders[number];
        lines.push(finder.line(order, name, at.as_deref(), units).map_err(|cause| row.fault(cause))?);
    }
    Ok(Lists { waves, from_plan })
}

/// Reads a table in which each row has its own aisles and its own picks.
pub fn problems(path: &Path, blocks: u16) -> Result<Lists> {
    let columns = [
        Column::required("aisles", &[]),
        Column::required("cells", &[]),
        Column::required("picks", &[]),
        Column::optional("name", &["order"]),
        Column::optional("depot_aisle", &["dock_aisle"]),
        Column::optional("depot_end", &["dock_end"]),
    ];
    let (table, [aisles, cells, picks, name, dock_aisle, dock_end]) = Table::open(path, columns)
        .context("with no --layout or --aisles, each row must give its own aisles, cells and picks")?;
    table.notes().iter().for_each(|text| note(text));
    let (mut waves, mut floors) = (Vec::new(), FxHashMap::default());
    for row in table.rows() {
        let end = row
            .optional::<String>(dock_end)?
            .map_or(Ok(End::Front), |end| end.parse())
            .map_err(|error| row.fault(error))?;
        let key @ (aisles, cells, dock) =
            (row.get(aisles)?, row.get(cells)?, (row.optional(dock_aisle)?.unwrap_or(0), end));
        let floor: Arc<Floor> = match floors.remove(&key) {
            Some(floor) => floor,
            None => Floor::from_aisles(aisles, cells, blocks, dock).map_err(|error| row.fault(error))?.into(),
        };
        floors.insert(key, Arc::clone(&floor));
        let name: Arc<str> =
            row.optional::<String>(name)?.unwrap_or_else(|| format!("row {}", row.number())).into();
        let mut finder = Finder::new(&floor, None)?;
        let lines = row.text(picks).split_whitespace().map(|item| finder.line(&name, item, Some(item), 1));
        let lines = lines.collect::<Result<_, _>>().map_err(|cause| row.fault(cause))?;
        waves.push(Wave { name: name.to_string(), floor, orders: vec![Order { name, lines }] });
    }
    Ok(Lists { waves, from_plan: false })
}
