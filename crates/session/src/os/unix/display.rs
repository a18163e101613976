//! A private X server, for a machine with no display.

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use x11rb::{
    connection::Connection,
    protocol::xproto::ConnectionExt,
    rust_connection::{DefaultStream, RustConnection},
};
use xamine_base::{prelude::*, random};

use crate::{desktop::AUTHORITY_FILE, os::Display};

const SCREEN: (i16, i16) = (2560, 1600);
const AUTHORIZATION: &[u8] = b"MIT-MAGIC-COOKIE-1";
/// Avalonia 11 has a clipboard only if these names exist when it starts, as they do on any desktop.
const CLIPBOARD_ATOMS: [&str; 7] =
    ["CLIPBOARD", "INCR", "MULTIPLE", "SAVE_TARGETS", "TARGETS", "UTF8_STRING", "UTF16_STRING"];

pub(crate) fn start_display(folder: &Path) -> Result<Display> {
    let cookie = random::bytes::<16>()?;
    let authority = folder.join(AUTHORITY_FILE);
    files::write_atomically(&authority, &authority_entry(&cookie))?;
    let log_path = folder.join("display.log");
    let mut server = Command::new("Xvfb")
        .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-dpi", "96", "-screen", "0"])
        .arg(format!("{}x{}x24", SCREEN.0, SCREEN.1))
        .arg("-auth")
        .arg(&authority)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(std::fs::File::create(&log_path).cannot("write", &log_path)?)
        .spawn()
        .cannot("run", Path::new("Xvfb"))?;
    let announced = server.stdout.take().and_then(|pipe| BufReader::new(pipe).lines().next()?.ok());
    let number = announced
        .and_then(|line| line.trim().parse().ok())
        .ok_or_else(|| error!(LaunchFailed, "Xvfb did not start; see {}", log_path.display()))?;
    _ = prepare(number, &cookie);
    Ok(Display {
        pid: server.id(),
        variables: [("DISPLAY", format!(":{number}").into()), ("XAUTHORITY", authority.into())],
    })
}

/// Makes an Xauthority entry for any host and any display number, since the server picks the number.
fn authority_entry(cookie: &[u8]) -> Vec<u8> {
    let mut entry = u16::MAX.to_be_bytes().to_vec();
    for field in [&[][..], &[], AUTHORIZATION, cookie] {
        entry.extend((field.len() as u16).to_be_bytes());
        entry.extend(field);
    }
    entry
}

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Connects to an app's X server, which is a private one if the run's folder has the cookie.
pub(super) fn connect(display: &str, run_folder: &Path) -> Fallible<(RustConnection, usize)> {
    let Ok(entry) = std::fs::read(run_folder.join(AUTHORITY_FILE)) else {
        return Ok(RustConnection::connect(Some(display))?);
    };
    let number = display.trim_start_matches(':').parse()?;
    Ok((connect_privately(number, entry.last_chunk::<16>().ok_or("no cookie")?)?, 0))
}

fn connect_privately(number: u16, cookie: &[u8]) -> Fallible<RustConnection> {
    let socket = std::os::unix::net::UnixStream::connect(format!("/tmp/.X11-unix/X{number}"))?;
    let (stream, _) = DefaultStream::from_unix_stream(socket)?;
    let (name, data) = (AUTHORIZATION.to_vec(), cookie.to_vec());
    Ok(RustConnection::connect_to_stream_with_auth_info(stream, 0, name, data)?)
}

fn prepare(number: u16, cookie: &[u8]) -> Fallible<()> {
    let server = connect_privately(number, cookie)?;
    for name in CLIPBOARD_ATOMS {
        server.intern_atom(false, name.as_bytes())?.reply()?;
    }
    // The pointer starts in the middle of the screen, where it would hover over the app.
    let root = server.setup().roots.first().ok_or("no screen")?.root;
    Ok(server.warp_pointer(x11rb::NONE, root, 0, 0, 0, 0, SCREEN.0 - 1, SCREEN.1 - 1)?.check()?)
}
