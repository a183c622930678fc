//! Trie files in CSV and JSON Lines.

#![no_main]

use assay_formats::table::{Spelling, Table};
use assay_sum_trie::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for (format, spelling) in [(Format::Sum, Spelling::Text), (Format::Plain, Spelling::Hex)] {
        if let Ok(table) = <Table>::read(bytes, format, &spelling.into(), |_| {}) {
            let root = table.root().expect("a table that was read has a root");
            assert_eq!(table.into_trie().expect("it has a trie too").root(), root);
        }
    }
});
