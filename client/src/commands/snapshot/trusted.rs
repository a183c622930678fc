//! What a receipt or a sample is held against: a root and a unit that the user or the chain states.

use super::{heading_report, series::heading_of};
use crate::{
    commands::arguments,
    error::{Error, Result},
    options::Options,
    report::Report,
};
use assay_sdk::{PublishedRoot, SeriesId};
use assay_snapshot::{Heading, Unit};
use assay_sum_trie::Root;
use clap::ArgGroup;

/// For several assets, each flag is given once for each, in one order.
#[derive(clap::Args)]
#[command(group(ArgGroup::new("trusted").required(true)))]
pub struct Trusted {
    /// The root that you trust. It needs --decimals and any --asset, and no node.
    #[arg(long, group = "trusted", value_name = "HEX", value_parser = arguments::root)]
    root: Vec<Root>,
    /// The decimals that were published with the root.
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    decimals: Vec<i8>,
    /// The asset that was published with the root.
    #[arg(long, value_name = "NAME")]
    asset: Vec<String>,
    /// The publisher's series on chain.
    #[arg(long, group = "trusted", value_name = "ID")]
    series: Vec<SeriesId>,
    /// The snapshot's index in that series [default for a receipt: the only one with its label].
    #[arg(long, value_name = "N", conflicts_with = "root")]
    index: Vec<u32>,
}

impl Trusted {
    /// How many snapshots are named.
    pub fn count(&self) -> usize {
        self.root.len() + self.series.len()
    }

    /// Whether the file itself would choose among the snapshots of a series.
    pub fn lacks_index(&self) -> bool {
        !self.series.is_empty() && self.index.is_empty()
    }

    /// One for each `--root` or `--series`. Only a series needs a node.
    pub async fn anchors(&self, options: &Options) -> Result<Vec<Anchor>> {
        let counts = [self.decimals.len(), self.asset.len(), self.index.len()];
        if counts.iter().any(|count| ![0, self.count()].contains(count)) {
            let cause = "give --decimals, --asset or --index once for each --root or --series";
            return Err(Error::usage("Usage", cause));
        }
        let mut sources = Vec::from_iter(self.root.iter().copied().map(Source::Root));
        if !self.series.is_empty() {
            let state = options.connect().await?.latest().await?;
            for &series in &self.series {
                sources.push(Source::Series(series, state.snapshots(series).await?));
            }
        }
        let anchor = |(at, source)| Anchor {
            source,
            decimals: self.decimals.get::<usize>(at).copied(),
            asset: self.asset.get(at).cloned(),
            index: self.index.get(at).copied(),
        };
        Ok(sources.into_iter().enumerate().map(anchor).collect())
    }
}

enum Source {
    Root(Root),
    Series(SeriesId, Vec<(u32, PublishedRoot)>),
}

/// What the user has stated of one snapshot.
pub struct Anchor {
    source: Source,
    decimals: Option<i8>,
    asset: Option<String>,
    index: Option<u32>,
}

/// The root and the unit that a file must have.
pub struct Reference {
    pub root: Root,
    pub unit: Unit,
    pub published: Option<Published>,
}

/// A snapshot's position on chain.
pub struct Published {
    pub series: SeriesId,
    pub index: u32,
    time: u64,
}

impl Anchor {
    /// Whether `root` is the stated one, or one of the stated series.
    pub fn has_root(&self, root: Root) -> bool {
        match &self.source {
            Source::Root(stated) => *stated == root,
            Source::Series(_, snapshots) => snapshots
                .iter()
                .any(|(index, snapshot)| snapshot.root.0 == root && self.allows(*index)),
        }
    }

    /// The reference for a file that claims this `root` and `heading`.
    pub fn resolve(&self, root: Root, heading: &Heading) -> Result<Reference> {
        match self.source {
            Source::Series(series, ref snapshots) => self.look_up(series, snapshots, root, heading),
            Source::Root(root) => {
                Ok(Reference { root, unit: self.stated_unit(&heading.unit)?, published: None })
            }
        }
    }

    fn allows(&self, index: u32) -> bool {
        self.index.is_none_or(|named| named == index)
    }

    fn stated_unit(&self, claimed: &Unit) -> Result<Unit> {
        let lacks_asset = self.asset.is_none() && !claimed.asset.is_empty();
        let missing = match (self.decimals, lacks_asset) {
            (Some(decimals), false) => {
                return Ok(Unit { asset: self.asset.clone().unwrap_or_default(), decimals });
            }
            (Some(_), true) => "--asset",
            (None, false) => "--decimals",
            (None, true) => "--decimals and --asset",
        };
        let cause = format!(
            "a root does not state its unit, so give {missing} as published with it; \
             the file claims {} decimals and the asset {:?}",
            claimed.decimals, claimed.asset
        );
        Err(Error::usage("Usage", cause))
    }

    fn look_up(
        &self,
        series: SeriesId,
        snapshots: &[(u32, PublishedRoot)],
        root: Root,
        heading: &Heading,
    ) -> Result<Reference> {
        let mut with_root = snapshots.iter().filter(|(_, snapshot)| snapshot.root.0 == root);
        // A root that was published in two units has no one total, whichever index is named.
        for (_, snapshot) in with_root.clone() {
            heading.check_against(&heading_of(snapshot))?;
        }
        let found = with_root.find(|(index, _)| self.allows(*index));
        let (index, snapshot) = found.ok_or_else(|| self.unknown_snapshot(series))?;
        if self.index.is_none()
            && let Some(rival) = rival_index(snapshots, root, heading)
        {
            let cause = format!(
                "snapshots {index} and {rival} of series {series} have two roots for the label {:?}, \
                 and each may leave out the other's people; the receipt is of snapshot {index}",
                heading.label
            );
            return Err(Error::refused("ConflictingSnapshot", cause)
                .advising("give --index with the one that everyone was shown"));
        }

        let on_chain = heading_of(snapshot).unit;
        let unit = Unit {
            asset: self.asset.clone().unwrap_or(on_chain.asset),
            decimals: self.decimals.unwrap_or(on_chain.decimals),
        };
        let published = Published { series, index: *index, time: snapshot.time };
        Ok(Reference { root: snapshot.root.0, unit, published: Some(published) })
    }

    fn unknown_snapshot(&self, series: SeriesId) -> Error {
        let cause = match self.index {
            Some(index) => format!("series {series} does not have this root at index {index}"),
            None => format!(
                "series {series} has no snapshot with this root; it may be pruned, or in another series"
            ),
        };
        Error::refused("UnknownSnapshot", cause)
    }
}

impl Reference {
    /// The fields of the snapshot, once a file with this `heading` has passed its check.
    pub fn report(&self, heading: &Heading) -> Report {
        let report = heading_report(heading, self.root.digest().sum)
            .with("unit_checked", true)
            .root(self.root);
        match self.published {
            Some(Published { series, index, time }) => {
                report.with("series", series).with("index", index).time("time", time)
            }
            None => report,
        }
    }
}

/// The index of a snapshot that has another root for the same label and asset.
pub fn rival_index(
    snapshots: &[(u32, PublishedRoot)],
    root: Root,
    heading: &Heading,
) -> Option<u32> {
    let is_rival =
        |other: &PublishedRoot| other.root.0 != root && heading_of(other).has_same_subject(heading);
    snapshots.iter().find(|(_, other)| is_rival(other)).map(|(index, _)| *index)
}
