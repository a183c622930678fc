//! Equihash verification, as the [Zcash protocol specification][spec] defines it under "Equihash", for any
//! personalisation and the parameters in [`Params`].
//!
//! Nothing here allocates. With the `std` feature, hashing uses AVX-512, AVX2 or NEON where the
//! processor has them; every path gives the same verdict.
//!
//! ```
//! use assay_equihash::{Error, Params, Proof, samples};
//!
//! let proof = samples::proof(Params::N200K9);
//! assert_eq!(proof.verify(), Ok(()));
//! assert_eq!(Proof { input: b"another", ..proof }.verify(), Err(Error::NoCollision));
//! ```
//!
//! [spec]: https://github.com/zcash/zips/blob/eb4d630172091ffb74b95ee8776aed8b65afd6b3/protocol/protocol.tex

#![cfg_attr(not(feature = "std"), no_std)]

mod hashing;
mod indices;
mod params;
mod proof;
#[cfg(feature = "fixtures")]
pub mod samples;

pub use hashing::{Leaf, LeafHasher};
pub use indices::pack_indices;
pub use params::{MAX_INPUT_LEN, MAX_SOLUTION_LEN, Params, Personalization};
pub use proof::{Error, InProcess, Proof, Verifier};
