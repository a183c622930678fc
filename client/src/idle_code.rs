//! Keeps the program's own code from taking up a small memory budget.

/// Stops counting the program's code as resident, until it next runs.
///
/// The kernel maps whole runs of cached pages, so starting up alone makes several MiB resident that a solver
/// never uses again. With them, a solver exceeds a budget of 48 MiB.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn release_idle_code() {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let code = maps.lines().filter(|line| line.contains(" r-xp ") && line.contains(" /"));
    for (start, end) in code.filter_map(|line| line.split(' ').next()?.split_once('-')) {
        if let [Ok(start), Ok(end)] = [start, end].map(|address| usize::from_str_radix(address, 16))
        {
            // SAFETY: the range maps a file's code, which this program never writes, so each page comes back the same.
            unsafe { libc::madvise(start as *mut _, end - start, libc::MADV_DONTNEED) };
        }
    }
}

/// Only Linux tells a program where its code is mapped.
#[cfg(not(target_os = "linux"))]
pub fn release_idle_code() {}
