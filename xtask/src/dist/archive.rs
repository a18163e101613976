//! One platform's binary with its scripts: a zip for Windows, and otherwise a tarball.

use std::{fs, io::Write, path::Path};

use anyhow::Result;
use flate2::{Compression, write::GzEncoder};
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{Artifact, Binary, VERSION};

pub fn pack(binary: &Binary, out: &Path) -> Result<Artifact> {
    let folder = format!("xamine-{VERSION}-{}", binary.runtime);
    let (script, extension) =
        if binary.is_for_windows() { ("cmd", "zip") } else { ("sh", "tar.gz") };
    let scripts = ["install", "uninstall"].map(|name| format!("{name}.{script}"));
    let scripts = scripts.map(|name| (crate::root().join("packaging").join(&name), name, 0o755));
    let texts = ["README.md", "LICENSE", "SECURITY.md"]
        .map(|name| (crate::root().join(name), name.to_owned(), 0o644));
    let files = [(binary.path.clone(), binary.file_name().to_owned(), 0o755)]
        .into_iter()
        .chain(scripts)
        .chain(texts);

    let name = format!("{folder}.{extension}");
    let file = fs::File::create(out.join(&name))?;
    if binary.is_for_windows() {
        let mut zip = ZipWriter::new(file);
        for (source, name, _) in files {
            zip.start_file(format!("{folder}/{name}"), SimpleFileOptions::default())?;
            zip.write_all(&fs::read(source)?)?;
        }
        zip.finish()?;
    } else {
        let mut tar = tar::Builder::new(GzEncoder::new(file, Compression::default()));
        for (source, name, mode) in files {
            let (bytes, mut header) = (fs::read(&source)?, tar::Header::new_ustar());
            header.set_metadata_in_mode(&source.metadata()?, tar::HeaderMode::Deterministic);
            header.set_mode(mode);
            tar.append_data(&mut header, format!("{folder}/{name}"), &bytes[..])?;
        }
        tar.into_inner()?.finish()?;
    }
    Ok(Artifact { name, kind: "archive", runtime: Some(binary.runtime.clone()) })
}
