using System.Collections.Concurrent;
using System.Reflection;
using System.Windows.Automation;
using System.Windows.Automation.Peers;
using System.Windows.Automation.Provider;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Wpf;

/// <summary>Reads and operates controls from outside the framework, by their properties and patterns.</summary>
internal static class CustomControls
{
    private static readonly ConcurrentDictionary<Type, ControlTraits<DependencyProperty>?> Known =
        ClassCaches.Create<ControlTraits<DependencyProperty>?>();
    private static readonly Assembly? App = Assembly.GetEntryAssembly();

    /// <summary>Returns null for a class of the framework, and for one that is no visual.</summary>
    public static ControlTraits<DependencyProperty>? TraitsOf(Type type) => Known.GetOrAdd(
        type,
        own => Roles.IsFrameworkType(own) || !own.IsSubclassOf(typeof(UIElement))
            ? null
            : new(own, Roles.IsFrameworkType, each => each.PropertyType));

    /// <summary>Returns null unless the element is a text editor that is no text box.</summary>
    public static TextEditorMembers? EditorOf(DependencyObject element) =>
        element is not TextBoxBase && Roles.Of(element) == Role.Edit ? TraitsOf(element.GetType())?.Editor : null;

    public static bool TakesValue(DependencyObject element) =>
        Roles.Of(element) == Role.Custom && TraitsOf(element.GetType())?.Has(PeerPatterns.Value) == true;

    public static void Describe(UIElement control, Node node, bool secret, SecretDetector detector)
    {
        // Most elements are texts and borders, and a read of a large tree would notice a lookup for each.
        if (control is TextBlock || control.GetType() == typeof(Border)
            || TraitsOf(control.GetType()) is not { } traits)
        {
            return;
        }
        node.Set(State.FromLibrary, control.GetType().Assembly != App);
        node.Set(State.InferredRole, Roles.IsInferred(control.GetType()));
        // A narrow navigation pane hides the captions of its items.
        if (!secret && Roles.Of(control) is Role.ListItem or Role.TreeItem or Role.TabItem or Role.Button
            && control is ContentControl { Content: string caption } && ButtonNames.IsReadable(caption))
        {
            node.Extras().Label ??= detector.Text(control, ContentControl.ContentProperty);
        }
        try
        {
            DescribeStates(control, traits, node);
            DescribeValue(control, node, secret);
        }
        catch (Exception)
        {
            // A peer that throws costs only this control's states.
        }
    }

    /// <summary>Returns false if the control has nothing to open.</summary>
    public static bool SetExpanded(DependencyObject control, bool expanded)
    {
        if (Provider<IExpandCollapseProvider>(control, PeerPatterns.ExpandCollapse) is { } provider)
            (expanded ? (Action)provider.Expand : provider.Collapse)();
        else if (TraitsOf(control.GetType())?.Expanded is { ReadOnly: false } property)
            control.SetCurrentValue(property, expanded);
        else
            return false;
        return true;
    }

    public static T? Provider<T>(DependencyObject control, PeerPatterns pattern) where T : class =>
        TraitsOf(control.GetType())?.Has(pattern) == true
            ? UIElementAutomationPeer.CreatePeerForElement((UIElement)control) as T
            : null;

    private static bool? IsExpanded(UIElement control, ControlTraits<DependencyProperty> traits) =>
        Provider<IExpandCollapseProvider>(control, PeerPatterns.ExpandCollapse)?.ExpandCollapseState switch
        {
            ExpandCollapseState.LeafNode => null,
            _ when traits.IsLeaf(control.GetValue) => null,
            { } state => state != ExpandCollapseState.Collapsed,
            _ when traits.Expanded is null || control is ItemsControl { HasItems: false } => null,
            _ => control.GetValue(traits.Expanded) is true,
        };

    private static void DescribeStates(UIElement control, ControlTraits<DependencyProperty> traits, Node node)
    {
        if ((traits.Selected ?? (control is ButtonBase ? traits.Active : null)) is { } selected)
        {
            node.SetSelected(control.GetValue(selected) is true);
        }
        else if (!node.Is(State.Selectable)
            && Provider<ISelectionItemProvider>(control, PeerPatterns.SelectionItem) is { } item)
        {
            node.SetSelected(item.IsSelected);
        }
        if (!node.Is(State.Expandable) && IsExpanded(control, traits) is { } expanded)
            node.SetExpanded(expanded);
        if (traits.SortDirection is { } direction)
            node.SetSorted(control.GetValue(direction));
        if (node.Is(State.Checkable))
            return;
        if (traits.Checked is { } isChecked)
            node.SetChecked(control.GetValue(isChecked) as bool?);
        else if (Provider<IToggleProvider>(control, PeerPatterns.Toggle)?.ToggleState is { } state)
            node.SetChecked(state == ToggleState.Indeterminate ? null : state == ToggleState.On);
    }

    private static void DescribeValue(UIElement control, Node node, bool secret)
    {
        if (EditorOf(control) is { } editor)
        {
            node.Extras().Value = secret ? Protocol.Redacted : NodeFacts.NonEmpty(editor.Text(control));
            node.Set(State.ReadOnly, editor.IsReadOnly(control));
        }
        else if (TakesValue(control) && Provider<IValueProvider>(control, PeerPatterns.Value) is { } provider)
        {
            node.Extras().Value = secret ? Protocol.Redacted : NodeFacts.NonEmpty(provider.Value);
            node.Set(State.ReadOnly, provider.IsReadOnly);
            node.Set(State.TakesValue);
        }
    }
}
