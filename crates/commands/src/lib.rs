//! Commands, each defined once. A handler takes typed arguments, returns a typed result, and never prints or exits.

pub mod act;
pub mod capabilities;
pub mod clean;
mod command;
pub mod completions;
pub mod doctor;
pub mod experiment;
pub mod help;
pub mod init;
pub mod look;
mod options;

pub mod paging;
pub mod parameters;
pub mod parse;
mod prelude;
pub mod preview;
pub mod printing;
mod reply;
pub mod schemas;
pub mod sessions;
pub mod shard;
pub mod visual;

pub use command::{
    Command, Effect, Group, PathArgument, PathRole,
    context::Context,
    invocation::Invocation,
    registry::{Definition, Registry},
};
pub use options::Options;
pub use parse::Parsed;
pub use reply::{Reply, Report};

/// Every command but those of the Test group.
pub const COMMANDS: &[Definition] = &[
    Definition::of::<sessions::launch::Launch>(),
    Definition::of::<sessions::attach::Attach>(),
    Definition::of::<sessions::reload::Reload>(),
    Definition::of::<sessions::restart::Restart>(),
    Definition::of::<sessions::apps::Apps>(),
    Definition::of::<sessions::windows::Windows>(),
    Definition::of::<sessions::logs::Logs>(),
    Definition::of::<sessions::view::View>(),
    Definition::of::<sessions::picked::Picked>(),
    Definition::of::<sessions::close::Close>(),
    Definition::of::<look::snapshot::Snapshot>(),
    Definition::of::<look::tree::Tree>(),
    Definition::of::<look::find::Find>(),
    Definition::of::<look::inspect::Inspect>(),
    Definition::of::<look::why::Why>(),
    Definition::of::<look::screenshot::Screenshot>(),
    Definition::of::<look::problems::Problems>(),
    Definition::of::<look::audit::Audit>(),
    Definition::of::<look::stack::Stack>(),
    Definition::of::<look::profile::Profile>(),
    Definition::of::<look::leaks::Leaks>(),
    Definition::of::<act::click::Click>(),
    Definition::of::<act::fill::Fill>(),
    Definition::of::<act::type_text::Type>(),
    Definition::of::<act::press::Press>(),
    Definition::of::<act::select::Select>(),
    Definition::of::<act::toggle::Toggle>(),
    Definition::of::<act::expand::Expand>(),
    Definition::of::<act::expand::Collapse>(),
    Definition::of::<act::invoke::Invoke>(),
    Definition::of::<act::focus::Focus>(),
    Definition::of::<act::hover::Hover>(),
    Definition::of::<act::pointer::Pointer>(),
    Definition::of::<act::scroll::Scroll>(),
    Definition::of::<act::drag::Drag>(),
    Definition::of::<act::drag::Swipe>(),
    Definition::of::<act::hold::Hold>(),
    Definition::of::<act::resize::Resize>(),
    Definition::of::<act::window::Window>(),
    Definition::of::<act::clipboard::Clipboard>(),
    Definition::of::<act::custom::Action>(),
    Definition::of::<act::picker::Picker>(),
    Definition::of::<act::wait::Wait>(),
    Definition::of::<act::batch::Act>(),
    Definition::of::<experiment::set::Set>(),
    Definition::of::<experiment::reset::Reset>(),
    Definition::of::<experiment::changes::Changes>(),
    Definition::of::<experiment::states::States>(),
    Definition::of::<experiment::frames::Frames>(),
    Definition::of::<preview::Preview>(),
    Definition::of::<init::Init>(),
    Definition::of::<doctor::Doctor>(),
    Definition::of::<capabilities::Capabilities>(),
    Definition::of::<clean::Clean>(),
    Definition::of::<completions::Completions>(),
];
