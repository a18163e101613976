//! The members that a build generates for a view: a field for each name, and `InitializeComponent`.

use xamine_base::prelude::*;
use xamine_deltas::{CodeFile, GENERATED_FOLDER};
use xamine_driver::App;
use xamine_preview::{Dialect, dialect_of};
use xamine_protocol::XamlName;
use xamine_xaml::diff::{NamedElement, Schema, named_elements, root_type};

use crate::{
    Reason,
    code_texts::{CodeTexts, is_identifier, is_qualified_name, short_name},
    running::RunningSources,
    verdict::Stop,
    xaml_files::{XamlFiles, text_of},
};

/// Writes, for each view that differs from the build, the members that its code needs and the build lacks.
pub(crate) fn view_members(
    app: &mut App,
    files: &XamlFiles,
    running: &RunningSources,
    code: &CodeTexts,
) -> Result<Vec<CodeFile>, Stop> {
    let mut generated = Vec::new();
    let dialect = dialect_of(files.framework);
    let names_handlers = dialect.generated_code_names_handlers();
    for file in files.documents.edited.iter().filter(|file| !running.was_unknown(file)) {
        let (Some(class), Some(project)) =
            (files.class(file), files.documents.sources.project_of(file))
        else {
            continue;
        };
        let (built, text) = (text_of(running.as_built(file)?), files.text(file));
        let known = named_elements(built.as_deref().unwrap_or_default());
        let mut names = named_elements(text);
        let is_gone_or_retyped = |field: &&NamedElement| {
            !names.iter().any(|own| own.name == field.name && own.type_name == field.type_name)
        };
        if let Some(field) = known
            .iter()
            .filter(is_gone_or_retyped)
            .find(|field| code.class_has_word(class, &field.name))
        {
            return Err(Reason::in_file(
                file,
                format!("code uses {}, which is gone or has another type", field.name),
            )
            .into());
        }
        names.retain(|own| {
            known.iter().all(|other| other.name != own.name)
                && is_identifier(&own.name)
                && code.class_has_word(class, &own.name)
        });
        if names.is_empty() && built.is_some() && !names_handlers {
            continue;
        }
        let schema = files.schema(app, file, &[text, built.as_deref().unwrap_or_default()])?;
        let mut lost_handlers =
            schema.handlers_in(built.as_deref().filter(|_| names_handlers).unwrap_or_default());
        let handlers = schema.handlers_in(text);
        lost_handlers.retain(|own| {
            is_identifier(own) && !handlers.contains(own) && !code.class_has_word(class, own)
        });
        if names.is_empty() && lost_handlers.is_empty() && built.is_some() {
            continue;
        }
        if built.is_none() && code.class_has_word(class, "AvaloniaXamlLoader") {
            return Err(
                Reason::in_file(file, "a new view loads itself with AvaloniaXamlLoader").into()
            );
        }
        let view = View {
            dialect,
            class,
            base: root_type(text).filter(|_| built.is_none()),
            names,
            lost_handlers,
        };
        let source = view.source(&schema).ok_or_else(|| {
            Reason::in_file(file, "only a build can make the members of this view")
        })?;
        let path = project.with_file_name(GENERATED_FOLDER).join(format!("{class}.g.cs"));
        generated.push(CodeFile { path, built: None, current: Some(source.into_bytes()) });
    }
    Ok(generated)
}

pub(crate) fn is_generated(file: &Path) -> bool {
    file.parent().is_some_and(|folder| folder.ends_with(GENERATED_FOLDER))
}

/// A source generator's file has a long path in the session's folder, which tells the user nothing.
pub(crate) fn is_users(file: &Path, app: &App) -> bool {
    !is_generated(file) && !file.starts_with(&app.session().folder)
}

struct View<'v> {
    dialect: &'static dyn Dialect,
    class: &'v str,
    /// Only a view that is not in the build has one.
    base: Option<XamlName>,
    names: Vec<NamedElement>,
    /// The methods that have gone, and that WPF's generated code still names.
    lost_handlers: Vec<String>,
}

impl View<'_> {
    /// Returns `None` if a type is unknown, or a name is not one that C# could have.
    fn source(&self, schema: &Schema) -> Option<String> {
        let class = Some(self.class).filter(|class| is_qualified_name(class))?;
        let (mut base, mut members) = (String::new(), String::new());
        if let Some(name) = self.base.as_ref() {
            // A WPF view may leave its base class to the generated part.
            base = format!(" : {}", type_name(name, schema)?);
            let fill = "((global::System.Action<object, string>)global::System.AppContext.GetData(\"Xamine.Reload.Fill\"))";
            members = format!("public void InitializeComponent() => {fill}(this, \"{class}\");\n");
        }
        for NamedElement { name, type_name: own, .. } in &self.names {
            let own = type_name(own, schema)?;
            let found = self.dialect.code_to_find(name);
            members += &format!("internal {own} @{name} => ({own}){found};\n");
        }
        for name in &self.lost_handlers {
            members +=
                &format!("private void @{name}(object sender, global::System.EventArgs e) {{ }}\n");
        }
        let declaration = format!("partial class {}{base}\n{{\n{members}}}\n", short_name(class));
        let body = match class.rsplit_once('.') {
            Some((namespace, _)) => format!("namespace {namespace}\n{{\n{declaration}}}\n"),
            None => declaration,
        };
        Some(format!("// <auto-generated/>\n#pragma warning disable\n{body}"))
    }
}

/// The app does not know a class that comes with the same edit, and then its namespace is in the markup.
fn type_name(name: &XamlName, schema: &Schema) -> Option<String> {
    let written = || {
        let namespace = ["clr-namespace:", "using:"]
            .iter()
            .find_map(|start| name.xml_namespace.strip_prefix(start))?;
        Some(format!("{}.{}", namespace.split(';').next()?, name.name))
    };
    let full_name =
        schema.type_fact(name).full_name.or_else(written).filter(|own| is_qualified_name(own))?;
    Some(format!("global::{full_name}"))
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn no_text_from_the_markup_becomes_code(class in "[A-Z]{1,3}[.\"{; ]?[a-z]{0,3}", namespace in "[A-Z]{1,3}[.\"{) ]?[a-z]{0,3}") {
        let base = XamlName { xml_namespace: format!("using:{namespace}"), name: "Base".into() };
        let view = View { dialect: dialect_of(xamine_protocol::Framework::Wpf), class: &class, base: Some(base), names: Vec::new(), lost_handlers: Vec::new() };
        let is_plain = |text: &str| !text.contains(['"', '{', ';', ')', ' ']) && !text.ends_with('.');
        proptest::prop_assert_eq!(view.source(&Schema::default()).is_some(), is_plain(&class) && is_plain(&namespace));
    }
}
