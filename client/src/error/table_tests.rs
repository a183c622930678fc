//! Trie files as people save them, and the code and advice for each fault.

use super::Result;
use assay_formats::table::{MAX_ROW_LEN, Spelling, Table};
use assay_sum_trie::{Format, Leaf, Native, Root, root_of};

const CLEAN: &str = "key,value,weight\nzoë,0xAB12,250\n007, a b ,0\n";

fn read(format: Format, spelling: Spelling, file: &[u8]) -> Result<Root> {
    Ok(<Table>::read(file, format, &spelling.into(), |_| {})?.root()?)
}

fn root(file: impl AsRef<[u8]>) -> Result<Root> {
    read(Format::Sum, Spelling::Text, file.as_ref())
}

fn root_of_rows(format: Format, rows: &[(&str, &str, u64)]) -> Result<Root> {
    let mut leaves: Vec<_> = rows
        .iter()
        .map(|(key, value, weight)| Leaf::hashed(key.as_bytes(), value.as_bytes(), *weight))
        .collect();
    leaves.sort_by_key(|leaf| leaf.path);
    Ok(root_of::<Native>(format, &leaves)?)
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

#[test]
fn every_way_of_saving_a_table_gives_one_root() {
    let marked = format!("\u{feff}{CLEAN}");
    let texts = [
        CLEAN,
        CLEAN.trim_end(),
        &marked,
        &CLEAN.replace('\n', "\r\n"),
        &CLEAN.replace('\n', "\r"),
        &CLEAN.replace(',', ";"),
        &CLEAN.replace(',', "\t"),
        &CLEAN.replace('\n', ",,\n,,\n\n"),
        &format!("Balances, \"audited\"; 2026\n\nsep=,\n{CLEAN}"),
        "Weight,note,VALUE,Key\n 250 ,\"a, b\",0xAB12,zoë\n0.00,, a b ,007\n",
        "\"key\";\"value\";\"weight\"\n\"zoë\";\"0xAB12\";\"250,0\"\n\"007\";\" a b \";\"0\"\n",
        "{\"key\":\"zo\\u00eb\",\"value\":\"0xAB12\",\"weight\":250}\r\n\n{\"Weight\":\"0\",\"key\":\"007\",\"value\":\" a b \",\"x\":1}",
        r#"[{"key":"zoë","value":"0xAB12","weight":250},
            {"key":"007",
             "value":" a b ", "weight":0}]"#,
    ];
    let wide = [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)];
    for file in texts.map(Vec::from).into_iter().chain(wide) {
        let expected = root_of_rows(Format::Sum, &[("zoë", "0xAB12", 250), ("007", " a b ", 0)]);
        assert_eq!(root(&file), expected, "{:?}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn quoted_empty_and_hex_fields_are_taken_exactly() {
    let rows = [("a,\"b\"", "two\nlines", 1), ("", "", u64::MAX - 1)];
    assert_eq!(
        root("key,value,weight\n\"a,\"\"b\"\"\",\"two\nlines\",1\n,,18446744073709551614"),
        root_of_rows(Format::Sum, &rows)
    );
    assert_eq!(
        root("key,value,weight\nkey,value,5,"),
        root_of_rows(Format::Sum, &[("key", "value", 5)])
    );
    assert_eq!(root("key,value,weight\n"), root_of_rows(Format::Sum, &[]));
    for file in ["key,value\n0x61,4A\n", "key,value,weight\n61,4a,ignored\n"] {
        assert_eq!(
            read(Format::Plain, Spelling::Hex, file.as_bytes()),
            root_of_rows(Format::Plain, &[("a", "J", 0)])
        );
    }
}

#[test]
fn an_address_stands_for_its_account_in_a_table_of_hex() {
    const ALICE: &str = "d43593c715fdd31c61141abd04a99fd6822c8558854ccde39a5684e7a56da27d";
    const GENERIC: &str = "5GrwvaEF5zXb26Fz9rcQpDWS57CtERHpNehXCPcNoHGKutQY";
    const ON_POLKADOT: &str = "15oF4uVJwmo4TdGW7VfQxNLavjCXviqxT9S1MgbjMNHr6Sp5";
    let root = |keys: &[&str]| {
        let rows: String = keys.iter().map(|key| format!("{key},5\n")).collect();
        read(Format::Sum, Spelling::Hex, format!("key,weight\n{rows}").as_bytes())
    };
    assert!(root(&[ALICE]).is_ok());
    assert_eq!([root(&[GENERIC]), root(&[ON_POLKADOT])], [root(&[ALICE]), root(&[ALICE])]);
    assert_eq!(root(&[GENERIC, ALICE]).unwrap_err().code, "DuplicateKey");
    assert_eq!(root(&[&GENERIC.replace("QY", "QZ")]).unwrap_err().code, "InvalidHex");
}

#[test]
fn a_long_file_reads_alike_in_every_encoding() {
    let rows: String = (0..20_000).map(|row| format!("😀{row},\"é\r\n{row}\",{row}\r\n")).collect();
    let text = format!("\u{feff}key,value,weight\r\n{rows}");
    assert_eq!(root(&text).unwrap().digest().count, 20_000);
    assert_eq!(root(utf16(&text, u16::to_le_bytes)), root(&text));
    assert!(root(text + "a,b,c").unwrap_err().message.starts_with("line 40002: "));
}

#[test]
fn a_bad_row_is_refused_with_its_line_and_cause() {
    let too_long = format!("a,{},1", "v".repeat(MAX_ROW_LEN));
    for (row, code, cause) in [
        ("zoë,other,1", "DuplicateKey", "first seen on line 2"),
        ("a,b,-5", "InvalidWeight", "negative"),
        ("a,b,1.5", "InvalidWeight", "fractional"),
        ("a,b,\"1,234\"", "InvalidWeight", "ambiguous"),
        ("a,b,1.000", "InvalidWeight", "ambiguous"),
        ("a,b,1,234", "InvalidTable", "ambiguous"),
        ("a,b,1.2E+10", "InvalidWeight", "digits alone"),
        ("a,b,\u{1b}[2J", "InvalidWeight", "\\u{1b}"),
        ("a,b,", "InvalidWeight", "missing"),
        ("a,b", "InvalidTable", "ends before its weight"),
        ("a,b,18446744073709551616", "InvalidWeight", "larger unit"),
        ("a,b,18446744073709551615", "SumOverflow", "larger unit"),
        ("a,\"b,1\nc,d,2", "InvalidTable", "never closed"),
        ("Total,,250", "InvalidTable", "total"),
        ("\u{feff}a,b,1", "InvalidTable", "(BOM)"),
        ("a\u{fffd},b,1", "InvalidTable", "U+FFFD"),
        ("zoe\u{308},b,1", "LookAlikeKey", "the one on line 2"),
        ("key,value,weight", "InvalidTable", "header comes again"),
        (&too_long, "InputTooLarge", "1 MiB"),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            let error = root(format!("{CLEAN}\n{row}\n").replace('\n', line_end)).unwrap_err();
            assert!(
                error.code == code
                    && error.message.starts_with("line 5: ")
                    && error.message.contains(cause),
                "{error:?}"
            );
        }
    }
}

