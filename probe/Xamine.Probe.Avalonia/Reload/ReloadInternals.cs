using System.Collections;
using System.Reflection;
using Avalonia.Controls.Presenters;
using Avalonia.Data.Core;

namespace Xamine.Probe.AvaloniaUi.Reload;

/// <summary>Holds the reflection on Avalonia that only reloads need.</summary>
internal static class ReloadInternals
{
    /// <summary>The public property would give the host a list.</summary>
    public static object? StylesOf(object host) => Internals.Get<object>(host, "_styles");

    public static void InvalidateStyles(StyledElement element) => Internals.Call(element, "InvalidateStyles", true);

    public static void ForgetPointer(object part) => Internals.Call(part, "set_IsPointerOver", false);

    /// <summary>Lets a scope take names again.</summary>
    public static void Reopen(NameScope scope) => Internals.Call(scope, "set_IsCompleted", false);

    /// <summary>Without this table an edit would lose a name, so it is required.</summary>
    public static Dictionary<string, object> NamesIn(NameScope scope) =>
        Internals.Get<Dictionary<string, object>>(scope, "_inner")
        ?? throw new ProbeException(ErrorCode.UnsupportedAction, "this version of Avalonia cannot rename an element");

    public static void DisposeLocalBinding(AvaloniaObject target, AvaloniaProperty property)
    {
        if (Internals.Get<object>(target, "_values") is { } store)
            Internals.Call(store, "DisposeExistingLocalValueBinding", property);
    }

    public static object? TemplateUsedBy(ContentPresenter presenter) =>
        Internals.Get<object>(presenter, "_recyclingDataTemplate");

    public static void RefreshContainers(ItemsControl list) => Internals.Call(list, "RefreshContainers");

    /// <summary>Returns whether the element had an implicit theme, and now has another.</summary>
    public static bool FindImplicitThemeAgain(StyledElement element)
    {
        if (Internals.Get<object>(element, "_implicitTheme") is not { } theme)
            return false;
        Internals.Call(element, "ReevaluateImplicitTheme");
        return theme != Internals.Get<object>(element, "_implicitTheme");
    }

    /// <summary>Drops what bindings remember of the members of classes.</summary>
    public static void ForgetAccessors()
    {
        var plugins = typeof(UntypedBindingExpressionBase).Assembly.GetType("Avalonia.Data.Core.Plugins.BindingPlugins")
            ?.GetField("s_propertyAccessors", BindingFlags.NonPublic | BindingFlags.Static)?.GetValue(null);
        foreach (var plugin in plugins as IEnumerable ?? Array.Empty<object>())
        {
            Internals.Get<IDictionary>(plugin, "_propertyLookup")?.Clear();
            Internals.Get<IDictionary>(plugin, "_methodLookup")?.Clear();
        }
    }
}
