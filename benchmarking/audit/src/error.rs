//! Why an audit could not be made.

/// Any failure, as a message for the user.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
