using System.Collections;
using System.Reflection;
using System.Windows.Data;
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

    public Action? ClearTextOf(object target, ClrMember list)
    {
        if (target is not TextBlock block || list.Name != nameof(TextBlock.Inlines))
            return null;
        // The inlines have been saved, and their undo gives the text back.
        block.Inlines.Clear();
        block.ClearValue(TextBlock.TextProperty);
        return null;
    }

    public Action SuspendWriting(object target)
    {
        if (target is not DependencyObject owner)
            return () => { };
        var bindings = Internals.SetProperties(owner, onlyExpressions: true)
            .Select(property => BindingOperations.GetBindingExpressionBase(owner, property))
            .OfType<BindingExpressionBase>()
            .Where(binding => BindingRecords.ModeOf(binding) == BindingMode.TwoWay)
            .ToDictionary(binding => binding, binding => owner.GetValue(binding.TargetProperty));
        // A binding takes a change during its own transfer for the echo of that transfer.
        foreach (var binding in bindings.Keys)
            Internals.SetInTransfer(binding, true);
        return () =>
        {
            foreach (var (binding, value) in bindings)
            {
                Internals.SetInTransfer(binding, false);
                if (binding.Status == BindingStatus.Active && !Equals(owner.GetValue(binding.TargetProperty), value))
                    binding.UpdateTarget();
            }
        };
    }

    public bool IsClamped(object target, ClrMember member, double value) =>
        target is RangeBase range && member.Name == nameof(RangeBase.Value)
        && Math.Clamp(value, range.Minimum, Math.Max(range.Minimum, range.Maximum)) == range.Value;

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
