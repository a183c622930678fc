//! Who to be, to a source.

use crate::error::{Error, Result};
use std::path::PathBuf;

/// A user and a password, joined by a colon.
#[derive(Clone)]
#[non_exhaustive]
pub enum Login {
    /// In this text.
    Text(String),
    /// In this file, such as a node's cookie. It is read for each request, since a restart changes it.
    File(PathBuf),
}

pub struct Credentials {
    pub user: String,
    pub password: String,
}

impl Login {
    pub(crate) fn credentials(&self) -> Result<Credentials> {
        let text = match self {
            Self::Text(text) => text.clone(),
            Self::File(path) => assay_formats::text::read(path)
                .map_err(|cause| Error::UnreadableLogin { path: path.clone(), cause })?,
        };
        let (user, password) = text.trim().split_once(':').ok_or(Error::InvalidLogin)?;
        Ok(Credentials { user: user.into(), password: password.into() })
    }
}
