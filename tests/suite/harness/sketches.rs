//! The project that the preview cases render.

use std::{
    fs,
    ops::Deref,
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
};

use serde_json::Value;

use super::{Flavor, Picture, Setup, User};

type Slot = Mutex<Option<Sketches>>;

static SHARED: [Slot; Flavor::COUNT] = [const { Mutex::new(None) }; _];

/// A user with a copy of the sketches in `app`.
pub struct Sketches {
    user: User,
    flavor: Flavor,
}

impl Deref for Sketches {
    type Target = User;

    fn deref(&self) -> &User {
        &self.user
    }
}

impl Sketches {
    pub fn new(Setup { flavor, .. }: Setup) -> Self {
        let user = User::new();
        let project = if flavor.is_wpf() { "Sketches.Wpf" } else { "Sketches.Avalonia" };
        user.copy(&[&format!("tests/apps/{project}"), "tests/apps/Sketches.Model"]);
        fs::rename(user.path("tests/apps").join(project), user.path("app")).unwrap();
        fs::rename(user.path("tests/apps/Sketches.Model"), user.path("Sketches.Model")).unwrap();
        user.use_avalonia_of(flavor);
        Self { user, flavor }
    }

    /// Borrows a copy that is already built and has a running host, and waits while another case has it. The case
    /// may write the view `Trial`, and must edit no other source.
    pub fn shared(setup: Setup) -> SharedSketches {
        let mut slot = lock(&SHARED[setup.flavor as usize]);
        if slot.is_none() {
            let sketches = Self::new(setup);
            sketches.render("Card", "");
            *slot = Some(sketches);
        }
        SharedSketches(slot)
    }

    pub fn file(&self, name: &str) -> String {
        format!("app/{name}.{}", if self.flavor.is_wpf() { "xaml" } else { "axaml" })
    }

    /// The text of a view with no class, whose body starts on line 2.
    pub fn view(&self, attributes: &str, body: &str) -> String {
        let (own, local) = match self.flavor.is_wpf() {
            true => (
                "http://schemas.microsoft.com/winfx/2006/xaml/presentation",
                "clr-namespace:Sketches",
            ),
            false => ("https://github.com/avaloniaui", "using:Sketches"),
        };
        format!(
            "<UserControl xmlns='{own}' xmlns:x='http://schemas.microsoft.com/winfx/2006/xaml' xmlns:local='{local}' {attributes}>\n{body}\n</UserControl>"
        )
    }

    #[track_caller]
    pub fn render(&self, name: &str, options: &str) -> (Picture, Value) {
        let result = self.value(&format!("preview {} --out shot.png {options}", self.file(name)));
        (Picture::open(&self.path("shot.png")), result)
    }
}

pub struct SharedSketches(MutexGuard<'static, Option<Sketches>>);

impl Deref for SharedSketches {
    type Target = Sketches;

    fn deref(&self) -> &Sketches {
        self.0.as_ref().unwrap()
    }
}

impl Drop for SharedSketches {
    fn drop(&mut self) {
        if thread::panicking() {
            *self.0 = None;
        } else {
            _ = fs::remove_file(self.path(&self.file("Trial")));
        }
    }
}

/// A case that fails empties its slot, so a poisoned slot is safe to use.
fn lock(slot: &Slot) -> MutexGuard<'_, Option<Sketches>> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn close_shared() {
    for slot in &SHARED {
        *lock(slot) = None;
    }
}
