//! From the bytes of a file to rows of text: the choice of a reader, and the one for delimited text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::header::{Column, Header, SEARCHED_ROWS};
use super::records::{MAX_COLUMNS, Records};
use super::{TableError, json, workbook};

/// What the kind of file says about a number such as `1.250`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Numbers were stored as numbers, so a point is always decimal.
    Typed,
    /// Spreadsheets save with semicolons where the decimal mark is a comma.
    Semicolons,
    Plain,
}

#[derive(Debug)]
pub struct Sheet {
    pub name: String,
    pub records: Records,
    pub style: Style,
    /// JSON has keys in place of a header row.
    pub keys: Option<Vec<String>>,
    pub notes: Vec<String>,
}

/// A text file in whatever encoding it was saved.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // The detector is slow, and learns nothing more after so much text that is not ASCII.
    let sample = (encoding_rs::Encoding::ascii_valid_up_to(bytes) + (64 << 10)).min(bytes.len());
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..sample], sample == bytes.len());
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// The lines of a text file, which on an old Mac end with CR alone.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split_terminator(line_end(text))
}

fn line_end(text: &str) -> char {
    if text.contains('\n') { '\n' } else { '\r' }
}

pub fn read(name: &str, bytes: &[u8], columns: &[Column]) -> Result<Sheet, TableError> {
    if workbook::is_workbook(bytes) {
        return workbook::read(name, bytes, columns).map_err(|cause| TableError::new(name, cause));
    }
    let text = decode(bytes);
    if json::is_json(&text) {
        return json::read(name, &text);
    }
    let (separator, header) = best_separator(&text, columns);
    let lost = header.score == 0 || header.names.iter().any(|name| name.contains('\0'));
    if let Some(kind) = other_kind(head(&text)).filter(|_| lost) {
        return Err(TableError::new(name, format!("it is {kind}; save the table as CSV or .xlsx")));
    }
    // With none of the wanted columns, only the names that it does have are of any use.
    let most_rows = if header.score == 0 { SEARCHED_ROWS } else { usize::MAX };
    let (records, open_quote) =
        delimited(&text, separator, most_rows).map_err(|cause| TableError::new(name, cause))?;
    if let Some(line) = open_quote.filter(|_| header.score > 0) {
        let place = format!("{name} row {line}");
        return Err(TableError::new(place, "a quote opens and never closes; close it or remove it"));
    }
    let style = if separator == b';' { Style::Semicolons } else { Style::Plain };
    Ok(Sheet { name: name.into(), records, style, keys: None, notes: Vec::new() })
}

/// What text with no header seems to be. Many business systems give a web page the ending `.xls`.
fn other_kind(head: &str) -> Option<&'static str> {
    match head.trim_start() {
        text if text.starts_with('<') => Some("a web page or XML, whatever its name says"),
        text if text.starts_with("%PDF") => Some("a PDF"),
        text if text.contains('\0') => Some("not text, or is UTF-16 with no byte-order mark"),
        _ => None,
    }
}

/// As much of a file as could hold its header.
fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(64 << 10)]
}

/// The separator under which the header matches best, and that header.
pub fn best_separator(text: &str, columns: &[Column]) -> (u8, Header) {
    let head = head(text);
    let tried = [b' ', b'|', b'\t', b';', b',']
        .into_iter()
        .filter(|&separator| separator == b',' || head.contains(char::from(separator)));
    let headers = tried.filter_map(|separator| {
        Some((separator, Header::find(&delimited(head, separator, SEARCHED_ROWS).ok()?.0, columns)))
    });
    // The last of equals wins, which is the comma.
    headers.max_by_key(|(_, header)| header.score).unwrap_or((b',', Header::default()))
}

/// The rows that are not blank, and the last one's line if it swallowed the rest of the text behind
/// an open quote.
fn delimited(text: &str, separator: u8, most_rows: usize) -> Result<(Records, Option<u32>), String> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let line_end = line_end(text);
    let (mut records, mut record) = (Records::new(), csv::StringRecord::new());
    let (mut line, mut counted) = (1, 0);
    while records.len() < most_rows && reader.read_record(&mut record).map_err(|error| error.to_string())? {
        // The reader's own line count stops before the blank lines that it skips.
        let after = &text[record.position().map_or(0, |position| position.byte() as usize)..];
        let start = text.len() - after.trim_start_matches(['\r', '\n']).len();
        line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == line_end as u8).count() as u32;
        counted = start;
        // A sheet that was formatted to its last row is saved with a million rows of separators.
        if record.as_slice().trim().is_empty() {
            continue;
        }
        if record.len() > MAX_COLUMNS && separator != b' ' {
            return Err(format!("row {line} is over the limit of {MAX_COLUMNS} columns"));
        }
        records.start_row(line)?;
        record
            .iter()
            .filter(|cell| separator != b' ' || !cell.is_empty())
            .try_for_each(|cell| records.push(cell))?;
    }
    let last = text[counted..].trim_end();
    let open_quote = last.contains(line_end) && last.matches('"').count() % 2 == 1;
    Ok((records, open_quote.then_some(line)))
}
