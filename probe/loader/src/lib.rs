//! Loaded into a .NET Framework, .NET 6 or .NET 7 process, it asks the runtime that is there to run
//! the probe in the same folder, and unloads itself. It reads no settings, and so never sees the token.

#![no_std]

use core::{
    ffi::c_void,
    mem::transmute,
    ptr::{null, null_mut},
};

type Pointer = *mut c_void;

#[repr(C)]
struct Guid(u32, u16, u16, [u8; 8]);

const META_HOST_CLASS: Guid =
    Guid(0x9280_188D, 0x0E8E, 0x4867, [0xB3, 0x0C, 0x7F, 0xA8, 0x38, 0x84, 0xE8, 0xDE]);
const META_HOST: Guid =
    Guid(0xD332_DB9E, 0xB9B3, 0x4125, [0x82, 0x07, 0xA1, 0x48, 0x84, 0xF5, 0x32, 0x16]);
const RUNTIME_INFO: Guid =
    Guid(0xBD39_D1D2, 0xBA2F, 0x486A, [0x89, 0xB0, 0xB4, 0xB0, 0xCB, 0x46, 0x68, 0x91]);
const RUNTIME_HOST_CLASS: Guid =
    Guid(0x90F1_A06E, 0x7712, 0x4762, [0x86, 0xB5, 0x7A, 0x5E, 0xBA, 0x6B, 0xDB, 0x02]);
const RUNTIME_HOST: Guid =
    Guid(0x90F1_A06C, 0x7712, 0x4762, [0x86, 0xB5, 0x7A, 0x5E, 0xBA, 0x6B, 0xDB, 0x02]);

// Positions in the interfaces' tables of methods.
const RELEASE: usize = 2;
const GET_RUNTIME: usize = 3;
const GET_INTERFACE: usize = 9;
const EXECUTE_IN_DEFAULT_APP_DOMAIN: usize = 11;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn CloseHandle(handle: Pointer) -> i32;
    fn CreateThread(
        security: Pointer,
        stack: usize,
        routine: unsafe extern "system" fn(Pointer) -> u32,
        argument: Pointer,
        flags: u32,
        id: *mut u32,
    ) -> Pointer;
    fn ExitThread(code: u32) -> !;
    fn FreeLibraryAndExitThread(module: Pointer, code: u32) -> !;
    fn GetModuleFileNameW(module: Pointer, path: *mut u16, capacity: u32) -> u32;
    fn GetModuleHandleW(name: *const u16) -> Pointer;
    fn GetProcAddress(module: Pointer, name: *const u8) -> Pointer;
}

/// The runtime cannot be called under the system's loader lock, so the work has a thread of its own.
#[unsafe(no_mangle)]
extern "system" fn DllMain(module: Pointer, reason: u32, _: Pointer) -> i32 {
    const PROCESS_ATTACH: u32 = 1;
    if reason != PROCESS_ATTACH {
        return 1;
    }
    // SAFETY: the module stays loaded until the thread itself frees it.
    unsafe {
        let thread = CreateThread(null_mut(), 0, run, module, 0, null_mut());
        i32::from(!thread.is_null() && CloseHandle(thread) != 0)
    }
}

unsafe extern "system" fn run(module: Pointer) -> u32 {
    // SAFETY: `module` is this library, and nothing of it runs after it is freed.
    unsafe {
        let started = start_probe(module);
        FreeLibraryAndExitThread(module, u32::from(started.is_none()))
    }
}

