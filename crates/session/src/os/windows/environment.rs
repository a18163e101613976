//! The variables that Windows gives a new logon of this user.

use std::{env, ffi::OsString, io, os::windows::ffi::OsStringExt, ptr::null_mut};

use windows_sys::Win32::{
    Security::{TOKEN_DUPLICATE, TOKEN_IMPERSONATE, TOKEN_QUERY},
    System::{
        Environment::{CreateEnvironmentBlock, DestroyEnvironmentBlock},
        SystemInformation::GetSystemWindowsDirectoryW,
    },
};

use super::{handle::check, security::token_of};
use crate::environment::Variables;

/// Adds the variables that `select` picks, given this process's and those of a new logon.
pub(crate) fn restore_environment(select: fn(&Variables, &dyn Fn() -> Variables) -> Variables) {
    for (name, value) in select(&env::vars_os().collect(), &|| of_logon().unwrap_or_default()) {
        set(name, value);
    }
}

fn set(name: OsString, value: OsString) {
    // SAFETY: on Windows, the system locks the environment.
    unsafe { env::set_var(name, value) };
}

fn of_logon() -> io::Result<Variables> {
    set_system_root();
    let token = token_of(std::process::id(), TOKEN_QUERY | TOKEN_DUPLICATE | TOKEN_IMPERSONATE)?;
    let (mut block, mut variables) = (null_mut(), Vec::new());
    // SAFETY: the block is a row of texts that end in NUL, the last of them empty. It is freed after it is read.
    unsafe {
        check(CreateEnvironmentBlock(&mut block, token.raw(), 0))?;
        let mut next = block.cast::<u16>();
        while *next != 0 {
            let entry: Vec<u16> =
                (0..).map(|index| *next.add(index)).take_while(|unit| *unit != 0).collect();
            next = next.add(entry.len() + 1);
            if let Some(sign) = entry.iter().position(|unit| *unit == u16::from(b'=')) {
                variables.push((
                    OsString::from_wide(&entry[..sign]),
                    OsString::from_wide(&entry[sign + 1..]),
                ));
            }
        }
        DestroyEnvironmentBlock(block);
    }
    Ok(variables)
}

/// The other variables are defined by these two, which a new block takes from this process.
fn set_system_root() {
    let mut path = [0; 260];
    // SAFETY: the path's capacity is given.
    let length =
        unsafe { GetSystemWindowsDirectoryW(path.as_mut_ptr(), path.len() as u32) } as usize;
    let Some(root) = path.get(..length).filter(|root| root.len() > 2) else { return };
    for (name, value) in [("SystemRoot", root), ("SystemDrive", &root[..2])] {
        if env::var_os(name).is_none() {
            set(name.into(), OsString::from_wide(value));
        }
    }
}
