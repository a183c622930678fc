//! The rules that concern a whole table: one number format, no totals, and no keys that look alike.

use assay_formats::{
    Result,
    table::{DecimalMark, Layout, Rounding, Table, parse_weight},
};
use assay_sum_trie::Format;
use fastrand::Rng;
use std::fmt::Display;

fn in_thousandths() -> Layout {
    let mut layout = Layout::default();
    layout.scale.decimals = Some(3);
    layout
}

/// The keys in the order in which they were shown, and the sum.
fn read(text: &str, layout: &Layout) -> Result<(Vec<String>, u64)> {
    let mut keys = Vec::new();
    let table = <Table>::read(text.as_bytes(), Format::Sum, layout, |key| keys.push(key.into()))?;
    Ok((keys, table.root()?.digest().sum))
}

/// The sum of a table with these amounts, the first of which is on line 2.
fn sum_of(amounts: &[impl Display], layout: &Layout) -> Result<u64, String> {
    let rows: String = (2..).zip(amounts).map(|(line, it)| format!("row{line};{it}\n")).collect();
    let read = read(&format!("key;weight\n{rows}"), layout);
    read.map(|(_, sum)| sum).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, impl Display>, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn any_amount_may_settle_the_decimal_mark() {
    for (amounts, sum) in [
        (["2.000", "7", "1,5"], 2_008_500),
        (["2.000", "7", "1.5"], 10_500),
        (["2,000", "7", "0,250"], 9_250),
        (["2,000", "7", "1,000,000"], 1_002_007_000),
        (["2.000", "7", "1234.567"], 1_243_567),
        (["1.234,5", "+7", "2.000"], 3_241_500),
        (["1 234,5", "1\u{202f}000", "2,000"], 2_236_500),
        (["1'234.5", "1\u{a0}000", "2.000"], 2_236_500),
        (["2.000", "1.250E-1", "5e-03"], 2_130),
    ] {
        assert_eq!(sum_of(&amounts, &in_thousandths()), Ok(sum), "{amounts:?}");
    }
}

#[test]
fn amounts_in_no_single_format_are_refused() {
    for (amounts, cause) in [
        (["7", "2.000", "3,000"], "line 3: the weight \"2.000\" is ambiguous"),
        (
            ["1.5", "7", "2,5"],
            "line 4: the weight \"2,5\" does not fit the decimal point that line 2",
        ),
        (["2.000", "-1", "1,5"], "line 3: the weight \"-1\" is negative"),
        (["1,23,4", "1", "1"], "not a plain number"),
        (["1 000,000.5", "1", "1"], "not a plain number"),
        (["12 34", "1", "1"], "not a plain number"),
        (["1e-1000", "1", "1"], "not a plain number"),
        (["1.5E+3", "1", "1"], "positive exponent"),
        (["1e3", "1", "1"], "positive exponent"),
    ] {
        assert_refused(sum_of(&amounts, &in_thousandths()), cause);
    }
    let mut layout = in_thousandths();
    layout.decimal_mark = Some(DecimalMark::Comma);
    assert_refused(sum_of(&["1.5"], &layout), "the decimal comma that was stated");
    assert_refused(parse_weight("1,000"), "ambiguous");
    assert_eq!(parse_weight("1,000,000").unwrap(), 1_000_000);
}

#[test]
fn rows_wait_in_order_for_a_distant_amount_to_settle_the_mark() {
    let keys: Vec<_> = (0..20_000).map(|row| format!("row{row}")).collect();
    let rows: String = keys.iter().map(|key| format!("{key};1.000\n")).collect();
    let text = format!("key;weight\n{rows}last;0,5\n");
    let (shown, sum) = read(&text, &in_thousandths()).unwrap();
    assert_eq!((&shown[..keys.len()], sum), (&keys[..], 20_000_000_500));

    let mut layout = in_thousandths();
    layout.max_memory = 100_000;
    assert_refused(read(&text, &layout), "line 2: the weight \"1.000\" is ambiguous");
}

#[test]
fn a_json_number_always_has_a_decimal_point() {
    let mut layout = in_thousandths();
    assert_eq!(read(r#"{"a":2.000}"#, &layout).unwrap().1, 2_000);
    assert_refused(read(r#"{"a":"2.000"}"#, &layout), "ambiguous");
    layout.decimal_mark = Some(DecimalMark::Comma);
    assert_eq!(read(r#"{"a":2.000,"b":"3.000"}"#, &layout).unwrap().1, 3_002_000);
}

/// A total with what it adds up, which is `levels` deep. Returns the total too.
fn group(rng: &mut Rng, levels: u8, is_total_first: bool) -> (Vec<u64>, u64) {
    if levels == 0 {
        // Equal rows are common, and make the second look like a subtotal of the first.
        let amount = if rng.bool() { 500 } else { rng.u64(1..100_000) };
        return (vec![amount], amount);
    }
    let parts: Vec<_> = (0..rng.u8(3..6)).map(|_| group(rng, levels - 1, is_total_first)).collect();
    let total = parts.iter().map(|(_, total)| total).sum();
    let mut amounts: Vec<_> = parts.into_iter().flat_map(|(amounts, _)| amounts).collect();
    amounts.insert(if is_total_first { 0 } else { amounts.len() }, total);
    (amounts, total)
}

#[test]
fn totals_are_found_at_either_end_and_at_any_level() {
    let layout = Layout::default();
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (levels, is_total_first) = (rng.u8(1..=3), rng.bool());
        let (mut amounts, total) = group(rng, levels, is_total_first);
        let at = amounts.iter().position(|amount| *amount == total).unwrap();
        assert_refused(sum_of(&amounts, &layout), &format!("line {}: the row", at + 2));

        // A pivot table has its grand total at the other end from its subtotals, or has none.
        amounts.remove(at);
        if levels > 1 {
            assert_refused(sum_of(&amounts, &layout), "is the sum of other rows");
        }
        amounts.insert(if is_total_first { amounts.len() } else { 0 }, total);
        assert_refused(sum_of(&amounts, &layout), "is the sum of other rows");
    }
}

#[test]
fn ordinary_rows_are_not_taken_for_totals() {
    let tiers = [[300; 5].as_slice(), &[100; 41]].concat();
    for amounts in [
        &[1, 2, 3][..],
        &[1, 2, 3, 4, 5],
        &[1, 6, 2, 3],
        &[10, 20, 30, 61],
        &[5, 0, 0, 5],
        &[0; 6],
        &[7; 6],
        &[1000, 500, 300, 200, 100, 50],
        &tiers,
    ] {
        assert_eq!(sum_of(amounts, &Layout::default()), Ok(amounts.iter().sum()), "{amounts:?}");
    }
}

#[test]
fn rounding_neither_hides_a_total_nor_makes_one() {
    let mut layout = Layout::default();
    layout.scale.rounding = Some(Rounding::Up);
    assert_refused(sum_of(&["10.5", "20.5", "1E-30", "30.5", "61.5"], &layout), "line 6: ");
    assert_refused(sum_of(&["0.1", "0.2", "0.4", "0.7000000000000001"], &layout), "line 5: ");
    assert_eq!(sum_of(&["0.1", "0.2", "0.4", "2.5"], &layout), Ok(6));
}

#[test]
fn a_row_that_is_called_a_total_is_one_if_it_adds_up() {
    let read_rows = |rows| read(&format!("key,weight\n{rows}"), &Layout::default());
    for rows in ["a,1\nb,2\nTotal:,3", "a,1\nb,2\n,3\nlate,9", "a,1\nb,2\nSUM,7\nz,4"] {
        assert_refused(read_rows(rows), "line 4: the row");
    }
    assert_eq!(read_rows("a,1\nb,2\ntotal,4").unwrap().1, 7);
}

fn read_keys(keys: &[&str], layout: &Layout) -> Result<Vec<String>> {
    let row = |key| serde_json::json!({ "key": key, "weight": 1 }).to_string() + "\n";
    read(&keys.iter().map(row).collect::<String>(), layout).map(|(keys, _)| keys)
}

#[test]
fn keys_that_look_alike_are_refused_in_either_order() {
    let mut exact = Layout::default();
    exact.are_keys_exact = true;
    for (one, other) in [
        ("zoë", "zoe\u{308}"),
        ("zoë ", "zoe\u{200d}\u{308}"),
        ("ann", " ann"),
        ("ann\t", "ann\u{a0}"),
        ("ann lee", "ann\u{a0}lee"),
        ("ann", "a\u{200b}nn"),
        ("ann", "\u{feff}ann\u{202e}"),
        ("ann", "ann\u{7f}"),
        ("42", "４２"),
        ("0xab12", "0xAB12"),
        ("0xAb12", "0XaB12 "),
    ] {
        for keys in [[one, "Between ", other], [other, "between", one]] {
            let refused = read_keys(&keys, &Layout::default());
            assert_refused(refused, "line 3: the key looks like the one on line 1");
            assert_eq!(read_keys(&keys, &exact).unwrap(), keys);
        }
    }
}

#[test]
fn keys_that_people_can_tell_apart_are_taken_exactly() {
    let keys =
        ["zoe", "zoe\u{308}", "Zoe", "an n", "ann ", "0xAB", "0xAC", "0xZa", "0xza", "007", "7"];
    assert_eq!(read_keys(&keys, &Layout::default()).unwrap(), keys);

    let mut layout = Layout::default();
    layout.is_key_case_ignored = true;
    assert_refused(read_keys(&["ÉVA", "e\u{301}va"], &layout), "looks like");
}
