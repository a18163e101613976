use serde::{Deserialize, Serialize};

/// A UI framework that Xamine supports. Text and JSON name it as its makers do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Framework {
    Avalonia,
    #[serde(rename = "WPF")]
    Wpf,
}
