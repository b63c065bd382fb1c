//! The one way to draw a chart: lines or grouped bars, as a self-contained SVG.

mod axis;

use axis::Axis;

use crate::text::{cut, markup, width};

const WIDTH: f64 = 800.0;
/// The plot's left, right, top and bottom edges.
const PLOT: [f64; 4] = [76.0, 776.0, 44.0, 384.0];
/// The width of a character at the chart's font size, near enough for spacing.
const LETTER: f64 = 7.0;
/// The palette of Okabe and Ito, which colour-blind readers can tell apart.
const COLOURS: [&str; 8] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999"];
/// Lines differ in their dashes too, for print.
const DASHES: [&str; 3] = ["none", "7 3", "2 3"];

/// A chart under construction. Values that are not finite are left out.
#[derive(Debug, Clone)]
pub struct Chart {
    title: String,
    x_label: String,
    y_label: String,
    /// The names of the groups of bars; `None` for lines.
    groups: Option<Vec<String>>,
    series: Vec<(String, Vec<(f64, f64)>)>,
}

impl Chart {
    pub fn lines(title: &str, x_label: &str, y_label: &str) -> Self {
        Self {
            title: title.into(),
            x_label: x_label.into(),
            y_label: y_label.into(),
            groups: None,
            series: Vec::new(),
        }
    }

    pub fn bars(title: &str, y_label: &str, groups: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { groups: Some(groups.into_iter().map(Into::into).collect()), ..Self::lines(title, "", y_label) }
    }

    /// Adds a line through `(x, y)` points.
    pub fn line(mut self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.series.push((
            name.into(),
            points.into_iter().filter(|(x, y)| x.is_finite() && y.is_finite()).collect(),
        ));
        self
    }

    /// Adds one bar to each group.
    pub fn bar(self, name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        self.line(name, (0..).map(f64::from).zip(values))
    }

