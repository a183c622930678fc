//! `trie prove` and `trie verify`.

use crate::{
    commands::{
        advice::{Advise, trie_advice},
        arguments,
        table_arguments::{Columns, Purpose, Source, rounding_report},
        trie::{
            flags::{Block, Kind, Reading, ValueHasher},
            store::{self, Offline},
        },
    },
    error::{Error, Result},
    options::Options,
    report::{Reader, Report, print_document, unwritable},
    terminal::{escape_controls, note, progress},
};
use assay_formats::{
    data, json_lines,
    proof_file::{Form, ProofFile, Statement, gob, json},
    table::parse_weight,
};
use assay_sdk::{TrieId, calls};
use assay_sum_trie::{Claim, Format, MemoryTrie, Native, Path, ProvenClaim, Query, Root, Sha256};
use clap::ArgGroup;
use std::{
    io::{self, Write},
    ops::Range,
    path::PathBuf,
};

/// Which leaf a proof is about.
#[derive(clap::Args)]
pub struct Question {
    /// The leaf of this key, or its absence.
    #[arg(long, group = "question", allow_hyphen_values = true)]
    key: Option<String>,
    /// The leaf whose path is closest to these 32 bytes.
    #[arg(long, group = "question", value_name = "HEX", value_parser = data::array_from_hex::<32>)]
    closest: Option<[u8; 32]>,
    /// The leaf that covers this cumulative weight, counted from 0.
    #[arg(long, group = "question", value_name = "N", value_parser = parse_weight)]
    at_weight: Option<u64>,
    #[command(flatten)]
    reading: Reading,
}

impl Question {
    fn query(&self) -> Result<Query> {
        match (&self.key, self.closest, self.at_weight) {
            (Some(key), ..) => self.reading.path_of(key).map(Query::Key),
            (_, Some(path), _) => Ok(Query::Closest(Path(path))),
            (.., Some(position)) => Ok(Query::AtWeight(position)),
            _ => Err(Error::usage("Usage", "give --key, --closest or --at-weight")),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Encoding {
    /// Assay's proof file.
    Json,
    /// What pokt-network/smt reads. With --json or --all, it is hex in the field `gob`.
    Gob,
}

#[derive(clap::Args)]
#[command(group(ArgGroup::new("source").required(true).multiple(true)), group(ArgGroup::new("question").required(true)))]
pub struct Prove {
    /// A trie on chain.
    #[arg(long, group = "source", conflicts_with_all = ["all", "plain", "Columns", "unconfirmed"])]
    id: Option<TrieId>,
    #[command(flatten)]
    block: Block,
    /// A trie file. No node is needed.
    #[arg(long, group = "source", conflicts_with_all = ["id", "at"])]
    file: Option<PathBuf>,
    /// A store. With --id it is first brought to that witnessed trie's root; without, no node is needed.
    #[arg(long, group = "source", value_name = "PATH")]
    #[arg(conflicts_with_all = ["file", "at", "all", "plain", "Columns"])]
    store: Option<PathBuf>,
    #[command(flatten)]
    offline: Offline,
    #[command(flatten)]
    kind: Kind,
    #[command(flatten)]
    question: Question,
    /// Every row of the file, in order, as JSON Lines.
    #[arg(long, group = "question")]
    all: bool,
    /// Mark empty side nodes in a mask, and leave them out.
    #[arg(long)]
    compact: bool,
    #[arg(long, value_enum, default_value = "json")]
    format: Encoding,
    #[command(flatten)]
    columns: Columns,
}

impl Prove {
    pub async fn run(self, options: &Options) -> Result<Report> {
        if let Some(file) = self.file.as_ref().filter(|_| self.all) {
            return self.prove_all(file);
        }
        let query = self.question.query()?;
        let witness = match (&self.file, &self.store, self.id) {
            (Some(file), ..) => self.read(file, |_| {})?.prove(query)?,
            (_, Some(path), Some(id)) => {
                store::read_in_step(options, id, path).await?.prove(query)?
            }
            (_, Some(path), None) => self.offline.read(path)?.prove(query)?,
            (.., Some(id)) => {
                let chain = options.connect().await?;
                let answer = self.block.state(&chain).await?.prove(id, query).await;
                answer.advise(trie_advice)?
            }
            _ => return Err(Error::usage("Usage", "give --id, --file or --store")),
        };
        match self.format {
            Encoding::Json => print_document(&json::write(&witness, self.form())),
            Encoding::Gob if options.json => {
                Ok(Report::new().bytes("gob", gob::write(&witness, self.form())))
            }
            Encoding::Gob => {
                let mut output = io::stdout();
                output
                    .write_all(&gob::write(&witness, self.form()))
                    .and_then(|()| output.flush())
                    .map_err(unwritable)?;
                Ok(Report::new())
            }
        }
    }

    fn read(&self, file: &std::path::Path, on_key: impl FnMut(&str)) -> Result<MemoryTrie> {
        let format = self.kind.format();
        let spelling = self.question.reading.spelling();
        let purpose = if self.all { Purpose::AllProofs } else { Purpose::OneProof };
        let source = Source { file, format, spelling, purpose };
        let table = self.columns.read(source, on_key)?;
        let rounding = rounding_report(table.remarks());
        if !rounding.fields().is_empty() {
            // Standard output is the proof file.
            note(rounding.text(Reader::Person(None)));
        }
        Ok(table.into_trie()?)
    }

    fn prove_all(&self, file: &std::path::Path) -> Result<Report> {
        let reading = &self.question.reading;
        let mut keys = Vec::new();
        let trie = self.read(file, |key| keys.push(key.to_owned()))?;
        let render = |rows: Range<usize>, lines: &mut Vec<u8>| {
            let keys = &keys[rows];
            let paths = keys.iter().map(|key| reading.path_of(key)).collect::<Result<Vec<_>>>()?;
            for (key, proven) in keys.iter().zip(trie.prove_each(&paths)) {
                self.append_line(lines, key, &proven?).map_err(unwritable)?;
            }
            Ok(keys.len())
        };
        let bar = progress(keys.len() as u64, "proofs");
        let mut output = io::stdout().lock();
        let longest_key = keys.iter().map(String::len).max().unwrap_or(0);
        json_lines::write_in_order(
            keys.len(),
            json_lines::line_len(1, longest_key),
            render,
            |lines, count| {
                bar.inc(count as u64);
                output.write_all(lines).map_err(unwritable)
            },
        )?;
        output.flush().map_err(unwritable)?;
        Ok(Report::new())
    }

    fn append_line(&self, lines: &mut Vec<u8>, key: &str, proven: &ProvenClaim) -> io::Result<()> {
        let start = lines.len();
        match self.format {
            Encoding::Json => json::append_line(lines, key, proven, self.form())?,
            Encoding::Gob => gob::append_line(lines, key, proven, self.form())?,
        }
        // Nothing else in the line can have such characters, and it is too long to search each time.
        if escape_controls(key) != key {
            let line = lines.split_off(start);
            lines.extend(escape_controls(&String::from_utf8_lossy(&line)).bytes());
        }
        Ok(())
    }

    fn form(&self) -> Form {
        if self.compact { Form::Compact } else { Form::Full }
    }
}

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
