//! The trie against its rules, and against the Go library.

mod multiproofs;
mod properties;
mod random;
mod roots;
mod vectors;
