//! A headless Chromium with WebGPU on its own software driver.

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::Result;

const FLAGS: &[&str] = &[
    "--headless",
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    // Compiling a sort for the CPU takes long enough to look like a hang.
    "--disable-gpu-watchdog",
    "--disable-dev-shm-usage",
    "--enable-logging=stderr",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
];

/// Ends the browser when dropped.
pub struct Chromium {
    process: Child,
    profile: TempDir,
}

impl Chromium {
    pub fn open(program: &str, url: &str) -> Result<Self> {
        let profile = tempfile::tempdir()?;
        let mut command = Command::new(program);
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
        // Killed, it cannot tidy up its own temporary files.
        command.env("TMPDIR", profile.path());
        if is_root(&profile)? {
            // Chromium's sandbox refuses to start as root.
            command.arg("--no-sandbox");
        }
        let log = File::create(profile.path().join("log"))?;
        let process =
            command.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn();
        Ok(Self { process: process.map_err(|error| format!("{program}: {error}"))?, profile })
    }

    pub fn check_running(&mut self) -> Result<()> {
        match self.process.try_wait()? {
            Some(status) => Err(format!("Chromium ended early ({status})\n{}", self.log()).into()),
            None => Ok(()),
        }
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.profile.path().join("log")).unwrap_or_default()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

#[cfg(unix)]
fn is_root(own: &TempDir) -> Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::uid(&own.path().metadata()?) == 0)
}

#[cfg(not(unix))]
fn is_root(_: &TempDir) -> Result<bool> {
    Ok(false)
}
