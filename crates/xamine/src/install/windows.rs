//! The user's Programs folder, hard links, and the user's PATH in the registry.
#![expect(unsafe_code, reason = "the registry has no safe API in the standard library")]

use std::{env, fs, io, path::Path, ptr::null_mut};

use itertools::Itertools;
use windows_sys::{
    Win32::{
        Foundation::{ERROR_FILE_NOT_FOUND, ERROR_SUCCESS},
        System::Registry::*,
        UI::WindowsAndMessaging::*,
    },
    w,
};
use xamine_base::{Error, IoContext, Result, files};

use super::Layout;

/// The brackets make cmd read the whole command before the file is gone.
pub const UNINSTALLER: &str = "@(\"%~dp0bin\\xamine.exe\" uninstall & exit /b)\r\n";

pub fn layout() -> Result<Layout> {
    let local = env::var_os("LOCALAPPDATA").map(std::path::PathBuf::from);
    let local =
        local.ok_or_else(|| Error::invalid_argument("LOCALAPPDATA is not set").hint("set it"))?;
    let root = local.join("Programs\\Xamine");
    Ok(Layout {
        executable: root.join("bin\\xamine.exe"),
        commands: root.join("bin"),
        uninstaller: root.join("uninstall.cmd"),
        avascope_discovery: local.join("AvaScope\\avascope.discovery.json"),
        root,
    })
}

pub fn put_program(path: &Path, bytes: &[u8]) -> Result<()> {
    super::remove(path)?;
    files::rewrite(path, bytes)
}

pub fn link(program: &Path, command: &Path) -> io::Result<()> {
    fs::hard_link(program, command).or_else(|_| fs::copy(program, command).map(drop))
}

pub fn has_set_path(folder: &Path) -> bool {
    read_path().is_ok_and(|path| {
        path.split(';').any(|entry| folder.as_os_str().eq_ignore_ascii_case(entry))
    })
}

pub fn set_on_path(folder: &Path, is_wanted: bool) -> Result<()> {
    let (place, own) = (Path::new("HKCU\\Environment"), folder.display().to_string());
    let old = read_path().cannot("read", place)?;
    let others =
        old.split(';').filter(|entry| !old.is_empty() && !entry.eq_ignore_ascii_case(&own));
    let new = others.chain(is_wanted.then_some(own.as_str())).join(";");
    if new == old { Ok(()) } else { write_path(&new).cannot("write", place) }
}

/// Reads the PATH as it is stored, with its %VARIABLES% left alone.
fn read_path() -> io::Result<String> {
    let mut text = vec![0u16; 1 << 16];
    let mut bytes = size_of_val(&text[..]) as u32;
    let kinds = RRF_RT_REG_SZ | RRF_RT_REG_EXPAND_SZ | RRF_NOEXPAND;
    // SAFETY: the buffer has as many bytes as the call is told.
    let status = unsafe {
        RegGetValueW(
            HKEY_CURRENT_USER,
            w!("Environment"),
            w!("Path"),
            kinds,
            null_mut(),
            text.as_mut_ptr().cast(),
            &mut bytes,
        )
    };
    match status {
        ERROR_FILE_NOT_FOUND => Ok(String::new()),
        ERROR_SUCCESS => {
            String::from_utf16(text.split(|unit| *unit == 0).next().unwrap_or_default())
                .map_err(io::Error::other)
        }
        code => Err(io::Error::from_raw_os_error(code as i32)),
    }
}

fn write_path(path: &str) -> io::Result<()> {
    let text: Vec<u16> = path.encode_utf16().chain([0]).collect();
    let (key, bytes) = (w!("Environment"), size_of_val(&text[..]) as u32);
    // SAFETY: each text ends in a zero, and outlives the calls.
    unsafe {
        let status = RegSetKeyValueW(
            HKEY_CURRENT_USER,
            key,
            w!("Path"),
            REG_EXPAND_SZ,
            text.as_ptr().cast(),
            bytes,
        );
        if status != ERROR_SUCCESS {
            return Err(io::Error::from_raw_os_error(status as i32));
        }
        // Explorer then gives new terminals the new PATH.
        SendMessageTimeoutW(
            HWND_BROADCAST,
            WM_SETTINGCHANGE,
            0,
            key as isize,
            SMTO_ABORTIFHUNG,
            1000,
            null_mut(),
        );
    }
    Ok(())
}
