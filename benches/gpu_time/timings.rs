//! Checks and times the cases that the arguments ask for, natively and as wasm.

use upsweep::{Gpu, Plan};

use crate::cases::{self, Result, Rig};

/// Prints the headings, and makes a context for each combination of tuning entries.
pub fn start(rig: &Rig, args: &[String]) -> Result<Vec<Gpu>> {
    eprintln!("{}", rig.name());
    println!("library,case,items,microseconds");
    combinations(args).into_iter().map(|choice| rig.tuned(rig.builder(), choice)).collect()
}

/// Prints a line for each size, case and combination, and then calls `remark` with its microseconds.
pub async fn report(rig: &Rig, args: &[String], remark: impl Fn(&Gpu, &Plan, f64)) -> Result {
    let given = |option: &str| args.iter().any(|arg| arg == option);
    let (gpus, choices, names) = (start(rig, args)?, combinations(args), names(args));
    let sizes = rig.sizes(args, &[16, 20, 24]);
    for (n, name) in sizes.iter().flat_map(|&n| names.iter().map(move |name| (n, name))) {
        let cases = cases::prepare_on_each(&gpus, name, n);
        for ((case, choice), gpu) in cases.into_iter().zip(&choices).zip(&gpus) {
            let label =
                Vec::from_iter(choice.iter().map(|(name, value)| format!("{name}={value}")));
            let label = if choices.len() > 1 { label.join(" ") } else { "upsweep".into() };
            // A browser reports a shader's faults only now.
            let compiled = gpu.context().compiled().await;
            let case = match compiled.map_err(Into::into).and(case) {
                Err(error) if choices.len() > 1 => {
                    eprintln!("{label}: {error}");
                    continue;
                }
                case => case?,
            };
            if !given("--unchecked") {
                case.verify(name).await?;
            }
            let time = rig.time(&case.plan).await?;
            println!("{label},{name},{},{time:.2}", case.items);
            if given("--steps") {
                let (direct, indirect) = case.plan.dispatches();
                let mut steps = Vec::new();
                for count in 1..direct + indirect {
                    steps.push(rig.time(&case.plan.prefix(count)).await?);
                }
                eprintln!("  up to each dispatch, of which {indirect} are indirect: {steps:.1?}");
            }
            remark(gpu, &case.plan, time);
        }
    }
    Ok(())
}

/// The cases among `args`, or else the standard ones.
fn names(args: &[String]) -> Vec<&str> {
    let mut names = Vec::new();
    for arg in args.iter().filter(|it| it.starts_with(char::is_alphabetic) && !it.contains('=')) {
        match arg.as_str() {
            "everyday" => names.extend(cases::everyday().map(|name| name as &str)),
            name => names.push(name),
        }
    }
    if names.is_empty() { cases::standard().collect::<Vec<_>>() } else { names }
}

/// Each way to pick one value for every `NAME=VALUE,...`.
fn combinations(args: &[String]) -> Vec<Vec<(&str, &str)>> {
    let entries = args.iter().filter_map(|arg| arg.split_once('='));
    entries.fold(vec![vec![]], |picks, (name, values)| {
        let with = |value| picks.iter().map(move |pick| [&pick[..], &[(name, value)]].concat());
        values.split(',').flat_map(with).collect()
    })
}
