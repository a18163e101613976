//! The test app that answers while a recording is made.

use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use xamine_base::Progress;
use xamine_protocol::{Call, Failure, Method};
use xamine_session::{Client, Session, Store};

use crate::{
    binary::{tests_folder, xamine},
    format::children,
    recording::Reply,
};

const TIMEOUT: Duration = Duration::from_secs(60);

pub struct RealApp {
    folder: TempDir,
}

impl RealApp {
    pub fn launch(project: &str, page: &str) -> Self {
        let app = Self { folder: TempDir::new().unwrap() };
        let project = tests_folder().join("apps").join(project);
        let mut launch = xamine(app.folder.path(), "launch --enable-mutation --timeout 600");
        let output = launch.arg(project).args(["--", page]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        app
    }

    pub fn session(&self) -> Session {
        Store::at(&self.folder.path().join("sessions")).unwrap().choose(None).unwrap()
    }
}

impl Drop for RealApp {
    fn drop(&mut self) {
        _ = xamine(self.folder.path(), "close --all").output();
    }
}

/// Passes one request on. `client` is the connection, which the first request opens.
pub fn ask(session: &Session, client: &mut Option<Client>, method: Method) -> Reply {
    let reply = match method {
        Method::Hello(hello) => session
            .connect_concealing(&hello.conceal, hello.ceiling, TIMEOUT, &Progress::default())
            .map(|opened| json!(client.insert(opened).welcome)),
        other => client.as_mut().unwrap().call(AnyCall(other), TIMEOUT),
    };
    let mut reply = reply.map_err(|error| Failure { code: error.code, message: error.message })?;
    if reply.get("appFolder").is_some() {
        reply["appFolder"] = json!("app");
        reply["pid"] = json!(4242);
    }
    make_paths_relative(&mut reply);
    Ok(reply)
}

/// Keeps only the part of a path below the app's project, so that a replay reads no source file.
fn make_paths_relative(value: &mut Value) {
    if let Value::String(text) = value {
        let path = text.replace('\\', "/");
        if let Some((_, in_apps)) = path.rsplit_once("/tests/apps/") {
            *text = in_apps.split_once('/').unwrap().1.to_owned();
        }
    }
    children(value).into_iter().for_each(make_paths_relative);
}

struct AnyCall(Method);

impl Call for AnyCall {
    type Reply = Value;
}

impl From<AnyCall> for Method {
    fn from(call: AnyCall) -> Self {
        call.0
    }
}
