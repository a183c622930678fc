//! Adding a batch of headers: the cheap checks, then the proofs of work, and then fork choice.

use crate::{Chain, Error, ForkHeader, Hash, Header, Height, Store, forks};
use alloc::vec::Vec;

/// A header's position among others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// Its hash.
    pub id: Hash,
    /// Its parent's.
    pub parent: Hash,
}

/// What makes a header valid, on one chain. `'a` is the life of the headers' bytes.
pub trait Rules<'a> {
    /// What is kept of a header, besides its hash, its time and its work.
    type Detail;
    /// A header whose encoding has been checked.
    type Parsed;
    /// The proof of work that is left to verify.
    type Proof;
    /// Why a header is rejected.
    type Error: From<Error>;

    /// Checks a header's encoding.
    fn parse(&self, bytes: &'a [u8]) -> Result<(Link, Self::Parsed), Self::Error>;

    /// Checks all but the proof of work. The `ancestors` are those on the header's own branch, its parent last.
    #[allow(clippy::type_complexity, reason = "an alias would have to repeat the bounds")]
    fn check(
        &self,
        header: &Self::Parsed,
        height: Height,
        ancestors: &[Header<Self::Detail>],
    ) -> Result<(Header<Self::Detail>, Self::Proof), Self::Error>;
}

/// A batch that has passed every check but those of its proofs of work.
pub struct Batch<Detail, Proof> {
    /// `None` if every header is known.
    branch: Option<Branch<Detail>>,
    proofs: Vec<Proof>,
}

/// A batch that has passed every check.
pub struct Verified<Detail>(Option<Branch<Detail>>);

/// The way from the best chain to a batch's last header.
struct Branch<Detail> {
    /// The height at which it leaves the best chain.
    base: Height,
    /// What follows the base: headers that were on a fork, and then the new ones.
    headers: Vec<Header<Detail>>,
    new: u32,
    /// The forks without those headers.
    other_forks: Vec<ForkHeader<Detail>>,
    is_best: bool,
}

/// What a batch has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The headers that were new.
    pub new: u32,
    /// Whether the last of them is now the tip.
    pub is_best: bool,
    /// The headers that have left the best chain.
    pub replaced: u32,
}

impl<Detail, Proof> Batch<Detail, Proof> {
    /// Has `verify` check each new header's proof of work, up to the first that fails.
    pub fn verify<E>(
        self,
        verify: impl FnMut(&Proof) -> Result<(), E>,
    ) -> Result<Verified<Detail>, E> {
        self.verify_together(|proofs| proofs.iter().try_for_each(verify))
    }

    /// Has `verify` check all new headers' proofs of work in one go.
    pub fn verify_together<E>(
        self,
        verify: impl FnOnce(&[Proof]) -> Result<(), E>,
    ) -> Result<Verified<Detail>, E> {
        verify(&self.proofs)?;
        Ok(Verified(self.branch))
    }
}

impl<S: Store> Chain<S> {
    /// Checks consecutive `headers`, and skips those that the chain has already.
    pub fn check<'a, R: Rules<'a, Detail = S::Detail>>(
        &mut self,
        rules: &R,
        headers: impl IntoIterator<Item = &'a [u8]>,
    ) -> Result<Batch<S::Detail, R::Proof>, R::Error> {
        let (ids, parsed) = parse_all(rules, headers)?;
        let mut other_forks = self.ring.store.forks();
        // Searching below the final header tells a deep fork from a stranger, and finds headers that come late.
        let lowest = self.state.final_height.saturating_sub(self.limits.history);
        let known = self.find(&ids, &other_forks, lowest).ok_or(Error::UnknownParent)?;
        let new = &parsed[known.index as usize..];
        if new.is_empty() {
            return Ok(Batch { branch: None, proofs: Vec::new() });
        }

        let on_fork = forks::take_branch(&mut other_forks, ids[known.index as usize]);
        let base = known.height.saturating_sub(on_fork.len() as u32);
        if base < self.state.final_height {
            return Err(Error::ForkTooDeep.into());
        }
        let first = base.saturating_sub(self.limits.history.saturating_sub(1));
        let mut ancestors = self.ring.range(first.max(self.state.oldest)..=base);
        let history_len = ancestors.len();
        ancestors.extend(on_fork);

        let mut proofs = Vec::with_capacity(new.len());
        let mut height = known.height;
        for header in new {
            height = height.checked_add(1).ok_or(Error::Overflow)?;
            let (header, proof) = rules.check(header, height, &ancestors)?;
            ancestors.push(header);
            proofs.push(proof);
        }

        let headers = ancestors.split_off(history_len);
        let best_work = self.tip().work;
        let is_best = headers.last().is_some_and(|last| last.work > best_work);
        if !is_best && headers.len() > self.limits.fork_headers as usize {
            return Err(Error::ForkTooLong.into());
        }
        let branch = Branch { base, headers, new: new.len() as u32, other_forks, is_best };
        Ok(Batch { branch: Some(branch), proofs })
    }

    /// Stores a batch that this chain has just checked.
    pub fn accept(&mut self, Verified(branch): Verified<S::Detail>) -> Outcome {
        let Some(Branch { base, headers, new, other_forks, is_best }) = branch else {
            return Outcome::default();
        };
        let base_id = self.ring.get(base).id;
        let (losers, replaced) = if is_best {
            let replaced = self.replace_above(base, &headers);
            let count = replaced.len() as u32;
            (replaced, count)
        } else {
            (headers, 0)
        };

        let mut forks = forks::as_fork(base_id, base, &losers);
        forks.extend(other_forks);
        let count = forks.len();
        forks::prune(&mut forks, self.state.final_height);
        forks.truncate(self.limits.fork_headers as usize);
        if !losers.is_empty() || forks.len() != count {
            self.ring.store.put_forks(forks);
        }
        Outcome { new, is_best, replaced }
    }

    /// Makes `headers` the best chain above `base`, and returns those that were.
    fn replace_above(
        &mut self,
        base: Height,
        headers: &[Header<S::Detail>],
    ) -> Vec<Header<S::Detail>> {
        let first = base.saturating_add(1);
        let replaced = self.ring.range(first..=self.state.height);
        self.ring.write(first, headers);

        let height = base.saturating_add(headers.len() as u32);
        let oldest = height.saturating_sub(self.ring.capacity() - 1);
        let final_height = height.saturating_sub(self.limits.depth);
        self.state.height = height;
        self.state.oldest = self.state.oldest.max(oldest);
        self.state.final_height = self.state.final_height.max(final_height);
        replaced
    }
}

/// Returns the hashes of the first header's parent and of each header, and the headers.
#[allow(clippy::type_complexity, reason = "an alias would have to repeat the bounds")]
fn parse_all<'a, R: Rules<'a>>(
    rules: &R,
    headers: impl IntoIterator<Item = &'a [u8]>,
) -> Result<(Vec<Hash>, Vec<R::Parsed>), R::Error> {
    let mut ids = Vec::new();
    let mut parsed = Vec::new();
    for bytes in headers {
        let (link, header) = rules.parse(bytes)?;
        match ids.last() {
            None => ids.push(link.parent),
            Some(last) if *last == link.parent => {}
            Some(_) => return Err(Error::NotConsecutive.into()),
        }
        ids.push(link.id);
        parsed.push(header);
    }
    if parsed.is_empty() {
        return Err(Error::EmptyBatch.into());
    }
    Ok((ids, parsed))
}
