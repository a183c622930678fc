mod lifecycle;
pub mod mock;
mod properties;
mod shares;
