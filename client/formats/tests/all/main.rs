//! The readers, on whole files.

mod damaged_tables;
mod header_files;
mod table_rules;
