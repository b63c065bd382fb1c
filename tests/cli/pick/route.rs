//! Routes from each kind of layout and list.

use serde_json::Value;

use super::{records, replay, sample};
use crate::support::{Site, project};

fn route(site: &Site, args: &[&str]) -> Vec<Value> {
    records(&site.ok(&[&["pick", "route", "--format", "jsonl"], args].concat()))
}

fn lengths(trips: &[Value]) -> Vec<u64> {
    trips.iter().map(|trip| trip["length"].as_u64().unwrap()).collect()
}

/// One field of every line, in walking order.
fn picked<'a>(trip: &'a Value, field: &'a str) -> impl Iterator<Item = &'a Value> {
    let stops = trip["stops"].as_array().unwrap();
    stops.iter().flat_map(|stop| stop["lines"].as_array().unwrap()).map(move |line| &line[field])
}

#[test]
fn each_order_gets_its_length_and_walk() {
    let site = Site::new();
    site.write("orders.csv", "order,item\n1,A\n2,I\n3,E\n4,A\n4,B\n4,D\n4,H\n4,J\n4,M\n4,P\n1,A\n");
    let trips = route(&site, &["--layout", &sample("grid.txt"), "orders.csv"]);
    assert_eq!(lengths(&trips), [16, 22, 26, 44]);
    assert_eq!(trips.iter().map(replay).collect::<Vec<_>>(), ["A", "I", "E", "ABDHJMP"]);
    assert_eq!(trips[3]["order"], "4");
}

#[test]
fn every_method_gives_sound_walks_and_best_is_shortest() {
    let site = Site::new();
    let by = |method| route(&site, &["--layout", "reference", &sample("orders.csv"), "--method", method]);
    let best = lengths(&by("best"));
    for method in ["listed", "s-shape", "largest-gap", "learned"] {
        let trips = by(method);
        assert_eq!(trips.iter().map(|trip| replay(trip).len()).collect::<Vec<_>>(), [3, 3, 1, 4, 2]);
        assert!(lengths(&trips).iter().zip(&best).all(|(length, best)| length >= best), "{method}");
    }
    assert_eq!(replay(&by("listed")[3]), "EMBO");
}

#[test]
fn the_table_shows_the_saving_and_the_csv_the_directions() {
    let site = Site::new();
    let ran = site.run(&["pick", "route", "--layout", "reference", "-"], "Order;SKU\r\n7;q\r\n7;c\r\n");
    let trip = &route(
        &site,
        &["--layout", "reference", site.write("o.csv", "order,item\n7,Q\n7,C").to_str().unwrap()],
    )[0];
    let row: Vec<&str> = ran.out.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(row[..4].join(" "), format!("7 {} {} {}", trip["length"], trip["s_shape"], trip["saving"]));
    assert!(ran.err.contains("S-shaped"), "{}", ran.err);

    site.write("line.txt", "S..\n##A\n");
    site.write("a.csv", "order,item\n=1,A\n");
    site.ok(&["pick", "route", "--layout", "line.txt", "a.csv", "--output", "out.csv"]);
    assert_eq!(site.read("out.csv"), "order,length,s_shape,saving,stops,walk\n'=1,6,6,0,A,R2 D1 U1 L2\n");
}

#[test]
fn tables_of_coordinates_give_the_same_floor_as_a_drawing() {
    let site = Site::new();
    let rack =
        |k: u8| format!("{} . A{k} B{k} . . C{k} D{k} . . E{k} F{k} . .\n", if k == 3 { '#' } else { '.' });
    let (open, office) = (". ".repeat(14) + "\n", ". ".repeat(8) + &"# ".repeat(5) + "\n");
    site.write(
        "grid.txt",
        format!("{open}{}{open}. {office}S {office}", (1..=5).map(rack).collect::<String>()),
    );
    let orders = sample("shelf-orders.csv");
    let tables =
        route(&site, &["--layout", &sample("shelves.csv"), "--obstacles", &sample("obstacles.csv"), &orders]);
    assert_eq!(tables.len(), 2);
    assert_eq!(tables, route(&site, &["--layout", "grid.txt", &orders]));
}

