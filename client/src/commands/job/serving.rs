//! `job serve`.

use super::{mining::report_run, report::warn_of_key};
use crate::{
    error::Result,
    interrupt::stop_on_signal,
    options::{Options, seconds},
    report::{Reader, Report},
    terminal::{note, status_line},
};
use assay_job::JobId;
use assay_miner::{Event, MAX_CONNECTIONS, Monitor, Pool, RigStatus, Settings, Totals, listen};
use assay_sdk::Token;
use indicatif::ProgressBar;
use std::{convert::Infallible, future::pending, net::SocketAddr, time::Duration};

/// The file descriptors that the program needs beside its rigs'.
const SPARE_FILES: u64 = 256;
const SECONDS_BETWEEN_TABLES: u64 = 60;
const RIGS_IN_A_TABLE: usize = 20;

#[derive(clap::Args)]
pub struct Serve {
    id: JobId,
    /// Where rigs connect. Anyone who can reach it may, and nothing is encrypted.
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:3333")]
    listen: SocketAddr,
    /// The longest that a share waits to be sent. Rigs get new work twice as often.
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    period: Duration,
    /// Serve metrics at this address, such as 127.0.0.1:9617.
    #[arg(long, value_name = "ADDRESS")]
    prometheus: Option<SocketAddr>,
}

impl Serve {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let signer = options.signer()?;
        let settings = Settings::default().with_tip(options.tip(&options.connect().await?)?);
        // Under a lower limit, further rigs only wait.
        let _ = rlimit::increase_nofile_limit(MAX_CONNECTIONS as u64 + SPARE_FILES);
        let listener = listen(self.listen).await?;
        let address = listener.local_addr().unwrap_or(self.listen);
        let pool = Pool::start(options.endpoint()?, signer, self.id, settings, listener).await?;
        let mut pool = pool.with_period(self.period);

        let stop = stop_on_signal()?;
        warn_of_key(&pool.job().terms.scheme);
        note(format!(
            "Serving job {} on {address}. Ctrl-C sends what is held, and stops.",
            self.id
        ));
        let monitor = pool.monitor();
        let token = pool.chain().token().cloned();
        let line = status_line();
        let warn = |event: Event<'_>| {
            if let Event::Reconnecting(cause) = event {
                line.suspend(|| note(format!("warning: {cause}; trying again")));
            }
        };
        let metrics = async {
            let Some(address) = self.prometheus else { return pending().await };
            monitor.serve_metrics(address).await
        };
        let ending = tokio::select! {
            ending = pool.run(&stop, warn) => ending,
            failure = metrics => match failure? {},
            never = show_status(&monitor, &line, token.as_ref()) => match never {},
        };
        line.finish_and_clear();

        let totals = monitor.totals();
        // The rigs' shares are shown after a failure too, since their owners may be paid by them.
        let report = report_run(pool.chain(), self.id, ending, totals).await;
        let report = report.unwrap_or_else(|error| Report::printed(Some(error.kind)).error(&error));
        let report = report
            .amount("unsent", totals.unsent)
            .amount("refused_batches", totals.refused_batches);
        Ok(report.rows("rigs", monitor.rigs().iter().map(row_of)))
    }
}

async fn show_status(monitor: &Monitor, line: &ProgressBar, token: Option<&Token>) -> Infallible {
    let mut seconds = 0;
    loop {
        tokio::time::sleep(Duration::from_secs(1)).await;
        seconds += 1;
        let mut rigs = monitor.rigs();
        rigs.retain(|rig| rig.connections > 0);
        let rate = rigs.iter().fold(0.0, |sum, rig| sum + rig.rate);
        let Totals { accepted, unsent, earned, fees, .. } = monitor.totals();
        let [earned, fees] = [earned, fees].map(|amount| Token::show(token, amount));
        let summary = format!(
            "{} rigs at {rate:.1} a second, {accepted} shares paid and {unsent} to send, {earned} earned, {fees} in fees",
            rigs.len()
        );
        if seconds % SECONDS_BETWEEN_TABLES == 0 {
            rigs.sort_by(|a, b| b.rate.total_cmp(&a.rate));
            let fastest = Report::new().rows("rigs", rigs.iter().take(RIGS_IN_A_TABLE).map(row_of));
            line.suspend(|| note(format!("{summary}\n{}", fastest.text(Reader::Person(token)))));
        }
        line.set_message(summary);
    }
}

fn row_of(rig: &RigStatus) -> Report {
    Report::new()
        .quoted("name", &rig.name)
        .with("rate", (rig.rate * 100.0).round() / 100.0)
        .amount("accepted", rig.accepted)
        .amount("late", rig.late)
        .amount("invalid", rig.invalid)
        .amount("surplus", rig.surplus)
}
