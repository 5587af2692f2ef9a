//! Finds the mistakes in operators, in a module that has nothing else.
//!
//! Some are valid WGSL that would give a wrong answer, and others need a remedy that naga cannot know.

mod advice;
mod flow;
mod given;
mod reflexive;
mod wide;

use super::chain::Chains;
use super::frontend::Complaint;
use super::source::Wgsl;
use crate::error::Result;
use crate::naga::valid::Capabilities;
use given::Given;

pub(super) fn review(wgsl: &Wgsl, chains: &Chains<'_>) -> Result<()> {
    if chains.operators().all(|operator| operator.frontend.is_none()) {
        return wgsl.parse().map(drop);
    }
    let (given, frontend) = (Given::new(chains), wgsl.frontend());
    let advised = |complaint: Complaint| {
        let advice = advice::on_complaint(&complaint, &wgsl.text, &given);
        wgsl.refusal(Complaint { remedy: advice.or(complaint.remedy), ..complaint })
    };
    let module = (frontend.parse)(&wgsl.text, Capabilities::all()).map_err(advised)?;
    if let Some((problem, span)) = reflexive::comparison(&wgsl.text, &module) {
        return Err(wgsl.error(problem, [span]));
    }
    if given.kinds == flow::PLAIN {
        return Ok(());
    }
    if let Err((demand, found)) = wide::check(&module, &given) {
        let message = advice::on_demand(&demand, found, &wgsl.text, &given);
        return Err(wgsl.error(&message, [demand.span]));
    }
    // The whole shader is validated too, but with no word of 64-bit numbers.
    (frontend.validate)(&module, Capabilities::all()).map(drop).map_err(advised)
}
