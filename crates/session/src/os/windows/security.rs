//! The owners and the elevation of processes, and folders that only this user can open.

use std::{io, path::Path, ptr::null_mut};

use windows_sys::Win32::{
    Foundation::LocalFree,
    Security::{
        Authorization::{
            ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW,
            SDDL_REVISION_1,
        },
        GetTokenInformation, SECURITY_ATTRIBUTES, TOKEN_ELEVATION, TOKEN_QUERY, TOKEN_USER,
        TokenElevation, TokenUser,
    },
    Storage::FileSystem::CreateDirectoryW,
    System::Threading::{OpenProcessToken, PROCESS_QUERY_LIMITED_INFORMATION},
};

use super::handle::{Handle, check, wide};

pub(super) fn token_of(pid: u32, rights: u32) -> io::Result<Handle> {
    let process = Handle::of_process(pid, PROCESS_QUERY_LIMITED_INFORMATION)?;
    let mut token = null_mut();
    // SAFETY: the process is open, and the call returns a new handle.
    unsafe {
        check(OpenProcessToken(process.raw(), rights, &mut token)).and_then(|()| Handle::new(token))
    }
}

/// Whether the process runs as administrator, if that can be read.
pub(crate) fn is_elevated(pid: u32) -> Option<bool> {
    let token = token_of(pid, TOKEN_QUERY).ok()?;
    let mut elevation = TOKEN_ELEVATION { TokenIsElevated: 0 };
    let size = size_of_val(&elevation) as u32;
    // SAFETY: the record is a live local of the size given.
    let is_read = unsafe {
        GetTokenInformation(token.raw(), TokenElevation, (&raw mut elevation).cast(), size, &mut 0)
    };
    (is_read != 0).then_some(elevation.TokenIsElevated != 0)
}

/// Returns the security identifier of a process's user, as text.
fn user_of(pid: u32) -> io::Result<String> {
    let token = token_of(pid, TOKEN_QUERY)?;
    let (mut text, mut length) = (null_mut(), 0);
    // Aligned, and larger than the record with the longest identifier.
    let mut record = [0usize; 64];
    // SAFETY: each pointer is to a live local of the size given, and the text is read up to its end before it is freed.
    unsafe {
        check(GetTokenInformation(
            token.raw(),
            TokenUser,
            record.as_mut_ptr().cast(),
            size_of_val(&record) as u32,
            &mut length,
        ))?;
        check(ConvertSidToStringSidW((*record.as_ptr().cast::<TOKEN_USER>()).User.Sid, &mut text))?;
        let units: Vec<u16> =
            (0..).map(|index| *text.add(index)).take_while(|unit| *unit != 0).collect();
        LocalFree(text.cast());
        Ok(String::from_utf16_lossy(&units))
    }
}

pub(super) fn is_own_pid(pid: u32) -> bool {
    matches!((user_of(pid), user_of(std::process::id())), (Ok(theirs), Ok(own)) if theirs == own)
}

pub(crate) fn is_own(process: &sysinfo::Process) -> bool {
    is_own_pid(process.pid().as_u32())
}

/// The folder inherits no permissions, and its files inherit its one entry, for the user.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    let rules = wide(format!("D:P(A;OICI;FA;;;{})", user_of(std::process::id())?));
    let mut descriptor = null_mut();
    // SAFETY: both texts end in NUL, and the descriptor is freed after its last use.
    unsafe {
        check(ConvertStringSecurityDescriptorToSecurityDescriptorW(
            rules.as_ptr(),
            SDDL_REVISION_1,
            &mut descriptor,
            null_mut(),
        ))?;
        let attributes = SECURITY_ATTRIBUTES {
            nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
            lpSecurityDescriptor: descriptor,
            bInheritHandle: 0,
        };
        let created = check(CreateDirectoryW(wide(path).as_ptr(), &attributes));
        LocalFree(descriptor);
        created
    }
}
