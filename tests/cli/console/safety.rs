//! Nothing lost: hang-ups, kills, full disks and takeovers.

use std::os::unix::fs::PermissionsExt;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rustix::process::Signal;

use super::*;

fn is_restored(screen: &vt100::Screen) -> bool {
    !screen.alternate_screen() && !screen.bracketed_paste() && !screen.hide_cursor()
}

#[test]
fn after_a_hang_up_and_a_torn_line_it_asks_about_the_same_box_and_spot() {
    let (site, mut console) = loading(&[]);
    console.scan("a 60x40x30", 1).scan("b 50x40x30", 2).send(f(2)).wait_for("Spot 2 of");
    let spot = saved(&site).spot();
    assert!(console.signal(Signal::HUP).finish());
    console.wait_until("a restored terminal", is_restored);
    let path = site.write(JOURNAL, site.read(JOURNAL) + "{\"event\":\"place\",\"box\":2,\"at\":[0,");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o007, 0);

    let mut console = start(&site, &[]);
    // A scan is no answer.
    console.wait_for("Did box 2 go in").line("c 40x40x30", "Box 3 is queued");
    assert_eq!(saved(&site).spot(), spot);
    console.scan("yes", 3);
    assert_eq!(loaded(&site), [["a", "b"]]);
}

#[test]
fn kills_at_random_moments_lose_and_double_nothing_that_was_shown() {
    let (site, mut random) = (Site::new(), Xoshiro256PlusPlus::seed_from_u64(4));
    site.write("feed.txt", (0..3000).map(|number| format!("P{number} 20x20x20\n")).collect::<String>());
    for _ in 0..12 {
        let mut console = start(&site, &["--container", "40ft", "--feed", "feed.txt", "--speed", "4096"]);
        console.send("no\r");
        std::thread::sleep(std::time::Duration::from_micros(random.random_range(0..60_000)));
        console.signal(Signal::KILL).finish();
        let screen = console.screen();
        let shown: usize = screen
            .split(" placed")
            .next()
            .unwrap()
            .rsplit(' ')
            .next()
            .unwrap()
            .replace(',', "")
            .parse()
            .unwrap();
        let ids = loaded(&site).remove(0);
        assert!(ids.len() >= shown);
        assert_eq!(ids, (0..ids.len()).map(|number| format!("P{number}")).collect::<Vec<_>>());
    }
    assert!(!loaded(&site)[0].is_empty());
}

#[cfg(target_os = "linux")]
mod full_disk {
    use rustix::process::{Resource, Rlimit, getrlimit, prlimit};

    use super::*;

    /// A console with one box in hand and a second scanned, which may write no file past `bytes`.
    fn stuck(bytes: impl Fn(&Site) -> usize) -> (Site, Terminal) {
        let (site, mut console) = loading(&[]);
        console.scan("a 60x40x30", 1);
        let full = Rlimit { current: Some(bytes(&site) as u64), ..getrlimit(Resource::Fsize) };
        prlimit(Some(console.pid()), Resource::Fsize, full).unwrap();
        console.line("b 50x40x30", "NOT SAVED: ").wait_for("0 placed").directed(1);
        (site, console)
    }

    fn just_past_the_journal(site: &Site) -> usize {
        site.read(JOURNAL).len() + 20
    }

    #[test]
    fn nothing_counts_and_the_scan_is_held() {
        let (site, mut console) = stuck(just_past_the_journal);
        prlimit(Some(console.pid()), Resource::Fsize, getrlimit(Resource::Fsize)).unwrap();
        console.wait_for("can be written again").wait_for("Queue 1: 2").scan("yes", 2);
        assert_eq!(loaded(&site), [["a"]]);
    }

    #[test]
    fn a_held_scan_outlives_a_kill_and_is_taken_in_once() {
        let (site, mut console) = stuck(just_past_the_journal);
        console.wait_for("later: 1 box").signal(Signal::KILL).finish();
        assert!(start(&site, &[]).wait_for("not saved: 1 box").wait_for("Queue 1: 2").send(f(10)).finish());
        assert!(start(&site, &[]).wait_for("Shift resumed").send(f(10)).finish());
        assert_eq!(saved(&site).arrived(), ["a", "b"]);
    }

    #[test]
    fn with_no_room_anywhere_leaving_lists_the_scans_and_fails() {
        let (_site, mut console) = stuck(|_| 10);
        assert!(!console.wait_for("open: 1 box").send(f(10)).finish());
        console.wait_for("b 50x40x30\n").wait_for("Scan them again");
    }
}

#[test]
fn a_second_loader_takes_over_while_a_supervisor_watches() {
    let (site, mut first) = loading(&[]);
    first.scan("a 60x40x30", 1);
    let mut supervisor = start(&site, &["--watch"]);
    supervisor.wait_for("READ-ONLY").directed(1).line("yes", "This screen is read-only");
    assert!(site.run(&["pack", "--journal", JOURNAL], "").err.contains("another stowline is writing"));

    let mut second = start(&site, &[]);
    second
        .wait_for("Take over")
        .line("b 50x40x30", "read-only.")
        .line("yes", "Did box 1 go in")
        .line("yes", "1 placed");
    first
        .wait_for("Another console has taken over")
        .wait_for("1 placed")
        .line("c 40x40x30", "This screen is read-only");
    supervisor.wait_for("taken over").wait_for("1 placed").send(f(8)).send(f(10)).finish();
    assert_eq!((loaded(&site), saved(&site).arrived().len()), (vec![vec!["a".to_owned()]], 1));
}
