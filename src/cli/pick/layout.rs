//! A floor from the command line: a text grid, tables of coordinates, or aisles and cells.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::cli::options::Misuse;
use crate::cli::output::note;
use crate::input::table::{self, Column, Field, Row, Table};
use crate::pick::{End, Floor, PickError, Shelf, Spot, Survey};

/// A layout with one of these endings is taken for a table even if it lacks a table's header.
const TABLES: [&str; 4] = ["csv", "tsv", "json", "jsonl"];

const COLUMNS: [Column; 7] = [
    Column::required("row", &["y", "r"]),
    Column::required("column", &["col", "x", "c"]),
    Column::optional("name", &["shelf", "location", "place", "bin", "item", "id"]),
    Column::optional("kind", &["type"]),
    Column::optional("door", &["opens", "side"]),
    Column::optional("to_row", &["end_row", "last_row"]),
    Column::optional("to_column", &["to_col", "end_column", "last_column"]),
];

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "The layout")]
pub struct LayoutArgs {
    /// A text grid; or a table (.csv, .xlsx, ...) of name,row,column; or `reference` for the
    /// built-in grid
    #[arg(long, value_name = "FILE", visible_alias = "shelves", conflicts_with = "aisles")]
    layout: Option<PathBuf>,
    /// A table of row,column for each blocked cell, to go with a table of shelves
    #[arg(long, value_name = "FILE", requires = "layout")]
    obstacles: Option<PathBuf>,
    /// The size of a floor given by tables [default: as far as the tables reach]
    #[arg(long, value_name = "ROWSxCOLUMNS", requires = "layout", value_parser = pair)]
    size: Option<[u16; 2]>,
    /// Parallel aisles in place of a layout file; places are then written AISLE:CELL
    #[arg(long, value_name = "N", requires = "cells")]
    aisles: Option<u16>,
    /// Cells along each aisle
    #[arg(long, value_name = "N", requires = "aisles")]
    cells: Option<u16>,
    /// Blocks into which cross aisles cut the aisles
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "layout")]
    pub blocks: u16,
    /// ROW,COLUMN with tables; AISLE,front or AISLE,back with aisles [default: 0,front]
    #[arg(long, value_name = "WHERE", visible_alias = "depot")]
    dock: Option<String>,
}

fn pair(text: &str) -> Result<[u16; 2], String> {
    let (first, second) = text.split_once([',', ':', 'x', 'X']).unwrap_or_default();
    let numbers = first.trim().parse().ok().zip(second.trim().parse().ok());
    numbers.map(Into::into).ok_or_else(|| "give two whole numbers, such as 9,4".into())
}

/// Whether a layout file lists coordinates, in place of drawing the floor.
fn is_table(path: &Path, bytes: &[u8]) -> bool {
    if table::is_workbook(bytes) {
        return true;
    }
    let text = table::decode(bytes);
    let has = |sign: &str| text.split([',', ';', ' ', '\t', '\r', '\n']).any(|cell| cell == sign);
    let named =
        TABLES.iter().any(|ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)));
    (named || matches!(table::header_has(&text, COLUMNS), [true, true, ..])) && !(has(".") && has("S"))
}

impl LayoutArgs {
    /// Those that it reads.
    pub fn files(&self) -> Vec<&Path> {
        self.layout.iter().chain(&self.obstacles).map(PathBuf::as_path).collect()
    }

    /// `None` if no layout is given.
    pub fn floor(&self) -> Result<Option<Floor>> {
        if let Some((aisles, cells)) = self.aisles.zip(self.cells) {
            let dock = self.dock.as_deref().unwrap_or("0");
            let (aisle, end) = dock.split_once([',', ':']).unwrap_or((dock, "front"));
            let wrong = || Misuse(format!("--dock {dock}: give an aisle and an end, such as 4,back"));
            let dock = aisle.trim().parse().ok().zip(end.trim().parse::<End>().ok()).ok_or_else(wrong)?;
            let floor = Floor::from_aisles(aisles, cells, self.blocks, dock);
            return Ok(Some(floor.map_err(|error| Misuse(error.to_string()))?));
        }
        let Some(path) = &self.layout else { return Ok(None) };
        let built_in = path == Path::new("reference") && !path.exists();
        let file = (!built_in).then(|| table::read_file(path)).transpose()?;
        if let Some((name, bytes)) = file.as_ref().filter(|(_, bytes)| is_table(path, bytes)) {
            return self.tables(name, bytes).map(Some);
        }
        if self.obstacles.is_some() || self.size.is_some() || self.dock.is_some() {
            let cause = "a text grid has its own size, obstacles and dock, so leave out --size, --obstacles and --dock";
            bail!(Misuse(cause.into()));
        }
        let Some((name, bytes)) = file else { return Ok(Some(Floor::reference())) };
        Floor::from_text(&table::decode(&bytes)).context(name).map(Some)
    }

