//! The one table reader: CSV, TSV, Excel, OpenDocument, JSON lines and JSON arrays.
//!
//! The caller names the columns that it wants. The header is the row that matches them best, which
//! also settles the separator and the sheet. Rows that hold no data are left out, and any other row
//! is either read or named in an error.

mod cells;
mod dates;
mod header;
mod json;
mod records;
mod sources;
mod workbook;

use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;

pub use cells::{FromCell, Row, key};
#[cfg(any(test, feature = "dispatch"))]
pub use dates::Stamp;
pub use header::Column;
use header::{Found, Header};
pub(super) use json::is_json;
use records::Records;
pub use sources::decode;
pub(super) use sources::lines;
use sources::{Sheet, Style};
pub use workbook::is_workbook;

/// The largest file that is read, in bytes: some millions of rows.
pub const MAX_BYTES: u64 = 256 << 20;

/// A fault in a file, with its place: `orders.csv row 14: height is 0; give a height above 0`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct TableError {
    pub place: String,
    pub cause: String,
}

impl TableError {
    pub fn new(place: impl Into<String>, cause: impl ToString) -> Self {
        Self { place: place.into(), cause: cause.to_string() }
    }
}

/// A handle on one of the wanted columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field(usize);

/// A wanted column, where the file has it, and what its cells show as a whole.
#[derive(Debug)]
struct Slot {
    column: Column,
    found: Option<Found>,
    marks: OnceLock<cells::Marks>,
    day_first: OnceLock<Option<bool>>,
}

/// The data rows of one table.
#[derive(Debug)]
pub struct Table {
    name: String,
    records: Records,
    style: Style,
    slots: Vec<Slot>,
    /// Indices into `records`.
    rows: Vec<u32>,
    header: Header,
    notes: Vec<String>,
}

/// The name to show for a file, and its bytes. `-` is standard input.
pub fn read_file(path: &Path) -> Result<(String, Vec<u8>), TableError> {
    let piped = path == Path::new("-");
    let name = if piped { "standard input".into() } else { path.display().to_string() };
    let mut bytes = Vec::new();
    let size = if piped {
        std::io::stdin().take(MAX_BYTES + 1).read_to_end(&mut bytes).map(|size| size as u64)
    } else {
        std::fs::File::open(path).and_then(|file| match file.metadata()?.len() {
            size if size > MAX_BYTES => Ok(size),
            _ => file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map(|size| size as u64),
        })
    };
    match size {
        Ok(0..=MAX_BYTES) => Ok((name, bytes)),
        Ok(_) => {
            Err(TableError::new(name, format!("it is over the limit of {} MB; split it", MAX_BYTES >> 20)))
        }
        Err(error) => Err(TableError::new(name, error)),
    }
}

/// Which of these columns the header of delimited text has.
pub fn header_has<const N: usize>(text: &str, columns: [Column; N]) -> [bool; N] {
    let (_, header) = sources::best_separator(text, &columns);
    std::array::from_fn(|column| header.found.get(column).is_some_and(Option::is_some))
}

impl Table {
    /// Reads a file, or standard input for `-`. The fields are in the order of `columns`.
    pub fn open<const N: usize>(path: &Path, columns: [Column; N]) -> Result<(Self, [Field; N]), TableError> {
        let (name, bytes) = read_file(path)?;
        Self::from_bytes(&name, &bytes, columns)
    }

    /// As [`Self::open`], with `name` for the errors.
    pub fn from_bytes<const N: usize>(
        name: &str,
        bytes: &[u8],
        columns: [Column; N],
    ) -> Result<(Self, [Field; N]), TableError> {
        Self::build(sources::read(name, bytes, &columns)?, columns)
    }

    /// A table with a row for each JSON object.
    pub(super) fn from_json<const N: usize>(
        text: &str,
        columns: [Column; N],
    ) -> Result<(Self, [Field; N]), TableError> {
        Self::build(json::read("", text)?, columns)
    }

