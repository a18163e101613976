//! Takes the place of a probe, on a loopback port that a session record points to.

use std::{
    fs,
    io::{self, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::Path,
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Value, json};
use xamine_base::ErrorCode;
use xamine_protocol::{
    Access, Failure, Method, PROTOCOL_VERSION, ProbeConfig, ProbeStatus, ReplyHeader, Request,
    StartOutcome, frame,
};
use xamine_session::{Client, Session};

use crate::{
    real_app,
    recording::{Recording, Reply, without_empty_fields},
};

pub const SESSION: &str = "awkward-1";

pub struct Server {
    pub recording: Mutex<Recording>,
    /// The requests that the recording had no reply to.
    pub missing: Mutex<Vec<Value>>,
    /// With a real app's session, the server adds to the recording instead of playing it.
    real_session: Option<Session>,
}

impl Server {
    pub fn start(folder: &Path, recording: Recording, real_session: Option<Session>) -> Arc<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        write_session(
            &folder.join("sessions").join(SESSION),
            listener.local_addr().unwrap().port(),
        );
        let server =
            Arc::new(Self { recording: recording.into(), missing: Mutex::default(), real_session });
        let shared = server.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = shared.clone();
                thread::spawn(move || server.serve(stream));
            }
        });
        server
    }

    /// Serves one connection. It ends with an error when the client disconnects.
    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        let mut client = None;
        loop {
            let Request { id, method, .. } = serde_json::from_slice(&frame::read(&mut stream)?)?;
            let (body, failure) = match self.answer(method, &mut client) {
                Ok(body) => (body.to_string(), None),
                Err(failure) => (String::new(), Some(failure)),
            };
            let header =
                ReplyHeader { id, failure, body_bytes: body.len() as u32, ..Default::default() };
            let mut bytes = Vec::new();
            frame::encode(&serde_json::to_vec(&header)?, &mut bytes)?;
            if !body.is_empty() {
                frame::encode(body.as_bytes(), &mut bytes)?;
            }
            stream.write_all(&bytes)?;
        }
    }

    fn answer(&self, mut method: Method, client: &mut Option<Client>) -> Reply {
        // A recording has its nodes as JSON, which people can read.
        match &mut method {
            Method::Tree(call) => call.packed = false,
            Method::Observe(call) => call.packed = false,
            _ => {}
        }
        let request = without_empty_fields(json!(method));
        if let Some(session) = &self.real_session {
            let reply = real_app::ask(session, client, method);
            self.recording.lock().unwrap().add(request, reply.clone());
            return reply;
        }
        self.recording.lock().unwrap().play(&request).unwrap_or_else(|| {
            self.missing.lock().unwrap().push(request);
            Err(Failure { code: ErrorCode::InternalError, message: "not recorded".to_owned() })
        })
    }
}

/// The session names no process, so no command can act on one.
fn write_session(folder: &Path, port: u16) {
    let version = PROTOCOL_VERSION;
    let config = ProbeConfig { version, access: Access::Mutate, ..Default::default() };
    let outcome = StartOutcome::Ready;
    let status = ProbeStatus { version, outcome, port: port.into(), ..Default::default() };
    let manifest = json!({"version": 1, "startedUnixMillis": 0, "origin": "attached", "run": 1});
    fs::create_dir_all(folder.join("run-1")).unwrap();
    fs::write(folder.join("session.json"), manifest.to_string()).unwrap();
    fs::write(folder.join("run-1/probe.json"), json!(config).to_string()).unwrap();
    fs::write(folder.join("run-1/status.json"), json!(status).to_string()).unwrap();
}
