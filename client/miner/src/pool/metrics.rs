//! A server's figures, for Prometheus. They are read when they are asked for.

use super::Monitor;
use crate::error::{Error, Result};
use std::{convert::Infallible, net::SocketAddr};
use substrate_prometheus_endpoint::{
    MetricSource, Opts, PrometheusError, Registry, SourcedCounter, SourcedGauge, init_prometheus,
};

/// Hands each value, with its labels, to its second argument.
type Read = fn(&Monitor, &mut dyn FnMut(&[&str], f64));

/// Each metric's name, meaning and labels. A name that ends in `_total` is a counter's.
const METRICS: [(&str, &str, &[&str], Read); 8] = [
    ("paid_shares_total", "The shares that the chain has paid for", &[], |pool, set| {
        set(&[], pool.totals().accepted as f64)
    }),
    ("unsent_shares", "The accepted shares that are not in a block yet", &[], |pool, set| {
        set(&[], pool.totals().unsent as f64)
    }),
    ("earned_total", "The rewards, in the smallest unit", &[], |pool, set| {
        set(&[], pool.totals().earned as f64)
    }),
    ("fees_total", "The fees, in the smallest unit", &[], |pool, set| {
        set(&[], pool.totals().fees as f64)
    }),
    ("refused_batches_total", "The batches that the chain rejected", &[], |pool, set| {
        set(&[], pool.totals().refused_batches as f64)
    }),
    ("rig_connections", "A rig's open connections", &["rig"], |pool, set| {
        pool.rigs().iter().for_each(|rig| set(&[&rig.name], rig.connections.into()))
    }),
    ("rig_rate", "A rig's hashes or solutions a second", &["rig"], |pool, set| {
        for rig in pool.rigs() {
            set(&[&rig.name], if rig.connections == 0 { 0.0 } else { rig.rate });
        }
    }),
    ("rig_shares_total", "A rig's shares", &["rig", "verdict"], |pool, set| {
        for rig in pool.rigs() {
            set(&[&rig.name, "accepted"], rig.accepted as f64);
            set(&[&rig.name, "late"], rig.late as f64);
            set(&[&rig.name, "invalid"], rig.invalid as f64);
            set(&[&rig.name, "surplus"], rig.surplus as f64);
        }
    }),
];

#[derive(Clone)]
struct Source(Monitor, Read);

impl MetricSource for Source {
    type N = f64;

    fn collect(&self, mut set: impl FnMut(&[&str], f64)) {
        let Self(monitor, read) = self;
        read(monitor, &mut set);
    }
}

impl Monitor {
    /// Serves the figures at `/metrics`. It ends only if it cannot.
    pub async fn serve_metrics(&self, address: SocketAddr) -> Result<Infallible> {
        let failure = |cause: String| Error::CannotListen { address, cause };
        let registry = self.registry().map_err(|error| failure(error.to_string()))?;
        let ended = init_prometheus(address, registry).await;
        Err(failure(ended.map_or_else(|error| error.to_string(), |()| "it has stopped".into())))
    }

    fn registry(&self) -> Result<Registry, PrometheusError> {
        let registry = Registry::new();
        for (name, help, labels, read) in METRICS {
            let options = Opts::new(name, help).namespace("assay_pool");
            let options =
                labels.iter().fold(options, |options, label| options.variable_label(*label));
            let source = Source(self.clone(), read);
            if name.ends_with("_total") {
                registry.register(Box::new(SourcedCounter::new(&options, source)?))?;
            } else {
                registry.register(Box::new(SourcedGauge::new(&options, source)?))?;
            }
        }
        Ok(registry)
    }
}
