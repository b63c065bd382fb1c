//! Input past a limit is refused, under a cap on memory that reading all of it would pass.

use crate::support::{Site, project};

#[track_caller]
fn refuses(site: &Site, line: &str, message: &str) {
    let ran = site.capped(&line.split(' ').collect::<Vec<_>>(), "");
    assert!(ran.code == Some(1) && ran.err.contains(message), "{line}: {ran:?}");
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let site = Site::new();
    std::fs::File::create(site.folder().join("huge")).unwrap().set_len(2 << 30).unwrap();
    for (line, message) in [
        ("catalogue import huge", "over the limit of 256 MB"),
        ("pack -c 20ft --settings huge", "over the limit of 256 MB"),
        ("pack -c 20ft --policy huge", "over the limit of 256 MB"),
        ("pick route --layout huge -", "over the limit of 256 MB"),
        ("report huge", "over the limit of 512 MB"),
        ("report /dev/zero", "not a stowline shift file"),
    ] {
        refuses(&site, line, message);
    }
}

#[test]
fn a_workbook_may_not_unpack_past_the_limit_or_past_its_stated_size() {
    let (site, book) = (Site::new(), std::fs::read(project("tests/fixtures/boxes.xlsx")).unwrap());
    for (size, message) in
        [(600u32 << 20, "unpacked, it is over the limit of 512 MB"), (10, "not a readable workbook")]
    {
        // In a ZIP archive's directory, a part's unpacked size is 24 bytes into its entry.
        let mut changed = book.clone();
        for entry in (0..book.len()).filter(|&at| book[at..].starts_with(b"PK\x01\x02")) {
            changed[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        }
        site.write("book.xlsx", changed);
        refuses(&site, "catalogue import book.xlsx", message);
    }
}
