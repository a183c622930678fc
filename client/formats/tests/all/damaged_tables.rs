//! A table that has been damaged or shuffled gives the rows that were meant, or an error.

use assay_formats::table::{Layout, Table};
use assay_sum_trie::{Format, Leaf};
use fastrand::Rng;

#[derive(Clone)]
struct Row {
    key: String,
    value: String,
    weight: u64,
}

/// A table's lines, each as its written fields. The first is the header.
struct Sheet {
    format: Format,
    delimiter: &'static str,
    rows: Vec<Row>,
    lines: Vec<Vec<String>>,
}

impl Sheet {
    fn random(rng: &mut Rng) -> Self {
        let format = if rng.u8(..4) == 0 { Format::Plain } else { Format::Sum };
        let mut columns = vec!["key"];
        columns.extend((format == Format::Sum).then_some("weight"));
        columns.extend((format == Format::Plain || rng.bool()).then_some("value"));
        columns.extend(rng.bool().then_some("note"));
        rng.shuffle(&mut columns);

        let values = ["spot", "0xAB12", "zoë", "42", "a-b"];
        let row = |number| Row {
            key: format!("{}{number}", rng.choice(["ana", "mira", "7", "0x"]).unwrap()),
            value: rng.choice(values).filter(|_| columns.contains(&"value")).unwrap_or("").into(),
            weight: if format == Format::Sum { rng.u64(1..100_000) } else { 0 },
        };
        let rows: Vec<_> = (10..16).map(row).collect();
        let field = |row: &Row, column| match column {
            "key" => row.key.clone(),
            "value" => row.value.clone(),
            "weight" => row.weight.to_string(),
            _ => "paid".into(),
        };
        let mut lines = vec![columns.iter().map(|name| name.to_string()).collect()];
        lines.extend(rows.iter().map(|row| columns.iter().map(|it| field(row, *it)).collect()));
        Self { format, delimiter: rng.choice([",", ";", "\t"]).unwrap(), rows, lines }
    }

    /// Does one thing that befalls files, and leaves every row's own text in place.
    fn damage(&mut self, rng: &mut Rng) {
        let line = rng.usize(1..self.lines.len());
        let column = rng.usize(..self.lines[0].len());
        match rng.u8(..9) {
            0 => rng.shuffle(&mut self.lines),
            1 => self.lines.sort(),
            2 => self.lines.insert(line, self.lines[0].clone()),
            3 => self.lines.push(self.lines[line].clone()),
            4 => self.lines[line][column].insert(0, '"'),
            5 => {
                let later = rng.usize(line..self.lines.len());
                self.lines[line][column].insert(0, '"');
                self.lines[later][column].push('"');
                if later > line && rng.bool() {
                    self.lines.insert(later, vec![String::new(); rng.usize(1..5)]);
                }
            }
            6 => {
                let other = rng.usize(1..self.lines.len());
                self.lines[line][column].insert(0, '"');
                self.lines[other][column].insert(0, '"');
            }
            7 if self.format == Format::Sum => self.add_total(line),
            _ => self.lines.insert(line, vec![String::new(); rng.usize(1..5)]),
        }
    }

    fn add_total(&mut self, line: usize) {
        let sum: u64 = self.rows.iter().map(|row| row.weight).sum();
        let field = |column: &String| match column.as_str() {
            "key" => "Total".into(),
            "weight" => sum.to_string(),
            _ => String::new(),
        };
        self.lines.insert(line, self.lines[0].iter().map(field).collect());
    }

    fn text(&self, rng: &mut Rng) -> String {
        let titles = ["", "", "Balances\n", "Balances, May 31, 2026\n\n", "\"Q4\" balances\n"];
        let lines = self.lines.iter().map(|fields| fields.join(self.delimiter) + "\n");
        let text = String::from(rng.choice(titles).unwrap()) + &lines.collect::<String>();
        text.replace('\n', rng.choice(["\n", "\r\n", "\r"]).unwrap())
    }

    fn leaves(&self) -> Vec<Leaf> {
        let leaf = |row: &Row| Leaf::hashed(row.key.as_bytes(), row.value.as_bytes(), row.weight);
        let mut leaves: Vec<_> = self.rows.iter().map(leaf).collect();
        leaves.sort_by_key(|leaf| leaf.path);
        leaves
    }

    fn read(&self, text: &str) -> assay_formats::Result<Vec<Leaf>> {
        let table: Table = Table::read(text.as_bytes(), self.format, &Layout::default(), |_| {})?;
        Ok(table.leaves().collect())
    }
}

#[test]
fn a_damaged_table_gives_the_right_rows_or_an_error() {
    let mut refused = 0;
    for seed in 0..3_000 {
        let rng = &mut Rng::with_seed(seed);
        let mut sheet = Sheet::random(rng);
        let clean = sheet.text(rng);
        assert_eq!(sheet.read(&clean).ok(), Some(sheet.leaves()), "seed {seed}: {clean:?}");

        sheet.damage(rng);
        let damaged = sheet.text(rng);
        match sheet.read(&damaged) {
            Ok(leaves) => assert!(leaves == sheet.leaves(), "seed {seed}: {damaged:?}"),
            Err(error) => {
                assert!(error.to_string().starts_with("line "), "seed {seed}: {error}");
                refused += 1;
            }
        }
    }
    assert!((2_000..2_900).contains(&refused), "{refused}");
}

#[test]
fn a_table_is_refused_at_the_row_that_passes_its_limit() {
    let mut layout = Layout::default();
    layout.max_rows = 2;
    let read = |text: &str| <Table>::read(text.as_bytes(), Format::Sum, &layout, |_| {});
    assert!(read("key,weight\na,1\nb,2\n").is_ok());
    let error = read("key,weight\na,1\nb,2\nc,3\n").unwrap_err();
    assert_eq!(error.to_string(), "line 4: the table is over the limit of 2 rows");
}
