//! Puts `check.html` together from the files in `page`.

use crate::{Manifest, json::to_ascii};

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

/// The page that checks the receipts of these snapshots.
pub fn page_for(manifests: &[Manifest]) -> serde_json::Result<String> {
    // No label may end its element. JSON has `<` only within strings, where its escape means the same.
    let json = to_ascii(&manifests)?.replace('<', "\\u003c");
    Ok(TEMPLATE
        .replace("/* STYLE */", STYLE)
        .replace("/* VERIFIER */", &VERIFIER.join("\n"))
        .replace("/* VIEW */", &VIEW.join("\n"))
        .replace("/* MANIFEST */", &json))
}
