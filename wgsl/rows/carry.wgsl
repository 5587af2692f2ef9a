// The total before a team's items. It needs `teams.wgsl`.

fn carry_into(team: u32) -> Acc {
    if parts() > 1u && team / spacing() % parts() > 0u {
        return Acc_from(load_prefixes_clamped(team - select(spacing(), 0u, EXCLUSIVE)));
    }
    return Acc_from(param_initial());
}
