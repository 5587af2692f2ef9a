//! Tiles that post their totals within one dispatch: the host side of `lib/posts.wgsl`.

use super::tiling::is_serial;
use crate::linker::RawMonoid;
use crate::runtime::{Formula, Planner, Ports, Program};

/// Whether one dispatch of `program` should chain all tiles of `len` items by `op`.
pub(crate) fn can_look_back(
    plan: &Planner<'_>,
    program: &Program,
    op: &RawMonoid,
    len: &Formula,
) -> bool {
    let (tuning, tiles) = (plan.tuning(), len.tiles(program.tile.size()).bound());
    (plan.hardware().single_pass && !is_serial(program))
        && (op.words() <= tuning.look_back_words && tiles <= tuning.look_back_tiles)
}

/// Runs `program` once over `len` items, as `lib/look_back.wgsl` chains them by `op`.
pub(crate) fn look_back(
    plan: &mut Planner<'_>,
    program: &Program,
    op: &RawMonoid,
    ports: Ports,
    len: &Formula,
) {
    let tiles = len.tiles(program.tile.size());
    let blocks = tiles.bound() / plan.tuning().block_tiles.min(program.tile.threads);
    let ports = ports.value("len", len).value("tiles", &tiles).value("first_block", tiles.bound());
    post(plan, program.clone().flag("LOOK_BACK", true), op, ports, tiles, blocks)
}

/// Whether one workgroup of `program` can watch the posts of all tiles of `len` items.
pub(crate) fn can_gather(
    plan: &Planner<'_>,
    program: &Program,
    op: &RawMonoid,
    len: &Formula,
) -> bool {
    can_look_back(plan, program, op, len)
        && len.tiles(program.tile.size()).bound() <= program.tile.threads * most_watched(plan, op)
}

/// Runs `program` once over `len` items, as `lib/reduction.wgsl` gathers them by `op`.
pub(crate) fn gather(
    plan: &mut Planner<'_>,
    program: &Program,
    op: &RawMonoid,
    ports: Ports,
    len: &Formula,
) {
    let tiles = len.tiles(program.tile.size());
    // Each post that is watched costs time, and each choice here a shader.
    let watched = match tiles.bound().div_ceil(program.tile.threads) {
        few @ ..=2 => few,
        _ => most_watched(plan, op),
    };
    let program = program.clone().flag("GATHERS", true).constant("WATCHED", watched);
    let groups = tiles.plus(u32::from(tiles.bound() > 1));
    post(plan, program, op, ports.value("len", len).value("tiles", &tiles), groups, 0)
}

/// The most posts for each thread of a workgroup that gathers.
fn most_watched(plan: &Planner<'_>, op: &RawMonoid) -> u32 {
    (plan.tuning().watched_words / (op.words() + 1)).clamp(1, plan.tuning().watched_posts)
}

/// Runs so many `groups` of `program` with a slot for each, and so many `more`.
fn post(
    plan: &mut Planner<'_>,
    program: Program,
    op: &RawMonoid,
    ports: Ports,
    groups: Formula,
    more: u32,
) {
    let (tuning, most) = (plan.tuning(), groups.bound());
    let post_words = (1 + op.words() + op.words().div_ceil(15)).next_multiple_of(tuning.post_words);
    let words = (most + more) * post_words;

    // Posts that last from run to run need every workgroup to be there for each.
    let keeps = most > 1
        && words <= tuning.state_words
        && (!groups.is_on_gpu() || most <= plan.hardware().direct_groups());
    let posts = if keeps { plan.state(words) } else { plan.table(1, words) };
    if !keeps && most > 1 {
        plan.clear(&posts);
    }
    let program = program.constant("POST_WORDS", post_words);
    plan.dispatch(
        &program,
        ports.atomic("chain", &posts),
        if keeps { most.into() } else { groups },
    );
}
