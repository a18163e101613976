//! The XDG folders, symbolic links, and a line in the shell's start-up files.

use std::{env, fs, io, os::unix::fs::PermissionsExt};

use etcetera::{BaseStrategy, base_strategy::Xdg};
use xamine_base::prelude::*;

use super::Layout;

pub const UNINSTALLER: &str = "#!/bin/sh\nexec \"$(dirname \"$0\")/current/xamine\" uninstall\n";

/// The line starts with a line break, since the file may not end with one.
const PATH_LINE: &[u8] = b"\nexport PATH=\"$HOME/.local/bin:$PATH\" # added by xamine install\n";
const START_UP_FILES: [&str; 4] = [".profile", ".bash_profile", ".bashrc", ".zshrc"];

fn home() -> Result<Xdg> {
    Xdg::new().map_err(|_| Error::invalid_argument("there is no home folder").hint("set HOME"))
}

pub fn layout() -> Result<Layout> {
    let home = home()?;
    let root = home.data_dir().join("xamine");
    Ok(Layout {
        executable: root.join("current/xamine"),
        commands: home.home_dir().join(".local/bin"),
        uninstaller: root.join("uninstall.sh"),
        avascope_discovery: home.data_dir().join("avascope/avascope.discovery.json"),
        root,
    })
}

pub fn put_program(path: &Path, bytes: &[u8]) -> Result<()> {
    files::rewrite(path, bytes)?;
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).cannot("write", path)
}

pub fn link(program: &Path, command: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(program, command)
}

pub fn has_set_path(_: &Path) -> bool {
    let has_line = |path| fs::read(path).is_ok_and(|text| edited(&text, false) != text);
    home().is_ok_and(|home| START_UP_FILES.iter().any(|name| has_line(home.home_dir().join(name))))
}

pub fn set_on_path(_: &Path, is_wanted: bool) -> Result<()> {
    let (home, shell) = (home()?, PathBuf::from(env::var_os("SHELL").unwrap_or_default()));
    let needed = if shell.ends_with("zsh") { ".zshrc" } else { ".profile" };
    for name in START_UP_FILES {
        let path = home.home_dir().join(name);
        let old = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && name == needed => Vec::new(),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
            read => read.cannot("read", &path)?,
        };
        let new = edited(&old, is_wanted);
        if new != old {
            files::rewrite(&path, &new)?;
        }
    }
    Ok(())
}

fn edited(text: &[u8], is_wanted: bool) -> Vec<u8> {
    match (text.windows(PATH_LINE.len()).position(|part| part == PATH_LINE), is_wanted) {
        (None, true) => [text, PATH_LINE].concat(),
        (Some(at), false) => {
            let (before, after) = (&text[..at], &text[at + PATH_LINE.len()..]);
            let would_join = !after.is_empty() && before.last().is_some_and(|last| *last != b'\n');
            [before, if would_join { b"\n" } else { b"" }, after].concat()
        }
        _ => text.to_vec(),
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_start_up_file_comes_back_as_it_was(text: Vec<u8>) {
        let added = edited(&text, true);
        proptest::prop_assert_eq!(&edited(&added, true), &added);
        proptest::prop_assert_eq!(&edited(&added, false), &text);
        let later = edited(&[&added[..], b"later\n"].concat(), false);
        proptest::prop_assert!(later.starts_with(&text) && later.split(|byte| *byte == b'\n').any(|line| line == b"later"));
    }
}
