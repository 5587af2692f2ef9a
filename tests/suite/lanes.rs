//! The lane masks of subgroups wider than any at hand, on ballots that the CPU makes up.

use crate::support::{Path, Rng};

/// Each lane finds its peers from one ballot, as ranking does from eight.
const PROBE: &str = "
    @group(0) @binding(0) var<storage> ballots: array<vec4u>;
    @group(0) @binding(1) var<storage, read_write> answers: array<vec4u>;

    @compute @workgroup_size(WIDTH)
    fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
        let ballot = ballots[group.x];
        let everyone = select(vec4u(), vec4(~0u), vec4(0u, 32u, 64u, 96u) < vec4(WIDTH))[team_of(lane)];
        let votes = ballot[team_of(lane)];
        let voted = ((ballot[lane / 32u] >> (lane % 32u)) & 1u) == 1u;
        let peers = everyone & select(~votes, votes, voted);
        answers[group.x * WIDTH + lane] =
            vec4(votes, peers, members_below(peers, lane), last_member(peers, lane));
    }";

fn answer(ballot: u128, lane: u32) -> [u32; 4] {
    let first = lane / 32 * 32;
    let vote = |lane: u32| ballot >> lane & 1;
    let peers = Vec::from_iter((first..first + 32).filter(|&other| vote(other) == vote(lane)));
    [
        (ballot >> first) as u32,
        peers.iter().map(|peer| 1 << (peer - first)).sum(),
        peers.iter().filter(|&&peer| peer < lane).count() as u32,
        peers[peers.len() - 1],
    ]
}

#[test]
fn teams_of_32_find_their_peers() {
    let (rig, mut rng) = (Path::PLAIN.rig(), Rng(4));
    // A device that reports a range of widths may run any of them.
    for (width, widest) in [(32, 32), (32, 64), (64, 64), (64, 128), (128, 128)] {
        let lone = (0..width).flat_map(|lane| [1u128 << lane, !(1 << lane)]);
        let random = (0..64).map(|_| bytemuck::cast([(); 4].map(|()| rng.word())));
        let ballots = [0, !0].into_iter().chain(lone).chain(random);
        let ballots = Vec::from_iter(ballots.map(|ballot| ballot & !0 >> (128 - width)));

        let words = ballots.iter().map(|ballot| [0, 32, 64, 96].map(|bit| (ballot >> bit) as u32));
        let input = rig.upload(&Vec::from_iter(words)).unwrap();
        let output = rig.zeroed::<[u32; 4]>(input.capacity() * width).unwrap();
        let lanes = include_str!("../../wgsl/sort/lanes.wgsl");
        let source =
            format!("const WIDTH = {width}u; const MAX_SUBGROUP = {widest}u;{lanes}{PROBE}");
        rig.run_wgsl(&source, &[input.buffer(), output.buffer()], input.capacity());

        let answers = rig.read_blocking(&output).unwrap();
        for (&ballot, answers) in ballots.iter().zip(answers.chunks(width as usize)) {
            let expected = Vec::from_iter((0..width).map(|lane| answer(ballot, lane)));
            assert_eq!(answers, expected, "{width} of {widest} lanes, ballot {ballot:#x}");
        }
    }
}
