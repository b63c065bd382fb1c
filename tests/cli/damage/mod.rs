//! Stored files with seeded damage, through the commands that read them. Each run has a cap on
//! memory and time, and must work or end with a message. `STOWLINE_FUZZ=N` runs N times as long.

#[path = "../../../src/text/damage.rs"]
mod seeded;

use crate::support::{Site, project};

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(project(name)).unwrap()
}

/// Runs each command line on the file, which is written afresh since some add to it.
#[track_caller]
fn survives(site: &Site, name: &str, content: &[u8], lines: &[&str]) {
    for line in lines {
        site.write(name, content);
        let ran = site.capped(&line.split(' ').collect::<Vec<_>>(), "60x40x30\nKIT\nundo\n50x40x30 9kg\n");
        let refused = matches!(ran.code, Some(1 | 2)) && ran.err.contains("stowline: ");
        assert!(
            (ran.code == Some(0) || refused) && !ran.err.contains("panicked"),
            "{line}: {:?} {}",
            ran.code,
            ran.err
        );
    }
}

/// Damages only the first line of a model, since any bytes after it are numbers.
fn each_model(name: &str, rounds: usize, mut check: impl FnMut(&[u8])) {
    let model = stored(name);
    let (header, numbers) = model.split_at(model.iter().position(|&byte| byte == b'\n').unwrap());
    seeded::each(&[header], rounds, |header| check(&[header, numbers].concat()));
    for extreme in [0.0, f32::MAX, f32::MIN] {
        check(&[header, b"\n", &extreme.to_le_bytes().repeat(numbers.len() / 4)].concat());
    }
}

#[test]
fn a_shift() {
    let site = Site::new();
    seeded::each(&[stored("tests/fixtures/shift-v1.jsonl")], 20, |shift| {
        let lines = [
            "check s.jsonl",
            "report s.jsonl --format html",
            "replay s.jsonl --print",
            "replay s.jsonl --budget 0 --threads 1",
            "pack --journal s.jsonl --budget 0 --threads 1",
            "pack --plan s.jsonl --budget 0 --threads 1",
        ];
        survives(&site, "s.jsonl", shift, &lines);
    });
}

#[test]
fn a_catalogue_and_the_settings() {
    let site = Site::new();
    seeded::each(&[stored("tests/fixtures/catalogue-v1.jsonl")], 20, |catalogue| {
        survives(&site, "c.jsonl", catalogue, &["catalogue --catalogue c.jsonl"]);
    });
    site.write("boxes.csv", "l,w,h,qty,kg\n60,40,30,5,20\n");
    seeded::each(&[stored("tests/fixtures/settings-v1.toml")], 30, |settings| {
        let lines = [
            "pack --settings s.toml -c van --budget 0 --threads 1",
            "plan boxes.csv --settings s.toml -c van --budget 0 --threads 1",
        ];
        survives(&site, "s.toml", settings, &lines);
    });
}

#[test]
fn a_workbook() {
    let site = Site::new();
    let books = ["xlsx", "xls", "ods"].map(|ending| stored(&format!("tests/fixtures/boxes.{ending}")));
    seeded::each(&books, 30, |book| survives(&site, "book", book, &["catalogue import book"]));
}

#[test]
fn a_trained_packer() {
    let site = Site::new();
    for name in ["policy"].into_iter().chain(cfg!(feature = "learn").then_some("pct")) {
        each_model(&format!("tests/fixtures/{name}-v1.weights"), 15, |model| {
            survives(&site, "m", model, &["pack -c 20ft --policy m --budget 0.002 --threads 1"]);
        });
    }
}

#[test]
fn a_trained_picker() {
    let site = Site::new();
    site.write("grid.txt", "ABC\n...\n.S.\n");
    for name in ["table", "dense"] {
        each_model(&format!("tests/fixtures/picker-{name}-v1.weights"), 15, |model| {
            survives(&site, "m", model, &["pick train --layout grid.txt --resume m --steps 3 -o new"]);
        });
    }
}

#[cfg(feature = "dispatch")]
fn town() -> Site {
    let site = Site::new();
    for name in ["nodes", "edges", "sites"] {
        site.write(&format!("town/{name}.csv"), stored(&format!("samples/dispatch/town/{name}.csv")));
    }
    site
}

#[test]
#[cfg(feature = "dispatch")]
fn a_dispatch_journal() {
    let site = town();
    seeded::each(&[stored("tests/fixtures/dispatch/journal-v1.jsonl")], 15, |journal| {
        let lines = ["dispatch report j --roads town", "dispatch board j --roads town"];
        survives(&site, "j", journal, &lines);
    });
}

#[test]
#[cfg(feature = "dispatch")]
fn the_models_of_dispatch() {
    let site = town();
    site.write("calls.csv", "date,time,from,to\n2025-03-07,07:16,22,57\n2025-03-07,07:21,2,33\n");
    for name in ["acceptance", "demand", "destinations", "dqn", "eta", "experience", "price", "values"] {
        let (kept, path) =
            (format!("tests/fixtures/dispatch/models-v1/{name}.model"), format!("m/{name}.model"));
        let replay = "dispatch replay calls.csv --roads town --trucks 2 --models m --policy success";
        let replay = if matches!(name, "dqn" | "values") { &format!("{replay},{name}") } else { replay };
        let (model, run) = (stored(&kept), |model: &[u8]| survives(&site, &path, model, &[replay]));
        if model.is_ascii() {
            seeded::each(&[&model], 4, run)
        } else {
            each_model(&kept, 4, run)
        }
        site.write(&path, model);
    }
}
