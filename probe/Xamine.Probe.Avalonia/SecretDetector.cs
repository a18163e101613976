using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using Avalonia.Automation;
using Avalonia.Controls.Documents;
using Avalonia.Controls.Presenters;
using Avalonia.Data;
using Avalonia.Data.Core;
using Xamine.Probe.Elements;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Finds the elements that show a secret.</summary>
internal sealed class SecretDetector(Secrets secrets) : SecretOrigins<AvaloniaObject, AvaloniaProperty>(secrets)
{
    private static readonly ConditionalWeakTable<TextBox, object> PasswordBoxes = [];
    private static readonly ConcurrentDictionary<(Type, int), AvaloniaProperty[]> KnownTextProperties = new();

    public DrawnText<StyledProperty<string>> DrawnText { get; } = new(Roles.IsFrameworkType);

    protected override AvaloniaProperty DataContextProperty => StyledElement.DataContextProperty;

    public bool HoldsSecret(StyledElement element) => element switch
    {
        _ when Secrets.Concealed is { Count: > 0 } names
            && (names.Contains(element.Name) || names.Contains(AutomationProperties.GetAutomationId(element))) => true,
        TextBox box => NoteField(box) || Shows(box, TextBox.TextProperty),
        TextBlock block => Shows(block, TextBlock.TextProperty)
            || (block.Inlines is { Count: > 0 } inlines && inlines.Any(HoldsSecret)),
        Run => Shows(element, Run.TextProperty),
        Span span => span.Inlines.Any(HoldsSecret),
        not (Decorator or Panel or ContentPresenter) when IsCustomField(element) => IsSecretField(element),
        ContentPresenter => IsBoundValue(element, ContentPresenter.ContentProperty),
        not TemplatedControl => DrawnText.PropertyOf(element.GetType()) is { } drawn && Shows(element, drawn),
        HeaderedContentControl when IsBoundValue(element, HeaderedContentControl.HeaderProperty) => true,
        ContentControl => IsBoundValue(element, ContentControl.ContentProperty),
        ItemsControl => IsBound(element, ItemsControl.ItemsSourceProperty)
            || IsBoundValue(element, HeaderedContentControl.HeaderProperty),
        AutoCompleteBox => Secrets.IsSecret(element.Name)
            || Shows(element, AutoCompleteBox.TextProperty)
            || IsBoundValue(element, AutoCompleteBox.SelectedItemProperty)
            || IsBound(element, AutoCompleteBox.ItemsSourceProperty),
        NumericUpDown => Secrets.IsSecret(element.Name)
            || IsBound(element, NumericUpDown.ValueProperty)
            || IsBound(element, NumericUpDown.TextProperty),
        RangeBase => IsBound(element, RangeBase.ValueProperty),
        Control cell when Roles.Of(cell) == Role.Cell => TreeDataGrids.ShowsSecret(cell, Secrets),
        _ => DataGrids.IsGrid(element) && PropertyNamed(element, "ItemsSource") is { } items && IsBound(element, items),
    };

    /// <summary>Returns whether the box is a secret field, and if so makes a secret of the member behind it.</summary>
    public bool NoteField(TextBox box)
    {
        // A password box stays one after a button has revealed its text.
        if (box.PasswordChar != default)
            PasswordBoxes.TryAdd(box, box);
        var isSecret = !Secrets.IsRevealed(box.Name)
            && (PasswordBoxes.TryGetValue(box, out _)
                || Secrets.IsSecret(box.Name)
                || Secrets.IsSecret(AutomationProperties.GetAutomationId(box)));
        if (isSecret)
            Guard(box, TextBox.TextProperty, box.Name);
        return isSecret;
    }

    /// <summary>Returns the header of a grid's column, if that is text.</summary>
    public string? Header(object column) =>
        column is AvaloniaObject own && PropertyNamed(own, "Header") is { } header ? Text(own, header) : null;

    protected override object? ValueOf(AvaloniaObject element, AvaloniaProperty property) => element.GetValue(property);

    protected override IReadOnlyList<BindingSource> SourcesOf(AvaloniaObject element, AvaloniaProperty property) =>
        BindingOperations.GetBindingExpressionBase(element, property) is UntypedBindingExpressionBase binding
            ? [.. Internals.SelfOrChildren(binding).Select(SourceOf)]
            : Array.Empty<BindingSource>();

    protected override AvaloniaProperty? PropertyNamed(AvaloniaObject element, string name) =>
        AvaloniaPropertyRegistry.Instance.FindRegistered(element, name)
        ?? TextProperties(element).FirstOrDefault(property => property.Name == name);

    // A library may register more attached properties at any time, so their number is part of the key.
    protected override IEnumerable<AvaloniaProperty> TextProperties(AvaloniaObject element)
    {
        var type = element.GetType();
        var attached = AvaloniaPropertyRegistry.Instance.GetRegisteredAttached(type).Count;
        return KnownTextProperties.GetOrAdd((type, attached), key => FindTextProperties(key.Item1));
    }

    protected override bool IsSecretEntry(AvaloniaObject element, AvaloniaProperty property) =>
        property == TextBox.TextProperty && element is TextBox box && NoteField(box);

    protected override AvaloniaObject? MakerOf(AvaloniaObject element) => element switch
    {
        ToolTip { Parent: Popup popup } => popup.PlacementTarget,
        ContentControl header when Roles.Of(header) == Role.HeaderItem =>
            Internals.Get<AvaloniaObject>(header, "OwningColumn"),
        StyledElement { TemplatedParent: { } owner } => owner,
        Visual shown when shown.GetVisualParent() is ContentPresenter presenter
            && presenter.Content != shown => presenter,
        StyledElement { DataContext: string } own => (own as Visual)?.GetVisualParent() ?? own.Parent,
        _ => null,
    };

    protected override AvaloniaObject? LabelOf(AvaloniaObject element) =>
        element.GetValue(AutomationProperties.LabeledByProperty);

    private static bool IsCustomField(StyledElement element) =>
        CustomControls.EditorOf(element) is not null || CustomControls.TakesValue(element);

    private bool IsSecretField(StyledElement field) =>
        !Secrets.IsRevealed(field.Name)
        && (Secrets.IsSecret(field.Name)
            || Secrets.IsSecret(AutomationProperties.GetAutomationId(field))
            || field.GetType().Name.Contains("Password", StringComparison.Ordinal)
            || TextProperties(field).Any(property => IsBound(field, property)));

    private static BindingSource SourceOf(UntypedBindingExpressionBase binding)
    {
        var last = Internals.LastStep(binding);
        return new BindingSource(binding.Description, last.Source, last.Member);
    }

    // The getter of an app's direct property is the app's code, which a read must not run.
    private static AvaloniaProperty[] FindTextProperties(Type type)
    {
        var registry = AvaloniaPropertyRegistry.Instance;
        var direct = registry.GetRegisteredDirect(type).Where(property => Roles.IsFrameworkType(property.OwnerType));
        var all = registry.GetRegistered(type).Where(property => !property.IsDirect)
            .Union(registry.GetRegisteredAttached(type))
            .Union(direct);
        return [.. all.Where(each => each != StyledElement.NameProperty
            && (each.PropertyType == typeof(string) || each.PropertyType == typeof(object)))];
    }
}
