using System.Reflection;

namespace Xamine.Probe.Reload;

/// <summary>A property or an event that XAML names, with what reflection finds of it.</summary>
public sealed class ClrMember(Type owner, string name)
{
    private const BindingFlags Visible = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
    private const BindingFlags Instance = Visible | BindingFlags.Instance;
    private const BindingFlags Static = Visible | BindingFlags.Static;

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
        if (Event is { EventHandlerType: { } handlerType } own && owner.IsInstanceOfType(target))
        {
            var accessor = isAdded ? own.GetAddMethod(true) : own.GetRemoveMethod(true);
            if (Bind(handlerType) is { } handler)
                Invoke(accessor, target, handler);
        }
        else if (Field($"{name}Event")?.GetValue(null) is { } routed && Bind(members.HandlerTypeOf(routed)) is { } handler)
        {
            Action<object, object, Delegate> change = isAdded ? members.AddHandler : members.RemoveHandler;
            change(target, routed, handler);
        }

        Delegate? Bind(Type type) => BindHandler(view, method, type)
            ?? (isAdded ? throw new MissingMethodException($"{view.GetType().Name} has no handler {method}") : null);
    }

    /// <summary>Returns null when the view has no method of that name that fits the event.</summary>
    public static Delegate? BindHandler(object view, string method, Type handlerType) => MethodsOf(view.GetType(), method)
        .Select(each => Delegate.CreateDelegate(handlerType, each.IsStatic ? null : view, each, false))
        .FirstOrDefault(bound => bound is not null);

    public static bool HasMethod(Type view, string method) => MethodsOf(view, method).Any();

    internal object? GetValue(object target) => Property is { } property && owner.IsInstanceOfType(target)
        ? Invoke(property.GetMethod, target)
        : Invoke(Accessor("Get", 1), null, target);

    internal void SetValue(object target, object? value) => _ = Property is { } property && owner.IsInstanceOfType(target)
        ? Invoke(property.SetMethod, target, value)
        : Invoke(Accessor("Set", 2), null, target, value);

    private static IEnumerable<MethodInfo> MethodsOf(Type view, string method) =>
        Lineage(view).SelectMany(type => type.GetMember(method, MemberTypes.Method, Instance | Static)).Cast<MethodInfo>();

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
