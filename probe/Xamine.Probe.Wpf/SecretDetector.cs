using System.Windows.Automation;
using System.Windows.Data;
using System.Windows.Documents;

namespace Xamine.Probe.Wpf;

/// <summary>Finds elements that show a secret: password boxes, and anything bound to a secret's name.</summary>
internal sealed class SecretDetector(Secrets secrets)
{
    public bool HoldsSecret(DependencyObject element) => element switch
    {
        _ when Secrets.Concealed is { Count: > 0 } names
            && (names.Contains(element.GetValue(FrameworkElement.NameProperty))
                || names.Contains(AutomationProperties.GetAutomationId(element))) => true,
        PasswordBox box => !secrets.IsRevealed(box.Name),
        TextBox box => IsSecretBox(box) || IsBound(box, TextBox.TextProperty) || MirrorsPasswordBox(box),
        RichTextBox box when IsSecretBox(box) => true,
        ComboBox { IsEditable: true } box when IsSecretBox(box) => true,
        ItemsControl list when secrets.IsSecret(list.DisplayMemberPath) => true,
        Control when Inlines.DocumentOf(element) is { } document => Inlines.Of(document).Any(HoldsSecret),
        TextBlock => IsBound(element, TextBlock.TextProperty) || Inlines.Of(element).Any(HoldsSecret),
        AccessText => IsBound(element, AccessText.TextProperty),
        Run => IsBound(element, Run.TextProperty),
        Span => Inlines.Of(element).Any(HoldsSecret),
        ContentPresenter => ShowsBoundValue(element, ContentPresenter.ContentProperty),
        HeaderedContentControl or HeaderedItemsControl
            when ShowsBoundValue(element, HeaderedContentControl.HeaderProperty) => true,
        ToolTip { PlacementTarget: { } owner } when IsBound(owner, ToolTipService.ToolTipProperty) => true,
        ContentControl => ShowsBoundValue(element, ContentControl.ContentProperty),
        ItemsControl =>
            IsBound(element, ItemsControl.ItemsSourceProperty)
            || (element is ComboBox && IsBound(element, ComboBox.TextProperty)),
        RangeBase => IsBound(element, RangeBase.ValueProperty),
        _ => false,
    };

    /// <summary>A property's text, unless it is bound to a secret.</summary>
    public string? Text(DependencyObject element, DependencyProperty property) =>
        element.GetValue(property) is not string { Length: > 0 } text ? null
        : IsBound(element, property) ? Protocol.Redacted
        : ValueText.Cut(text);

    /// <summary>WPF's password box cannot show its text, so apps put a text box on the same value beside it.</summary>
    private bool MirrorsPasswordBox(TextBox box)
    {
        if (secrets.IsRevealed(box.Name) || VisualTreeHelper.GetParent(box) is not Panel panel)
            return false;
        if (BindingOperations.GetBinding(box, TextBox.TextProperty) is not { } own)
            return false;
        var siblingBindings =
            from sibling in TemplateParts.Children(panel).Take(50).OfType<PasswordBox>()
            from property in Internals.SetProperties(sibling, onlyExpressions: true)
            select BindingOperations.GetBinding(sibling, property);
        return siblingBindings.OfType<Binding>().Select(BindingReader.PathOf).Contains(BindingReader.PathOf(own));
    }

    private bool IsSecretBox(Control box) =>
        !secrets.IsRevealed(box.Name)
        && (secrets.IsSecret(box.Name) || secrets.IsSecret(AutomationProperties.GetAutomationId(box)));

    // A page whose view model is called Credentials is not itself a secret.
    private bool ShowsBoundValue(DependencyObject element, DependencyProperty property) =>
        element.GetValue(property) is string or (ValueType and not bool and not Enum) && IsBound(element, property);

    private bool IsBound(DependencyObject element, DependencyProperty property) =>
        BindingOperations.GetBindingExpressionBase(element, property) is { } binding
        && BindingReader.PartsOf(binding).Any(ReadsSecret);

    private bool ReadsSecret(BindingExpression part) =>
        secrets.IsSecret(BindingReader.PathOf(part.ParentBinding))
        || (part.ResolvedSourcePropertyName == "Text" && part.ResolvedSource is TextBox box && IsSecretBox(box));
}
