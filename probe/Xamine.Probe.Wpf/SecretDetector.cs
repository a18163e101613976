using System.Collections.Concurrent;
using System.Windows.Automation;
using System.Windows.Data;
using System.Windows.Documents;
using System.Windows.Threading;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Wpf;

/// <summary>Finds the elements that show a secret.</summary>
internal sealed class SecretDetector(Secrets secrets) : SecretOrigins<DependencyObject, DependencyProperty>(secrets)
{
    private static readonly ConcurrentDictionary<Type, DependencyProperty[]> KnownTextProperties =
        ClassCaches.Create<DependencyProperty[]>();

    private static readonly DependencyProperty[] AttachedTexts =
    [
        AutomationProperties.NameProperty, AutomationProperties.HelpTextProperty,
        AutomationProperties.AutomationIdProperty, AutomationProperties.AccessKeyProperty,
    ];

    public DrawnText<DependencyProperty> DrawnText { get; } = new(Roles.IsFrameworkType);

    protected override DependencyProperty DataContextProperty => FrameworkElement.DataContextProperty;

    public bool HoldsSecret(DependencyObject element) => element switch
    {
        _ when Secrets.Concealed is { Count: > 0 } names
            && (names.Contains(element.GetValue(FrameworkElement.NameProperty))
                || names.Contains(AutomationProperties.GetAutomationId(element))) => true,
        TextBlock block => Shows(block, TextBlock.TextProperty)
            || (!Internals.HasPlainText(block) && Inlines.Of(block).Any(HoldsSecret)),
        Decorator or Panel => ShowsDrawnSecret(element),
        PasswordBox box => NoteField(box),
        TextBox box => NoteField(box) || Shows(box, TextBox.TextProperty),
        RichTextBox box when IsSecretBox(box) => true,
        Control field when CustomControls.EditorOf(field) is not null || CustomControls.TakesValue(field) =>
            IsSecretBox(field) || TextProperties(field).Any(property => IsBound(field, property)),
        ComboBox { IsEditable: true } box when IsSecretBox(box) => true,
        ItemsControl list when Secrets.IsSecret(list.DisplayMemberPath) => true,
        Control when Inlines.DocumentOf(element) is { } document => Inlines.Of(document).Any(HoldsSecret),
        AccessText => Shows(element, AccessText.TextProperty),
        Run => Shows(element, Run.TextProperty),
        Span => Inlines.Of(element).Any(HoldsSecret),
        ContentPresenter => IsBoundValue(element, ContentPresenter.ContentProperty),
        HeaderedContentControl or HeaderedItemsControl
            when IsBoundValue(element, HeaderedContentControl.HeaderProperty) => true,
        ContentControl => IsBoundValue(element, ContentControl.ContentProperty),
        ItemsControl => IsBound(element, ItemsControl.ItemsSourceProperty)
            || (element is ComboBox && IsBound(element, ComboBox.TextProperty)),
        RangeBase => IsBound(element, RangeBase.ValueProperty),
        DatePicker => IsBound(element, DatePicker.TextProperty),
        _ => ShowsDrawnSecret(element),
    };

    /// <summary>Returns whether the box is a secret field, and if so makes secrets of the members behind it.</summary>
    public bool NoteField(Control box)
    {
        if (!IsSecretBox(box))
            return false;
        // A password cannot be bound, so apps bind an attached property or the tag in its place.
        foreach (var property in Internals.SetProperties(box, onlyExpressions: true))
        {
            if (property == TextBox.TextProperty
                || (property == FrameworkElement.TagProperty && box is PasswordBox)
                || Secrets.IsSecret($"{property.OwnerType.Name}.{property.Name}", property.PropertyType)
                    && property.OwnerType != typeof(PasswordBox))
            {
                Guard(box, property, box.Name);
            }
        }
        return true;
    }

    /// <summary>Finds the members of the box's data into which the app's handlers now copy its password.</summary>
    public void FollowCopies(PasswordBox box)
    {
        if (!NoteField(box) || box.DataContext is not { } data)
            return;
        var stored = MemberPath.ReadableProperties(data.GetType())
            .Where(member => member.PropertyType == typeof(string) && PureMethods.ReturnsField(member.GetMethod));
        var password = box.Password;
        var others = stored.Where(member => !password.Equals(member.GetValue(data))).ToList();
        box.Dispatcher.BeginInvoke(DispatcherPriority.Send, new Action(() =>
        {
            foreach (var member in others.Where(
                member => password.Length > 0 && password.Equals(member.GetValue(data))))
            {
                Secrets.Guard(data, member.Name, box.Name);
            }
        }));
    }

    protected override object? ValueOf(DependencyObject element, DependencyProperty property) =>
        element.GetValue(property);

    protected override IReadOnlyList<BindingSource> SourcesOf(DependencyObject element, DependencyProperty property) =>
        BindingOperations.GetBindingExpressionBase(element, property) is { } binding
            ? [.. BindingReader.PartsOf(binding).Select(SourceOf)]
            : Array.Empty<BindingSource>();

    protected override DependencyProperty? PropertyNamed(DependencyObject element, string name) =>
        element.CheckAccess() ? TextProperties(element).FirstOrDefault(property => property.Name == name) : null;

    protected override IEnumerable<DependencyProperty> TextProperties(DependencyObject element)
    {
        var known = KnownTextProperties.GetOrAdd(
            element.GetType(), type => [.. PropertyReader.DeclaredBy(type).Where(HoldsText).Union(AttachedTexts)]);
        foreach (var property in known)
            yield return property;
        for (var local = element.GetLocalValueEnumerator(); local.MoveNext();)
        {
            if (HoldsText(local.Current.Property) && Array.IndexOf(known, local.Current.Property) < 0)
                yield return local.Current.Property;
        }
    }

    protected override bool IsSecretEntry(DependencyObject element, DependencyProperty property) =>
        property == TextBox.TextProperty && element is TextBox box && IsSecretBox(box);

    protected override DependencyObject? MakerOf(DependencyObject element) => element switch
    {
        ToolTip { PlacementTarget: { } owner } => owner,
        DataGridColumnHeader { Column: { } column } => column,
        GridViewColumnHeader { Column: { } column } => column,
        FrameworkElement { TemplatedParent: { } owner } => owner,
        FrameworkElement { DataContext: string } own => own.Parent ?? VisualTreeHelper.GetParent(own),
        FrameworkContentElement { DataContext: string } inline => inline.Parent,
        _ => null,
    };

    protected override DependencyObject? LabelOf(DependencyObject element) =>
        AutomationProperties.GetLabeledBy(element) ?? Internals.LabelOf(element);

    private static bool HoldsText(DependencyProperty property) =>
        property != FrameworkElement.NameProperty
        && (property.PropertyType == typeof(string) || property.PropertyType == typeof(object));

    private static BindingSource SourceOf(BindingExpression part) =>
        new(BindingReader.PathOf(part.ParentBinding), part.ResolvedSource, part.ResolvedSourcePropertyName);

    private bool ShowsDrawnSecret(DependencyObject element) =>
        DrawnText.PropertyOf(element.GetType()) is { } drawn && Shows(element, drawn);

    private bool IsSecretBox(Control box) =>
        !Secrets.IsRevealed(box.Name)
        && (box is PasswordBox
            || box.GetType().Name.Contains("Password")
            || Secrets.IsSecret(box.Name)
            || Secrets.IsSecret(AutomationProperties.GetAutomationId(box)));
}
