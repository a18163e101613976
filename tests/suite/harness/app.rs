//! The test app in a session, by either route.

use std::ops::Deref;

use super::{Route, Running, Setup, Text, User};

pub struct App {
    user: User,
    /// What `launch` or `attach` printed.
    pub opening: Text,
    pub pid: u32,
    _running: Option<Running>,
}

impl Setup {
    pub fn start(self, page: &str) -> App {
        self.start_scaled(page, None)
    }

    pub fn start_mutable(self, page: &str) -> App {
        let app = self.start(page);
        app.ok(&format!("attach {} --enable-mutation", app.pid));
        app
    }

    pub fn start_scaled(self, page: &str, scaling: Option<f64>) -> App {
        let user = User::new();
        let running = (self.route == Route::Attached)
            .then(|| Running::program(&self.flavor.executable(), page, &user, scaling, &[]));
        let scaling = scaling.map(|scaling| format!(" --scaling {scaling}")).unwrap_or_default();
        let opening = user.ok(&match &running {
            Some(running) => format!("attach {} --allow-input", running.pid()),
            None => format!("launch '{}'{scaling} -- {page}", self.flavor.executable().display()),
        });
        let pid = opening.split_whitespace().nth(3).unwrap().parse().unwrap();
        App { user, opening, pid, _running: running }
    }
}

impl Deref for App {
    type Target = User;

    fn deref(&self) -> &User {
        &self.user
    }
}
