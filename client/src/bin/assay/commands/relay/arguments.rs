//! The arguments that the `relay` commands share.

use crate::options::Options;
use assay_client::Result;
use assay_relayer::{Daemon, Login, Source};
use std::{env, path::PathBuf};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Chain {
    Zcash,
    Monero,
}

#[derive(clap::Args)]
pub struct SourceLogin {
    /// A file with the source's USER:PASSWORD, such as its cookie [default: the text in ASSAY_SOURCE_LOGIN].
    #[arg(long, visible_alias = "login-file", value_name = "FILE")]
    cookie: Option<PathBuf>,
}

impl SourceLogin {
    pub fn source<S: Source>(&self, url: &str, options: &Options) -> Result<S> {
        let text = env::var("ASSAY_SOURCE_LOGIN").ok().filter(|login| !login.is_empty());
        let mut daemon = daemon(url, options)?;
        if let Some(login) = self.cookie.clone().map(Login::File).or(text.map(Login::Text)) {
            daemon = daemon.with_login(login)?;
        }
        Ok(S::new(daemon))
    }
}

/// A source that gets no login.
pub fn daemon(url: &str, options: &Options) -> Result<Daemon> {
    Ok(Daemon::new(url)?.with_timeout(options.timeout))
}
