//! The Monero relay against a real, offline `monerod`. `scripts/test.sh` runs this where there is only loopback.

mod payments;
mod program;
mod relay;
