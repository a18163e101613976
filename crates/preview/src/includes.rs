//! Which XAML files a file includes.

use percent_encoding::percent_decode_str;
use xamine_base::prelude::*;

use crate::{
    documents::Documents,
    sources::{ResourceAddress, Sources},
};

pub struct Include {
    pub file: PathBuf,
    /// The address as it is written.
    pub source: String,
    pub is_merged: bool,
}

/// Lists the includes whose files are among the sources.
pub fn includes(documents: &Documents, loaded_file: &Path) -> Vec<Include> {
    let includes = documents.loaded[loaded_file].facts.includes.iter();
    includes
        .filter_map(|include| {
            let file = resolve(&documents.sources, loaded_file, &include.source)?;
            Some(Include { file, source: include.source.clone(), is_merged: include.is_merged })
        })
        .collect()
}

/// Returns the file that an include's `Source` names.
fn resolve(sources: &Sources, includer: &Path, source: &str) -> Option<PathBuf> {
    let source = percent_decode_str(source).decode_utf8_lossy();
    let source = source.trim_start_matches("pack://application:,,,");
    let address = if let Some((assembly, path)) = source.split_once(";component/") {
        let assembly = assembly.trim_start_matches('/').split(';').next()?;
        ResourceAddress { assembly: assembly.to_owned(), path: path.to_owned() }
    } else if let Some(absolute) = source.strip_prefix("avares://") {
        let (assembly, path) = absolute.split_once('/')?;
        ResourceAddress { assembly: assembly.to_owned(), path: path.to_owned() }
    } else if let Some(path) = source.strip_prefix('/') {
        ResourceAddress { path: path.to_owned(), ..sources.address_of(includer)? }
    } else {
        sources.address_of(&paths::resolve(includer.parent()?, source))?
    };
    sources.file_at(&address)
}
