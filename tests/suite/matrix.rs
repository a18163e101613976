//! Chooses the frameworks, runtimes and routes that a case runs on.

use sha2::{Digest, Sha256};

use crate::harness::{
    Flavor::{self, Avalonia11, Avalonia12, OldestAvalonia, Wpf6, Wpf8, Wpf10, WpfSelfContained},
    Route::{self, Attached, Launched},
    Setup,
};

/// The setups that a case makes sense in.
#[derive(Clone, Copy)]
pub enum Runs {
    /// Avalonia 12, Avalonia 11 and WPF, launched and attached.
    Everywhere,
    /// Avalonia 12, Avalonia 11 and WPF, launched.
    Launched,
    /// Avalonia 12, Avalonia 11 and WPF, attached.
    Attached,
    /// Avalonia 12, Avalonia 11 and the newest WPF, launched.
    Frameworks,
    /// Avalonia 12 and the newest WPF, launched.
    Newest,
    /// The case does not depend on the framework.
    Once,
    /// The case needs Avalonia.
    Avalonia,
    /// The case needs a package that is free only for Avalonia 11.
    Avalonia11,
    /// The case is about what Avalonia 11.2 lacks.
    OldestAvalonia,
    /// The case needs WPF.
    Wpf,
    /// The case checks WPF on .NET 6, and a self-contained WPF app.
    OtherWpfRuntimes,
    /// The case needs Wine on Linux.
    UnderWine,
    /// The case needs Linux, and does not depend on the framework.
    OnLinux,
}

type Choice = &'static [(Flavor, Route)];

/// The modules and cases that also run on the oldest Avalonia, by the route that they take on Avalonia 11.3.
pub const CORE: &[&str] = &[
    "act::",
    "avalonia_versions::",
    "drags::a_drag_may_begin_at_once",
    "experiments::bindings_outlive_input_and_reset",
    "faults::binding_errors",
    "grids::cells_are_edited",
    "inspect::",
    "lists::data_grid",
    "lists::recycled_rows",
    "look::inspect",
    "look::scaled_display",
    "look::screenshot",
    "look::snapshot_and_find",
    "look::transparent_windows",
    "pickers::prepared_results",
    "popups::",
    "previews::animation",
    "previews::mistakes_in_a_view",
    "receipts::input_that_goes_astray",
    "tray::a_native_menu_with_and_without_a_bar",
    "why::missing_templates_and_bypassed_styles",
    "why::template_parts",
    "why::unannounced_changes",
    "window_state::states_and_places",
    "window_state::the_clipboard",
];

impl Runs {
    /// The setups that the case called `name` runs in. Its name alone decides between the two choices, so adding or
    /// moving a case changes no other case.
    pub fn usual_setups(self, name: &str) -> Vec<Setup> {
        self.available(name, self.choices()[usize::from(Sha256::digest(name)[0] % 2)])
    }

    /// Every setup that the case makes sense in.
    pub fn all_setups(self, name: &str) -> Vec<Setup> {
        let mut all = self.choices().concat();
        if matches!(self, Self::Everywhere) {
            all.extend([(Wpf10, Attached), (Wpf8, Launched)]);
        }
        all.sort();
        all.dedup();
        self.available(name, &all)
    }

    fn choices(self) -> [Choice; 2] {
        match self {
            Self::Everywhere => [
                &[(Avalonia12, Launched), (Avalonia11, Attached), (Wpf8, Attached)],
                &[(Avalonia12, Attached), (Avalonia11, Launched), (Wpf10, Launched)],
            ],
            Self::Launched => [
                &[(Avalonia12, Launched), (Avalonia11, Launched), (Wpf8, Launched)],
                &[(Avalonia12, Launched), (Avalonia11, Launched), (Wpf10, Launched)],
            ],
            Self::Attached => [
                &[(Avalonia12, Attached), (Avalonia11, Attached), (Wpf8, Attached)],
                &[(Avalonia12, Attached), (Avalonia11, Attached), (Wpf10, Attached)],
            ],
            Self::Wpf => {
                [&[(Wpf10, Launched), (Wpf8, Attached)], &[(Wpf10, Attached), (Wpf8, Launched)]]
            }
            Self::Frameworks => {
                [&[(Avalonia12, Launched), (Avalonia11, Launched), (Wpf10, Launched)]; 2]
            }
            Self::Newest => [&[(Avalonia12, Launched), (Wpf10, Launched)]; 2],
            Self::Avalonia => [&[(Avalonia12, Launched), (Avalonia11, Launched)]; 2],
            Self::Avalonia11 => [&[(Avalonia11, Launched), (Avalonia11, Attached)]; 2],
            Self::OldestAvalonia => [&[(OldestAvalonia, Launched)]; 2],
            Self::OtherWpfRuntimes => {
                [&[(Wpf6, Launched), (WpfSelfContained, Launched), (WpfSelfContained, Attached)]; 2]
            }
            Self::UnderWine => [&[(Wpf10, Launched)]; 2],
            Self::Once | Self::OnLinux => [&[(Avalonia12, Launched)]; 2],
        }
    }

    /// Adds the oldest Avalonia to a case of the core, and leaves out the setups that this system cannot run. macOS
    /// has no Wine that runs WPF.
    fn available(self, name: &str, setups: &[(Flavor, Route)]) -> Vec<Setup> {
        if matches!(self, Self::UnderWine | Self::OnLinux) && !cfg!(target_os = "linux") {
            return Vec::new();
        }
        let is_core = CORE.iter().any(|start| name.starts_with(start));
        let on_oldest = setups
            .iter()
            .filter(|(flavor, _)| is_core && *flavor == Avalonia11)
            .map(|&(_, route)| (OldestAvalonia, route));
        setups
            .iter()
            .copied()
            .chain(on_oldest)
            .filter(|(flavor, _)| !(flavor.is_wpf() && cfg!(target_os = "macos")))
            .map(|(flavor, route)| Setup { flavor, route })
            .collect()
    }
}
