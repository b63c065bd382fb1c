//! Excel and OpenDocument workbooks as rows of text.

use std::io::Cursor;

use calamine::{Data, Ods, OdsError, Reader, SheetVisible, Sheets, Xls, XlsError, XlsOptions};
use jiff::SignedDuration;

use super::header::{Column, Header, SEARCHED_ROWS};
use super::records::Records;
use super::sources::{Sheet, Style};
use crate::text::quoted;

const ZIP: &[u8] = b"PK\x03\x04";
/// Older Excel, and any Excel file with a password.
const COMPOUND: &[u8] = b"\xd0\xcf\x11\xe0";
/// Excel's million rows of a dozen columns unpack to about this.
const MAX_UNPACKED: u64 = 512 << 20;
/// An `.xls` file is held whole, gaps included. This is one sheet from corner to corner.
const MAX_XLS_CELLS: usize = 1 << 24;

const DAMAGED: &str = "it is not a readable workbook; it may be damaged or have a password";
const SPRAWLS: &str = "its cells lie too far apart; delete any stray ones, or save the sheet as CSV";

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND)
}

/// The sheet whose header matches best; of equals, the first that is not hidden.
pub fn read(name: &str, bytes: &[u8], columns: &[Column]) -> Result<Sheet, String> {
    let mut book = open(bytes)?;
    let mut ranked = Vec::new();
    for sheet in book.sheets_metadata().to_vec() {
        // A chart sheet has no cells and fails here.
        let head = cells(&mut book, &sheet.name, SEARCHED_ROWS);
        let score = head.map_or(0, |head| Header::find(&head, columns).score);
        ranked.push(((score, sheet.visible == SheetVisible::Visible), sheet.name));
    }
    let best = ranked.iter().map(|sheet| sheet.0).max();
    let mut titles = ranked.iter().filter(|sheet| Some(sheet.0) == best).map(|sheet| &sheet.1);
    let title = titles.next().ok_or("it has no sheet")?;
    let passed_over =
        |other: &String| format!("{name}: read sheet {}, not sheet {}", quoted(title), quoted(other));
    Ok(Sheet {
        name: format!("{name} sheet {}", quoted(title)),
        records: cells(&mut book, title, usize::MAX)?,
        style: Style::Typed,
        keys: None,
        notes: titles.map(passed_over).collect(),
    })
}

fn open(bytes: &[u8]) -> Result<Book<'_>, String> {
    let file = Cursor::new(bytes);
    if bytes.starts_with(COMPOUND) {
        let mut options = XlsOptions::default();
        options.max_cells = MAX_XLS_CELLS;
        return Xls::new_with_options(file, options).map(Sheets::Xls).map_err(|error| {
            if matches!(error, XlsError::CellLimitExceeded { .. }) { SPRAWLS } else { DAMAGED }.into()
        });
    }
    // The archive's reader fails on a part that outgrows its stated size, so these can be trusted.
    let archive = zip::ZipArchive::new(file.clone()).map_err(|_| DAMAGED)?;
    let sizes = (0..archive.len()).flat_map(|part| archive.by_index_data(part)).map(|part| part.size());
    if sizes.fold(0, u64::saturating_add) > MAX_UNPACKED {
        return Err(format!(
            "unpacked, it is over the limit of {} MB; save the sheet as CSV",
            MAX_UNPACKED >> 20
        ));
    }
    if archive.index_for_name("content.xml").is_none() {
        return calamine::open_workbook_auto_from_rs(file).map_err(|_| DAMAGED.into());
    }
    Ods::new(file).map(Sheets::Ods).map_err(|error| {
        if matches!(error, OdsError::CellLimitExceeded { .. }) { SPRAWLS } else { DAMAGED }.into()
    })
}

fn cells(book: &mut Book<'_>, title: &str, most_rows: usize) -> Result<Records, String> {
    let mut records = Records::new();
    let mut add = |(row, column): (u32, u32), data: &Data| {
        if *data != Data::Empty {
            records.push_at(row.saturating_add(1), column as usize, &text(data))?;
        }
        Ok::<_, String>(records.len() <= most_rows)
    };
    if let Sheets::Xlsx(book) = book {
        // Cell by cell, since a whole range takes memory for the gaps out to any stray cell.
        let mut cells = book.worksheet_cells_reader(title).map_err(|_| DAMAGED)?;
        while let Some(cell) = cells.next_cell().map_err(|_| DAMAGED)?
            && add(cell.get_position(), &cell.get_value().clone().into())?
        {}
    } else {
        let range = book.worksheet_range(title).map_err(|error| error.to_string())?;
        let ((top, left), mut cells) = (range.start().unwrap_or_default(), range.used_cells());
        while let Some((row, column, data)) = cells.next()
            && add((top + row as u32, left + column as u32), data)?
        {}
    }
    Ok(records)
}

fn text(data: &Data) -> String {
    match data {
        // A spreadsheet shows 15 digits, so a formula's 3.0000000000000004 is a quantity of 3.
        Data::Float(number) if number.fract() != 0.0 => {
            format!("{number:.14e}").parse().unwrap_or(*number).to_string()
        }
        // Less than a day is a time of day.
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => clock(time.as_f64() * 86_400.0),
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
        }
        // OpenDocument stores 7:16 as `PT07H16M00S`.
        Data::DurationIso(iso) => {
            iso.parse().map_or_else(|_| iso.clone(), |time: SignedDuration| clock(time.as_secs_f64()))
        }
        other => other.to_string(),
    }
}

fn clock(seconds: f64) -> String {
    let seconds = seconds.round() as i64;
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
