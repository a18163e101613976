//! One connection to a probe, with one request at a time.

use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::marker::PhantomData;

use xamine_base::{Progress, prelude::*};
use xamine_protocol::{
    Access, Call, CancelCall, Failure, HelloCall, Method, PROTOCOL_VERSION, ReplyHeader, Request,
    Welcome, WindowsCall, frame,
};

use super::Session;
use crate::{Run, own_log::LoggedCall, run::Duplex};

/// The reason of a timeout in which no thread of the app has answered.
pub const SUSPENDED: &str = "suspended";
const CANCELLATION_POLL: Duration = Duration::from_millis(50);
/// The probe enforces the timeout itself. If it is this much later, the whole process has stopped.
const GRACE: Duration = Duration::from_secs(3);

pub struct Client {
    session: Session,
    wire: BufReader<Wire>,
    pub welcome: Welcome,
    /// How long this connection has held the app's UI threads.
    pub ui_time: Duration,
    concealed: Vec<String>,
    ceiling: Access,
}

/// A stream whose reads end at a deadline, and pass a cancellation on.
struct Wire {
    stream: Box<dyn Duplex>,
    progress: Progress,
    deadline: Instant,
    request: u32,
    is_cancelling: bool,
    run: Run,
    /// How many handovers the run had had when this connection was made.
    handovers: u32,
}

impl Session {
    /// Connects so that the probe treats the elements with these names as secrets.
    pub fn connect_concealing(
        &self,
        names: &[String],
        ceiling: Access,
        timeout: Duration,
        progress: &Progress,
    ) -> Result<Client> {
        loop {
            let connected = self.connect_once(names, ceiling, timeout, progress);
            match connected.and_then(|client| client.after_new_window(progress)) {
                Err(error) if error.is_handover() => progress.check()?,
                connected => return connected,
            }
        }
    }

    fn connect_once(
        &self,
        names: &[String],
        ceiling: Access,
        timeout: Duration,
        progress: &Progress,
    ) -> Result<Client> {
        if self.is_closed() {
            return Err(error!(SessionNotFound, "session {} is closed", self.name)
                .hint("launch or attach again"));
        }
        let run = self.run();
        let handovers = run.handover_count();
        let config = match run.config() {
            Err(_) if self.is_locked() => {
                return Err(self.connection_error(&ErrorKind::NotConnected.into(), handovers));
            }
            config => config?,
        };
        let stream = run
            .open(&config, CANCELLATION_POLL)
            .map_err(|cause| self.connection_error(&cause, handovers))?;
        let wire = Wire {
            stream,
            progress: progress.clone(),
            deadline: Instant::now(),
            request: 0,
            is_cancelling: false,
            run,
            handovers,
        };
        let mut client = Client {
            session: self.clone(),
            wire: BufReader::new(wire),
            welcome: Welcome::default(),
            ui_time: Duration::ZERO,
            concealed: names.to_vec(),
            ceiling,
        };
        let hello = HelloCall {
            token: config.token,
            protocol_version: PROTOCOL_VERSION,
            ceiling,
            conceal: names.to_vec(),
        };
        client.welcome = client.call(hello, timeout)?;
        Ok(client)
    }
}

impl Client {
    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn call<C: Call>(&mut self, call: C, timeout: Duration) -> Result<C::Reply> {
        Ok(self.call_with_attachment(call, timeout)?.0)
    }

    pub fn call_with_attachment<C: Call>(
        &mut self,
        call: C,
        timeout: Duration,
    ) -> Result<(C::Reply, Vec<u8>)> {
        self.call_unparsed(call, timeout)?.parse()
    }

    pub fn call_unparsed<C: Call>(
        &mut self,
        call: C,
        timeout: Duration,
    ) -> Result<Unparsed<C::Reply>> {
        self.wire.get_ref().progress.check()?;
        let (method, started) = (call.into(), Instant::now());
        let logged = LoggedCall::of(&method);
        let (header, body, attachment) = match self.exchange(method, timeout) {
            Ok(reply) => reply,
            Err(cause) => {
                let error = self.explain(&cause);
                if error.is_handover() {
                    self.reconnect(timeout)?;
                }
                return Err(error);
            }
        };
        logged.log(&self.session.folder, &header, started.elapsed());
        self.ui_time += Duration::from_micros(header.ui_micros.into());
        if let Some(failure) = header.failure {
            return Err(self.with_hint(failure));
        }
        Ok(Unparsed { body, attachment, reply: PhantomData })
    }

    fn reconnect(&mut self, timeout: Duration) -> Result<()> {
        let Self { session, concealed, ceiling, wire, .. } = &*self;
        let progress = &wire.get_ref().progress;
        let client =
            session.connect_concealing(concealed, *ceiling, timeout.max(GRACE), progress)?;
        *self = Self { ui_time: self.ui_time, ..client };
        Ok(())
    }

