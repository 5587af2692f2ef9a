#[path = "../../examples/auto_exposure.rs"]
#[expect(dead_code, reason = "`main` runs in a process of its own")]
mod program;

use crate::{example, picture, printed};

#[test]
fn exposes_for_the_median() {
    let directory = tempfile::tempdir().unwrap();
    let report = printed(example("auto_exposure").current_dir(&directory));
    let exposure: f32 = report.split(' ').nth(2).unwrap().parse().unwrap();

    let scene = program::scene();
    let mut luminances =
        Vec::from_iter(scene.iter().map(|[r, g, b, _]| 0.2126 * r + 0.7152 * g + 0.0722 * b));
    luminances.sort_by(f32::total_cmp);
    let exact = (0.18 / luminances[scene.len() / 2]).log2();
    assert!((exposure - exact).abs() < 0.13, "{exposure} is more than a bin from {exact}");

    let tone = |light: f32| 255.0 * (light / (1.0 + light)).powf(1.0 / 2.2);
    let exposed = |stops: f32| {
        scene.iter().map(move |&[r, g, b, _]| [r, g, b].map(|c| tone(c * stops.exp2())))
    };
    let actual = picture(&directory.path().join("auto_exposure.png"));
    assert_eq!(actual.len(), 2 * scene.len());
    for (actual, expected) in actual.iter().zip(exposed(0.0).chain(exposed(exposure))) {
        assert!(
            (0..3).all(|c| (actual[c] - expected[c]).abs() <= 1.0),
            "{actual:?}, not {expected:?}"
        );
    }
}
