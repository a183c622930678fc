//! Solvers' speed against their memory, as an SVG picture.

const WIDTH: f64 = 760.0;
const HEIGHT: f64 = 420.0;
const MOST_MIB: f64 = 180.0;
const LEAST_MIB: f64 = 40.0;

/// One solver under one budget.
pub struct Point {
    /// Its label, which is written as it is.
    pub name: String,
    /// The whole process's peak resident memory.
    pub mib: f64,
    /// Its speed over the peer's.
    pub ratio: f64,
}

/// Draws Assay's points beside those of other solvers.
pub fn speed_against_memory(ours: &[Point], others: &[Point]) -> String {
    let highest = ours.iter().chain(others).map(|point| point.ratio).fold(1.0, f64::max);
    let quarters = (4.0 * highest).floor() + 1.0;
    let x = |mib: f64| 60.0 + (WIDTH - 80.0) * (mib - LEAST_MIB) / (MOST_MIB - LEAST_MIB);
    let y = |ratio: f64| HEIGHT - 50.0 - (HEIGHT - 70.0) * 4.0 * ratio / quarters;
    let text = |x: f64, y: f64, anchor: &str, text: &str| {
        format!(r#"<text x="{x:.0}" y="{y:.0}" text-anchor="{anchor}">{text}</text>"#)
    };

    let mut parts = vec![format!(r#"<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>"#)];
    for ratio in (0..=quarters as u32).map(|quarter| f64::from(quarter) / 4.0) {
        let (left, right, level) = (x(LEAST_MIB), x(MOST_MIB), y(ratio));
        parts.push(format!(r##"<path d="M{left:.0} {level:.0}H{right:.0}" stroke="#e2e2e2"/>"##));
        parts.push(text(left - 8.0, level + 4.0, "end", &format!("{ratio:.2}")));
    }
    for mib in (LEAST_MIB as u32..=MOST_MIB as u32).step_by(20) {
        parts.push(text(x(mib.into()), HEIGHT - 32.0, "middle", &mib.to_string()));
    }
    parts.push(text(WIDTH / 2.0, HEIGHT - 10.0, "middle", "Peak resident memory, MiB"));
    parts.push(text(
        x(LEAST_MIB),
        14.0,
        "start",
        "Speed against the equihash crate. Assay's budgets are in blue.",
    ));

    for (points, colour) in [(others, "#777"), (ours, "#0b62c4")] {
        for (index, point) in points.iter().enumerate() {
            let (x, y) = (x(point.mib), y(point.ratio));
            // Labels take turns at the two sides, since neighbours in a list lie close together.
            let (offset, anchor) = if index % 2 == 0 { (8.0, "start") } else { (-8.0, "end") };
            let label = text(x + offset, y + 4.0, anchor, &point.name);
            parts.push(format!(
                r#"<g fill="{colour}"><circle cx="{x:.0}" cy="{y:.0}" r="4"/>{label}</g>"#
            ));
        }
    }
    let size = format!(r#"viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="12""#);
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size}>\n{}\n</svg>\n", parts.join("\n"))
}
