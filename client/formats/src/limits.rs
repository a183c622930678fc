//! The limits that both the readers and their errors name.

/// The most objects and lists in one document. Each takes some hundred times its bytes in memory.
pub const MAX_JSON_CONTAINERS: usize = 50_000;
/// The most values in one document.
pub const MAX_JSON_VALUES: usize = 500_000;
