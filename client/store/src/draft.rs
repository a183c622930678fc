//! A new file, which appears at its path only when it is complete.

use crate::error::{Error, Result};
use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};
use tempfile::{NamedTempFile, TempPath};

pub struct Draft {
    file: File,
    destination: PathBuf,
    /// On Linux a draft has no name, so even a kill leaves nothing behind. Not every file system allows that.
    name: Option<TempPath>,
}

impl Draft {
    pub fn new(destination: &Path) -> io::Result<Self> {
        let destination = std::path::absolute(destination)?;
        let folder = folder_of(&destination)?;
        if let Ok(file) = unnamed::create_in(folder) {
            return Ok(Self { file, destination, name: None });
        }
        let (file, name) = NamedTempFile::new_in(folder)?.into_parts();
        Ok(Self { file, destination, name: Some(name) })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Puts the file at its destination, unless another program has put one there meanwhile.
    pub fn publish(self) -> Result<()> {
        let linked = match self.name {
            Some(name) => name.persist_noclobber(&self.destination).map_err(io::Error::from),
            None => unnamed::link(&self.file, &self.destination),
        };
        let synced = linked.and_then(|()| File::open(folder_of(&self.destination)?)?.sync_all());
        synced.map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => Error::InUse,
            _ => Error::Disk(error.to_string()),
        })
    }
}

fn folder_of(path: &Path) -> io::Result<&Path> {
    path.parent().ok_or(io::ErrorKind::IsADirectory.into())
}

#[cfg(target_os = "linux")]
mod unnamed {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    use std::{
        fs::{self, File},
        io,
        os::fd::AsRawFd,
        path::Path,
    };

    pub fn create_in(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::RUSR | Mode::WUSR)?);
        // Without `/proc`, the file could never get a name.
        fs::metadata(path_in_proc(&file))?;
        Ok(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, path_in_proc(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn path_in_proc(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::{fs::File, io, path::Path};

    pub fn create_in(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
