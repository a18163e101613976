//! Every command, defined once. Handlers return typed values, and never print or exit.

mod act;
mod app;
mod camera;
mod capabilities;
mod clean;
mod command;
mod completions;
mod context;
mod doctor;
mod experiment;
pub mod help;
mod init;
mod invocation;
mod location;
mod look;
mod output;
mod paging;
pub mod parameters;
mod preview;
mod problem;
mod reply;
mod rules;
pub mod schemas;
mod sessions;
pub mod table;
mod target;
mod test;
mod visual;

pub use command::{Definition, Effect, Group};
pub use context::{Context, Host, Options};
pub use invocation::{Invocation, Parsed};
pub use reply::Reply;
pub use test::run::Steps;

use command::define;

pub static COMMANDS: &[Definition] = &[
    define::<sessions::launch::Launch>(),
    define::<sessions::attach::Attach>(),
    define::<sessions::restart::Restart>(),
    define::<sessions::apps::Apps>(),
    define::<sessions::windows::Windows>(),
    define::<sessions::logs::Logs>(),
    define::<sessions::close::Close>(),
    define::<look::snapshot::Snapshot>(),
    define::<look::tree::Tree>(),
    define::<look::find::Find>(),
    define::<look::inspect::Inspect>(),
    define::<look::why::Why>(),
    define::<look::screenshot::Screenshot>(),
    define::<look::problems::Problems>(),
    define::<look::audit::Audit>(),
    define::<act::click::Click>(),
    define::<act::fill::Fill>(),
    define::<act::type_text::Type>(),
    define::<act::press::Press>(),
    define::<act::select::Select>(),
    define::<act::toggle::Toggle>(),
    define::<act::expand::Expand>(),
    define::<act::expand::Collapse>(),
    define::<act::invoke::Invoke>(),
    define::<act::focus::Focus>(),
    define::<act::hover::Hover>(),
    define::<act::pointer::Pointer>(),
    define::<act::scroll::Scroll>(),
    define::<act::drag::Drag>(),
    define::<act::drag::Swipe>(),
    define::<act::hold::Hold>(),
    define::<act::resize::Resize>(),
    define::<act::custom::Action>(),
    define::<act::picker::Picker>(),
    define::<act::wait::Wait>(),
    define::<act::batch::Act>(),
    define::<experiment::set::Set>(),
    define::<experiment::reset::Reset>(),
    define::<experiment::changes::Changes>(),
    define::<experiment::states::States>(),
    define::<experiment::frames::Frames>(),
    define::<preview::command::Preview>(),
    define::<test::run::Run>(),
    define::<test::record::Record>(),
    define::<visual::diff::Diff>(),
    define::<visual::region::Region>(),
    define::<visual::baseline::Baseline>(),
    define::<visual::runs::Runs>(),
    define::<init::Init>(),
    define::<doctor::Doctor>(),
    define::<capabilities::Capabilities>(),
    define::<clean::Clean>(),
    define::<completions::Completions>(),
];

pub fn definition(name: &str) -> Option<&'static Definition> {
    COMMANDS.iter().find(|definition| definition.name == name)
}
