using System.Reflection;
using Avalonia.Utilities;

namespace Xamine.Probe.AvaloniaUi.Reload;

/// <summary>
/// <c>InitializeComponent</c> throws if an edit has given a name to an element that does not fit its field. This
/// scope hides each such name from its first lookup, and then gives way to the real one.
/// </summary>
internal sealed class MismatchHidingNameScope(StyledElement view, INameScope scope, HashSet<string> hidden) : INameScope
{
    public bool IsCompleted => scope.IsCompleted;

    public static void Hide(object root, Type? viewClass)
    {
        const BindingFlags Own = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance;
        if (root is not StyledElement view || NameScope.GetNameScope(view) is not { } scope)
            return;
        var unfit = from field in viewClass?.GetFields(Own | BindingFlags.DeclaredOnly) ?? []
                    where field.IsAssembly && scope.Find(field.Name) is { } named
                        && !field.FieldType.IsInstanceOfType(named)
                    select field.Name;
        if (unfit.ToHashSet() is { Count: > 0 } names)
            NameScope.SetNameScope(view, new MismatchHidingNameScope(view, scope, names));
    }

    public object? Find(string name)
    {
        if (!hidden.Remove(name))
            return scope.Find(name);
        if (hidden.Count == 0)
            NameScope.SetNameScope(view, scope);
        return null;
    }

    public SynchronousCompletionAsyncResult<object?> FindAsync(string name) => scope.FindAsync(name);

    public void Register(string name, object element) => scope.Register(name, element);

    public void Complete() => scope.Complete();
}
