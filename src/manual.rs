//! The pages of `docs/` that rustdoc shows, and whose snippets it tests.

// The pages link to public items by their bare names.
use crate::*;

/// Declares a module for each page. A page defines its links to the others as paths of files. Those that are defined
/// here come first, and so win.
macro_rules! pages {
    ($($name:ident: $file:literal $({ $($inner:tt)* })?,)*) => {$(
        #[doc = "[Getting started]: crate::guide::start"]
        #[doc = "[Counts on the GPU]: crate::guide::counts"]
        #[doc = "[Plans and frames]: crate::guide::frames"]
        #[doc = "[Operators]: crate::guide::operators"]
        #[doc = "[Item types]: crate::guide::types"]
        #[doc = "[Steps of your own]: crate::guide::own_steps"]
        #[doc = "[Tensors and tables]: crate::guide::tables"]
        #[doc = "[Recipes]: crate::guide::recipes"]
        #[doc = "[Inputs in pieces]: crate::guide::pieces"]
        #[doc = "[Inside bevy or egui]: crate::guide::engines"]
        #[doc = "[Results and limits]: crate::results"]
        #[doc = ""]
        #[doc = include_str!(concat!("../docs/", $file))]
        pub mod $name {
            use crate::*;

            pages! { $($($inner)*)? }
        }
    )*};
}

pages! {
    guide: "guide/README.md" {
        start: "guide/start.md",
        counts: "guide/counts.md",
        frames: "guide/frames.md",
        operators: "guide/operators.md",
        types: "guide/types.md",
        own_steps: "guide/own_steps.md",
        tables: "guide/tables.md",
        recipes: "guide/recipes.md",
        pieces: "guide/pieces.md",
        engines: "guide/engines.md",
    },
    results: "results.md",
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
