//! Usage: `browser-runner BROWSER PAGE.wasm [FILTER]`
//!
//! Serves the page on the loopback address, opens it in headless Chromium or Firefox, and prints the
//! results that it posts. `SHADERS` may name a directory of WGSL files for the page to compile.

mod browser;
mod site;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use tiny_http::{Response, Server};

use browser::Browser;
use site::Site;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// How long the page may stay silent. One check can spend a minute in a software driver's compiler.
const PATIENCE: Duration = Duration::from_secs(300);

/// Serves `site` until the page is done, and returns how many checks passed and failed.
fn serve(server: &Server, site: &Site, browser: &mut Browser) -> Result<(u32, u32)> {
    let (mut passed, mut failed) = (0, 0);
    let mut last_heard = Instant::now();
    while last_heard.elapsed() < PATIENCE {
        browser.check_running()?;
        let Some(mut request) = server.recv_timeout(Duration::from_secs(1))? else { continue };
        last_heard = Instant::now();
        let body = std::io::read_to_string(request.as_reader())?;
        match request.url() {
            "/done" => return Ok((passed, failed)),
            "/crashed" => return Err(format!("the page crashed: {body}").into()),
            "/passed" => {
                passed += 1;
                println!("ok     {body}");
            }
            "/failed" => {
                failed += 1;
                println!("FAILED {body}");
            }
            url => {
                let response = site.get(url);
                request.respond(response)?;
                continue;
            }
        }
        request.respond(Response::empty(204))?;
    }
    Err(format!("the page was silent for {PATIENCE:?}\n{}", browser.log()).into())
}

fn run() -> Result<bool> {
    let args = Vec::from_iter(std::env::args().skip(1));
    let [program, wasm, filter @ ..] = &args[..] else {
        return Err("usage: browser-runner BROWSER PAGE.wasm [FILTER]".into());
    };
    let mut site = Site::new(wasm.as_ref(), &filter.join(" "))?;
    if let Some(directory) = std::env::var_os("SHADERS") {
        site.add_shaders(directory.as_ref())?;
    }
    let server = Server::http("127.0.0.1:0")?;
    let mut browser = Browser::open(program, &format!("http://{}/", server.server_addr()))?;
    let (passed, failed) = serve(&server, &site, &mut browser)?;
    println!("browser: {passed} passed, {failed} failed");
    Ok(passed > 0 && failed == 0)
}

fn main() -> ExitCode {
    let passed = run().inspect_err(|error| eprintln!("{error}")).unwrap_or(false);
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
