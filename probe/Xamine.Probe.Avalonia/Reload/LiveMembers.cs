using System.Collections;
using Avalonia.Data.Core;
using Avalonia.Input;
using Avalonia.Interactivity;
using Avalonia.Markup.Xaml.Styling;
using Avalonia.Metadata;
using Xamine.Probe.Reload;

namespace Xamine.Probe.AvaloniaUi.Reload;

internal sealed class LiveMembers : ILiveMembers
{
    private static readonly Type[] ElementTypes = [typeof(StyledElement), typeof(Application), typeof(FlyoutBase)];

    public ObjectKind KindOf(Type type) => Array.Exists(ElementTypes, type.IsAssignableTo) ? ObjectKind.Element
        : type.IsAssignableTo(typeof(IResourceDictionary)) ? ObjectKind.Dictionary
        : ObjectKind.Value;

    public string? ContentOf(Type type) =>
        Array.Find(type.GetProperties(), property => property.IsDefined(typeof(ContentAttribute), false))?.Name;

    public bool IsManaged(ClrMember member) =>
        member.Owner == typeof(Classes) || member.PropertyKeyType?.IsAssignableTo(typeof(AvaloniaProperty)) == true;

    public IManagedProperty? Managed(object target, ClrMember member) => (target, member.PropertyKey) switch
    {
        (StyledElement element, _) when member.Owner == typeof(Classes) => new ClassProperty(element, member.Name),
        (AvaloniaObject owner, AvaloniaProperty property) => new ManagedProperty(owner, property),
        _ => null,
    };

    public Type HandlerTypeOf(object routedEvent) =>
        typeof(EventHandler<>).MakeGenericType(((RoutedEvent)routedEvent).EventArgsType);

    public void AddHandler(object target, object routedEvent, Delegate handler) =>
        ((Interactive)target).AddHandler((RoutedEvent)routedEvent, handler);

    public void RemoveHandler(object target, object routedEvent, Delegate handler) =>
        ((Interactive)target).RemoveHandler((RoutedEvent)routedEvent, handler);

    public object Unwrap(object item) => item switch
    {
        StyleInclude include => include.Loaded,
        ResourceInclude include => include.Loaded,
        _ => item,
    };

    public bool HasSource(object item) => Internals.Source(item) is not null;

    public string? Rename(object target, string? name)
    {
        if (target is not StyledElement element)
            return null;
        var earlier = element.Name;
        // A styled element refuses a new name, and selectors may match it by its name.
        ReloadInternals.InvalidateStyles(element);
        element.Name = name;
        return earlier;
    }

    public Action? ClearTextOf(object target, ClrMember list)
    {
        if (target is not TextBlock block || list.Name != nameof(TextBlock.Inlines))
            return null;
        var text = block.Text;
        block.ClearValue(TextBlock.TextProperty);
        return text is null ? null : () => block.Text = text;
    }

    public Action SuspendWriting(object target)
    {
        if (target is not AvaloniaObject owner)
            return () => { };
        var values = new List<(UntypedBindingExpressionBase Binding, AvaloniaProperty Property, object? Value)>();
        var resume = Internals.SuspendWriteBack(owner, binding =>
        {
            // A template's own bindings must go on, or its parts would not follow their control.
            var isOfTemplate = BindingReader.KindOf(binding) == BindingKind.TemplateBinding;
            if (isOfTemplate || binding.TargetProperty is not { } property)
                return false;
            values.Add((binding, property, owner.GetValue(property)));
            return true;
        });
        return () =>
        {
            foreach (var (binding, property, value) in values)
            {
                if (!binding.IsRunning || Equals(owner.GetValue(property), value))
                    continue;
                binding.UpdateTarget();
                // Avalonia 11 passes on no value that it has passed on before.
                var read = binding.GetValue();
                if (property.IsValidValue(read) && read != AvaloniaProperty.UnsetValue
                    && !Equals(owner.GetValue(property), read))
                {
                    owner.SetCurrentValue(property, read);
                }
            }
            resume();
        };
    }

    public bool IsClamped(object target, ClrMember member, double value) =>
        target is RangeBase range && member.Name == nameof(RangeBase.Value)
        && Math.Clamp(value, range.Minimum, Math.Max(range.Minimum, range.Maximum)) == range.Value;

    public Action Hold(object parent, object child)
    {
        var selector = parent is SelectingItemsControl own && own.SelectedItem == child ? own : null;
        var element = child as StyledElement;
        var inherits = element?.IsSet(StyledElement.DataContextProperty) == false;
        if (inherits)
            element?.SetValue(StyledElement.DataContextProperty, element.DataContext);
        var parts = (child as Visual)?.GetSelfAndVisualDescendants().OfType<InputElement>().ToList() ?? [];
        var resumes = parts.ConvertAll(SuspendWriting);
        // Avalonia ends a hover only along the path on which it began.
        parts.ForEach(ReloadInternals.ForgetPointer);
        return () =>
        {
            if (inherits)
                element?.ClearValue(StyledElement.DataContextProperty);
            if (selector?.Items.Contains(child) == true)
                selector.SelectedItem = child;
            resumes.ForEach(resume => resume());
        };
    }

    public object NewDictionary() => new ResourceDictionary();

    public IDictionary StoredEntries(object dictionary) =>
        (IDictionary?)Internals.EntryTable(dictionary) ?? new Hashtable();

    public void SetEntry(object dictionary, object key, object? stored)
    {
        var entries = (IResourceDictionary)dictionary;
        entries.Remove(key);
        if (stored is not null)
            entries.Add(key, stored);
    }

    public bool IsWindowGeometry(object target, ClrMember member) =>
        target is Window && member.Name is "Width" or "Height";

    public bool IsFrameworkType(Type type) => Roles.IsFrameworkType(type);
}
