//! The engine's statistics, as Prometheus counters.

use assay_randomx::engine::{Engine, Statistics};
use substrate_prometheus_endpoint::{
    MetricSource, Opts, PrometheusError, Registry, SourcedCounter, register,
};

/// Reads one figure whenever the metrics are scraped.
#[derive(Clone)]
struct Figure(fn(Statistics) -> f64);

impl MetricSource for Figure {
    type N = f64;

    fn collect(&self, mut set: impl FnMut(&[&str], f64)) {
        set(&[], self.0(Engine::global().statistics()));
    }
}

pub fn register_metrics(registry: &Registry) -> Result<(), PrometheusError> {
    for (name, help, figure) in [
        ("hashes", "RandomX hashes computed", Figure(|all| all.hashes as f64)),
        (
            "hash_seconds",
            "Time spent on RandomX hashes",
            Figure(|all| all.hashing_time.as_secs_f64()),
        ),
        ("cache_builds", "RandomX caches built", Figure(|all| all.cache_builds as f64)),
        ("dataset_builds", "RandomX datasets built", Figure(|all| all.dataset_builds as f64)),
    ] {
        let options = Opts::new(format!("assay_randomx_{name}_total"), help);
        register(SourcedCounter::new(&options, figure)?, registry)?;
    }
    Ok(())
}
