//! Marks the folders that Xamine may delete. The user may have pointed it at a folder with files of their own.

mod unmarked;

use std::fs;

use xamine_base::prelude::*;

use crate::os;

const MARK_FILE: &str = ".xamine-owned";

/// Makes a private folder and marks it. A folder that holds someone else's files is refused.
pub fn create(folder: &Path) -> Result<()> {
    if has_mark(folder) {
        return Ok(());
    }
    os::create_private_folders(folder)?;
    // The mark is a folder's first file, so this order holds while another process is making it.
    let is_empty = fs::read_dir(folder).cannot("read", folder)?.next().is_none();
    if !is_empty && !has_mark(folder) && !unmarked::is_own(folder) {
        return Err(error!(IoError, "{} holds files that Xamine did not make", folder.display())
            .reason("notOwned")
            .hint("move it away, or point XAMINE_CACHE_DIR and XAMINE_SESSION_DIR at folders of Xamine's own"));
    }
    fs::write(folder.join(MARK_FILE), "").cannot("write to", folder)
}

/// Whether Xamine may delete the folder. One that an earlier release made counts if its contents prove that.
pub fn is_marked(folder: &Path) -> bool {
    !folder.is_symlink() && (has_mark(folder) || unmarked::is_own(folder))
}

/// Lists a folder's entries, without the mark.
pub fn contents(folder: &Path) -> Vec<PathBuf> {
    let mut entries = files::entries(folder);
    entries.retain(|entry| !entry.ends_with(MARK_FILE));
    entries
}

/// Deletes a marked folder. The mark goes last, so that a folder which is left half deleted is still known.
pub fn remove(folder: &Path) -> Result<()> {
    create(folder)?;
    for entry in contents(folder) {
        // Neither call follows a link.
        fs::remove_file(&entry).or_else(|_| fs::remove_dir_all(&entry)).cannot("remove", &entry)?;
    }
    fs::remove_dir_all(folder).cannot("remove", folder)
}

fn has_mark(folder: &Path) -> bool {
    folder.join(MARK_FILE).is_file()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_new_or_empty_folder_is_marked() {
        let root = tempfile::tempdir().unwrap();
        let (new, theirs) = (root.path().join("a/new"), root.path().join("theirs"));
        create(&new).unwrap();
        files::save(&new.join("bin/file"), "").unwrap();
        create(&new).unwrap();
        assert!(is_marked(&new) && !is_marked(&root.path().join("a")));
        remove(&new).unwrap();
        assert!(!new.exists());

        files::save(&theirs.join("notes.txt"), "").unwrap();
        assert!(create(&theirs).unwrap_err().has_reason("notOwned"));
        assert!(remove(&theirs).is_err() && !is_marked(&theirs));
        assert_eq!(files::entries(&theirs), [theirs.join("notes.txt")]);
    }
}
