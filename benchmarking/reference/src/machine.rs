//! A record of the machine and the build that something was measured on.

use bytesize::ByteSize;
use chrono::Utc;
use serde::{Deserialize, Serialize};
use std::{env, fs, os::unix::fs::MetadataExt, path::Path, process::Command};
use sysinfo::Disks;

pub(crate) const UNKNOWN: &str = "unknown";

/// A machine and a build. What cannot be found out is `unknown`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    /// The DMI product name, which on EC2 is the instance type.
    pub product: String,
    /// The processor's model name.
    pub cpu: String,
    /// Its cores.
    pub cores: u32,
    /// The memory, in MiB.
    pub memory: u64,
    /// The type and size of the file system that benchmark databases are on.
    pub disk: String,
    /// The distribution.
    pub system: String,
    /// The Rust compiler.
    pub compiler: String,
    /// The Cargo profile, and `debug` if it has debug assertions or no optimisation.
    pub build_profile: String,
    /// The checkout's commit, with `-dirty` if it has changes.
    pub commit: String,
    /// The day.
    pub date: String,
}

impl Machine {
    /// This machine, and the running program's build.
    pub fn this() -> Self {
        let info = sc_sysinfo::gather_sysinfo();
        let known = |text: Option<String>| {
            let words = text.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
            words.filter(|text| !text.is_empty()).unwrap_or(UNKNOWN.into())
        };
        Self {
            product: known(fs::read_to_string("/sys/devices/virtual/dmi/id/product_name").ok()),
            cpu: known(info.cpu),
            cores: info.core_count.unwrap_or(0),
            memory: info.memory.unwrap_or(0) >> 20,
            disk: known(disk_of(&env::temp_dir())),
            system: known(info.linux_distro),
            compiler: env!("ASSAY_COMPILER").into(),
            build_profile: env!("ASSAY_BUILD_PROFILE").into(),
            commit: known(commit()),
            date: Utc::now().date_naive().to_string(),
        }
    }

    /// A few words that name it.
    pub fn summary(&self) -> String {
        format!("{} with {} cores", self.cpu, self.cores)
    }

    /// Rejects a build whose timings say nothing about the one that is shipped.
    pub fn ensure_release_build(&self) -> Result<(), String> {
        let cause = "this is a debug build, whose timings mean nothing; build with --release";
        (self.build_profile != "debug").then_some(()).ok_or(cause.into())
    }
}

/// `None` for a folder in memory or on the network.
fn disk_of(folder: &Path) -> Option<String> {
    let device = |path: &Path| path.metadata().ok().map(|file| file.dev());
    let disks = Disks::new_with_refreshed_list();
    let disk = disks.iter().find(|disk| device(disk.mount_point()) == device(folder))?;
    Some(format!("{} {}", disk.file_system().display(), ByteSize(disk.total_space())))
}

fn commit() -> Option<String> {
    let mut describe = Command::new("git");
    describe.args(["describe", "--always", "--dirty", "--exclude=*"]);
    String::from_utf8(describe.output().ok()?.stdout).ok()
}
