//! `trie set` and `trie remove`: one change, on chain or in a store.

use super::{
    import::format_on_chain,
    store::{self, StorePath, Target},
};
use crate::{
    commands::advice::{Advise, trie_advice},
    error::{Error, Result},
    options::Options,
    report::Report,
};
use assay_sdk::{TrieId, calls, runtime::sum_trie::events};
use assay_sum_trie::{Batch, Change, Format, Leaf};

/// A change as its arguments state it.
pub enum Edit {
    Whole(Change),
    /// A leaf whose weight was left out, as only a plain trie allows.
    Unweighted(Leaf),
}

impl Edit {
    /// The change to a trie of the given format, which is looked up only if it matters.
    async fn checked(self, format: impl AsyncFnOnce() -> Result<Format>) -> Result<Change> {
        match self {
            Self::Whole(change) => Ok(change),
            Self::Unweighted(leaf) if format().await? == Format::Plain => Ok(Change::Set(leaf)),
            Self::Unweighted(_) => Err(Error::usage("Usage", "a sum trie's leaf needs a weight")
                .advising("give WEIGHT after the value")),
        }
    }
}

pub async fn change(
    options: &Options,
    target: Target,
    store: &StorePath,
    edit: Edit,
) -> Result<Report> {
    match target {
        Target::OnChain(id) => change_on_chain(options, id, store, edit).await,
        Target::Local => {
            let mut store = store.open_local()?;
            let change = edit.checked(async || Ok(store.format())).await?;
            store.apply(&Batch::single(change))?;
            store.commit()?;
            Ok(Report::new().root(store.root()))
        }
    }
}

async fn change_on_chain(
    options: &Options,
    id: TrieId,
    store: &StorePath,
    edit: Edit,
) -> Result<Report> {
    let mut sender = options.sender().await?;
    let change = edit.checked(async || format_on_chain(&sender, id).await).await?;
    let outcome = match (&store.store, change) {
        (Some(path), _) => {
            let mut store = store::open_as(&sender, id, path).await?;
            sender.change_witnessed(id, &mut store, change).await
        }
        (None, Change::Set(leaf)) => sender.submit(&calls::update_trie(id, leaf)).await,
        (None, Change::Remove(path)) => sender.submit(&calls::remove_from_trie(id, path)).await,
    };
    let outcome = outcome.advise(trie_advice)?;
    let events::Changed { root, .. } = outcome.event()?;
    Ok(Report::new().root(*root).receipt(outcome.receipt))
}
