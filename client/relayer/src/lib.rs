//! Carries Zcash's and Monero's headers to a chain's relays, and proves their transactions.
//!
//! A [`Source`] is a node of the other chain: Zebra or monerod. Nothing that it says is trusted, but for a checkpoint.
//!
//! ```no_run
//! use assay_relayer::{Daemon, Follower, Source, ZcashSource};
//! use assay_sdk::{Endpoint, Signer, Stop, relays::{Relay, Zcash}};
//!
//! # async fn example() -> assay_relayer::Result<()> {
//! let source = ZcashSource::new(Daemon::new("http://127.0.0.1:8232")?);
//! let endpoint = Endpoint::new("ws://127.0.0.1:9944")?;
//! let signer = Signer::development("//Alice")?;
//!
//! let checkpoint = source.checkpoint(3_000_000).await?;
//! let mut sender = endpoint.connect().await?.sender(signer.clone()).await?;
//! sender.submit(&Zcash::start(checkpoint)).await?;
//!
//! let follower = Follower::new(source, endpoint, signer).once();
//! let progress = follower.run(&Stop::default(), |_event| {}).await?;
//! assert_eq!(progress.lag(), 0);
//! # Ok(())
//! # }
//! ```

mod address;
mod batch;
mod checkpoint;
mod confirmation;
mod daemon;
mod error;
mod file;
mod follower;
mod login;
mod metrics;
mod monero;
mod rpc;
mod source;
mod zcash;

pub use checkpoint::CHECKPOINT_DEPTH;
pub use confirmation::{confirm, wait_for};
pub use daemon::Daemon;
pub use error::{Error, Result};
pub use file::{Submitted, submit_headers};
pub use follower::{Event, Follower, Progress};
pub use login::Login;
pub use metrics::Metrics;
pub use monero::MoneroSource;
pub use source::{Source, network_of, status_of};
pub use zcash::{ZcashSource, zcash_checkpoint};

/// This machine's clock, in seconds as headers have them.
fn unix_time() -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}
