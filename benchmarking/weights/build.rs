//! Fingerprints what counting cannot see: the native code behind Assay's host functions, and the versions
//! of the executor and the database.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use sha2::{Digest, Sha256};
use std::{env, error::Error, fs, path::Path};
use toml::Table;
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Each fingerprint's name, its sources under `primitives/`, and the packages that do part of its work.
const HOST_CODE: [(&str, &[&str], &[&str]); 3] = [
    ("EQUIHASH", &["host/src/equihash.rs", "equihash/src", "cpu/src"], &[]),
    ("HASH_CHAIN", &["host/src/hash_chain.rs", "hash-chain/src", "cpu/src"], &[]),
    (
        "RANDOMX",
        &["host/src/randomx.rs", "randomx/src/engine", "randomx-vm/src", "cpu/src"],
        &["aes", "blake2b_simd", "dynasmrt", "randomx-rs"],
    ),
];
const EXECUTOR: &[&str] = &["wasmtime", "sc-executor", "sp-io"];
const DATABASE: &[&str] = &["parity-db", "sc-client-db", "sp-trie"];

fn main() -> Result<()> {
    let checkout = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let lock: Table = read(&checkout.join("Cargo.lock"))?.parse()?;
    println!("cargo::rustc-env=EXECUTOR_FINGERPRINT={}", versions(&lock, EXECUTOR)?);
    println!("cargo::rustc-env=DATABASE_FINGERPRINT={}", versions(&lock, DATABASE)?);

    for (name, sources, packages) in HOST_CODE {
        let mut hasher = Sha256::new_with_prefix(versions(&lock, packages)?);
        for source in sources {
            hash_sources(&checkout.join("primitives").join(source), &mut hasher)?;
        }
        let hash = format!("{:x}", hasher.finalize());
        println!("cargo::rustc-env={name}_FINGERPRINT={hash:.16}");
    }
    Ok(())
}

fn read(path: &Path) -> Result<String> {
    println!("cargo::rerun-if-changed={}", path.display());
    Ok(fs::read_to_string(path)?)
}

/// Such as `wasmtime 36.0.25, sp-io 49.0.0`.
fn versions(lock: &Table, names: &[&str]) -> Result<String> {
    let packages = lock["package"].as_array().ok_or("Cargo.lock lists no packages")?;
    let mut versions = Vec::new();
    for &name in names {
        let named = packages.iter().filter(|package| package["name"].as_str() == Some(name));
        let numbers: Vec<_> = named.filter_map(|package| package["version"].as_str()).collect();
        if numbers.is_empty() {
            return Err(format!("Cargo.lock has no {name}").into());
        }
        versions.push(format!("{name} {}", numbers.join(" and ")));
    }
    Ok(versions.join(", "))
}

/// Hashes the Rust files at `path`, apart from their comments, their layout and their tests.
fn hash_sources(path: &Path, hasher: &mut Sha256) -> Result<()> {
    for entry in WalkDir::new(path).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") {
            let mut file = syn::parse_file(&read(&path)?)?;
            file.items.retain(|item| !is_test_module(item));
            hash_tokens(file.into_token_stream(), hasher);
        }
    }
    Ok(())
}

fn is_test_module(item: &syn::Item) -> bool {
    matches!(item, syn::Item::Mod(module) if module.ident == "tests")
}

fn hash_tokens(tokens: TokenStream, hasher: &mut Sha256) {
    let tokens = Vec::from_iter(tokens);
    let mut rest = tokens.as_slice();
    while let Some((token, after)) = rest.split_first() {
        if let Some(after) = after_doc_comment(rest) {
            rest = after;
            continue;
        }
        if let TokenTree::Group(group) = token {
            hasher.update(format!("{:?} ", group.delimiter()));
            hash_tokens(group.stream(), hasher);
            hasher.update("end ");
        } else {
            hasher.update(format!("{token} "));
        }
        rest = after;
    }
}

/// The lexer drops plain comments, but turns a doc comment into `#[doc = …]` or `#![doc = …]`.
fn after_doc_comment(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let rest = after_punctuation('#', tokens)?;
    let rest = after_punctuation('!', rest).unwrap_or(rest);
    let (TokenTree::Group(group), rest) = rest.split_first()? else { return None };
    let name = group.stream().into_iter().next()?;
    (group.delimiter() == Delimiter::Bracket && name.to_string() == "doc").then_some(rest)
}

fn after_punctuation(mark: char, tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let (TokenTree::Punct(first), rest) = tokens.split_first()? else { return None };
    (first.as_char() == mark).then_some(rest)
}
