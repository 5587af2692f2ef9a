//! The host side of `lib/look_back.wgsl`.

use super::tiling::is_wide;
use crate::ops::RawMonoid;
use crate::runtime::{Formula, Planner, Ports, Program};

/// Whether one dispatch of `program` should chain all tiles of `len` items by `op`.
pub(crate) fn can_look_back(
    plan: &Planner<'_>,
    program: &Program,
    op: &RawMonoid,
    len: &Formula,
) -> bool {
    let (tuning, tiles) = (plan.tuning(), len.tiles(program.tile.size()).bound());
    (plan.hardware().single_pass && !is_wide(program))
        && (op.words() <= tuning.look_back_words && tiles <= tuning.look_back_tiles)
}

/// Runs `program` once over `len` items, with tiles that post their totals by `op`.
pub(crate) fn look_back(
    plan: &mut Planner<'_>,
    program: &Program,
    op: &RawMonoid,
    ports: Ports,
    len: &Formula,
) {
    let (tuning, tiles) = (plan.tuning(), len.tiles(program.tile.size()));
    let (most, block) = (tiles.bound(), tuning.block_tiles.min(program.tile.threads));
    let post_words = (1 + op.words() + op.words().div_ceil(15)).next_multiple_of(tuning.post_words);
    let words = (most + most / block) * post_words;

    // Posts that last from run to run need every workgroup to be there for each.
    let keeps = most > 1
        && words <= tuning.state_words
        && (!tiles.is_on_gpu() || most <= tuning.direct_groups);
    let posts = if keeps { plan.state(words) } else { plan.table(1, words) };
    if !keeps && most > 1 {
        plan.clear(&posts);
    }
    let program = program.clone().constant("POST_WORDS", post_words).flag("LOOK_BACK", true);
    let ports = ports.value("len", len).value("tiles", &tiles).value("first_block", most);
    plan.dispatch(&program, ports.atomic("chain", &posts), if keeps { most.into() } else { tiles });
}
