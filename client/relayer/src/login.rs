//! Who to be, to a source.

use crate::error::{Error, Result};
use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

/// The most bytes in a login's file.
pub const MAX_LOGIN_LEN: u64 = 4_096;

/// A user and a password, joined by a colon.
#[derive(Clone)]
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
    /// Checks the login's form. A pipe can be read only once, so its text is kept.
    pub(crate) fn checked(self) -> Result<Self> {
        let login = match self {
            Self::File(path) if !path.is_file() => Self::Text(read(&path)?),
            other => other,
        };
        login.credentials()?;
        Ok(login)
    }

    pub(crate) fn credentials(&self) -> Result<Credentials> {
        let text = match self {
            Self::Text(text) => text.clone(),
            Self::File(path) => read(path)?,
        };
        let (user, password) = text.trim().split_once(':').ok_or(Error::InvalidLogin)?;
        Ok(Credentials { user: user.into(), password: password.into() })
    }
}

fn read(path: &Path) -> Result<String> {
    let mut contents = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_LOGIN_LEN + 1).read_to_end(&mut contents))
        .map_err(|error| Error::UnreadableLogin(error.into()))?;
    if contents.len() as u64 > MAX_LOGIN_LEN {
        return Err(Error::InvalidLogin);
    }
    assay_formats::text::from_bytes(&contents).map_err(Error::UnreadableLogin)
}