#[test]
fn each_row_may_bring_its_own_aisles() {
    let site = Site::new();
    let trips = route(&site, &[&sample("problems.csv")]);
    assert_eq!(lengths(&trips), [46, 24]);
    site.write("orders.csv", "order,aisle,cell\nx,0,5\nx,2,0\nx,2,8\nx,3,3\n");
    let same = route(&site, &["--aisles", "4", "--cells", "10", "--dock", "1,front", "orders.csv"]);
    assert_eq!(same[0]["walk"], trips[0]["walk"]);
    assert!(lengths(&route(&site, &[&sample("problems.csv"), "--blocks", "2"]))[0] < 46);
}

#[test]
fn carts_keep_to_their_size_and_their_wave_and_save_walking() {
    let site = Site::new();
    let waves = sample("waves.csv");
    let args = ["--aisles", "8", "--cells", "20", &waves];
    let (alone, carts) =
        (route(&site, &args), route(&site, &[&args[..], &["--cart", "16", "--pickers", "2"]].concat()));
    let units = |trip: &Value| picked(trip, "quantity").map(|units| units.as_u64().unwrap()).sum::<u64>();
    assert_eq!(carts.iter().map(units).sum::<u64>(), alone.iter().map(units).sum::<u64>());
    for cart in &carts {
        let north = cart["order"].as_str().unwrap().starts_with("north cart");
        assert!(
            units(cart) <= 16
                && picked(cart, "order").all(|order| (order.as_str().unwrap() < "SO-210") == north)
        );
    }
    assert_eq!([&carts[0]["picker"], &carts[1]["picker"]], [1, 2]);
    assert!(lengths(&carts).iter().sum::<u64>() * 3 < lengths(&alone).iter().sum::<u64>() * 2);
}

#[test]
fn a_plan_is_picked_in_loading_order() {
    let site = Site::new();
    let plan = ["plan", &project("samples/mixed.csv"), "--container", "20ft", "--budget", "0"];
    site.ok(&[&plan[..], &["--output", "saved.jsonl"]].concat());
    let placements = site.ok(&[&plan[..], &["--format", "jsonl"]].concat());
    site.write("printed.jsonl", &placements);
    site.write("printed.csv", site.ok(&[&plan[..], &["--format", "csv"]].concat()));
    let boxes: Vec<Value> = records(&placements).iter().map(|place| place["id"].clone()).collect();
    for file in ["saved.jsonl", "printed.jsonl", "printed.csv"] {
        let carts =
            route(&site, &["--layout", "reference", "--stock", &sample("stock.csv"), "--cart", "12", file]);
        assert!(carts.iter().all(|cart| !replay(cart).is_empty() && picked(cart, "item").count() <= 12));
        assert_eq!(
            carts.iter().flat_map(|cart| picked(cart, "item")).cloned().collect::<Vec<_>>(),
            boxes,
            "{file}"
        );
    }
}

#[test]
fn a_pick_list_has_a_row_for_each_line() {
    let site = Site::new();
    site.write("orders.csv", "order,item,qty\n9,towels,2\n9,TOYS,1\n9,LAMP,0\n");
    let args = ["--layout", "reference", "--stock", &sample("stock.csv"), "orders.csv", "--method", "listed"];
    let list = site.ok(&[&["pick", "route", "--lines", "--format", "csv"], &args[..]].concat());
    assert_eq!(list, "order,stop,step,place,quantity,item\n9,1,9,P,2,towels\n9,2,12,O,1,TOYS\n");
}

#[test]
fn layouts_and_orders_read_as_a_spreadsheet_saves_them() {
    let site = Site::new();
    site.write("orders.csv", "order,item\n7,A\n７,501.0\n7,1:02:00\n");
    site.write("stock.csv", "item,place\n501,B\n");
    for (name, layout) in [
        ("drawn.txt", "A.B\n...\n.S.\n"),
        ("drawn.csv", "A;.;B\r\n.;.;.\r\n.;S;.\r\n;;\r\n"),
        ("listed.txt", "Shelf\tRow\tColumn\r\nA\t0\t0\r\nB\t0\t2\r\nDock\t2\t1\r\n"),
    ] {
        site.write(name, layout);
        let args =
            ["pick", "route", "--layout", name, "--stock", "stock.csv", "orders.csv", "--format", "jsonl"];
        let trips = records(&site.ok(&args));
        assert_eq!((trips.len(), trips[0]["stops"].as_array().unwrap().len()), (1, 3), "{name}");
        assert_eq!(trips[0]["length"], 10, "{name}");
    }
}