    fn tables(&self, name: &str, bytes: &[u8]) -> Result<Floor> {
        let mut found = Found::default();
        found.read(name, bytes, Kind::Shelf)?;
        if let Some((name, bytes)) = self.obstacles.as_deref().map(table::read_file).transpose()? {
            found.read(&name, &bytes, Kind::Obstacle)?;
        }
        let Found { mut survey, dock } = found;
        survey.dock = match &self.dock {
            Some(text) => pair(text)
                .map(|[row, column]| Spot::new(row, column))
                .map_err(|fix| Misuse(format!("--dock {text}: {fix}")))?,
            None => dock
                .with_context(|| format!("{name}: no row is the dock; add one, or give --dock ROW,COLUMN"))?,
        };
        reach(&mut survey.rows, &mut survey.columns, survey.dock);
        if let Some(size) = self.size {
            [survey.rows, survey.columns] = size.map(usize::from);
        }
        Floor::new(survey).with_context(|| name.to_owned())
    }
}

fn reach(rows: &mut usize, columns: &mut usize, spot: Spot) {
    *rows = (*rows).max(usize::from(spot.row) + 1);
    *columns = (*columns).max(usize::from(spot.column) + 1);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Shelf,
    Obstacle,
    Dock,
    /// Only stretches the floor.
    Open,
}

#[derive(Default)]
struct Found {
    survey: Survey,
    dock: Option<Spot>,
}

impl Found {
    /// Rows that give no kind are of the `usual` one.
    fn read(&mut self, file: &str, bytes: &[u8], usual: Kind) -> Result<()> {
        let (table, [down, across, name, kind, door, to_down, to_across]) =
            Table::from_bytes(file, bytes, COLUMNS)?;
        table.notes().iter().for_each(|text| note(text));
        for row in table.rows() {
            let at = Spot::new(row.get(down)?, row.get(across)?);
            reach(&mut self.survey.rows, &mut self.survey.columns, at);
            match kind_of(row, kind, name, usual)? {
                Kind::Open => {}
                Kind::Dock => {
                    if let Some(first) = self.dock.replace(at) {
                        bail!(row.fault(PickError::TwoDocks([first, at])));
                    }
                }
                Kind::Obstacle => {
                    let to = Spot::new(
                        row.optional(to_down)?.unwrap_or(at.row),
                        row.optional(to_across)?.unwrap_or(at.column),
                    );
                    reach(&mut self.survey.rows, &mut self.survey.columns, to);
                    self.survey.obstacles.push([at, to]);
                }
                Kind::Shelf if row.text(name).is_empty() => bail!(row.missing(name)),
                Kind::Shelf => {
                    let door = row
                        .optional::<String>(door)?
                        .map(|side| table::key(&side).parse())
                        .transpose()
                        .map_err(|error| row.fault(error))?;
                    self.survey.shelves.push(Shelf { name: row.text(name).to_owned(), at, door });
                }
            }
        }
        Ok(())
    }
}

fn kind_of(row: Row, kind: Field, name: Field, usual: Kind) -> Result<Kind> {
    Ok(match row.key(kind).as_str() {
        "" if row.text(name).eq_ignore_ascii_case("dock") => Kind::Dock,
        "" => usual,
        "shelf" | "bin" | "rack" => Kind::Shelf,
        "obstacle" | "wall" | "blocked" => Kind::Obstacle,
        "dock" | "depot" | "start" => Kind::Dock,
        "floor" | "open" => Kind::Open,
        _ => bail!(row.bad(kind, "use shelf, obstacle, dock or floor")),
    })
}
