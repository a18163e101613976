//! Writes the probe's C# wire types from those of `xamine-protocol`.

mod csharp;
mod schema;

use std::{collections::BTreeMap, fs, path::PathBuf};

use anyhow::Result;

pub fn run() -> Result<()> {
    let files = generate()?;
    let folder = folder();
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    for (name, source) in &files {
        fs::write(folder.join(name), source)?;
    }
    println!("wrote {} files to {}", files.len(), folder.display());
    Ok(())
}

fn folder() -> PathBuf {
    crate::root().join("probe/Xamine.Probe/Wire")
}

fn generate() -> Result<BTreeMap<String, String>> {
    let definitions = schema::wire_definitions()?;
    let mut files = csharp::files(&definitions)?;
    files.insert("Protocol.g.cs".into(), csharp::constants());
    Ok(files)
}

#[test]
fn the_committed_wire_is_up_to_date() {
    let committed: BTreeMap<_, _> = fs::read_dir(folder())
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .map(|path| {
            (
                path.file_name().unwrap().to_str().unwrap().to_owned(),
                fs::read_to_string(&path).unwrap(),
            )
        })
        .collect();
    assert!(committed == generate().unwrap(), "the C# wire has drifted: run `cargo xtask codegen`");
}
