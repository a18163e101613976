using System.Collections.Concurrent;
using System.Reflection;

namespace Xamine.Probe.Reload;

/// <summary>A property or an event that XAML names, with what reflection finds of it.</summary>
public sealed class ClrMember(Type owner, string name)
{
    private const BindingFlags Visible = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
    private const BindingFlags Instance = Visible | BindingFlags.Instance;
    private const BindingFlags Static = Visible | BindingFlags.Static;

    private static readonly ConcurrentDictionary<Type, MethodInfo[]> EarlierMethods = new();

    public Type Owner => owner;

    public string Name => name;

    /// <summary>The value of the static field that registers it as a property of the framework.</summary>
    public object? PropertyKey => Field($"{name}Property")?.GetValue(null);

    public Type? PropertyKeyType => Field($"{name}Property")?.FieldType;

    internal Type? Type => Property?.PropertyType ?? Accessor("Get", 1)?.ReturnType;

    internal bool IsAttached => Accessor("Get", 1) is not null || (Property is null && Event is null);

    internal bool IsEvent => Property is null && (Event is not null || Field($"{name}Event") is not null);

    private PropertyInfo? Property =>
        Find(type => Array.Find(type.GetProperties(Instance), each => each.Name == name));

    private EventInfo? Event => Find(type => type.GetEvent(name, Instance));

    /// <summary>Adds or removes the view's method as a handler. Removing one that is not there does nothing.</summary>
    public void Wire(object target, object view, string method, bool isAdded, ILiveMembers members)
    {
        var own = owner.IsInstanceOfType(target) ? Event : null;
        var routed = Field($"{name}Event")?.GetValue(null);
        var handlerType = own?.EventHandlerType
            ?? members.HandlerTypeOf(routed ?? throw new MissingMemberException($"{owner.Name} has no event {name}"));
        var earlier = Lineage(view.GetType()).SelectMany(type => EarlierMethods.GetValueOrDefault(type) ?? []);
        var removable = MethodsOf(view.GetType(), method).Union(earlier.Where(each => each.Name == method));
        Delegate[] handlers = isAdded
            ? [BindHandler(view, method, handlerType) ?? throw new MissingMethodException($"no {method} fits {name}")]
            : [.. Bind(view, removable, handlerType)];
        foreach (var handler in handlers)
        {
            if (own is not null)
                Invoke(isAdded ? own.GetAddMethod(true) : own.GetRemoveMethod(true), target, handler);
            else if (routed is not null && isAdded)
                members.AddHandler(target, routed, handler);
            else if (routed is not null)
                members.RemoveHandler(target, routed, handler);
        }
    }

    /// <summary>Returns null when the view has no method of that name that fits the event.</summary>
    public static Delegate? BindHandler(object view, string method, Type handlerType) =>
        Bind(view, MethodsOf(view.GetType(), method), handlerType).FirstOrDefault();

    public static bool HasMethod(Type view, string method) => MethodsOf(view, method).Any();

    /// <summary>Reflection hides a method that a C# edit has deleted, though it may still be a handler.</summary>
    internal static void RememberMethods(Type view) => EarlierMethods[view] =
        [.. view.GetMethods(Instance | Static).Union(EarlierMethods.GetValueOrDefault(view) ?? [])];

    internal object? GetValue(object target) => Property is { } property && owner.IsInstanceOfType(target)
        ? Invoke(property.GetMethod, target)
        : Invoke(Accessor("Get", 1), null, target);

    internal void SetValue(object target, object? value)
    {
        if (Property is { } property && owner.IsInstanceOfType(target))
            Invoke(property.SetMethod, target, value);
        else
            Invoke(Accessor("Set", 2), null, target, value);
    }

    private static IEnumerable<Delegate> Bind(object view, IEnumerable<MethodInfo> methods, Type handlerType) => methods
        .Select(each => Delegate.CreateDelegate(handlerType, each.IsStatic ? null : view, each, false))
        .OfType<Delegate>();

    private static IEnumerable<MethodInfo> MethodsOf(Type view, string method) => Lineage(view)
        .SelectMany(type => type.GetMember(method, MemberTypes.Method, Instance | Static))
        .Cast<MethodInfo>();

    private static IEnumerable<Type> Lineage(Type? type)
    {
        for (; type is not null; type = type.BaseType)
            yield return type;
    }

    private object? Invoke(MethodInfo? method, object? target, params object?[] arguments) => method is null
        ? throw new MissingMemberException($"{owner.Name}.{name} cannot be read or written")
        : method.Invoke(target, BindingFlags.DoNotWrapExceptions, null, arguments, null);

    private FieldInfo? Field(string field) => Find(type => type.GetField(field, Static));

    private MethodInfo? Accessor(string verb, int parameters) => Find(type => type
        .GetMember(verb + name, MemberTypes.Method, Static).Cast<MethodInfo>()
        .FirstOrDefault(method => method.GetParameters().Length == parameters));

    private TMember? Find<TMember>(Func<Type, TMember?> declaredBy) where TMember : MemberInfo =>
        Lineage(owner).Select(declaredBy).FirstOrDefault(member => member is not null);
}