    fn build<const N: usize>(sheet: Sheet, columns: [Column; N]) -> Result<(Self, [Field; N]), TableError> {
        let Sheet { name, records, style, notes, keys } = sheet;
        let mut header = match &keys {
            Some(keys) => Header::of(keys.clone(), &columns),
            None => Header::find(&records, &columns),
        };
        let slot =
            |(column, found)| Slot { column, found, marks: OnceLock::new(), day_first: OnceLock::new() };
        let slots = columns.into_iter().zip(std::mem::take(&mut header.found)).map(slot).collect();
        let mut table = Self { name, records, style, slots, rows: Vec::new(), header, notes };
        let fields = std::array::from_fn(Field);
        if let Some(twice) =
            table.slots.iter().find(|slot| slot.found.as_ref().is_some_and(|found| found.twice))
        {
            return Err(
                table.fault(format!("two columns give the {}; rename or remove one", twice.column.name))
            );
        }
        table
            .require(&fields.iter().copied().filter(|field| columns[field.0].required).collect::<Vec<_>>())?;
        if keys.is_some() {
            table.rows.extend(0..table.records.len() as u32);
        } else if fields.iter().any(|&field| table.has(field)) {
            table.gather_rows()?;
        }
        Ok((table, fields))
    }

    fn gather_rows(&mut self) -> Result<(), TableError> {
        let mut totals = Vec::new();
        for index in self.header.first_row..self.records.len() {
            let cells = || self.records.cells(index);
            let filled = || cells().filter(|cell| !cell.is_empty());
            let Some(first) = filled().next() else { continue };
            let line = self.records.line(index);
            let rule = filled().all(|cell| cell.bytes().all(|byte| b"-=_+:`".contains(&byte)));
            let comment = first.starts_with('#') && filled().count() == 1 && self.header.names.len() > 1;
            if rule || comment || cells().eq(self.header.names.iter().map(String::as_str)) {
                continue;
            }
            if filled()
                .find(|cell| !cell.starts_with(|c: char| c.is_ascii_digit()))
                .is_some_and(header::is_total)
            {
                totals.push(line);
                continue;
            }
            if self.style != Style::Typed
                && cells().skip(self.header.names.len()).any(|cell| !cell.is_empty())
            {
                let cause =
                    "it has more cells than the header; put quotes around a value that holds the separator";
                return Err(TableError::new(format!("{} row {line}", self.name), cause));
            }
            self.rows.push(index as u32);
        }
        self.notes.extend(match totals[..] {
            [] => None,
            [line] => Some(format!("{} row {line} is a total and was left out", self.name)),
            [first, .., last] => Some(format!(
                "{}: {} rows from {first} to {last} are totals and were left out",
                self.name,
                totals.len()
            )),
        });
        Ok(())
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.rows.iter().map(|&index| Row::new(self, index as usize))
    }

    /// The file's name, with the sheet for a workbook.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the file has this column.
    pub fn has(&self, field: Field) -> bool {
        self.slots[field.0].found.is_some()
    }

    /// Fails, naming them, if the file lacks any of these columns.
    pub fn require(&self, fields: &[Field]) -> Result<(), TableError> {
        let missing: Vec<&str> = fields
            .iter()
            .filter(|&&field| !self.has(field))
            .map(|field| self.slots[field.0].column.name)
            .collect();
        if missing.is_empty() {
            return Ok(());
        }
        let names: Vec<&str> =
            self.header.names.iter().map(String::as_str).filter(|name| !name.is_empty()).collect();
        let seen = if names.is_empty() {
            "it is empty".into()
        } else {
            format!("it has {}", crate::text::cut(&names.join(", "), 120))
        };
        let advice = if ["format", "version"].iter().all(|key| names.contains(key)) {
            " (a shift or a saved plan is read only where one is asked for, and not from a pipe)"
        } else {
            self.doubt_about(&seen)
        };
        Err(self.fault(format!("no column is named {}; {seen}{advice}", missing.join(" or "))))
    }

    /// What a user should be told: total rows and other sheets that were left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The names in the header that matched no wanted column.
    pub fn unused(&self) -> impl Iterator<Item = &str> {
        let used =
            |at: usize| self.slots.iter().any(|slot| slot.found.as_ref().is_some_and(|found| found.at == at));
        self.header
            .names
            .iter()
            .enumerate()
            .filter(move |(at, name)| !name.is_empty() && !used(*at))
            .map(|(_, name)| name.as_str())
    }

    /// What to add to a message that shows names from the header. A few bytes are too little to
    /// tell one legacy encoding from another.
    pub(super) fn doubt_about(&self, names: &str) -> &'static str {
        let sure = names.is_ascii() || self.style == Style::Typed;
        if sure { "" } else { " (if that looks garbled, save the file as UTF-8)" }
    }

    /// A fault of the file as a whole.
    pub fn fault(&self, cause: impl ToString) -> TableError {
        TableError::new(&self.name, cause)
    }
}

#[cfg(test)]
mod tests;
