//! `trie prove`.

use crate::{
    commands::{
        advice::{Advise, trie_advice},
        table_arguments::{Columns, Purpose, Source, rounding_report},
        trie::{
            flags::{Block, Kind, Question},
            store::{self, Offline},
        },
    },
    error::{Error, Result},
    options::Options,
    report::{Reader, Report, print_document, unwritable},
    terminal::{escape_controls, note, progress},
};
use assay_formats::{
    json_lines,
    proof_file::{Form, gob, json},
};
use assay_sdk::TrieId;
use assay_sum_trie::{MemoryTrie, ProvenClaim};
use clap::ArgGroup;
use std::{
    io::{self, Write},
    ops::Range,
    path::{Path, PathBuf},
};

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
    #[arg(long, group = "source", value_parser = store::id_to_read)]
    #[arg(conflicts_with_all = ["all", "plain", "Columns", "unconfirmed"])]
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
        let proven = match (&self.file, &self.store, self.id) {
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
            Encoding::Json => print_document(&json::write(&proven, self.form())),
            Encoding::Gob if options.json => {
                Ok(Report::new().bytes("gob", gob::write(&proven, self.form())))
            }
            Encoding::Gob => {
                let mut output = io::stdout();
                output
                    .write_all(&gob::write(&proven, self.form()))
                    .and_then(|()| output.flush())
                    .map_err(unwritable)?;
                Ok(Report::new())
            }
        }
    }

    fn read(&self, file: &Path, on_key: impl FnMut(&str)) -> Result<MemoryTrie> {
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

    fn prove_all(&self, file: &Path) -> Result<Report> {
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
