//! Every check of a header but that of its RandomX hash.

use crate::{Detail, Error, HashingBlob, Header, Network, Seed, required_difficulty};
use assay_header_chain::{Error as ChainError, Height, Link, MAX_SECONDS_AHEAD, Rules};
use assay_randomx::Proof;

/// The blocks whose median time counts. A chain with fewer takes any time that is past.
const MEDIAN_SPAN: usize = 60;

/// What a header is held against, besides its ancestors.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// The network.
    pub network: &'a Network,
    /// The seeds that are final.
    pub seeds: &'a [Seed],
    /// The verifier's clock, in seconds since 1970.
    pub now: u64,
}

impl<'a> Rules<'a> for Context<'a> {
    type Detail = Detail;
    type Parsed = (Link, HashingBlob<'a>);
    type Proof = Proof<'a>;
    type Error = Error;

    fn parse(&self, bytes: &'a [u8]) -> Result<(Link, Self::Parsed), Error> {
        let blob = HashingBlob::parse(bytes)?;
        let link = Link { id: blob.id(), parent: blob.parent() };
        Ok((link, (link, blob)))
    }

    fn check(
        &self,
        (link, blob): &Self::Parsed,
        height: Height,
        ancestors: &[Header],
    ) -> Result<(Header, Proof<'a>), Error> {
        if self.network.eras.at(height) != Some(&blob.version()) || blob.vote() < blob.version() {
            return Err(Error::WrongVersion);
        }
        if height as usize >= MEDIAN_SPAN && blob.time() < median_time(ancestors)? {
            return Err(ChainError::TimeTooEarly.into());
        }
        if blob.time() > self.now.saturating_add(MAX_SECONDS_AHEAD) {
            return Err(ChainError::TimeInFuture.into());
        }
        let seed_height = self.network.seed_height(height);
        let seed = self.seeds.iter().find(|seed| seed.height == seed_height);
        let seed = seed.ok_or(Error::SeedNotFinal)?;

        let difficulty = required_difficulty(height, ancestors)?;
        let parent = ancestors.last().ok_or(ChainError::TooLittleHistory)?;
        let work = parent.work.checked_add(difficulty.get()).ok_or(ChainError::Overflow)?;
        let header = Header { id: link.id, time: blob.time(), work, detail: blob.into() };
        Ok((header, blob.proof(&seed.id, difficulty)))
    }
}

/// The mean of the two middle times among the last of `ancestors`, rounded down.
fn median_time(ancestors: &[Header]) -> Result<u64, ChainError> {
    let last = ancestors.last_chunk::<MEDIAN_SPAN>().ok_or(ChainError::TooLittleHistory)?;
    let mut times = last.each_ref().map(|header| header.time);
    times.sort_unstable();
    Ok(times[MEDIAN_SPAN / 2 - 1].midpoint(times[MEDIAN_SPAN / 2]))
}
