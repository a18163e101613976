//! Content in child windows: WPF in an HwndHost, Windows Forms, and windows that are neither.

use crate::harness::{Picture, Setup};

crate::list! {
    Wpf: wpf_content_belongs_to_its_host;
}

fn wpf_content_belongs_to_its_host(setup: Setup) {
    let app = setup.open("hosting");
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

    app.ok("click #lock").has("#send e… disabled");
    app.fails("click #deep --timeout 0", "ELEMENT_DISABLED");
    app.ok("click #hide");
    app.fails("click #send --timeout 0", "NOT_ACTIONABLE").has("hidden");
    assert_eq!(app.picture("").count(Picture::LIME), 0);
    app.ok("click #remove");
    assert_eq!(app.value("windows --all")["windows"].as_array().unwrap().len(), 1);
}