#[test]
fn a_file_that_is_no_table_is_refused_with_its_cause() {
    let lone_surrogate =
        [utf16("\u{feff}key,weight\n", u16::to_le_bytes), vec![0, 0xd8, b',', 0, b'1', 0]].concat();
    let long_item = format!("[\n{{\"key\":\"{}\"}}]", "k".repeat(MAX_ROW_LEN));
    for (file, cause) in [
        (&b""[..], "no header"),
        (b"a,b,1\n", "no header"),
        (b"key,value\na,b\n", "--plain"),
        (b"key,value,weight,Key\n", "two columns"),
        (b"key,value,weight,note\na,b,1,234,\n", "line 2: the row has more fields"),
        (b"key,weight,value\na,1,234,\n", "line 2: the row has more fields"),
        (b"key, value, weight\na, b, 1\n", "line 2: the spaces"),
        (b"key,value,weight\nzo\xeb,b,1\n", "line 2: the text is not valid"),
        (&lone_surrogate, "has U+FFFD"),
        (&utf16(CLEAN, u16::to_le_bytes), "nor UTF-16 with a byte-order mark"),
        (&utf16(CLEAN, u16::to_be_bytes), "nor UTF-16 with a byte-order mark"),
        (
            &utf16("{\"key\":\"a\",\"weight\":1}", u16::to_le_bytes),
            "nor UTF-16 with a byte-order mark",
        ),
        (b"PK\x03\x04", "workbook"),
        (b"[\n{\n\"key\":\"a\"\n}]", "line 2: there is no column \"weight\""),
        (b"[{\"key\":\"a\",\"weight\":1},\n", "line 2: the JSON cannot be read: EOF"),
        (b"[{\"key\":\"a\",\"weight\":1}]\n[]", "trailing characters"),
        (long_item.as_bytes(), "line 2: the row is over the limit"),
        (b"// balances\n{\n\"a\":1\n}", "line 1: there is text before the JSON"),
        (
            "{\"key\":\"a\",\"weight\":1}\n\u{feff}{}".as_bytes(),
            "line 2: there is a byte-order mark",
        ),
        (b"[[\"a\",1]]", "line 1: a table in JSON is"),
        (b"{\"rows\":[{\"key\":\"a\",\"weight\":1}]}", "line 1: a table in JSON is"),
        (b"{\n\"key\":7,\n\"weight\":1\n}", "line 2: a table in JSON is"),
        (b"{\n\"a\":1,\n\"a\":2\n}", "line 3: duplicate key, first seen on line 2"),
        (b"{\"a\":1}\n{\"b\":2}", "line 1: there is no column \"key\""),
        (b"{\"key\":\"a\",\"weight\":1,\"Weight\":2}", "two columns"),
        (b"{\"key\":7.5,\"value\":\"b\",\"weight\":1}", "line 1: invalid type"),
        (b"{\"key\":\"a\",\"value\":\"b\",\"weight\":0.5}", "fractional"),
    ] {
        let message = root(file).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
}
