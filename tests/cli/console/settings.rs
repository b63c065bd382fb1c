//! The site's settings file, and a clear message for each mistake in it.

use stowline::cargo::{Length, Rules, Weight};

use super::*;
use crate::support::project;

const USUAL: &str = ".config/stowline/settings.toml";

#[test]
fn the_sample_sets_up_a_van_with_its_own_rules_and_keys() {
    for file in ["samples/settings.toml", "tests/fixtures/settings-v1.toml"] {
        let site = Site::new();
        site.write(USUAL, std::fs::read(project(file)).unwrap());
        let mut console = start(&site, &["--aside", "0"]);
        console
            .wait_for("Door 4")
            .line("van", "Axles")
            .scan("60x40x30 21kg", 1)
            .wait_for("HEAVY")
            .wait_for("Ctrl-Z Undo");
        console.send("\x1a").wait_for("never scanned");
        let setup = saved(&site).setup();
        assert_eq!((setup.container.blocked.len(), setup.container.payload), (2, Some(Weight::kg(1100))));
        assert_eq!((setup.rules.reach, setup.rules.span), (Some(Length::cm(50)), Rules::DOCK.span));
    }
}

#[test]
fn a_flag_wins_over_the_settings_whose_numbers_keep_their_own_units() {
    let site = Site::new();
    site.write(
        USUAL,
        "units = 'mm'\ncontainer = '40ft'\n[containers.40ft]\npayload = 19000\nclearance = 10\n",
    );
    assert_eq!(
        site.run(&["pack", "--journal", JOURNAL, "--units", "in", "--rules", "free"], "").code,
        Some(0)
    );
    let setup = saved(&site).setup();
    assert_eq!(
        (setup.container.payload, setup.container.clearance),
        (Some(Weight::kg(19_000)), Length::mm(10))
    );
    assert_eq!((setup.rules, setup.container.name.as_str()), (Rules::FREE, "40 ft"));
}

#[test]
fn each_mistake_is_named() {
    for (text, message) in [
        ("version = 2\nnovel = 1", "upgrade stowline"),
        ("colour = 'red'", "unknown field `colour`"),
        ("units = 'cubits'", "units: \"cubits\" is not a unit"),
        ("container = 'bus'", "container: \"bus\" is not a container"),
        ("theme = 'pink'", "neither dark, light"),
        ("[containers.van]\npayload = 1", "containers.van: give a size or a preset"),
        ("[containers.20ft]\npayload = '9 stone'", "containers.20ft: payload: \"stone\" is not a unit"),
        ("[containers.20ft]\nblocked = [{ at = [0, 230, 0], size = [9, 9, 9] }]", "must lie inside"),
        ("[containers.20ft]\naxles = { front = 400, rear = 100 }", "front axle must lie before"),
        ("[rule-sets.dock]\ncontact = 40", "rule-sets.dock: contact and span are shares"),
        ("[keys]\nundo = 'u'", "keys.undo: scanners or the input line use u"),
        ("[keys]\nundo = 'F1'", "F1 is the key of both help and undo"),
        ("[keys]\nundo = 'Hyper-9'", "is not a key"),
        ("[keys]\nredo = 'F11'", "keys.redo: there is no such command"),
    ] {
        let site = Site::new();
        site.write(USUAL, text);
        let error = site.fails(&[]);
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn a_theme_file_of_the_first_version_colours_the_screen() {
    let (_site, mut console) = loading(&["--theme", &project("tests/fixtures/theme-v1.toml")]);
    console.wait_until("a magenta header", |screen| {
        screen.cell(0, 1).unwrap().bgcolor() == vt100::Color::Idx(5)
    });
}
