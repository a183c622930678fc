//! The audit's results and cases.

mod kept;
mod largest_calls;
