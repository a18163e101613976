//! What every set of MCP tools is made of.

pub mod arguments;
pub mod schema;
