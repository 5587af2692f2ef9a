//! A headless browser with WebGPU: Chromium on its own software driver, or Firefox on the system's.

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::Result;

const CHROMIUM_FLAGS: &[&str] = &[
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

/// Turns WebGPU on, and all that would use the network off.
const FIREFOX_PREFERENCES: &[(&str, bool)] = &[
    ("dom.webgpu.enabled", true),
    ("gfx.webgpu.ignore-blocklist", true),
    ("network.dns.disabled", true),
    ("network.captive-portal-service.enabled", false),
    ("network.connectivity-service.enabled", false),
    ("datareporting.policy.dataSubmissionEnabled", false),
    ("dom.push.connection.enabled", false),
];

/// Ends the browser when dropped.
pub struct Browser {
    process: Child,
    profile: TempDir,
}

impl Browser {
    pub fn open(program: &str, url: &str) -> Result<Self> {
        let profile = tempfile::tempdir()?;
        let mut command = Command::new(program);
        if program.to_lowercase().contains("firefox") {
            let line = |(name, on): &(&str, bool)| format!("user_pref({name:?}, {on});\n");
            let lines = String::from_iter(FIREFOX_PREFERENCES.iter().map(line));
            fs::write(profile.path().join("user.js"), lines)?;
            command.args(["--headless", "--no-remote", "--profile"]).arg(profile.path());
            command.env("HOME", profile.path());
        } else {
            command.args(CHROMIUM_FLAGS);
            command.arg(format!("--user-data-dir={}", profile.path().display()));
            if is_root(&profile)? {
                // Chromium's sandbox refuses to start as root.
                command.arg("--no-sandbox");
            }
        }
        // Killed, it cannot tidy up its own temporary files.
        command.env("TMPDIR", profile.path());
        let log = File::create(profile.path().join("log"))?;
        let process =
            command.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn();
        Ok(Self { process: process.map_err(|error| format!("{program}: {error}"))?, profile })
    }

    pub fn check_running(&mut self) -> Result<()> {
        match self.process.try_wait()? {
            Some(status) => {
                Err(format!("the browser ended early ({status})\n{}", self.log()).into())
            }
            None => Ok(()),
        }
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.profile.path().join("log")).unwrap_or_default()
    }
}

impl Drop for Browser {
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
