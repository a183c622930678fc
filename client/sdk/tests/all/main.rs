//! The library against a fake node.

#[path = "../support/fake_node.rs"]
mod fake_node;
mod foreign_runtime;
mod sending;