    pub fn svg(&self) -> String {
        let [left, right, top, bottom] = PLOT;
        let points = || self.series.iter().flat_map(|series| &series.1);
        // Bars start at zero, or their lengths would mislead.
        let y =
            Axis::over(points().map(|point| point.1).chain(self.groups.as_ref().map(|_| 0.0)), bottom, top);
        let mut body = label(WIDTH / 2.0, 24.0, r#"font-size="16" font-weight="bold""#, &self.title);
        for (at, text) in y.ticks() {
            body += &format!(r##"<path d="M{left} {at:.1}H{right}" stroke="#ddd"/>"##);
            body += &label(left - 8.0, at + 4.0, r#"text-anchor="end""#, &text);
        }
        body += &label(-(top + bottom) / 2.0, 16.0, r#"transform="rotate(-90)""#, &self.y_label);
        body += &label((left + right) / 2.0, bottom + 40.0, "", &self.x_label);
        body += &match &self.groups {
            Some(groups) => self.draw_bars(groups, &y),
            None => self.draw_lines(&Axis::over(points().map(|point| point.0), left, right), &y),
        };
        let (legend, height) = self.legend();
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="12" text-anchor="middle" role="img"><title>{}</title>
<rect width="100%" height="100%" fill="#fff"/>
{body}<path d="M{left} {top}V{bottom}H{right}" fill="none" stroke="#444"/>
{legend}</svg>
"##,
            markup(&self.title)
        )
    }

    fn draw_lines(&self, x: &Axis, y: &Axis) -> String {
        let mut out: String = x.ticks().map(|(at, text)| label(at, PLOT[3] + 18.0, "", &text)).collect();
        for (index, (_, points)) in self.series.iter().enumerate() {
            let places = || points.iter().map(|point| (x.place(point.0), y.place(point.1)));
            let path: Vec<String> = places().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
            out += &format!("<polyline points=\"{}\" {}/>\n", path.join(" "), stroke(index));
            if points.len() <= 30 {
                out.extend(places().map(|(x, y)| {
                    format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{}"/>"#, colour(index))
                }));
            }
        }
        out
    }

    fn draw_bars(&self, groups: &[String], y: &Axis) -> String {
        let pitch = (PLOT[1] - PLOT[0]) / groups.len().max(1) as f64;
        let bar = (0.8 * pitch / self.series.len().max(1) as f64).min(90.0);
        let middle = |group: f64| PLOT[0] + pitch * (group + 0.5);
        let mut out = String::new();
        for (group, name) in (0..).zip(groups) {
            // Neighbours that would run together take turns on two lines.
            let crowded = groups.iter().any(|name| width(name) as f64 * LETTER > pitch);
            let (drop, room) =
                if crowded { (f64::from(group % 2) * 15.0, 2.0 * pitch) } else { (0.0, pitch) };
            out +=
                &label(middle(group.into()), PLOT[3] + 18.0 + drop, "", &cut(name, (room / LETTER) as usize));
        }
        for (index, (_, points)) in self.series.iter().enumerate() {
            for &(group, value) in points.iter().take_while(|point| point.0 < groups.len() as f64) {
                let x = middle(group) + bar * (index as f64 - self.series.len() as f64 / 2.0);
                let (top, height) = (y.place(value.max(0.0)), (y.place(value) - y.place(0.0)).abs());
                out += &format!(
                    r#"<rect x="{x:.1}" y="{top:.1}" width="{:.1}" height="{height:.1}" fill="{}"/>"#,
                    0.94 * bar,
                    colour(index)
                );
                let text = y.precise(value);
                if text.len() as f64 * 6.0 <= bar {
                    out += &label(x + 0.47 * bar, top - 4.0, r#"font-size="10""#, &text);
                }
            }
        }
        out
    }

    /// The key under the plot, and the height of the whole picture.
    fn legend(&self) -> (String, f64) {
        let (mut out, mut x, mut y) = (String::new(), PLOT[0], PLOT[3] + 62.0);
        for (index, (name, _)) in self.series.iter().enumerate().filter(|(_, series)| !series.0.is_empty()) {
            let room = 48.0 + width(name) as f64 * LETTER;
            if x + room > WIDTH && x > PLOT[0] {
                (x, y) = (PLOT[0], y + 18.0);
            }
            let look = if self.groups.is_some() {
                format!(r#"stroke="{}" stroke-width="10""#, colour(index))
            } else {
                stroke(index)
            };
            out += &format!(r#"<path d="M{x} {}h24" {look}/>"#, y - 4.0);
            out += &label(x + 30.0, y, r#"text-anchor="start""#, name);
            x += room;
        }
        (out, y + 14.0)
    }
}

fn colour(series: usize) -> &'static str {
    COLOURS[series % COLOURS.len()]
}

fn stroke(series: usize) -> String {
    format!(
        r#"fill="none" stroke="{}" stroke-width="2" stroke-dasharray="{}""#,
        colour(series),
        DASHES[series % DASHES.len()]
    )
}

fn label(x: f64, y: f64, attributes: &str, text: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>\n", markup(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_data_and_names_give_a_sound_picture() {
        for points in [vec![], vec![(1.0, 1.0)], vec![(0.0, f64::NAN), (1e300, -1e-300), (2.0, 0.0)]] {
            let svg = Chart::lines("<b>", "x", "y").line("a&b", points).svg();
            assert!(
                !svg.contains("NaN")
                    && !svg.contains("inf")
                    && !svg.contains("<b>")
                    && svg.contains("a&amp;b"),
                "{svg}"
            );
        }
    }

    #[test]
    fn bars_are_in_proportion() {
        let svg = Chart::bars("t", "y", ["a", "b"]).bar("s", [50.0, 100.0]).svg();
        assert!(svg.contains(r#"height="170.0""#) && svg.contains(r#"height="340.0""#), "{svg}");
    }
}
