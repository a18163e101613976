using Avalonia.Automation.Peers;
using Avalonia.Input;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class Inspector(BindingReader bindings) : IInspector<StyledElement>
{
    public string Describe(object value) => PropertyReader.Describe(value);

    public bool IsFrameworkType(Type type) => Roles.IsFrameworkType(type);

    public SourcePosition? SourceOf(object value) => Internals.Source(value);

    public object? DataContext(StyledElement element) => element.DataContext;

    public List<BindingRecord> Bindings(StyledElement element, DataReader data) =>
        new BindingRecords(element, bindings, data).Read();

    public List<StyleFact> Styles(StyledElement element, DataReader data) => StyleReader.Read(element, data);

    public IEnumerable<ResourceScope> ResourceScopes(StyledElement element) => Resources.ScopesOf(element);

    public IEnumerable<object> AttachedValues(StyledElement element, Func<Type, bool> isWanted) =>
        AvaloniaPropertyRegistry.Instance.GetRegisteredAttached(element.GetType())
            .Where(property => isWanted(property.OwnerType) && element.IsSet(property))
            .Select(property => element.GetValue(property))
            .OfType<object>();

    public AccessibilityFact Accessibility(StyledElement element)
    {
        static string? Text(string? text) => string.IsNullOrEmpty(text) ? null : ValueText.Cut(text);

        if (element is not Control control)
            return new AccessibilityFact();
        var peer = ControlAutomationPeer.CreatePeerForElement(control);
        return new AccessibilityFact
        {
            Name = Text(peer.GetName()),
            ControlType = peer.GetAutomationControlType().ToString(),
            HelpText = Text(Avalonia.Automation.AutomationProperties.GetHelpText(control)),
            AccessKey = Text(peer.GetAccessKey()),
            IsFocusable = control.Focusable,
            IsTabStop = control.Focusable && KeyboardNavigation.GetIsTabStop(control),
            TabIndex = control.TabIndex == int.MaxValue ? null : Describe(control.TabIndex),
        };
    }

    public IEnumerable<object?> ValidationErrors(StyledElement element) =>
        element is TemplatedControl control and not DataValidationErrors && DataValidationErrors.GetHasErrors(control)
            ? DataValidationErrors.GetErrors(control) ?? []
            : [];
}
