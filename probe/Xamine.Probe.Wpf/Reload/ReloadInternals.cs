using System.Reflection;
using static Xamine.Probe.Wpf.Preview.PreviewInternals;

namespace Xamine.Probe.Wpf.Reload;

/// <summary>Holds the reflection on WPF that only reloads of XAML need.</summary>
internal static class ReloadInternals
{
    private const BindingFlags Any =
        BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    /// <summary>WPF passes the window down to each element in this property.</summary>
    public static DependencyProperty WindowProperty => Require(
        typeof(Window).GetField("IWindowServiceProperty", Any)?.GetValue(null) as DependencyProperty, "IWindowService");

    /// <summary>Makes a presenter look again for the template of its content's type.</summary>
    public static void ChooseTemplateAgain(ContentPresenter presenter) =>
        Call(typeof(ContentPresenter), presenter, "ReevaluateTemplate");

    /// <summary>Returns the earlier dictionary. An assembly that has none gets none.</summary>
    public static ResourceDictionary? ReplaceDefaultStyles(Assembly assembly, ResourceDictionary? styles)
    {
        var system = Require(typeof(Window).Assembly.GetType("System.Windows.SystemResources"), "SystemResources");
        lock (Require(Call(system, null, "get_ThemeDictionaryLock"), "ThemeDictionaryLock"))
        {
            var slot = Require(Call(system, null, "EnsureDictionarySlot", assembly), "EnsureDictionarySlot");
            if (Call(slot.GetType(), slot, "LoadGenericDictionary", false) is not ResourceDictionary earlier)
                return null;
            Require(slot.GetType().GetField("_genericDictionary", Any), "_genericDictionary").SetValue(slot, styles);
            foreach (var name in new[] { "_resourceCache", "_themeStyleCache" })
            {
                var cache = Require(system.GetField(name, Any)?.GetValue(null), name);
                Call(cache.GetType(), cache, "Clear");
            }
            return earlier;
        }
    }

    public static void FindDefaultStyleAgain(FrameworkElement element) =>
        Call(typeof(FrameworkElement), element, "UpdateThemeStyleProperty");
}
