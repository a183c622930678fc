//! Witnessed tries, whose pages are in their owner's store.

mod finder;
mod replay;
mod send;
mod stage;
mod sync;

pub use send::WitnessedImport;
