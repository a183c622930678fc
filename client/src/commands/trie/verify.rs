//! `trie verify`.

use super::flags::{Question, ValueHasher};
use crate::{
    commands::arguments,
    error::{Error, Result},
    options::Options,
    report::Report,
};
use assay_formats::{
    data,
    proof_file::{ProofFile, Statement},
    table::parse_weight,
};
use assay_sdk::calls;
use assay_sum_trie::{Claim, Format, Native, ProvenClaim, Query, Root, Sha256};
use clap::ArgGroup;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("question").required(true)))]
#[command(group(ArgGroup::new("answer").conflicts_with_all(["closest", "at_weight"])))]
pub struct Verify {
    /// A proof in JSON or gob, or `-` for standard input.
    proof_file: PathBuf,
    /// The root that you trust.
    #[arg(long, value_name = "HEX", value_parser = arguments::root)]
    root: Root,
    #[command(flatten)]
    question: Question,
    /// The key has this value.
    #[arg(long, group = "answer", allow_hyphen_values = true)]
    value: Option<String>,
    /// The key has this weight. A sum trie's member needs it.
    #[arg(long, value_name = "N", value_parser = parse_weight)]
    #[arg(requires = "value", conflicts_with_all = ["absent", "closest", "at_weight"])]
    weight: Option<u64>,
    /// Accept whatever weight the proof shows, though it may be understated.
    #[arg(long, requires = "value")]
    #[arg(conflicts_with_all = ["weight", "absent", "closest", "at_weight"])]
    any_weight: bool,
    /// The key is not in the trie.
    #[arg(long, group = "answer")]
    absent: bool,
    #[arg(long, value_enum, default_value = "sha256")]
    value_hasher: ValueHasher,
    /// Have the chain check it, and not this machine.
    #[arg(long)]
    submit: bool,
}

impl Verify {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let statement = self.statement()?;
        let file = ProofFile::parse(data::read_bounded(&self.proof_file)?, self.root)?;
        let ProvenClaim { root, claim, proof } =
            if self.submit { file.into_witness(statement)? } else { file.verify(statement)? };
        self.ensure_weight_is_stated(&claim)?;

        let mut report = Report::new().leaf(claim.leaf());
        if self.submit {
            let call = calls::verify_trie_proof(root, claim, proof.compact(root.format()));
            let outcome = options.sender().await?.submit(&call).await?;
            report = report.receipt(outcome.receipt);
        }
        Ok(report)
    }

    /// A trie's author can understate a leaf, and its proof is then as valid as any.
    fn ensure_weight_is_stated(&self, claim: &Claim) -> Result<()> {
        let is_needed = self.root.format() == Format::Sum && !self.any_weight;
        match claim {
            Claim::Member { leaf } if is_needed && self.weight.is_none() => {
                let cause =
                    format!("the proof claims the weight {}, and none was stated", leaf.weight);
                Err(Error::usage("Usage", cause)
                    .advising("give the one that you expect with --weight, or give --any-weight"))
            }
            _ => Ok(()),
        }
    }

    fn statement(&self) -> Result<Statement> {
        match (self.question.query()?, &self.value) {
            (Query::Key(path), Some(value)) => {
                let value = self.question.reading.bytes(value)?;
                let value = match self.value_hasher {
                    ValueHasher::Sha256 => Native::hash(&value).into(),
                    ValueHasher::None => value,
                };
                Ok(Statement::Member { path, value, weight: self.weight })
            }
            (Query::Key(path), None) if self.absent => Ok(Statement::Absent(path)),
            (Query::Closest(path), _) => Ok(Statement::Closest(path)),
            (Query::AtWeight(position), _) => Ok(Statement::AtWeight(position)),
            _ => Err(Error::usage("Usage", "with --key, state its --value or that it is --absent")),
        }
    }
}
