//! The `assay` command, with no node.

mod accounts;
mod command;
mod exports;
mod handouts;
mod memory;
mod proof_files;
mod replies;
mod samples;
mod snapshots;
mod solve;
mod stores;
