//! `trie import`.

use super::{
    advice::{Advise, LARGER_UNIT, trie_advice},
    table_arguments::{Columns, Purpose, Source, rounding_report},
    trie_arguments::Reading,
};
use crate::{
    interrupt::stop_on_signal,
    options::Options,
    report::Report,
    terminal::{note, progress},
};
use assay_client::{Error, Result};
use assay_formats::table::Table;
use assay_sdk::{Balance, ImportMode, ImportPlan, ImportedBatch, Sender, TrieId};
use assay_sum_trie::Root;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Import {
    id: TrieId,
    /// CSV with the columns key, value and weight, or JSON Lines with those fields.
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
    columns: Columns,
}

impl Import {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let mut sender = options.sender().await?;
        // The signer may have made the trie in a block that is not yet final.
        sender.wait_for_pending().await?;
        let record = sender.chain().latest().await?.trie(self.id).await.advise(trie_advice)?;
        let source = Source {
            file: &self.file,
            format: record.trie.format(),
            spelling: self.reading.spelling(),
            purpose: Purpose::Import,
        };
        let table = self.columns.read(source, |_| {})?;
        let rounding = rounding_report(table.remarks());
        let plan = self.plan(&sender, table).await?;
        if plan.kept > 0 {
            note(format!(
                "note: the file lacks {} of the trie's leaves; --replace removes them",
                plan.kept
            ));
        }

        let planned = Tally {
            root: plan.root,
            changed: plan.changed,
            removed: plan.removed,
            fees: plan.fees,
        };
        let done = if self.dry_run { planned } else { send(&mut sender, &plan).await? };
        let report = Report::new()
            .root(done.root)
            .amount("changed", done.changed)
            .amount("skipped", plan.skipped)
            .amount("removed", done.removed)
            .amount("kept", plan.kept)
            .and(rounding)
            .money("fees", done.fees);
        if self.dry_run {
            return Ok(report.money("deposit", plan.deposit).amount("blocks", plan.blocks));
        }
        Ok(report)
    }

    async fn plan(&self, sender: &Sender, table: Table) -> Result<ImportPlan> {
        let mode = if self.replace { ImportMode::Replace } else { ImportMode::Merge };
        let leaves = table.leaves().collect();
        drop(table);
        match sender.plan_import(self.id, leaves, mode).await {
            Err(assay_sdk::Error::Trie(error @ assay_sum_trie::Error::SumOverflow)) => {
                Err(Error::from(error).advising(LARGER_UNIT))
            }
            planned => planned.advise(trie_advice),
        }
    }
}

/// What an import comes to.
struct Tally {
    root: Root,
    changed: usize,
    removed: usize,
    fees: Balance,
}

async fn send(sender: &mut Sender, plan: &ImportPlan) -> Result<Tally> {
    let stop = stop_on_signal()?;
    let bar = progress((plan.changed + plan.removed) as u64, "rows");
    let mut changed = 0;
    let mut removed = 0;
    let mut fees: Balance = 0;
    let count = |batch: ImportedBatch| {
        changed += batch.changed;
        removed += batch.removed;
        fees = fees.saturating_add(batch.fee);
        bar.set_position((changed + removed) as u64);
    };
    let imported = sender.import(plan, &stop, count).await;
    bar.finish_and_clear();

    let so_far =
        format!("{} changes were made, for {}", changed + removed, sender.chain().show(fees));
    let root = imported.map_err(|error| match fees {
        0 => Error::of_import(error),
        _ => Error::of_import(error).advising(so_far),
    })?;
    if changed > plan.changed || removed > plan.removed {
        note(
            "warning: another program changed the trie meanwhile, and what went against the file is undone",
        );
    }
    if root != plan.root {
        note(
            "warning: another program changed the trie meanwhile, so its root is not the planned one",
        );
    }
    // A batch whose result the node did not tell is in no count.
    Ok(Tally { root, changed: changed.max(plan.changed), removed: removed.max(plan.removed), fees })
}
