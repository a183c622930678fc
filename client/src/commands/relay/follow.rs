//! `relay follow`.

use super::{
    arguments::{Chain, SourceArguments},
    report_of,
};
use crate::{
    error::{Error, Result},
    interrupt::stop_on_signal,
    options::{Options, seconds},
    report::Report,
    terminal::note,
};
use assay_relayer::{Event, Follower, Metrics, MoneroSource, Progress, Source, ZcashSource};
use assay_sdk::relays::Relay;
use std::{future::pending, net::SocketAddr, time::Duration};

#[derive(clap::Args)]
pub struct Follow {
    chain: Chain,
    #[command(flatten)]
    source: SourceArguments,
    /// End at the source's tip.
    #[arg(long)]
    once: bool,
    /// How long to wait when there is nothing to send.
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    interval: Duration,
    /// Serve metrics for Prometheus here, such as 127.0.0.1:9616.
    #[arg(long, value_name = "ADDRESS")]
    prometheus: Option<SocketAddr>,
}

impl Follow {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match self.chain {
            Chain::Zcash => self.follow::<ZcashSource>(options).await,
            Chain::Monero => self.follow::<MoneroSource>(options).await,
        }
    }

    async fn follow<S: Source>(&self, options: &Options) -> Result<Report> {
        let source: S = self.source.open(options)?;
        let signer = options.signer()?;
        let tip = options.tip(&options.connect().await?)?;
        let follower = Follower::new(source, options.endpoint()?, signer);
        let follower = follower.with_interval(self.interval).with_tip(tip);
        let follower = if self.once { follower.once() } else { follower };

        let metrics =
            Metrics::new(S::Relay::NAME).map_err(|error| Error::local("LocalFault", error))?;
        let serving = async {
            match self.prometheus {
                Some(address) => metrics.serve(address).await,
                None => pending().await,
            }
        };
        let mut last_line = String::new();
        let show = |event: Event<'_>| {
            metrics.record(event);
            let line = describe(event);
            if line != last_line {
                note(&line);
                last_line = line;
            }
        };
        let stop = stop_on_signal()?;
        let progress = tokio::select! {
            progress = follower.run(&stop, show) => progress?,
            failure = serving => match failure? {},
        };
        let report = report_of(&progress.relay).with("source_height", progress.source_height);
        Ok(report.amount("sent", progress.sent).money("fees", progress.fees))
    }
}

fn describe(event: Event<'_>) -> String {
    match event {
        Event::Progress(progress) => describe_progress(progress),
        Event::Retrying(error) => format!("warning: {error}; trying again"),
    }
}

fn describe_progress(Progress { relay, source_height, .. }: &Progress) -> String {
    let height = relay.height;
    if *source_height < height {
        format!("the relay is at {height}, and the source lags at {source_height}")
    } else {
        format!("the relay is at {height} of {source_height}")
    }
}
