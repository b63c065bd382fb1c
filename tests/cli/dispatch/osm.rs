//! OpenStreetMap extracts, all of them simulated.

use std::fmt::Write;

use super::*;

#[test]
fn an_extract_gives_the_roads_that_a_truck_may_use() {
    let site = Site::new();
    site.write("ask.csv", "from_lon,from_lat,to_lon,to_lat\n10,0,10.0091,0\n10.009,0,10,0\n");
    for extract in ["%village.osm", "%village.osm.pbf"] {
        let routes = rows(&site, &format!("route --roads {extract} ask.csv"));
        assert_eq!(
            [numbers(&routes, "metres"), numbers(&routes, "seconds")],
            [[1001.0, 3003.0], [100.0, 270.0]]
        );
    }
    site.write(
        "cut.osm.pbf",
        &std::fs::read(project("tests/fixtures/dispatch/village.osm.pbf")).unwrap()[..200],
    );
    fails(&site, "route --roads cut.osm.pbf ask.csv", "cut.osm.pbf");
}

/// Junctions on each side of the city.
const SIDE: usize = 40;
/// In degrees, which is 200.15 m on the equator.
const BLOCK: f64 = 0.0018;

/// A grid of streets, each with a node between its junctions. The southernmost is one-way to the
/// east, and a road that joins nothing lies just south of it. With `inline`, ways hold their own
/// positions, as Overpass's `out geom` writes them.
fn city(inline: bool) -> String {
    let (mut nodes, mut ways) = (std::collections::BTreeSet::new(), String::new());
    let mut way = |halves: Vec<[i64; 2]>, tags: &str| {
        ways.push_str("<way>");
        for [x, y] in halves {
            let [lon, lat] = [x, y].map(|half| half as f64 * BLOCK / 2.0);
            let (id, position) = (1000 * (y + 2) + x, format!(r#"lon="{lon:.7}" lat="{lat:.7}""#));
            write!(ways, r#"<nd ref="{id}" {}/>"#, if inline { &position } else { "" }).unwrap();
            nodes.extend((!inline).then(|| format!("<node id=\"{id}\" {position}/>\n")));
        }
        writeln!(ways, r#"<tag k="highway" v="tertiary"/>{tags}</way>"#).unwrap();
    };
    let along = || 0..2 * SIDE as i64 - 1;
    for line in along().step_by(2) {
        way(
            along().map(|x| [x, line]).collect(),
            if line == 0 { r#"<tag k="oneway" v="yes"/>"# } else { "" },
        );
        way(along().map(|y| [line, y]).collect(), "");
    }
    way(vec![[0, -1], [1, -1]], "");
    format!("<osm>\n{}{ways}</osm>\n", nodes.into_iter().collect::<String>())
}

#[test]
fn a_city_is_driven_block_by_block_under_every_algorithm() {
    let site = Site::new();
    let far = (SIDE - 1) as f64 * BLOCK;
    site.write(
        "ask.csv",
        format!("from_lon,from_lat,to_lon,to_lat\n0,-0.0009,{far},0\n{far},0,0,0\n0,0,{far},{far}\n"),
    );
    for inline in [false, true] {
        site.write("city.osm", city(inline));
        for algorithm in ["dijkstra", "astar", "ch"] {
            let routes = rows(&site, &format!("route --roads city.osm ask.csv --algorithm {algorithm}"));
            let blocks = [39.0, 41.0, 78.0];
            assert_eq!(numbers(&routes, "metres"), blocks.map(|blocks| 200.0 * blocks));
            assert_eq!(numbers(&routes, "seconds"), blocks.map(|blocks| 18.0 * blocks));
        }
    }
}

#[test]
fn a_download_that_broke_off_is_refused() {
    let (site, whole) = (Site::new(), city(false));
    site.write("ask.csv", "from_lon,from_lat,to_lon,to_lat\n0,0,0.01,0\n");
    site.write("city.osm", &whole[..whole.rfind("<way>").unwrap()]);
    fails(&site, "route --roads city.osm ask.csv", "city.osm: it ends before </osm>");
}
