//! The names that nearly every file above the pure crates needs.

pub use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

pub use itertools::Itertools;
pub use serde::{Deserialize, Serialize};

pub use crate::{Dispatched, Error, ErrorCode, IoContext, Result, error, files, paths};
