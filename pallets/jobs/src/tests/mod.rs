mod lifecycle;
mod mock;
mod properties;
mod shares;
