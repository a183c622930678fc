//! `job mine --pool`.

use crate::{
    commands::arguments::Resources,
    error::{Error, Result},
    interrupt::stop_on_signal,
    options::Options,
    report::Report,
    terminal::{note, status_line},
};
use assay_miner::{Rig, RigTotals, Settings};

pub async fn mine_for_pool(
    address: &str,
    name: &str,
    settings: Settings,
    resources: &Resources,
    options: &Options,
) -> Result<Report> {
    let mut rig = Rig::new(address, name, settings, options.timeout);
    let line = status_line();
    let mut is_announced = false;
    let show = |totals: &RigTotals| {
        let RigTotals { method, attempts, accepted, rejected, .. } = totals;
        if let Some(method) = method.as_ref().filter(|_| !is_announced) {
            note(format!("Mining {method}, for the server's account."));
            is_announced = true;
        }
        let rate = *attempts as f64 / line.elapsed().as_secs_f64().max(0.02);
        line.set_message(format!(
            "{rate:.1} a second, {accepted} shares accepted and {rejected} rejected"
        ));
    };
    let farewell = rig.run(&stop_on_signal()?, show).await;
    line.finish_and_clear();

    let RigTotals { accepted, rejected, .. } = *rig.totals();
    match farewell.map_err(|error| resources.explain(error))? {
        Some(reason) if accepted == 0 => {
            return Err(Error::refused("NoWork", format!("the server says {reason:?}")));
        }
        Some(reason) => {
            note(format!("Stopped after {accepted} shares: the server says {reason:?}."))
        }
        None => {}
    }
    Ok(Report::new().amount("accepted", accepted).amount("rejected", rejected))
}
