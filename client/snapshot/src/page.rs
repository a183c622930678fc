//! Puts `check.html` together from the files in `page`.

const TEMPLATE: &str = include_str!("../page/check.html");
const STYLE: &str = include_str!("../page/style.css");
const VERIFIER: [&str; 5] = [
    include_str!("../page/reading.js"),
    include_str!("../page/trie.js"),
    include_str!("../page/receipt.js"),
    include_str!("../page/proof-file.js"),
    include_str!("../page/sha256.js"),
];
const VIEW: [&str; 2] = [include_str!("../page/picture.js"), include_str!("../page/view.js")];

/// The page of the snapshot whose `manifest` is this JSON.
pub fn for_manifest(manifest: &str) -> String {
    // In JSON a `<` can stand only within a string. Escaped, no label can end its element.
    let manifest = manifest.replace('<', "\\u003c");
    TEMPLATE
        .replace("/* STYLE */", STYLE)
        .replace("/* VERIFIER */", &VERIFIER.join("\n"))
        .replace("/* VIEW */", &VIEW.join("\n"))
        .replace("/* MANIFEST */", &manifest)
}
