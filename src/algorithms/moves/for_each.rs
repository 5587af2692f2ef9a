//! Calls a user's action on each item.

use std::sync::Arc;

use crate::data::bits_type;
use crate::error::Result;
use crate::linker::{ArgType, Operator, merged_decls};
use crate::runtime::*;
use crate::tuning::Kind;

/// The workgroup memory that the queues share. More would leave fewer workgroups in flight.
const STAGED_WORDS: u32 = 1536;

/// A queue with room for fewer items than this stages none.
const LEAST_STAGED: u32 = 16;

wgsl! {
    /// `input` must have no map, so that the action's declaration `k` is the port `arg{k}`. A queue also gets
    /// `arg{k}_count`, and in `param_arg{k}_before()` how many of the counted items lie before its slice.
    struct ForEach: Kernel("moves/for_each.wgsl", "for each") { launch: Tiles, input: Read, action: Arc<Operator> }
}

/// A queue of an action.
struct Queue {
    port: String,
    words: u32,
    /// How many items a workgroup collects in its memory.
    room: u32,
}

fn queues(action: &Operator) -> Vec<Queue> {
    let decls = merged_decls(&action.decls).expect("`append` has checked them");
    let all = Vec::from_iter(decls.iter().enumerate().filter_map(|(k, decl)| match &decl.kind {
        ArgType::Queue(item) => Some((format!("arg{k}"), item.words())),
        _ => None,
    }));
    let share = STAGED_WORDS / all.len().max(1) as u32;
    let room = |words| Some(share / words).filter(|&room| room >= LEAST_STAGED).unwrap_or(0);
    all.into_iter().map(|(port, words)| Queue { port, words, room: room(words) }).collect()
}

pub fn append(planner: &mut Planner, input: &View, action: &Arc<Operator>) -> Result<()> {
    merged_decls(&action.decls)?;
    let launch = Tiles::each(planner.tile(Kind::ForEach, input.item_words, &input.len), &input.len);
    planner.dispatch(args!(ForEach { launch, input, action }));
    Ok(())
}
