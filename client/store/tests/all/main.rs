//! A store on disk.

mod damage;
mod store;
