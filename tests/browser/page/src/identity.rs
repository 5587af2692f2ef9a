//! What the crate makes of browsers that tell little of their GPU, or that run on phones.

use upsweep::{Context, Gpu};
use wasm_bindgen::prelude::*;

use crate::{Result, checks, trial};

const MAC: &str = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) Version/26.0 Safari/605.1.15";
const ANDROID: &str = "Mozilla/5.0 (Linux; Android 10; K) Chrome/144.0.0.0 Mobile Safari/537.36";
const MALI: &str = r#"{"vendor": "arm", "architecture": "valhall"}"#;

#[wasm_bindgen]
extern "C" {
    fn disguise(info: &str, user_agent: &str);
    fn unmask();
}

/// Awaits `work` while devices have this JSON as their `adapterInfo`, or none if it is empty.
async fn disguised<T>(info: &str, user_agent: &str, work: impl Future<Output = T>) -> T {
    disguise(info, user_agent);
    let outcome = work.await;
    unmask();
    outcome
}

fn expect(cx: &Context, setting: &str) -> Result {
    let found = format!("{cx:?}");
    if found.contains(setting) { Ok(()) } else { Err(format!("{found} lacks {setting}").into()) }
}

/// Subgroups of unknown widths go unused, and the rest works.
pub async fn missing_info() -> Result {
    let (_, reduce) = checks::ALL.iter().find(|(name, _)| *name == "reduce").ok_or("no check")?;
    for info in ["", "null", "{}", r#"{"vendor": "apple", "subgroupMinSize": 32}"#] {
        let work = async {
            let gpu = Gpu::new().await?;
            let asked = Context::builder(gpu.device()).subgroups(true).build();
            expect(gpu.context(), "subgroups: None, single_pass: true")?;
            expect(&asked, "subgroups: None")?;
            trial::run(&gpu, *reduce, &[(201, false)]).await
        };
        disguised(info, MAC, work).await.map_err(|error| format!("with `{info}`: {error}"))?;
    }
    Ok(())
}

/// Look-back is off on a phone unless it is asked for.
pub async fn phones(gpu: &Gpu) -> Result {
    let builder =
        async |info| disguised(info, ANDROID, async { Context::builder(gpu.device()) }).await;
    for info in [MALI, r#"{"vendor": "qualcomm"}"#, r#"{"vendor": ""}"#, ""] {
        expect(&builder(info).await.build(), "single_pass: false")?;
        expect(&builder(info).await.single_pass(true).build(), "single_pass: true")?;
    }
    expect(&builder(r#"{"vendor": "intel"}"#).await.build(), "single_pass: true")
}
