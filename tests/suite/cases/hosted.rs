//! Content in child windows: WPF in an HwndHost, Windows Forms, and windows that are neither.

use crate::harness::{Picture, Setup};

crate::list! {
    Everywhere: foreign_content_is_named_as_missing;
    Wpf: wpf_content_belongs_to_its_host, forms_fields, forms_refusals_and_secrets, forms_lists, forms_grid,
        a_painted_control_shows_its_parts, wpf_inside_a_form;
}

fn wpf_content_belongs_to_its_host(setup: Setup) {
    let app = setup.start("hosting");
    app.opening.has("ContentHost #pane e").has("      TextBox #note").lacks("swordfish");
    assert_eq!(app.value("windows --all")["windows"].as_array().unwrap().len(), 1);
    app.ok("act 'fill #note Ada' 'click #send'").has("-> \"sent Ada\"");
    app.ok("select #size Large").has("-> \"size Large\"");
    app.ok("click '#pane #deep'").has("-> \"deep\"");

    let picture = app.picture("");
    assert_eq!(picture.at(338.0, 208.0), Picture::LIME);
    assert_eq!(picture.at(342.0, 208.0), [255; 3]);
    assert!(picture.count(Picture::CYAN) > 10_000);
    assert_eq!(app.picture("#pin").at(5.0, 5.0), Picture::MASK);

    app.ok("screenshot").lacks("not in the picture");
    app.ok("click #far").has("-> \"far\"");
    app.ok("click #libraries").has("-> \"without forms\"");

    app.ok("click #lock").has("ContentHost #pane e… enabled -> disabled");
    app.ok("snapshot").has("#send … disabled");
    app.fails("click #deep --timeout 0", "ELEMENT_DISABLED");
    app.ok("click #hide");
    app.fails("click #send --timeout 0", "NOT_ACTIONABLE").has("hidden");
    assert_eq!(app.picture("").count(Picture::LIME), 0);
    app.ok("click #remove");
    assert_eq!(app.value("windows --all")["windows"].as_array().unwrap().len(), 1);
}

fn foreign_content_is_named_as_missing(setup: Setup) {
    let app = setup.open("traps");
    app.opening.has("HostedWindow #hosted e…(native content, not shown)");
    app.ok("screenshot").has("not in the picture: the native content of HostedWindow #hosted");
    assert_eq!(app.value("screenshot #hosted")["missing"][0]["name"], "hosted");
    app.ok("screenshot #add").lacks("not in the picture");
}

fn forms_fields(setup: Setup) {
    let app = setup.open("forms-fields");
    app.opening.has("Button #send \"Send\"").has("Label \"Terms & more\"").lacks("native content");
    assert!(app.picture("#send").count(Picture::LIME) > 500);
    app.ok("fill #name Zoë").has("-> \"name Zoë\"");
    app.ok("act 'type #name abc' 'press Backspace' 'press x' 'click #send'")
        .has("-> \"sent Zoëab\"");
    app.ok("press Tab --target #name").has("#pin…focused");
    app.ok("press Ctrl+K").has("-> \"shortcut\"");
    app.ok("press Alt+S").has("-> \"sent Zoëab\"");
    app.ok("toggle #urgent").has("-> \"urgent True\"");
    app.ok("press Space").has("-> \"urgent False\"");
    app.ok("invoke #urgent").has("-> \"urgent True\"");
    app.ok("fill #amount 42").has("-> \"amount 42\"");
    app.ok("fill #level 7").has("-> \"level 7\"");
    app.ok("fill #due 2030-12-31").has("-> \"due 12-31\"");
    app.ok("click #link").has("-> \"helped\"");
    app.ok("fill #rich 'one\ntwo'").has("-> \"lines 2\"");
    app.ok("click #send --button right").has("+ ContextMenuStrip");
    app.ok("click text=Recall").has("-> \"recalled\"");
    app.ok("click #far").has("-> \"far\"");
    app.ok("click #add").has("\"0\" -> \"1\"");

    // Windows Forms drops a click on a control that another window covers.
    app.ok("click #cover").has("+ Form \"Cover\"");
    app.ok("click #urgent").has("-> \"urgent False\"");
}

