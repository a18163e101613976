//! Applies the mutation presets of a baseline with the `set` command.

use xamine_driver::notation::MutationKind;
use xamine_session::Session;
use xamine_visual::{Manifest, Preset, PresetOperation, SnapshotRenderer};

use crate::{Options, experiment::set::Set, prelude::*, preview::render_options};

pub(super) fn snapshot_renderer<'a>(
    cx: &'a Context,
    manifest: &'a Manifest,
) -> Result<SnapshotRenderer<'a>> {
    let options = render_options(cx)?;
    let timeout = Some(options.connect.timeout.as_secs_f64());
    let apply = move |session: &Session, preset: &Preset| {
        let mut cx = cx.clone();
        cx.options = Options { session: Some(session.name.clone()), timeout, ..Default::default() };
        for operation in &preset.operations {
            if let Some(selector) = operation.selector.as_ref().or(preset.selector.as_ref()) {
                cx.call(set_command(selector, operation)?)?;
            }
        }
        Ok(())
    };
    Ok(SnapshotRenderer::new(options, manifest, Box::new(apply)))
}

fn set_command(selector: &str, operation: &PresetOperation) -> Result<Set> {
    let PresetOperation { kind, class_name, resource_key, property_name, value, .. } =
        operation.clone();
    let lacks = |keys: &str| {
        error!(InvalidArgument, "an operation has no {keys}").hint("add it to the preset")
    };
    let name = class_name.map(|class| format!(".{class}")).or(resource_key).or(property_name);
    let name = name.ok_or_else(|| lacks("propertyName, className or resourceKey"))?;
    let kind = kind.unwrap_or(MutationKind::SetProperty);
    if kind.needs_value() && value.is_none() {
        return Err(lacks("value"));
    }
    Ok(Set::of_mutation(kind, selector.parse()?, name, value))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(operation: &str) -> Result<Set> {
        set_command("#a", &serde_json::from_str(operation).unwrap())
    }

    #[test]
    fn each_kind_of_operation_becomes_a_set() {
        for (operation, expected) in [
            (
                r#"{"propertyName":"Text","value":"--remove"}"#,
                ("Text", Some("--remove"), false, false),
            ),
            (r#"{"kind":"add_class","className":"big"}"#, (".big", Some("on"), false, false)),
            (
                r#"{"kind":"set_resource","resourceKey":"Ink","value":"Red"}"#,
                ("Ink", Some("Red"), true, false),
            ),
            (
                r#"{"kind":"remove_resource","resourceKey":"Ink","value":"Red"}"#,
                ("Ink", None, true, true),
            ),
        ] {
            let set = set(operation).unwrap();
            assert_eq!((&*set.property, set.value.as_deref(), set.resource, set.remove), expected);
        }
    }

    #[test]
    fn a_resource_without_a_value_is_not_removed() {
        let error = set(r#"{"kind":"set_resource","resourceKey":"Ink"}"#).unwrap_err();
        assert_eq!(error.message, "an operation has no value");
    }
}
