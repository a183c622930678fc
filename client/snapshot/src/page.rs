//! Puts `check.html` together from the files in `page`.

const TEMPLATE: &str = include_str!("../page/check.html");
const STYLE: &str = include_str!("../page/style.css");
const VERIFIER: [&str; 10] = [
    include_str!("../page/reading.js"),
    include_str!("../page/json.js"),
    include_str!("../page/mail.js"),
    include_str!("../page/trie.js"),
    include_str!("../page/receipt.js"),
    include_str!("../page/proof-file.js"),
    include_str!("../page/files.js"),
    include_str!("../page/verdict.js"),
    include_str!("../page/words.js"),
    include_str!("../page/sha256.js"),
];
const VIEW: [&str; 3] = [
    include_str!("../page/picture.js"),
    include_str!("../page/result.js"),
    include_str!("../page/form.js"),
];

/// The page of the snapshot whose `manifest` is this JSON.
pub fn for_manifest(manifest: &str) -> String {
    TEMPLATE
        .replace("/* STYLE */", STYLE)
        .replace("/* VERIFIER */", &VERIFIER.join("\n"))
        .replace("/* VIEW */", &VIEW.join("\n"))
        .replace("/* MANIFEST */", &escape(manifest))
}

/// The same JSON in printable ASCII without `<`, so that no label can end its element or reorder
/// the page's source. JSON can have the escaped characters only within strings.
fn escape(json: &str) -> String {
    let mut escaped = String::new();
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..=b'~') if byte != b'<' => escaped.push(byte.into()),
            _ => escaped.push_str(&format!("\\u{unit:04x}")),
        }
    }
    escaped
}
