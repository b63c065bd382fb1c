//! Boxes from files, pipes, sockets and serial ports.

use std::io::Write;
use std::net::{TcpListener, TcpStream};

use super::*;
use crate::support::project;

#[test]
fn the_demonstration_plays_from_an_empty_folder() {
    let site = Site::new();
    Terminal::start(&site, &["--demo", "--budget", "0", "--speed", "0"], 100, 24)
        .directed(1)
        .send("\x0e")
        .wait_for("1 placed");
}

#[test]
fn a_file_steps_and_then_plays_to_the_first_refusal_with_boxes_on_the_floor() {
    let site = Site::new();
    let feed = project("samples/parcels.csv");
    let mut console =
        start(&site, &["--container", "150x120x120", "--feed", &feed, "--speed", "0", "--aside", "3"]);
    console
        .wait_for("file 2/600 | paused")
        .send(&"\x1b[5~".repeat(11))
        .send("\x10")
        .wait_for("Paused at a refusal");
    assert!(saved(&site).report["loads"][0]["fill"].as_f64() > Some(0.4));
    console.wait_for("Spot 1:").wait_for("Spot 2:").wait_for("Spot 3:");
    site.ok(&["check", JOURNAL]);
}

#[test]
fn waiting_boxes_go_in_when_the_file_ends() {
    let site = Site::new();
    site.write("feed.txt", "a 60x40x30\nb 20x20x20\n60x40\nc 90x50x10\nd 33x33x33\n");
    start(&site, &["--container", "20ft", "--feed", "feed.txt", "--speed", "1000", "--aside", "4"])
        .wait_for("The file has ended");
    assert_eq!(loaded(&site)[0].len(), 4);
}

#[test]
fn a_pipe_only_queues_and_the_keyboard_still_works() {
    let site = Site::new();
    let line =
        "printf 'a 60x40x30\\nb 50x40x30\\nc 40x40x30\\n' | \"$0\" -c 20ft --budget 0 --journal shift.jsonl";
    let mut console = Terminal::shell(&site, line, 120, 30);
    console.directed(1).wait_for("Queue 2: 2 3").wait_for("feed ended").send("\r").directed(2);
    console
        .scan("own 30x30x30", 4)
        .line("undo", "never scanned")
        .directed(3)
        .line("undo", "LIFT OUT box 2")
        .wait_for("Queue 1: 3");
    assert_eq!(loaded(&site), [["a"]]);
}

#[test]
fn a_growing_file_resumes_where_it_stopped() {
    let site = Site::new();
    let mut file = std::fs::File::create(site.folder().join("scans.txt")).unwrap();
    let args = ["--container", "20ft", "--feed", "follow:scans.txt"];
    writeln!(file, "a 60x40x30").unwrap();
    assert!(start(&site, &args).directed(1).line("yes", "1 placed").send(f(10)).finish());
    writeln!(file, "b 50x40x30").unwrap();
    start(&site, &args).directed(2);
    assert_eq!(saved(&site).arrived(), ["a", "b"]);
}

#[test]
fn a_dimensioner_on_tcp_sends_split_frames_drops_and_comes_back() {
    let device = TcpListener::bind("127.0.0.1:0").unwrap();
    let (site, mut console) = loading(&["--feed", &format!("tcp:{}", device.local_addr().unwrap())]);
    let mut link = device.accept().unwrap().0;
    link.write_all(b"\x020001;P00001;000001250;g;0;0200;01").unwrap();
    console.wait_for("feed OK");
    link.write_all(b"50;0100;mm;0000;3000000\x03").unwrap();
    console.directed(1);
    drop(link);
    console.wait_for("trying again");
    device.accept().unwrap().0.write_all("10x10x10\r\n".repeat(300).as_bytes()).unwrap();
    drop(device);
    console.wait_for("Queue 300:").wait_for("feed DOWN");
    assert_eq!(saved(&site).arrived().len(), 301);
}

#[test]
fn a_scanner_that_calls_in_can_run_a_load_with_command_barcodes() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let (site, mut console) = loading(&["--feed", &format!("listen:{}", address.port())]);
    let connect = |_| {
        TcpStream::connect(address)
            .inspect_err(|_| std::thread::sleep(std::time::Duration::from_millis(10)))
            .ok()
    };
    let mut scanner = (0..3000).find_map(connect).unwrap();
    for (scan, wanted) in
        [(SSCC_LABEL, " PUT "), ("yes", "1 placed"), ("close", "Close this load?"), ("yes", "is closed")]
    {
        writeln!(scanner, "{scan}").unwrap();
        console.wait_for(wanted);
    }
    assert_eq!(saved(&site).events::<String>("close", "/event").len(), loaded(&site).len());
}

#[test]
fn a_serial_port_feeds_the_queue() {
    let port = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
    let (_site, mut console) =
        loading(&["--feed", &format!("serial:{}", port.master.tty_name().unwrap().display())]);
    console.wait_for("feed OK");
    let mut device = port.master.take_writer().unwrap();
    device.write_all(b"\x02MAH000001,L060.0,W040.0,H030.0,M,K012.50,D012.00,M,F6000,I\x03\r\n").unwrap();
    console.directed(1).wait_for("12.5 kg");
}
