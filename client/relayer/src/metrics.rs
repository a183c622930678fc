//! A follower's figures, for Prometheus.

use crate::{
    error::{Error, Result},
    follower::Event,
};
use std::{convert::Infallible, net::SocketAddr};
use substrate_prometheus_endpoint::{
    Counter, Gauge, Opts, PrometheusError, Registry, U64, init_prometheus, register,
};

/// The metrics of one follower.
pub struct Metrics {
    registry: Registry,
    lag: Gauge<U64>,
    height: Gauge<U64>,
    source_height: Gauge<U64>,
    tip_time: Gauge<U64>,
    failures: Counter<U64>,
}

impl Metrics {
    /// Metrics that are labelled with the name of the `chain`.
    pub fn new(chain: &str) -> Result<Self, PrometheusError> {
        let registry = Registry::new();
        let options =
            |name, help| Opts::new(name, help).namespace("assay_relay").const_label("chain", chain);
        let gauge = |name, help| register(Gauge::with_opts(options(name, help))?, &registry);
        let failures = Counter::with_opts(options("failures_total", "Failures that were retried"))?;
        Ok(Self {
            lag: gauge("lag_blocks", "The blocks by which the relay is behind the source")?,
            height: gauge("height", "The height of the relay's tip")?,
            source_height: gauge("source_height", "The height of the source's tip")?,
            tip_time: gauge("tip_time_seconds", "The time of the relay's tip, since 1970")?,
            failures: register(failures, &registry)?,
            registry,
        })
    }

    /// Takes note of what a follower has told.
    pub fn record(&self, event: Event<'_>) {
        match event {
            Event::Progress(progress) => {
                self.lag.set(progress.lag().into());
                self.height.set(progress.relay.height.into());
                self.source_height.set(progress.source_height.into());
                self.tip_time.set(progress.relay.time);
            }
            Event::Retrying(_) => self.failures.inc(),
        }
    }

    /// Serves them at `/metrics`. It ends only if it cannot.
    pub async fn serve(&self, address: SocketAddr) -> Result<Infallible> {
        let _ = init_prometheus(address, self.registry.clone()).await;
        Err(Error::Metrics(address))
    }
}
