using Avalonia.Automation;
using Avalonia.Controls.Documents;
using Avalonia.Controls.Presenters;
using Avalonia.Data;
using Avalonia.Data.Core;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>
/// Finds elements that show a secret: password boxes, and anything bound to one or to a secret's name.
/// </summary>
internal sealed class SecretDetector(Secrets secrets)
{
    private static readonly System.Runtime.CompilerServices.ConditionalWeakTable<TextBox, object> PasswordBoxes = [];

    public bool HoldsSecret(StyledElement element) => element switch
    {
        _ when Secrets.Concealed is { Count: > 0 } names
            && (names.Contains(element.Name) || names.Contains(AutomationProperties.GetAutomationId(element))) => true,
        TextBox box => IsSecretBox(box) || IsBound(box, TextBox.TextProperty),
        TextBlock block =>
            IsBound(block, TextBlock.TextProperty)
            || (block.Inlines is { Count: > 0 } inlines && inlines.Any(HoldsSecret)),
        Run => IsBound(element, Run.TextProperty),
        Span span => span.Inlines.Any(HoldsSecret),
        ContentPresenter => ShowsBoundValue(element, ContentPresenter.ContentProperty),
        not TemplatedControl => false,
        HeaderedContentControl when ShowsBoundValue(element, HeaderedContentControl.HeaderProperty) => true,
        ContentControl => ShowsBoundValue(element, ContentControl.ContentProperty),
        ItemsControl =>
            IsBound(element, ItemsControl.ItemsSourceProperty)
            || ShowsBoundValue(element, HeaderedContentControl.HeaderProperty),
        AutoCompleteBox => secrets.IsSecret(element.Name) || IsBound(element, AutoCompleteBox.TextProperty),
        NumericUpDown => secrets.IsSecret(element.Name) || IsBound(element, NumericUpDown.ValueProperty),
        RangeBase => IsBound(element, RangeBase.ValueProperty),
        _ => false,
    };

    /// <summary>A property's text, unless it is bound to a secret.</summary>
    public string? Text(StyledElement element, AvaloniaProperty property) =>
        element.GetValue(property) is not string { Length: > 0 } text ? null
        : IsBound(element, property) ? Protocol.Redacted
        : ValueText.Cut(text);

    /// <summary>A password box stays one after a button has revealed its text.</summary>
    private static bool IsPasswordBox(TextBox box)
    {
        if (box.PasswordChar != default)
            PasswordBoxes.TryAdd(box, box);
        return PasswordBoxes.TryGetValue(box, out _);
    }

    private bool IsSecretBox(TextBox box) => !secrets.IsRevealed(box.Name)
        && (IsPasswordBox(box) || secrets.IsSecret(box.Name)
            || secrets.IsSecret(AutomationProperties.GetAutomationId(box)));

    // A page whose view model is called Credentials is not itself a secret.
    private bool ShowsBoundValue(StyledElement element, AvaloniaProperty property) =>
        element.GetValue(property) is string or (ValueType and not bool and not Enum) && IsBound(element, property);

    private bool IsBound(StyledElement element, AvaloniaProperty property)
    {
        if (BindingOperations.GetBindingExpressionBase(element, property) is not UntypedBindingExpressionBase binding)
            return false;
        return binding.GetType().Name == "MultiBindingExpression"
            ? Internals.SelfOrChildren(binding).Any(ReadsSecret)
            : ReadsSecret(binding);
    }

    private bool ReadsSecret(UntypedBindingExpressionBase binding)
    {
        var path = binding.Description;
        return secrets.IsSecret(path)
            || (path.EndsWith("Text", StringComparison.Ordinal)
                && Internals.SourceOfLastStep(binding) is TextBox box && IsSecretBox(box));
    }
}
