//! The two messages of the .NET diagnostics protocol that an attach needs.

use std::io::{
    self,
    ErrorKind::{ConnectionRefused, NotFound},
    Read, Write,
};

use xamine_base::prelude::*;

use crate::{Process, os};

const MAGIC: &[u8; 14] = b"DOTNET_IPC_V1\0";
const HEADER_BYTES: usize = 20;
const PROCESS_COMMANDS: u8 = 4;
const PROCESS_INFO: u8 = 4;
const APPLY_STARTUP_HOOK: u8 = 7;

pub(crate) struct Port {
    endpoint: PathBuf,
    pid: u32,
    /// This is `None` for a runtime before 6, which does not report it.
    pub runtime_major: Option<u32>,
}

/// The payload of a reply, or the runtime's error code.
type Reply = Result<Vec<u8>, u32>;

impl Port {
    /// Returns `None` when the process has no port.
    pub fn open(process: &Process) -> io::Result<Option<Self>> {
        let pid = process.id.pid;
        for endpoint in os::diagnostics_endpoints(pid, process.variable("TMPDIR")) {
            match exchange(&endpoint, pid, &message(PROCESS_INFO, &[])?) {
                Ok(reply) => {
                    let runtime_major = reply.ok().and_then(|info| runtime_major(&info));
                    return Ok(Some(Self { endpoint, pid, runtime_major }));
                }
                Err(cause) if matches!(cause.kind(), ConnectionRefused | NotFound) => {}
                Err(cause) => return Err(cause),
            }
        }
        Ok(None)
    }

    /// Finds the pipe of the in-app package, which takes the same message for a hook.
    pub fn of_agent(process: &Process) -> Option<Self> {
        let pid = process.id.pid;
        let endpoint = os::pipe_endpoints(&agent_pipe(pid), process.variable("TMPDIR"))
            .into_iter()
            .find(|endpoint| os::connect(endpoint, pid, Duration::from_secs(1)).is_ok())?;
        Some(Self { endpoint, pid, runtime_major: None })
    }

    pub fn apply_startup_hook(&self, hook: &Path) -> io::Result<Reply> {
        exchange(&self.endpoint, self.pid, &startup_hook_message(&hook.to_string_lossy())?)
    }
}

pub(crate) fn agent_pipe(pid: u32) -> String {
    format!("xamine-agent-{pid}")
}

pub(crate) fn startup_hook_message(hook: &str) -> io::Result<Vec<u8>> {
    message(APPLY_STARTUP_HOOK, &encode_text(hook))
}

fn message(command: u8, payload: &[u8]) -> io::Result<Vec<u8>> {
    let size = u16::try_from(HEADER_BYTES + payload.len()).map_err(io::Error::other)?;
    Ok([MAGIC, &size.to_le_bytes()[..], &[PROCESS_COMMANDS, command, 0, 0], payload].concat())
}

fn exchange(endpoint: &Path, pid: u32, message: &[u8]) -> io::Result<Reply> {
    let mut stream = os::connect(endpoint, pid, Duration::from_secs(10))?;
    stream.write_all(message)?;
    read_reply(&mut stream)
}

pub(crate) fn read_reply(stream: &mut impl Read) -> io::Result<Reply> {
    let mut header = [0; HEADER_BYTES];
    stream.read_exact(&mut header)?;
    let size = usize::from(u16::from_le_bytes([header[14], header[15]]));
    if !header.starts_with(MAGIC) || size < HEADER_BYTES {
        return Err(io::Error::other("the reply is not from a .NET runtime"));
    }
    let mut payload = vec![0; size - HEADER_BYTES];
    stream.read_exact(&mut payload)?;
    Ok(if header[17] == 0 {
        Ok(payload)
    } else {
        Err(payload.first_chunk().copied().map_or(0, u32::from_le_bytes))
    })
}

fn encode_text(text: &str) -> Vec<u8> {
    let units: Vec<u16> = text.encode_utf16().chain([0]).collect();
    let count = (units.len() as u32).to_le_bytes();
    count.into_iter().chain(units.into_iter().flat_map(u16::to_le_bytes)).collect()
}

fn take_text(bytes: &mut &[u8]) -> Option<String> {
    let count = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?) as usize;
    let (pairs, _) = bytes.split_off(..count.checked_mul(2)?)?.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(u16::from_le_bytes).collect();
    Some(String::from_utf16_lossy(units.strip_suffix(&[0]).unwrap_or(&units)))
}

/// After the pid and a cookie come the command line, system, architecture, entry assembly and version.
fn runtime_major(info: &[u8]) -> Option<u32> {
    let mut rest = info.get(24..)?;
    std::iter::from_fn(|| take_text(&mut rest)).nth(4)?.split('.').next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_version_is_found_after_any_command_line(command_line in "\\PC{0,30}", major in 1u32..99) {
            let texts = [&command_line, "Linux", "x64", "", &format!("{major}.0.1+abc")].map(encode_text);
            let info = [vec![7; 24], texts.concat()].concat();
            prop_assert_eq!(runtime_major(&info), Some(major));
            prop_assert_eq!(runtime_major(&info[..info.len() - 1]), None);
        }

        #[test]
        fn bytes_from_another_program_are_an_error(bytes in prop::collection::vec(any::<u8>(), 0..60)) {
            prop_assert!(read_reply(&mut &bytes[..]).is_err());
        }
    }
}
