//! The arguments that the `relay` commands share.

use crate::{
    error::{Error, Result},
    options::Options,
};
use assay_relayer::{Daemon, Login, Source};
use std::{env, path::PathBuf};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Chain {
    Zcash,
    Monero,
}

#[derive(clap::Args)]
pub struct SourceArguments {
    /// The JSON-RPC of Zebra or monerod [default: the URL in ASSAY_SOURCE_URL, where other users cannot see its key].
    #[arg(long, value_name = "URL")]
    from: Option<String>,
    /// A file with the source's USER:PASSWORD, such as its cookie [default: the text in ASSAY_SOURCE_LOGIN].
    #[arg(long, visible_alias = "login-file", value_name = "FILE")]
    cookie: Option<PathBuf>,
    /// Send the password to another host over http://, where anyone on the way can read it.
    #[arg(long)]
    allow_login_in_clear: bool,
}

impl SourceArguments {
    pub fn open<S: Source>(&self, options: &Options) -> Result<S> {
        let url = self.from.clone().or_else(|| variable("ASSAY_SOURCE_URL"));
        let url = url.ok_or_else(|| Error::usage("Usage", "give the source as --from URL"))?;
        let mut daemon = daemon(&url, options)?;
        let file = self.cookie.clone().map(Login::File);
        if let Some(login) = file.or_else(|| variable("ASSAY_SOURCE_LOGIN").map(Login::Text)) {
            daemon = daemon.with_login(login)?;
        }
        if self.allow_login_in_clear {
            daemon = daemon.allowing_login_in_clear();
        }
        Ok(S::new(daemon))
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// A source that gets no login.
pub fn daemon(url: &str, options: &Options) -> Result<Daemon> {
    Ok(Daemon::new(url)?.with_timeout(options.timeout))
}
