//! Records one tour of the sample. The recording must catch each planted fault, and pass each harmless change.

use crate::harness::{Setup, Text, User};

pub const CASES: &[crate::Case] = &[("::soak::mutations", a_recording_catches_faults)];

const MAIN: &str = "MainViewModel.cs";
const EDITOR: &str = "OrderViewModel.cs";
const WINDOW: &str = "MainWindow";
const FORM: &str = "OrderView";

/// A name, and replacements of a text in a file.
type Mutation = (&'static str, &'static [(&'static str, &'static str, &'static str)]);

/// The sample has no sort of its own.
const SORT: Mutation = (
    "a sort",
    &[
        (
            MAIN,
            "private bool CanSave()",
            "[RelayCommand]\nprivate void Sort() => Orders = [.. Orders.OrderByDescending(order => order.Id)];\nprivate bool CanSave()",
        ),
        (
            WINDOW,
            "<Button x:Name=\"save\"",
            "<Button x:Name=\"sort\" Content=\"Sort\" Command=\"{Binding SortCommand}\" /><Button x:Name=\"save\"",
        ),
    ],
);

const FAULTS: &[Mutation] = &[
    (
        "a dead command",
        &[(WINDOW, "Content=\"Save\" Command=\"{Binding SaveCommand}\"", "Content=\"Save\"")],
    ),
    (
        "a wrong sort",
        &[(
            MAIN,
            "OrderByDescending(order => order.Id)",
            "OrderByDescending(order => order.Total)",
        )],
    ),
    (
        "a sort that does nothing",
        &[(MAIN, "Orders.OrderByDescending(order => order.Id)", "Orders")],
    ),
    (
        "a filter that does nothing",
        &[(MAIN, "_all.Where(Matches)", "_all.Where(order => Matches(order) || true)")],
    ),
    (
        "a filter that minds the case",
        &[(MAIN, "StringComparison.OrdinalIgnoreCase", "StringComparison.Ordinal")],
    ),
    (
        "a swallowed exception",
        &[(
            MAIN,
            "var (saved, edited) =",
            "try { _ = _all[-1]; } catch (ArgumentException) { return; }\nvar (saved, edited) =",
        )],
    ),
    (
        "a broken binding that shows",
        &[(FORM, "x:Name=\"heading\"", "x:Name=\"heading\" DataContext=\"{x:Null}\"")],
    ),
    (
        "a broken binding that does not show",
        &[(FORM, "x:Name=\"total\"", "x:Name=\"total\" Tag=\"{LATE Nothing}\"")],
    ),
    ("a one-way field", &[(FORM, "{Binding Customer}", "{Binding Customer, Mode=OneWay}")]),
    ("a list that keeps the old row", &[(MAIN, "Orders[Orders.IndexOf(saved)] = edited;", "")]),
    ("a wrong message", &[(MAIN, "Saved order {edited.Id}", "Saved order {edited.Id + 1}")]),
    ("a wrong total", &[("Order.cs", "Price * Quantity", "Price + Quantity")]),
    (
        "a save that drops the quantity",
        &[(EDITOR, "? quantity : 0", "? saved.Quantity : quantity")],
    ),
    ("a lost validation rule", &[(EDITOR, "[1-9][0-9]{0,2}", "[0-9]{1,3}")]),
    (
        "a command that is never enabled",
        &[(MAIN, "SaveCommand.NotifyCanExecuteChanged()", "Editor?.ToString()")],
    ),
    (
        "a delete of the wrong row",
        &[(MAIN, "Orders.RemoveAt(index);", "Orders.RemoveAt(index + 1);")],
    ),
    (
        "a delete that does not ask",
        &[(
            MAIN,
            "await _confirm($\"Delete order {order.Id}?\")",
            "await Task.FromResult(_confirm is not null)",
        )],
    ),
];

const HARMLESS: &[Mutation] = &[
    // A delete selects the next row, so that row moves with the one that the tour deletes.
    (
        "reordered rows",
        &[(
            MAIN,
            "[.. Order.Examples(10_000)]",
            "[.. Order.Examples(10_000).OrderBy(order => order.Id switch { 1002 => 1006, 1003 => 1007, 1006 => 1002, 1007 => 1003, var id => id })]",
        )],
    ),
    (
        "a wrapping panel",
        &[
            (WINDOW, "<ListBox x:Name", "<Grid><ListBox x:Name"),
            (WINDOW, "</ListBox>", "</ListBox></Grid>"),
        ],
    ),
    (
        "a new sibling",
        &[(
            WINDOW,
            "<Button x:Name=\"delete\"",
            "<Button Content=\"?\" /><Button x:Name=\"delete\"",
        )],
    ),
    (
        "a new label",
        &[(
            FORM,
            "<TextBox x:Name=\"quantity\"",
            "<TextBlock Text=\"From 1 to 999\" /><TextBox x:Name=\"quantity\"",
        )],
    ),
    ("another title size", &[(WINDOW, "FontSize=\"26\"", "FontSize=\"25\"")]),
];

fn a_recording_catches_faults(setup: Setup) {
    let (user, is_wpf) = (User::new(), setup.flavor.is_wpf());
    let project = if is_wpf { "Orders.Wpf" } else { "Orders.Avalonia" };
    user.copy_sample(project);
    // It returns each file as it was, in the order in which to restore them.
    let apply = |(_, edits): &Mutation| {
        let mut originals = Vec::new();
        for (file, old, new) in *edits {
            let path = match (file.ends_with(".cs"), is_wpf) {
                (true, _) => format!("samples/Orders.ViewModels/{file}"),
                (_, true) => format!("samples/{project}/Views/{file}.xaml"),
                _ => format!("samples/{project}/Views/{file}.axaml"),
            };
            originals.insert(0, (path.clone(), user.read(&path).0));
            user.edit(
                &path,
                old,
                &new.replace("LATE", if is_wpf { "Binding" } else { "ReflectionBinding" }),
            );
        }
        originals
    };
    apply(&SORT);
    user.ok(&format!("launch samples/{project} --timeout 300"));
    record_tour(&user);
    let unchanged: &[Mutation] = &[("no change", &[])];
    let mut wrong = Vec::new();
    for (mutations, must_pass) in [(unchanged, true), (FAULTS, false), (HARMLESS, true)] {
        for mutation in mutations {
            let originals = apply(mutation);
            let run = user.run("run tour.json");
            let text = Text::of(&run);
            let reason = text.lines().find(|line| line.starts_with("FAILED")).unwrap_or("passed");
            println!("{:<40}{}", mutation.0, reason.chars().take(150).collect::<String>());
            // A fault that does not compile would be caught by anything.
            if run.status.success() != must_pass || text.contains("BUILD_FAILED") {
                wrong.push(format!("{}:\n{}", mutation.0, text.0));
            }
            originals.into_iter().for_each(|(path, text)| user.write(&path, text));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// It acts by ref where the element has no name, as an agent does.
fn record_tour(user: &User) {
    let by_ref = |verb: &str, selector: &str| {
        user.ok(&format!("wait '{selector}'"));
        user.ok(&format!("{verb} {}", user.ref_of(selector)));
    };
    by_ref("click", "#orders ListBoxItem[text=1002]");
    for line in [
        "fill #quantity 0",
        "fill #quantity 3",
        "fill #customer Quay",
        "toggle #express",
        "click #save",
        "click #delete",
    ] {
        user.ok(line);
    }
    by_ref("click", "text=Yes");
    user.ok("fill #search lamp");
    user.ok("click #sort");
    print!("{}", user.ok("record --out tour.json").0);
    user.ok("close");
}