fn forms_refusals_and_secrets(setup: Setup) {
    let app = setup.open("forms-fields");
    app.opening.has("TextBox #pin e… value=\"[REDACTED]\"");
    for line in ["snapshot", "inspect #pin --properties", "tree --depth 99 --properties Text"] {
        app.ok(line).lacks("swordfish");
    }
    app.ok("inspect #name --properties").has("MaxLength = 8");
    assert_eq!(app.picture("#pin").at(5.0, 5.0), Picture::MASK);
    app.ok("fill #pin open-sesame").has("-> \"length 11\"").lacks("open-sesame");

    app.fails("click #off --timeout 0", "ELEMENT_DISABLED");
    app.fails("click #off --force", "OUTCOME_NOT_REACHED").has("disabled");
    app.fails("fill #name 'Far too long'", "OUTCOME_NOT_REACHED").has("holds \"Far too \"");
    app.fails("fill #level 11", "OUTCOME_NOT_REACHED").has("from 0 to 10");
    app.fails("drag #send --to #urgent", "OUTCOME_NOT_REACHED").has("no held button or drag");
    app.fails("fill #code bad", "OUTCOME_NOT_REACHED").has("validation refused");
    app.fails("click #send", "OUTCOME_NOT_REACHED").has("raised no click");
    app.fails("invoke #send", "OUTCOME_NOT_REACHED").has("raised no click");
    assert!(!app.status().starts_with("sent"));
    app.ok("fill #code good");
}

fn forms_lists(setup: Setup) {
    let app = setup.open("forms-lists");
    app.ok("select #choice 'Item 40'").has("-> \"choice Item 40\"").has("value…\"Item 40\"");
    app.ok("fill #free Other").has("-> \"left Other\"");
    app.ok("select #free 'Item 2'").has("-> \"free Item 2\"");
    app.ok("select #list 'Item 49'").has("-> \"list Item 49\"");
    app.ok("scroll #list --to top").has("\"Item 0\"");
    app.ok("select #tabs Two").has("Label \"Second page\"");
    app.ok("select #tree 'Fruit > Pear'").has("-> \"tree Pear\"");
    app.ok("snapshot #files --rows 48..").has("Item 49…1 kB");
    app.ok("select #files 'Item 30'");
    app.ok("click '#files :selected' --count 2").has("-> \"opened Item 30\"");
    app.ok("toggle '#files ListViewItem:nth(2) CheckBox'").has("-> \"file … Checked\"");
    app.ok("toggle '#tree TreeNode[text=Pear] CheckBox'").has("-> \"checked Pear\"");
    app.ok("toggle '#extras ListBoxItem[text=Sugar] CheckBox'").has("-> \"extra 1 Checked\"");
}

fn forms_grid(setup: Setup) {
    let app = setup.open("forms-lists");
    app.opening.lacks("swordfish");
    app.ok("snapshot #grid --rows 0..").has("Item 49").lacks("swordfish");
    app.ok("select #grid 'Item 45'").has("Item 45 | [ ] |…selected");
    app.ok("fill '#grid :selected [column=Product]' Lamp").has("-> \"cell Lamp\"");
    app.ok("toggle '#grid :selected [column=Paid]'").has("-> \"cell True\"");
    app.ok("click text=Product").has("ascending");
    app.ok("audit").lacks("accessibility.name");
}

fn a_painted_control_shows_its_parts(setup: Setup) {
    let app = setup.open("forms-lists");
    app.ok("snapshot #settings").has("AccessibleItem \"Port\" e… value=\"80\"").lacks("swordfish");
    app.ok("click text=Port").has("-> \"setting Port\"");
    app.ok("click '#settings AccessibleItem[text=Password]'")
        .has("setting Password")
        .lacks("swordfish");
    app.ok("tree #settings --depth 9 --properties Text").lacks("swordfish");
}

fn wpf_inside_a_form(setup: Setup) {
    let app = setup.start("element-host");
    app.opening
        .has("Form \"Ledger\" e… 400x300")
        .has("ElementHost #island")
        .has("    TextBox #note");
    let windows = app.value("windows")["windows"].take();
    assert_eq!((windows.as_array().unwrap().len(), windows[0]["main"].as_bool()), (1, Some(true)));
    let picture = app.picture("");
    assert_eq!([picture.at(390.0, 50.0), picture.at(390.0, 290.0)], [Picture::CYAN, Picture::LIME]);

    app.ok("act 'fill #note Ada' 'select #size Large' 'click #save'").has("-> \"saved Ada Large\"");
    app.ok("press Ctrl+E --target #note").has("-> \"saved Ada Large exported\"");
    app.ok("select Menu 'File > Export'").has("-> \"saved Ada Large exported exported\"");
    app.ok("select Menu 'File > About'").has("+ Form \"About\"…modal");
    app.fails("click #save --timeout 0", "NOT_ACTIONABLE").has("behind the modal dialog");
    app.ok("press Enter").has("-> \"about OK\"");
    app.ok("resize 500x320").has("500x320");
    app.ok("window minimize");
    app.fails("click #save --timeout 0", "NOT_ACTIONABLE").has("minimized");
    app.ok("window restore");
    app.ok("drag '#level Thumb' --by 300,0").has("-> \"level ");
}
