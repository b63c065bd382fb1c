//! `train`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::{bench, fills, objects, refusals, words};
use crate::support::Site;

const BOXES: &str = "length,width,height,quantity\n60,40,40,300\n50,30,35,300\n900,900,900,1\n";

#[test]
fn a_site_gets_a_policy_that_measured_no_worse() {
    let site = Site::new();
    site.write("boxes.csv", BOXES);
    let line =
        "train --from boxes.csv -c 150x120x120 --budget 0.05 --runs 8 --format jsonl --chart curve.svg";
    let ran = site.run(&words(line), "");
    assert!(ran.err.contains("1 of 601 boxes do not fit"), "{}", ran.err);
    assert!(ran.err.contains("training on 480 boxes; 120 more are held out"), "{}", ran.err);
    let rows = objects(&ran.out);
    let worse = rows[1]["gain"].as_f64().unwrap() < 0.0;
    assert_eq!(ran.err.contains("measured worse"), worse, "{ran:?}");
    let kept = fills(&bench(&site, "boxes.csv -c 150x120x120 --runs 8 --policy default,policy.weights"));
    assert_eq!(kept[0], fills(&rows)[0]);
    assert_eq!(kept[1], fills(&rows)[usize::from(!worse)]);
    assert!(site.read("curve.svg").contains("<polyline"));
}

#[test]
fn a_journal_gives_the_boxes_and_the_container() {
    let site = Site::new();
    site.run(&words("pack -c 150x120x120 --budget 0 --journal shift.jsonl"), "60x40x40\n50x30x35\n");
    let ran = site.run(&words("train --from shift.jsonl --budget 0 --runs 2 --format jsonl"), "");
    assert!(ran.err.contains("all 2 boxes"), "{}", ran.err);
    assert_eq!(objects(&ran.out)[1]["gain"], 0.0);
    assert_eq!(
        fills(&bench(&site, "shift.jsonl --runs 2 --policy default"))[0],
        fills(&objects(&ran.out))[0]
    );
}

#[test]
fn a_worse_policy_is_called_so() {
    let ran = Site::new().run(&words("train pct2 --start nothing --budget 0 --runs 10"), "");
    assert!(ran.err.contains("policy.weights measured worse than default"), "{}", ran.err);
}

#[test]
fn ctrl_c_keeps_the_policy() {
    let site = Site::new();
    site.write("boxes.csv", BOXES);
    let mut command = site.command(&words("train --from boxes.csv -c 150x120x120 --budget 600 --runs 0"));
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(notes.any(|note| note.starts_with("training on")));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(notes.any(|note| note.starts_with("saved policy.weights")));
    assert!(child.wait().unwrap().success());
    assert!(fills(&bench(&site, "rs --runs 1 --policy policy.weights"))[0] > 0.0);
}

#[test]
fn bad_input_is_named_and_no_file_is_lost() {
    let site = Site::new();
    site.write("boxes.csv", BOXES);
    let cases = [
        ("train --from boxes.csv -c 20ft -o boxes.csv", "is not a policy"),
        ("train --from boxes.csv", "--container"),
        ("train pct2 --start dbl", "no networks"),
        ("train --from boxes.csv -c 20ft --chart boxes.csv", "also an input"),
        ("train pct2 --polish 2", "give 0 to 1"),
        ("train pct2 -o missing/policy.weights", "cannot write"),
        ("train pct2 --from boxes.csv", "cannot be used with"),
    ];
    refusals(&site, &cases);
    assert_eq!(site.read("boxes.csv"), BOXES);
}
