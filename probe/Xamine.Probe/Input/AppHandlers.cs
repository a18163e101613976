using System.Collections.Concurrent;
using System.Reflection;

namespace Xamine.Probe.Input;

/// <summary>Tells the app's own press handlers from the framework's, and from the probe's.</summary>
public sealed class AppHandlers(Func<Type, bool> isFrameworkType, params string[] overridable)
{
    private const BindingFlags Declared =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    private readonly ConcurrentDictionary<Type, bool> _overrides = new();

    public bool IsOverriddenBy(Type type) =>
        _overrides.TryGetValue(type, out var overrides)
            ? overrides
            : _overrides[type] = IsAppType(type)
                && (type.GetMethods(Declared).Any(method => overridable.Contains(method.Name))
                    || (type.BaseType is { } parent && IsOverriddenBy(parent)));

    public bool IsApps(Delegate? handler) => handler?.Method.DeclaringType is { } owner && IsAppType(owner);

    private bool IsAppType(Type type) =>
        !isFrameworkType(type) && type.Assembly.FullName?.StartsWith("Xamine.Probe", StringComparison.Ordinal) != true;
}
