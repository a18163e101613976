using System.Collections;
using System.Reflection;
using System.Windows.Markup;
using Xamine.Probe.Reload;

namespace Xamine.Probe.Wpf.Reload;

internal sealed class LiveMembers : ILiveMembers
{
    private static readonly Type[] ElementTypes = [typeof(FrameworkElement), typeof(Application)];

    public ObjectKind KindOf(Type type) => Array.Exists(ElementTypes, type.IsAssignableTo) ? ObjectKind.Element
        : type.IsAssignableTo(typeof(ResourceDictionary)) ? ObjectKind.Dictionary
        : ObjectKind.Value;

    public string? ContentOf(Type type) => type.GetCustomAttribute<ContentPropertyAttribute>(inherit: true)?.Name;

    public bool IsManaged(ClrMember member) => member.PropertyKeyType == typeof(DependencyProperty);

    public IManagedProperty? Managed(object target, ClrMember member) =>
        target is DependencyObject owner && member.PropertyKey is DependencyProperty { ReadOnly: false } property
            ? new ManagedProperty(owner, property)
            : null;

    public Type HandlerTypeOf(object routedEvent) => ((RoutedEvent)routedEvent).HandlerType;

    public void AddHandler(object target, object routedEvent, Delegate handler) =>
        ((IInputElement)target).AddHandler((RoutedEvent)routedEvent, handler);

    public void RemoveHandler(object target, object routedEvent, Delegate handler) =>
        ((IInputElement)target).RemoveHandler((RoutedEvent)routedEvent, handler);

    public object Unwrap(object item) => item;

    public bool HasSource(object item) => Internals.Source(item) is not null;

    public string? Rename(object target, string? name)
    {
        var earlier = (target as FrameworkElement)?.Name;
        (target as FrameworkElement)?.SetValue(FrameworkElement.NameProperty, name ?? "");
        return earlier;
    }

    /// <summary>Clearing WPF's inlines clears the text too.</summary>
    public Action? ClearTextOf(object target, ClrMember list) => null;

    public Action Hold(object parent, object child)
    {
        var selector = parent is Selector own && own.SelectedItem == child ? own : null;
        var element = child as FrameworkElement;
        var inherits = element?.ReadLocalValue(FrameworkElement.DataContextProperty) == DependencyProperty.UnsetValue;
        if (inherits)
            element?.SetValue(FrameworkElement.DataContextProperty, element.DataContext);
        return () =>
        {
            if (inherits)
                element?.ClearValue(FrameworkElement.DataContextProperty);
            if (selector?.Items.Contains(child) == true)
                selector.SetCurrentValue(Selector.SelectedItemProperty, child);
        };
    }

    public object NewDictionary() => new ResourceDictionary();

    public IDictionary StoredEntries(object dictionary) => Internals.EntryTable((ResourceDictionary)dictionary);

    public void SetEntry(object dictionary, object key, object? stored)
    {
        var entries = (ResourceDictionary)dictionary;
        if (stored is not null)
            entries[key] = stored;
        else if (StoredEntries(entries).Contains(key))
            entries.Remove(key);
    }

    public bool IsWindowGeometry(object target, ClrMember member) =>
        target is Window && member.Name is "Width" or "Height" or "Left" or "Top";

    public bool IsFrameworkType(Type type) => Roles.IsFrameworkType(type);
}
