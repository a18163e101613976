using System.Windows.Input;

namespace Xamine.Probe.Wpf;

internal sealed class Inspector(IElementTree<DependencyObject> tree, BindingReader bindings)
    : IInspector<DependencyObject>
{
    public string Describe(object value) => PropertyReader.Describe(value);

    public bool IsFrameworkType(Type type) => Roles.IsFrameworkType(type);

    public SourcePosition? SourceOf(object value) => Internals.Source(value);

    public object? DataContext(DependencyObject element) => element.GetValue(FrameworkElement.DataContextProperty);

    public List<BindingRecord> Bindings(DependencyObject element, DataReader data) =>
        new BindingRecords(element, bindings, data).Read();

    public List<StyleFact> Styles(DependencyObject element, DataReader data) =>
        element is FrameworkElement own ? new StyleReader(own, data).Read() : [];

    public IEnumerable<ResourceScope> ResourceScopes(DependencyObject element) => Resources.ScopesOf(element, tree);

    public IEnumerable<object> AttachedValues(DependencyObject element, Func<Type, bool> isWanted) =>
        Internals.SetProperties(element, onlyExpressions: false)
            .Where(property => isWanted(property.OwnerType))
            .Select(element.GetValue)
            .OfType<object>();

    public AccessibilityFact Accessibility(DependencyObject element)
    {
        static string? Text(string? text) => text is { Length: > 0 } ? ValueText.Cut(text) : null;

        if (element is ProxyElement own)
            return own.Proxy.ReadAccessibility(tree.IsInSecret(element));
        var peer = ElementTree.PeerOf(element);
        var isFocusable = element is IInputElement { Focusable: true };
        return new AccessibilityFact
        {
            Name = Text(peer?.GetName()),
            ControlType = peer?.GetAutomationControlType().ToString(),
            HelpText = Text(System.Windows.Automation.AutomationProperties.GetHelpText(element)),
            AccessKey = Text(peer?.GetAccessKey()),
            IsFocusable = isFocusable,
            IsTabStop = isFocusable && KeyboardNavigation.GetIsTabStop(element),
            TabIndex = KeyboardNavigation.GetTabIndex(element) is var index and not int.MaxValue
                ? Describe(index)
                : null,
        };
    }

    public IEnumerable<object?> ValidationErrors(DependencyObject element) =>
        Validation.GetHasError(element)
            ? Validation.GetErrors(element).Select(error => (object?)error.ErrorContent)
            : [];
}