unsafe fn start_probe(module: Pointer) -> Option<()> {
    type Execute = unsafe extern "system" fn(
        Pointer,
        *const u16,
        *const u16,
        *const u16,
        *const u16,
        *mut u32,
    ) -> i32;
    let file = wide(b"Xamine.Probe.dll");
    let mut path = [0; 1024];
    // SAFETY: the path's capacity is given, and `Execute` is the signature of that method of ICLRRuntimeHost.
    unsafe {
        let length = GetModuleFileNameW(module, path.as_mut_ptr(), path.len() as u32) as usize;
        let folder_end =
            path.get(..length)?.iter().rposition(|unit| *unit == u16::from(b'\\'))? + 1;
        path.get_mut(folder_end..folder_end + file.len())?.copy_from_slice(&file);
        let host = core_host().or_else(|| framework_host())?;
        let execute = transmute::<Pointer, Execute>(method(host, EXECUTE_IN_DEFAULT_APP_DOMAIN));
        let status = execute(
            host,
            path.as_ptr(),
            wide(b"StartupHook").as_ptr(),
            wide(b"Load").as_ptr(),
            null(),
            &mut 0,
        );
        release(host);
        (status >= 0).then_some(())
    }
}

unsafe fn core_host() -> Option<Pointer> {
    type GetHost = unsafe extern "system" fn(&Guid, &mut Pointer) -> i32;
    // SAFETY: that is the export's signature.
    unsafe {
        let get_host = transmute::<Pointer, GetHost>(export(b"coreclr.dll", c"GetCLRRuntimeHost")?);
        created(|host| get_host(&RUNTIME_HOST, host))
    }
}

unsafe fn framework_host() -> Option<Pointer> {
    type Create = unsafe extern "system" fn(&Guid, &Guid, &mut Pointer) -> i32;
    type GetRuntime = unsafe extern "system" fn(Pointer, *const u16, &Guid, &mut Pointer) -> i32;
    type GetInterface = unsafe extern "system" fn(Pointer, &Guid, &Guid, &mut Pointer) -> i32;
    // SAFETY: those are the signatures of the export, and of the methods of ICLRMetaHost and ICLRRuntimeInfo.
    unsafe {
        let create = transmute::<Pointer, Create>(export(b"mscoree.dll", c"CLRCreateInstance")?);
        let meta_host = created(|made| create(&META_HOST_CLASS, &META_HOST, made))?;
        let get_runtime = transmute::<Pointer, GetRuntime>(method(meta_host, GET_RUNTIME));
        let runtime = created(|made| {
            get_runtime(meta_host, wide(b"v4.0.30319").as_ptr(), &RUNTIME_INFO, made)
        });
        release(meta_host);
        let runtime = runtime?;
        let get_interface = transmute::<Pointer, GetInterface>(method(runtime, GET_INTERFACE));
        let host = created(|made| get_interface(runtime, &RUNTIME_HOST_CLASS, &RUNTIME_HOST, made));
        release(runtime);
        host
    }
}

fn created(make: impl FnOnce(&mut Pointer) -> i32) -> Option<Pointer> {
    let mut made = null_mut();
    (make(&mut made) >= 0 && !made.is_null()).then_some(made)
}

/// Only from a module that is loaded already: no runtime is ever brought into the process.
fn export(module: &[u8], name: &core::ffi::CStr) -> Option<Pointer> {
    // SAFETY: both names end in NUL.
    let address = unsafe {
        let module =
            Some(GetModuleHandleW(wide(module).as_ptr())).filter(|module| !module.is_null())?;
        GetProcAddress(module, name.as_ptr().cast())
    };
    (!address.is_null()).then_some(address)
}

unsafe fn method(object: Pointer, position: usize) -> Pointer {
    // SAFETY: a COM object starts with a pointer to its table of methods.
    unsafe { *(*object.cast::<*const Pointer>()).add(position) }
}

unsafe fn release(object: Pointer) {
    // SAFETY: every COM object has this method there.
    unsafe {
        transmute::<Pointer, unsafe extern "system" fn(Pointer) -> u32>(method(object, RELEASE))(
            object,
        )
    };
}

/// A short ASCII name, with NUL after it.
fn wide(name: &[u8]) -> [u16; 24] {
    core::array::from_fn(|index| name.get(index).copied().map_or(0, u16::from))
}

/// The app must live on, so only this thread ends.
#[panic_handler]
fn end_thread(_: &core::panic::PanicInfo<'_>) -> ! {
    // SAFETY: the thread is the loader's own, and holds nothing.
    unsafe { ExitThread(1) }
}
