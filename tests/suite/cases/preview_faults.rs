//! Previews of views whose own code throws, or ends the host.

use crate::harness::{Picture, Setup, Sketches, Text};

crate::list! {
    Frameworks: code_that_throws, parts_that_throw, a_host_that_dies;
}

/// Renders a view while the sketches fail at `point`, and returns the reply.
fn with_fault(user: &Sketches, point: &str, name: &str) -> (Picture, Text) {
    user.write("fault.txt", point);
    let reply = user.ok(&format!("preview {} --out shot.png", user.file(name)));
    user.write("fault.txt", "");
    (Picture::open(&user.path("shot.png")), reply)
}

fn code_that_throws(setup: Setup) {
    let user = Sketches::shared(setup);
    for point in ["base", "field", "before", "after", "attached", "loaded", "async"] {
        let (picture, reply) = with_fault(&user, point, "Fragile");
        reply
            .has("error exception  Fragile…Fault.cs:")
            .has(&format!("InvalidOperationException: It fails at {point}. The preview shows"));
        assert_eq!(
            (picture.count(Picture::LIME), user.shown("#message").as_str()),
            (300, "from XAML"),
            "{point}"
        );
        assert_eq!(user.shown("#save"), "Save");
    }
    with_fault(&user, "", "Fragile").1.lacks("exception");
    user.ok("click #save").has("\"from code\" -> \"saved\"");

    let (picture, reply) = with_fault(&user, "", "Doomed");
    reply.has("error exception  Doomed…Doomed.…xaml.cs:7").has("The class cannot be used");
    assert_eq!(picture.count(Picture::CYAN), 200);
    user.fails(
        &format!("baseline create doomed.json --view {}", user.file("Doomed")),
        "PREVIEW_FAILED",
    )
    .has("The class cannot be used");
}

fn parts_that_throw(setup: Setup) {
    let user = Sketches::shared(setup);
    for point in ["before", "loaded"] {
        let (picture, reply) = with_fault(&user, point, "Holder");
        reply.has("error exception  Fragile").has("warning preview.code_skipped  Holder");
        assert_eq!(reply.matches("error ").count(), 1, "{}", reply.0);
        // The second part may begin between two rows of pixels.
        assert!((570..=600).contains(&picture.count(Picture::LIME)));
    }
    let body = "<StackPanel><StackPanel.DataContext><local:Release /></StackPanel.DataContext>
        <local:Doomed /><local:Trap Height='5' /><local:Badge /></StackPanel>";
    user.write(&user.file("Trial"), user.view("", body));
    let (picture, reply) = with_fault(&user, "data", "Trial");
    reply
        .has("error exception  Release")
        .has("error exception  Doomed")
        .has("error exception  Trap…Trap.cs:");
    assert_eq!([Picture::CYAN, Picture::LIME].map(|color| picture.count(color)), [200, 38 * 18]);
    with_fault(&user, "", "Holder").1.lacks("exception").lacks("code_skipped");
}

fn a_host_that_dies(setup: Setup) {
    let user = Sketches::shared(setup);
    let dies = |fault: &str| {
        user.write("fault.txt", fault);
        let reply =
            user.fails(&format!("preview {} --timeout 60", user.file("Fragile")), "PREVIEW_FAILED");
        user.write("fault.txt", "");
        reply
    };
    dies("after thread")
        .has("host: …InvalidOperationException: It fails on a thread.")
        .has("at Sketches.Fault…Fault.cs:line");
    dies("after exit").has("host: it crashed with exit status 3");
    let overflow = dies("after overflow");
    overflow.has("host: Stack overflow");
    // Wine ends the thread before .NET can give its frames.
    if !setup.flavor.is_wpf() || cfg!(windows) {
        overflow.has("at Sketches.Fault.Descend()").has("at Sketches.Fragile..ctor()");
    }
}
