//! `job mine`.

use crate::{
    commands::{
        arguments::Resources,
        job::{report::describe, rig::mine_for_pool},
    },
    error::{Error, Result},
    idle_code::release_idle_code,
    interrupt::stop_on_signal,
    options::Options,
    report::Report,
    terminal::{note, status_line},
};
use assay_job::{JobId, Scheme};
use assay_miner::{Ending, Event, JobMiner, Settings, Totals};
use assay_sdk::{Chain, Token};
use indicatif::ProgressBar;

#[derive(clap::Args)]
pub struct Mine {
    #[arg(required_unless_present = "pool")]
    id: Option<JobId>,
    /// Be a rig of the `job serve` at this address. That needs neither a node nor a signer.
    #[arg(long, value_name = "HOST:PORT", conflicts_with_all = ["id", "at_a_loss"])]
    pool: Option<String>,
    /// The name under which the server shows this rig.
    #[arg(long, default_value = "assay", requires = "pool")]
    name: String,
    /// Stop once so many shares are accepted [default: mine until the job ends].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    shares: Option<u64>,
    /// Mine even if fees can pass the rewards, or if another miner uses this account.
    #[arg(long)]
    at_a_loss: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Mine {
    pub async fn run(self, options: &Options) -> Result<Report> {
        // Connecting runs much code, which would otherwise pass the smallest budgets.
        release_idle_code();
        let settings = Settings::default()
            .with_loss_allowed(self.at_a_loss)
            .with_goal(self.shares.unwrap_or(u64::MAX))
            .with_threads(self.resources.threads())
            .with_memory(self.resources.memory());
        match (&self.pool, self.id) {
            (Some(address), _) => {
                mine_for_pool(address, &self.name, settings, &self.resources, options).await
            }
            (None, Some(id)) => self.mine_job(id, settings, options).await,
            (None, None) => Err(Error::usage("Usage", "give a job's id, or --pool")),
        }
    }

    async fn mine_job(&self, id: JobId, settings: Settings, options: &Options) -> Result<Report> {
        let signer = options.signer()?;
        let settings = settings.with_tip(options.tip(&options.connect().await?)?);
        let miner = JobMiner::start(options.endpoint()?, signer, id, settings).await;
        let mut miner = miner.map_err(|error| self.resources.explain(error))?;

        let stop = stop_on_signal()?;
        let mut status = Status::announce(&miner);
        release_idle_code();
        let ending = miner.run(&stop, |event| status.show(event)).await;
        status.line.finish_and_clear();
        report_run(miner.chain(), id, ending, miner.totals()).await
    }
}

/// The job and a run's earnings. The run has failed if the job ended before any share was paid.
pub async fn report_run(
    chain: &Chain,
    id: JobId,
    ending: assay_miner::Result<Ending>,
    totals: Totals,
) -> Result<Report> {
    let Totals { accepted, earned, fees, .. } = totals;
    let with_totals =
        |error: Error| error.advising(format!("{accepted} shares were accepted before that"));
    match ending.map_err(|error| with_totals(error.into()))? {
        Ending::JobOver(reason) if accepted == 0 => return Err(reason.into()),
        Ending::JobOver(reason) => note(format!("Stopped after {accepted} shares: {reason}.")),
        _ => {}
    }
    let job = async { describe(&chain.latest().await?, id).await };
    let report = job.await.map_err(with_totals)?;
    Ok(report.amount("accepted", accepted).money("earned", earned).money("fees", fees))
}

/// What is shown while mining goes on.
struct Status {
    line: ProgressBar,
    token: Option<Token>,
    is_randomx: bool,
}

impl Status {
    fn announce(miner: &JobMiner) -> Self {
        let terms = &miner.job().terms;
        note(format!("Mining {}. Ctrl-C sends what is found, and stops.", miner.method()));
        Self {
            line: status_line(),
            token: miner.chain().token().cloned(),
            is_randomx: matches!(terms.scheme, Scheme::RandomX { .. }),
        }
    }

    fn show(&mut self, event: Event<'_>) {
        match event {
            Event::Progress(totals) => self.show_totals(totals),
            Event::Reconnecting(cause) => {
                self.line.suspend(|| note(format!("warning: {cause}; trying again")));
            }
        }
    }

    fn show_totals(&self, Totals { attempts, unsent, accepted, earned, fees, .. }: Totals) {
        if self.is_randomx && attempts == 0 {
            // Building the cache and the dataset is no part of the rate.
            self.line.reset_elapsed();
        }
        let rate = attempts as f64 / self.line.elapsed().as_secs_f64().max(0.02);
        let unit = if self.is_randomx { "H/s" } else { "Sol/s" };
        let [earned, fees] = [earned, fees].map(|amount| Token::show(self.token.as_ref(), amount));
        self.line.set_message(format!(
            "{rate:.1} {unit}, {accepted} shares accepted and {unsent} to send, {earned} earned, {fees} in fees"
        ));
    }
}
