//! Every check of a header but that of its Equihash solution.

use crate::{
    Detail, Error, Header, Network, ParsedHeader,
    difficulty::{median_time, required_bits, target_of},
    wire::reversed,
};
use assay_equihash::Proof;
use assay_header_chain::{Error as ChainError, Height, Link, MAX_SECONDS_AHEAD, Rules};

/// What a header is held against, besides its ancestors.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// The network.
    pub network: &'a Network,
    /// The verifier's clock, in seconds since 1970.
    pub now: u64,
}

impl<'a> Rules<'a> for Context<'_> {
    type Detail = Detail;
    type Parsed = ParsedHeader<'a>;
    type Proof = Proof<'a>;
    type Error = Error;

    fn parse(&self, bytes: &'a [u8]) -> Result<(Link, ParsedHeader<'a>), Error> {
        let header = ParsedHeader::parse(self.network.params, bytes)?;
        Ok((Link { id: header.id, parent: header.parent }, header))
    }

    fn check(
        &self,
        header: &ParsedHeader<'a>,
        height: Height,
        ancestors: &[Header],
    ) -> Result<(Header, Proof<'a>), Error> {
        if header.detail.bits != required_bits(self.network, height, header.time, ancestors)? {
            return Err(Error::WrongTarget);
        }
        self.check_time(header.time, height, median_time(ancestors))?;
        let target = target_of(header.detail.bits)?;
        if !target.is_met_by(&reversed(header.id)) {
            return Err(Error::HashAboveTarget);
        }

        let parent = ancestors.last().ok_or(ChainError::TooLittleHistory)?;
        let own_work = u128::try_from(target.work().0).map_err(|_| ChainError::Overflow)?;
        let work = parent.work.checked_add(own_work).ok_or(ChainError::Overflow)?;
        let proof = Proof {
            params: self.network.params,
            personalization: self.network.personalization,
            input: header.input,
            solution: header.solution,
        };
        Ok((header.with_work(work), proof))
    }
}

impl Context<'_> {
    fn check_time(&self, time: u64, height: Height, median: u64) -> Result<(), Error> {
        let era = self.network.eras.at(height).ok_or(ChainError::InvalidNetwork)?;
        if time <= median {
            return Err(ChainError::TimeTooEarly.into());
        }
        if era.max_past_median.is_some_and(|most| time - median > most.into()) {
            return Err(Error::TimeTooLate);
        }
        if time > self.now.saturating_add(MAX_SECONDS_AHEAD) {
            return Err(ChainError::TimeInFuture.into());
        }
        Ok(())
    }
}
