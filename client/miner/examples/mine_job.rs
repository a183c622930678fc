//! Mines three shares of a job as //Bob. Its arguments are a node's URL and the job's id.

use assay_miner::{Event, JobMiner, Settings};
use assay_sdk::{Endpoint, Signer, Stop};
use std::{env, error::Error};

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let url = env::args().nth(1).ok_or("give a node's URL")?;
    let id = env::args().nth(2).ok_or("give a job's id")?.parse()?;

    let signer = Signer::development("//Bob")?;
    let settings = Settings::default().with_goal(3);
    let mut miner = JobMiner::start(Endpoint::new(&url)?, signer, id, settings).await?;
    let warn = |event: Event<'_>| {
        if let Event::Reconnecting(cause) = event {
            eprintln!("{cause}; trying again");
        }
    };
    let ending = miner.run(&Stop::default(), warn).await?;

    let totals = miner.totals();
    println!("{ending:?}: {} shares earned {}", totals.accepted, totals.earned);
    Ok(())
}
