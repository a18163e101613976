//! The transport on stdin and stdout. The library's own drops a malformed line without a reply.

use std::io;

use rmcp::{
    RoleServer,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    transport::{
        Transport,
        async_rw::{AsyncRwTransport, DEFAULT_MAX_LINE_LENGTH},
    },
};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream, Stdout},
    sync::mpsc,
    task::JoinHandle,
};

use super::{malformed, server::ClientGone};

const BUFFER_BYTES: usize = 64 << 10;

pub struct Stdio {
    inner: AsyncRwTransport<RoleServer, DuplexStream, Stdout>,
    refusals: mpsc::Receiver<ServerJsonRpcMessage>,
    /// `receive` may be dropped at any await, so a refusal is written by a task of its own.
    refusing: Option<JoinHandle<io::Result<()>>>,
}

impl Stdio {
    pub fn open(gone: ClientGone) -> Self {
        let (readable, checked) = tokio::io::duplex(BUFFER_BYTES);
        let (sender, refusals) = mpsc::channel(1);
        tokio::spawn(async move {
            let _signal = gone.0.drop_guard();
            check_lines(checked, sender).await
        });
        Self {
            inner: AsyncRwTransport::new(readable, tokio::io::stdout()),
            refusals,
            refusing: None,
        }
    }
}

async fn check_lines(
    mut checked: DuplexStream,
    refusals: mpsc::Sender<ServerJsonRpcMessage>,
) -> io::Result<()> {
    let mut stdin = BufReader::new(tokio::io::stdin());
    let mut is_at_start = true;
    loop {
        let mut part = Vec::new();
        if (&mut stdin).take(DEFAULT_MAX_LINE_LENGTH as u64).read_until(b'\n', &mut part).await?
            == 0
        {
            return Ok(());
        }
        // A line that is too long goes on in parts, and the library refuses it.
        let is_message = is_at_start && part.ends_with(b"\n") && !part.trim_ascii().is_empty();
        is_at_start = part.ends_with(b"\n");
        match is_message.then(|| malformed::refusal(&part)).flatten() {
            Some(refusal) => refusals.send(refusal).await.map_err(io::Error::other)?,
            None => checked.write_all(&part).await?,
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(refusing) = &mut self.refusing {
                _ = refusing.await;
                self.refusing = None;
            }
            tokio::select! {
                biased;
                Some(refusal) = self.refusals.recv() => {
                    self.refusing = Some(tokio::spawn(self.inner.send(refusal)));
                }
                message = self.inner.receive() => return message,
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.inner.close().await
    }
}
