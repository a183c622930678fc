//! The committed results, and those of releases.

mod committed;
mod released;
