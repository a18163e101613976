# Thirty steps on the test app's desk page. It ends as it began, so that it can run again.
requestId: two-windows
topLevelAliases:
  - { alias: desk, selector: { title: Awkward } }
  - { alias: controls, selector: { title: Controls } }
topLevelId: main
fragments:
  - name: apply
    parameters: [note]
    steps:
      - { action: fill, topLevelAlias: controls, selector: "#note", text: "${note}" }
      - action: click
        topLevelAlias: controls
        selector: { name: apply, actionable: true }
        verify: { topLevelAlias: desk, selector: "#status", condition: { kind: text, expected: "Applied ${note}" } }
steps:
  - { action: clear_text, selector: "#name", verify: { selector: "#greet", condition: disabled } }
  - { action: type_text, selector: { bindingPath: UserName }, text: Ada }
  - { action: wait_for_state, selector: { commandName: GreetCommand }, waitCondition: command_executable }
  - { action: click, selector: "#greet", verify: { selector: "#status", condition: { kind: text, expected: hello Ada } } }
  - { action: click, selector: "#tool", verify: { topLevelAlias: controls, condition: top_level_opened } }
  - { action: use_fragment, fragment: apply, arguments: { note: first } }
  - { action: drag, selector: "#volume", direction: end, verify: { condition: { kind: value, expected: 100 } } }
  - { action: drag, selector: "#volume", direction: start, distancePercentage: 30, verify: { condition: { kind: value, expected: 70 } } }
  - { action: drag, selector: "#card", destinationSelector: "#column", durationMs: 100 }
  - { action: assert_state, selector: "#status", assertProperty: Text, expected: dropped }
  - { action: swipe, selector: "#card", direction: left, distancePercentage: 50 }
  - { action: assert_state, selector: "#status", assertProperty: Text, expected: "moved -100,0" }
  - { action: invoke, topLevelAlias: controls, selector: "#shut", verify: { condition: top_level_closed } }
  - { action: select, selector: { automationId: DeployTab }, verify: { condition: selected } }
  - { action: select, selector: "#tabs", text: General }
  - { action: toggle, selector: "#agree", verify: { condition: { kind: change_from_baseline, propertyName: IsChecked } } }
  - { action: click, selector: "#add", verify: { selector: "#count", condition: change_from_baseline } }
  - "select #few --index 2"
  - "select #few --index 0"
  - { action: click, selector: "#tool" }
  - { action: use_fragment, fragment: apply, arguments: { note: second } }
  - { action: click, selector: "#ask" }
  - { action: wait_for_dialog, text: Question }
  - { line: "click #ok --window Question" }
  - { action: click, topLevelAlias: controls, selector: "#shut" }
  - { action: wait_for_state, topLevelAlias: controls, waitCondition: top_level_closed }
