//! `trie import`.

use crate::{
    commands::{
        advice::{Advise, LARGER_UNIT, trie_advice},
        table_arguments::{Columns, Purpose, Source, rounding_report},
        trie::{
            flags::Reading,
            store::{self, StorePath, Target},
        },
    },
    error::{Error, Result},
    interrupt::stop_on_signal,
    options::Options,
    report::Report,
    terminal::{note, progress},
};
use assay_sdk::{Balance, Chain, ImportMode, ImportedBatch, Sender, Stop, TrieId};
use assay_store::Difference;
use assay_sum_trie::{Format, Leaf, Root};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(clap::Args)]
pub struct Import {
    id: Target,
    /// CSV with the columns key, value and weight, or JSON with those fields.
    file: PathBuf,
    /// Also remove the leaves that the file lacks, so that the trie holds the file and no more.
    #[arg(long)]
    replace: bool,
    /// Send nothing, and show the root, blocks, fees and deposit that the import would come to.
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    store: StorePath,
    #[command(flatten)]
    columns: Columns,
}

impl Import {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match (self.id, &self.store.store) {
            (Target::OnChain(id), None) => self.run_paged(options, id).await,
            (Target::OnChain(id), Some(path)) => self.run_witnessed(options, id, path).await,
            (Target::Local, _) => self.run_local(),
        }
    }

    async fn run_paged(&self, options: &Options, id: TrieId) -> Result<Report> {
        let mut sender = options.sender().await?;
        let (leaves, rounding) = self.read(format_on_chain(&sender, id).await?)?;
        let plan = with_advice(sender.plan_import(id, leaves, self.mode()).await)?;
        let planned = Counts {
            changed: plan.changed,
            skipped: plan.skipped,
            removed: plan.removed,
            kept: plan.kept,
        };
        planned.note_kept();
        if self.dry_run {
            let cost = cost_report(plan.fees, plan.deposit, plan.blocks);
            return Ok(planned.report(plan.root).and(rounding).and(cost));
        }

        let chain = sender.chain().clone();
        let import =
            async |stop: &Stop, count: OnBatch<'_>| sender.import(&plan, stop, count).await;
        let (imported, done, fees) = send(&chain, planned, import).await?;
        if done != planned || imported.root != plan.root {
            note("note: another program changed the trie meanwhile, as if before this import");
        }
        let done = Counts { kept: imported.kept, ..done };
        Ok(done.report(imported.root).and(rounding).money("fees", fees))
    }

    async fn run_witnessed(&self, options: &Options, id: TrieId, path: &Path) -> Result<Report> {
        let mut sender = options.sender().await?;
        let mut store = store::open_as(&sender, id, path).await?;
        let (leaves, rounding) = self.read(store.format())?;
        let plan =
            with_advice(sender.plan_witnessed_import(id, &mut store, &leaves, self.mode()).await)?;
        drop(leaves);
        let planned = Counts::from(&plan.difference);
        planned.note_kept();
        if self.dry_run {
            let cost = cost_report(plan.fees, 0, plan.blocks);
            return Ok(planned.report(plan.root).and(rounding).and(cost));
        }

        let chain = sender.chain().clone();
        let import = async |stop: &Stop, count: OnBatch<'_>| {
            sender.import_witnessed(plan, stop, count).await
        };
        let (root, done, fees) = send(&chain, planned, import).await?;
        Ok(done.report(root).and(rounding).money("fees", fees))
    }

    fn run_local(&self) -> Result<Report> {
        let mut store = self.store.open_local()?;
        let (leaves, rounding) = self.read(store.format())?;
        let difference = store.difference(&leaves, self.mode())?;
        let counts = Counts::from(&difference);
        counts.note_kept();
        store.apply_all(difference.changes)?;
        if !self.dry_run {
            store.commit()?;
        }
        Ok(counts.report(store.root()).and(rounding))
    }

    /// The file's leaves, and what rounding did to them.
    fn read(&self, format: Format) -> Result<(Arc<[Leaf]>, Report)> {
        let spelling = self.reading.spelling();
        let source = Source { file: &self.file, format, spelling, purpose: Purpose::Import };
        let table = self.columns.read(source, |_| {})?;
        let leaves: Arc<[Leaf]> = table.leaves().collect();
        // An export that has failed often leaves just its header.
        if self.replace && leaves.is_empty() {
            let cause = "the file has no rows, so --replace would remove every leaf";
            return Err(Error::usage("InvalidTable", cause));
        }
        Ok((leaves, rounding_report(table.remarks())))
    }

    fn mode(&self) -> ImportMode {
        if self.replace { ImportMode::Replace } else { ImportMode::Merge }
    }
}

/// The format of a trie, which the signer may have made in a block that is not yet final.
pub async fn format_on_chain(sender: &Sender, id: TrieId) -> Result<Format> {
    sender.wait_for_pending().await?;
    let record = sender.chain().latest().await?.trie(id).await.advise(trie_advice)?;
    Ok(record.trie.format())
}

fn with_advice<T>(planned: assay_sdk::Result<T>) -> Result<T> {
    match planned {
        Err(assay_sdk::Error::Trie(error @ assay_sum_trie::Error::SumOverflow)) => {
            Err(Error::from(error).advising(LARGER_UNIT))
        }
        planned => planned.advise(trie_advice),
    }
}

/// What an import does with the leaves of its file and of its trie.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Counts {
    changed: usize,
    skipped: usize,
    removed: usize,
    kept: usize,
}

impl From<&Difference> for Counts {
    fn from(&Difference { changed, skipped, removed, kept, .. }: &Difference) -> Self {
        Self { changed, skipped, removed, kept }
    }
}

impl Counts {
    fn note_kept(&self) {
        if self.kept > 0 {
            note(format!(
                "note: the file lacks {} of the trie's leaves; --replace removes them",
                self.kept
            ));
        }
    }

    fn report(&self, root: Root) -> Report {
        Report::new()
            .root(root)
            .amount("changed", self.changed)
            .amount("skipped", self.skipped)
            .amount("removed", self.removed)
            .amount("kept", self.kept)
    }
}

fn cost_report(fees: Balance, deposit: Balance, blocks: u64) -> Report {
    Report::new().money("fees", fees).money("deposit", deposit).amount("blocks", blocks)
}

type OnBatch<'a> = &'a mut dyn FnMut(ImportedBatch);

/// Runs `import` with a progress bar, and returns its result, its counts and its fees.
async fn send<T>(
    chain: &Chain,
    planned: Counts,
    import: impl AsyncFnOnce(&Stop, OnBatch<'_>) -> assay_sdk::Result<T>,
) -> Result<(T, Counts, Balance)> {
    let stop = stop_on_signal()?;
    let bar = progress((planned.changed + planned.removed) as u64, "rows");
    let mut changed = 0;
    let mut removed = 0;
    let mut fees: Balance = 0;
    let mut count = |batch: ImportedBatch| {
        changed += batch.changed;
        removed += batch.removed;
        fees = fees.saturating_add(batch.fee);
        bar.set_position((changed + removed) as u64);
    };
    let imported = import(&stop, &mut count).await;
    bar.finish_and_clear();

    let so_far = format!("{} changes were made, for {}", changed + removed, chain.show(fees));
    let imported = imported.map_err(|error| match fees {
        0 => Error::of_import(error),
        _ => Error::of_import(error).advising(so_far),
    })?;
    // A batch whose result the node did not tell is in no count.
    let changed = changed.max(planned.changed);
    let removed = removed.max(planned.removed);
    Ok((imported, Counts { changed, removed, ..planned }, fees))
}
