//! What Avalonia 11.2 lacks, and what takes its place. `matrix.rs` lists the other cases that run on it.

use crate::harness::{Picture, Setup, Sketches, Text};

crate::list! {
    OldestAvalonia: replies_name_the_file_and_say_why_no_line, edits_are_previewed;
    Avalonia: own_themes_are_told_from_stock_ones;
}

const NOTE: &str = "no line numbers: Avalonia 11.2.0 records none; update it to 11.3.12 or newer";

#[track_caller]
fn has_the_note_once(reply: &Text) {
    assert_eq!(reply.matches(NOTE).count(), 1, "{}", reply.0);
    reply.lacks("xaml:0");
}

fn replies_name_the_file_and_say_why_no_line(setup: Setup) {
    let app = setup.open_mutable("faults");
    has_the_note_once(app.ok("problems").has("TextBlock #typo e…within …Faults.axaml"));
    has_the_note_once(app.ok("inspect #typo").has("source: within …Faults.axaml"));
    has_the_note_once(app.ok("find Button").has("#quit…within …Faults.axaml"));
    has_the_note_once(app.ok("why #typo").has("no text  within …Faults.axaml"));
    assert_eq!(app.value("inspect #typo")["sourceNote"], NOTE);
    app.ok("problems #quit").has("no problems").lacks(NOTE);
    app.ok("set #typo Width 50");
    Text::of(&app.run("changes")).has("Avalonia records lines only from 11.3.12");
    drop(app);

    let app = setup.open_mutable("riddles");
    has_the_note_once(
        app.ok("why #overridden Background")
            .has("wins   local  within …Riddles.axaml")
            .has("loses  Style …within …Riddles.axaml  {DynamicResource Accent} = #FF0066FF"),
    );
    drop(app);

    let app = setup.open_mutable("flaws");
    has_the_note_once(app.ok("audit --out found.sarif").has("#tiny e…within …Flaws.axaml"));
    app.read("found.sarif").has("\"uri\": \"tests/apps/Awkward.Avalonia/Pages/Flaws.axaml\"");
}

fn own_themes_are_told_from_stock_ones(setup: Setup) {
    let app = setup.open("templated");
    let problems = app.ok("problems --all");
    problems.has("TextBlock #part").has("TextBlock #first").has("TextBlock #second");
    assert_eq!(problems.matches(" binding.").count(), 3, "{}", problems.0);
    let is_stock =
        |name| app.value(&format!("inspect {name} --styles"))["styles"][0]["isStock"] == true;
    assert_eq!([is_stock("#own"), is_stock("#stock")], [false, true]);
}

fn edits_are_previewed(setup: Setup) {
    let user = Sketches::shared(setup);
    let (card, _) = user.render("Card", "");
    assert_eq!((card.size, card.count(Picture::LIME)), ((320, 240), 38 * 18));
    user.ok("click #add").has("\"made\" -> \"added\"");
    has_the_note_once(user.ok("inspect #add").has("source: within app…Card.axaml"));

    let trial = user.file("Trial");
    user.write(&trial, user.view("", "<Button x:Name='tiny' Width='5' Height='5' />"));
    has_the_note_once(user.ok(&format!("preview {trial}")).has("#tiny e…within app…Trial.axaml"));

    std::fs::remove_file(user.path(&trial)).unwrap();

    // The compiler knows a document by its number alone, and this mistake is not in the first one.
    user.edit("app/Styles.axaml", "Property=", "Proprety=");
    let failure =
        user.fails(&format!("preview {} --timeout 60", user.file("Card")), "PREVIEW_FAILED");
    user.edit("app/Styles.axaml", "Proprety=", "Property=");
    failure.has("app…Styles.axaml:").lacks("runtimexaml");
}
