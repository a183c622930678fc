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
        (
            "exported today\n{\"key\":\"a\",\"value\":\"b\",\"weight\":1}\n",
            "line 1: there is text before the JSON",
        ),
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
fn a_mark_that_no_amount_settles_must_be_stated() {
    let table = "Nummer;Summe\r\nA-7;4.000\r\nA-8;125\r\nA-9;31.250\r\n";
    let flags = "--key-column Nummer --weight-column Summe --decimals 2";
    let message = refusal(table, flags, "InvalidWeight");
    assert!(message.contains("line 2: the weight \"4.000\" is ambiguous"), "{message}");
    assert!(message.contains("--decimal-mark"), "{message}");
    assert_eq!(build(table, &format!("{flags} --decimal-mark comma")).text("sum"), "3537500");
    assert_eq!(build(table, &format!("{flags} --decimal-mark point")).text("sum"), "16025");
}

#[test]
fn grouped_amounts_and_dust_are_read() {
    let grouped = "key,weight\nann,\"7,120,004.500000000000000019\"\nbo,\"6,000\"\ncy,2.5\n";
    assert_eq!(build(grouped, "--decimals 6 --round down").text("sum"), "7126007000000");
    let dust = "key,weight\nann,310.625\nbo,4.2E-14\ncy,8\n";
    assert_eq!(build(dust, "--decimals 9 --round up").text("sum"), "318625000001");
}

#[test]
fn a_total_is_refused_unless_it_is_said_to_be_a_real_row() {
    let table = "key,weight\nann,120\nbo,75\ncy,4100\ndee,9\nИтого,4304\n";
    let message = refusal(table, "", "InvalidTable");
    assert!(message.contains("line 6: the row \"Итого\" is the sum"), "{message}");
    assert!(message.contains("--allow-sum-row"), "{message}");
    assert_eq!(build(table, "--allow-sum-row").text("sum"), "8608");

    let grouped =
        "key,weight\na,10.50\nb,7.25\nOst,17.75\nc,3.00\nd,8.10\nWest,11.10\nAlle,28.85\n";
    assert!(refusal(grouped, "--decimals 2", "InvalidTable").contains("line 8: "));
}

#[test]
fn a_byte_order_mark_from_joined_files_is_refused() {
    let table = "\u{feff}ann,4\r\nbo,9\r\n\u{feff}cy,2\r\n";
    let message = refusal(table, "--no-header --key-column 1 --weight-column 2", "InvalidTable");
    assert!(message.contains("line 3: there is a byte-order mark (BOM)"), "{message}");
}

#[test]
fn keys_that_look_alike_are_refused_unless_they_are_to_be_exact() {
    let rows = [("josé", "", 6), ("bo", "", 11), ("jose\u{301}", "", 6), ("bo ", "", 11)];
    let lines: String = rows.iter().map(|(key, _, weight)| format!("{key},{weight}\n")).collect();
    let table = format!("key,weight\n{lines}");
    let message = refusal(&table, "", "LookAlikeKey");
    assert!(message.contains("line 4: the key looks like the one on line 2"), "{message}");
    assert!(message.contains("--exact-keys"), "{message}");
    assert_eq!(build(&table, "--exact-keys").text("root"), root_of_rows(&rows));
}

const HOLDINGS: &str = "coin,key,weight\nBTC,ann,0.125\nDAI,ann,900\nbtc ,bo,0.5\n";

#[test]
fn rows_are_selected_by_their_fields() {
    let bitcoin = root_of_rows(&[("ann", "", 125), ("bo", "", 500)]);
    assert_eq!(build(HOLDINGS, "--decimals 3 --where Coin=BTC").text("root"), bitcoin);
    assert_eq!(build(HOLDINGS, "--decimals 3 --where coin=BTC --where key=bo").text("sum"), "500");
    let list = r#"[{"key":"ann","weight":3,"paid":true},{"key":"bo","paid":false}]"#;
    assert_eq!(build(list, "--where paid=true").text("root"), root_of_rows(&[("ann", "", 3)]));

    assert!(refusal(HOLDINGS, "--where coin=XMR", "InvalidTable").contains("no row has"));
    assert!(refusal(HOLDINGS, "--where asset=BTC", "InvalidTable").contains("no column \"asset\""));
    refusal(HOLDINGS, "--where coin", "Usage");
}

fn snapshot(flags: &str) -> String {
    format!("snapshot build table --out out --salt-file salt --decimals 3 {flags}")
}

#[test]
fn a_snapshot_is_of_one_asset() {
    let client = with_table(HOLDINGS);
    for flags in ["--asset BTC", "--asset BTC --where coin=DAI"] {
        let message = client.message(&snapshot(flags), 2, "InvalidTable");
        assert!(message.contains("\"BTC\" is one of several values of the column \"coin\""));
        assert!(message.contains("--where"), "{message}");
    }
    assert_eq!(client.json(&snapshot("--asset BTC --where coin=BTC")).text("sum"), "625");

    let one_asset = with_table("coin;key;weight;note\nBTC;btc;1.500;BTC\nBTC;bo;2;\n");
    assert_eq!(
        one_asset.json(&snapshot("--asset BTC --decimal-mark comma")).text("sum"),
        "1502000"
    );
}

#[test]
fn a_snapshots_keys_look_alike_in_either_case() {
    let table = "key,weight\nAnn@example.com,1\nann@example.com,2\n";
    assert_eq!(build(table, "").text("count"), "2");
    let client = with_table(table);
    client.failure(&snapshot("--label May"), 2, "LookAlikeKey");
    assert_eq!(client.json(&snapshot("--exact-keys")).text("rows"), "2");
}

#[test]
fn json_of_each_shape_gives_the_root_of_the_same_rows_in_csv() {
    let expected = root_of_rows(&[("2207", "", 640), ("2208", "", 0), ("31", "", 17)]);
    let rows = [r#"{"id":2207,"sats":640}"#, r#"{"id":2208,"sats":0}"#, r#"{"id":"31","sats":17}"#];
    let flags = "--key-column id --weight-column sats";
    for (table, flags) in [
        ("id,sats\n2207,640\n2208,0\n31,17\n", flags),
        (&rows.join("\n"), flags),
        (&format!("[\n{}\n]\n", rows.join(",\n")), flags),
        (r#"{"2207":640,"2208":0,"31":"17"}"#, ""),
        ("{\r\n  \"2207\": 640,\r\n  \"2208\": 0,\r\n  \"31\": 17\r\n}\r\n", ""),
    ] {
        assert_eq!(build(table, flags).text("root"), expected, "{table}");
    }
    assert_eq!(build(r#"{"a":"x"}"#, "--plain"), build("key,value\na,x\n", "--plain"));

    // With a column named, a lone object is a row that lacks it, and never a map.
    let message = refusal(rows[0], "--key-column account --weight-column sats", "InvalidTable");
    assert!(message.contains("no column \"account\""), "{message}");
}