    /// Gives a process that the app has just handed over to the time to show a window.
    fn after_new_window(mut self, progress: &Progress) -> Result<Self> {
        if let Some(limit) = self.session.run().time_left_for_window() {
            progress.wait_for(limit, || {
                match self.call(WindowsCall {}, Duration::from_secs(1)) {
                    Ok(list) => Ok(list.windows.iter().any(|window| window.visible).then_some(())),
                    Err(error) if error.is_busy() => Ok(None),
                    Err(error) => Err(error),
                }
            })?;
        }
        Ok(self)
    }

    fn exchange(
        &mut self,
        method: Method,
        timeout: Duration,
    ) -> io::Result<(ReplyHeader, Vec<u8>, Vec<u8>)> {
        let wire = self.wire.get_mut();
        wire.request += 1;
        wire.deadline = Instant::now() + timeout + GRACE;
        let id = wire.request;
        wire.send(id, timeout, method)?;
        loop {
            let header: ReplyHeader = serde_json::from_slice(&frame::read(&mut self.wire)?)?;
            let body = frame::read_continued(&mut self.wire, header.body_bytes as usize)?;
            let attachment =
                frame::read_continued(&mut self.wire, header.attachment_bytes as usize)?;
            // A reply with another id is the late reply to an abandoned request.
            if header.id == id {
                return Ok((header, body, attachment));
            }
        }
    }

    fn explain(&self, cause: &io::Error) -> Error {
        match (self.wire.get_ref().progress.check(), cause.kind()) {
            (Err(cancelled), _) => cancelled,
            (_, ErrorKind::TimedOut | ErrorKind::WouldBlock) => {
                error!(OperationTimedOut, "the app does not answer").reason(SUSPENDED).hint(
                    "it may be suspended or stopped in a debugger; resume it, or xamine restart",
                )
            }
            (_, ErrorKind::InvalidData) => {
                error!(LimitExceeded, "{cause}").hint("send or ask for less at once")
            }
            _ => self.session.connection_error(cause, self.wire.get_ref().handovers),
        }
    }

    fn with_hint(&self, failure: Failure) -> Error {
        let name = &self.session.name;
        let error = Error::new(failure.code, failure.message);
        let hint = match error.code {
            ErrorCode::InputDisabled => format!("xamine attach {name} --allow-input"),
            ErrorCode::MutationDisabled => format!("xamine attach {name} --enable-mutation"),
            ErrorCode::StaleRef | ErrorCode::NodeNotFound => {
                "xamine snapshot gives current refs; a selector does not go stale".into()
            }
            ErrorCode::DispatcherBusy | ErrorCode::OperationTimedOut | ErrorCode::SessionBusy => {
                "try again, or with a longer --timeout".into()
            }
            ErrorCode::ProtocolMismatch | ErrorCode::Unauthorized => "restart the app".into(),
            ErrorCode::ActionRefused => "only the app's own code can allow more".into(),
            ErrorCode::LimitExceeded => "name a smaller part of the UI".into(),
            _ => return error,
        };
        error.hint(hint)
    }
}

/// A reply whose parsing can wait until the app has been given its next work.
pub struct Unparsed<R> {
    body: Vec<u8>,
    attachment: Vec<u8>,
    reply: PhantomData<R>,
}

impl<R: serde::de::DeserializeOwned> Unparsed<R> {
    /// Returns the reply and its attachment.
    pub fn parse(self) -> Result<(R, Vec<u8>)> {
        let reply = serde_json::from_slice(&self.body)
            .map_err(|cause| error!(InternalError, "the probe's reply is malformed: {cause}"))?;
        Ok((reply, self.attachment))
    }
}

impl Wire {
    fn send(&mut self, id: u32, timeout: Duration, method: Method) -> io::Result<()> {
        let timeout_ms = timeout.as_millis().try_into().unwrap_or(u32::MAX);
        let mut bytes = Vec::new();
        frame::encode(&serde_json::to_vec(&Request { id, timeout_ms, method })?, &mut bytes)?;
        self.stream.write_all(&bytes)
    }
}

impl Read for Wire {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.stream.read(buffer) {
                Err(cause)
                    if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                read => return read,
            }
            // A new process may have inherited the connection, which then outlives the probe.
            if self.run.handover_count() != self.handovers {
                return Err(ErrorKind::ConnectionReset.into());
            }
            // The reply is still awaited, because it says whether input was delivered.
            if !self.is_cancelling && self.progress.check().is_err() {
                self.is_cancelling = true;
                self.deadline = self.deadline.min(Instant::now() + Duration::from_secs(1));
                self.send(0, Duration::ZERO, CancelCall { request: self.request }.into())?;
            }
            if Instant::now() >= self.deadline {
                return Err(ErrorKind::TimedOut.into());
            }
        }
    }
}
