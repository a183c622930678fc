//! Tables as exchanges, airdrops and spreadsheets export them.

use assay_sum_trie::{Format, Leaf, Native, Path, Root, root_of};
use assay_testing::{Client, Record};

fn root_of_rows(rows: &[(&str, &str, u64)]) -> String {
    let leaf = |&(key, value, weight): &(&str, &str, u64)| {
        Leaf::hashed(key.as_bytes(), value.as_bytes(), weight)
    };
    let mut leaves: Vec<_> = rows.iter().map(leaf).collect();
    leaves.sort_by_key(|leaf| leaf.path);
    in_hex(root_of::<Native>(Format::Sum, &leaves).unwrap())
}

fn in_hex(root: Root) -> String {
    hex::encode(root.to_bytes())
}

fn with_table(table: &str) -> Client {
    let client = Client::offline();
    client.write("table", table);
    client
}

#[track_caller]
fn build(table: &str, flags: &str) -> Record {
    with_table(table).json(format!("trie build table {flags}").trim_end())
}

#[track_caller]
fn refusal(table: &str, flags: &str, code: &str) -> String {
    with_table(table).message(format!("trie build table {flags}").trim_end(), 2, code)
}

#[test]
fn a_row_that_would_be_lost_is_named() {
    for (table, cause) in [
        ("ann,x,1\ncy,y,2\nkey,value,weight\nzed,z,3\n", "line 1: this is a row above the header"),
        ("key,value,weight\nann,\"x,1\nbo,y\",2\ncy,z,3\n", "line 2: a quote joins"),
        ("key,value,weight\nann,\"x\"y,1\n", "line 2: there is text after a closing quote"),
        ("key,value,weight\nann,\"x,1\n,,\n# late\nbo,y\",2\n", "line 2: a quote joins"),
        ("0xaa, 100\nkey,weight\n0xcc,300\n", "line 1: this is a row above the header"),
        ("Ann Lee, 1\nBo Yu, 2\nkey,weight\ncy,3\n", "line 1: this is a row above the header"),
        ("key\nann\nbo\nkey,weight\ncy,3\n", "line 4: the header comes again"),
        ("key,weight,note\nann,1,500\nbo,20\n", "line 2: the weight may run on"),
        ("exported today\n{\"key\":\"a\",\"value\":\"b\",\"weight\":1}\n", "line 1: "),
    ] {
        let message = refusal(table, "", "InvalidTable");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_title_is_passed_over_with_a_note() {
    let client = with_table("Balances, May 2026\nkey,value,weight\nann,x,1\n");
    let run = client.run("trie build table", &[]);
    assert!(run.code == 0 && run.errors.contains("line 1 is taken as a title"), "{run:?}");
    assert_eq!(client.json("trie build table").text("root"), root_of_rows(&[("ann", "x", 1)]));
}

#[test]
fn columns_are_chosen_by_name_or_number() {
    let table = "Wallet,Tier,Tokens\nann,gold,10\nbo,tin,20\n";
    let message = refusal(table, "", "InvalidTable");
    let mentioned = ["\"Wallet\", \"Tier\", \"Tokens\"", "--key-column", "--weight-column"];
    assert!(mentioned.iter().all(|words| message.contains(words)), "{message}");

    let flags = "--key-column wallet --weight-column tokens";
    let without_values = root_of_rows(&[("ann", "", 10), ("bo", "", 20)]);
    let with_values = root_of_rows(&[("ann", "gold", 10), ("bo", "tin", 20)]);
    assert_eq!(build(table, flags).text("root"), without_values);
    assert_eq!(build("key,weight\nann,10\nbo,20\n", "").text("root"), without_values);
    assert_eq!(build(table, &format!("{flags} --value-column tier")).text("root"), with_values);
    assert!(
        refusal(table, &format!("{flags} --value-column rank"), "InvalidTable").contains("rank")
    );

    let lines = "{\"wallet\":\"ann\",\"tokens\":\"10\"}\n{\"wallet\":\"bo\",\"tokens\":20}\n";
    assert_eq!(build(lines, flags).text("root"), without_values);
    let numbered = "--no-header --key-column 1 --value-column 2 --weight-column 3";
    assert_eq!(build("ann,gold,10\nbo,tin,20\n", numbered).text("root"), with_values);

    let unclear = refusal("ann;x;1,5\n", &format!("{numbered} --decimals 1"), "InvalidTable");
    assert!(unclear.contains("line 1: the row has more than one of"), "{unclear}");

    let proof = with_table(table).json(&format!("trie prove --file table --key bo {flags}"));
    assert_eq!(proof.text("root"), without_values);
    with_table(table).failure(&format!("trie prove --id 0 --key bo {flags}"), 2, "Usage");
    refusal(table, &format!("{flags} --plain"), "Usage");
}

#[test]
fn decimals_are_exact_and_rounding_is_reported() {
    // The last has more digits than a float keeps.
    let table = "key,weight\nann,0.07\nbo,12.5\ncy,90071992547409.93\n";
    assert!(refusal(table, "", "InvalidWeight").contains("--decimals"));
    assert_eq!(build(table, "--decimals 2").text("sum"), "9007199254742250");
    assert!(refusal(table, "--decimals 1", "InvalidWeight").contains("--round"));

    let up = build(table, "--decimals 1 --round up");
    let fields = ["sum", "rounded_rows", "added"].map(|field| up.text(field));
    assert_eq!(fields, ["900719925474226", "2", "0.1"]);
    let down = build(table, "--decimals 0 --round down");
    let fields = ["sum", "rounded_rows", "dropped"].map(|field| down.text(field));
    assert_eq!(fields, ["90071992547421", "3", "1.5"]);
}

#[test]
fn negative_decimals_divide_amounts_of_any_length() {
    let table = format!("key,weight\nann,25{0}\nbo,3{0}1\n", "0".repeat(24));
    assert!(refusal(&table, "", "InvalidWeight").contains("--decimals"));
    let built = build(&table, "--decimals -18 --round down");
    assert_eq!([built.text("sum"), built.text("dropped")], ["55000000", "1"]);
}

#[test]
fn an_exponent_is_refused_for_what_it_may_hide() {
    let message = refusal("key,weight\nann,1.23457E+11\n", "--decimals 2", "InvalidWeight");
    assert!(message.contains("line 2") && message.contains("a spreadsheet dropped"), "{message}");
}

#[test]
fn a_foreign_trie_may_hold_its_values_unhashed() {
    let leaf = |key, value: &'static [u8], weight| Leaf { path: Path::of(key), value, weight };
    let mut leaves = [leaf(b"\x01", b"\xaa\xbb", 7), leaf(b"\x02", b"", 9)];
    leaves.sort_by_key(|leaf| leaf.path);
    let built = build("key,value,weight\n01,aabb,7\n02,,9\n", "--hex --value-hasher none");
    assert_eq!(built.text("root"), in_hex(root_of::<Native>(Format::Sum, &leaves).unwrap()));
}

#[test]
fn a_proof_that_is_checked_without_its_weight_passes_with_a_warning() {
    let client = with_table("key,value,weight\nann,x,1\nbo,y,2\n");
    let proof = client.json("trie prove --file table --key bo");
    client.write("proof", proof.0.to_string());
    let verify = format!("trie verify proof --root {} --key bo --value y", proof.text("root"));
    let [unstated, stated] =
        ["", " --weight 2"].map(|flag| client.run(&(verify.clone() + flag), &[]));
    assert!(unstated.code == 0 && unstated.errors.contains("the weight was not checked"));
    assert!(stated.code == 0 && stated.errors.is_empty(), "{stated:?}");
}
