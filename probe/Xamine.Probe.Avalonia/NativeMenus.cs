using System.Reflection;
using System.Runtime.CompilerServices;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Finds the app's tray icons and native menus.</summary>
internal sealed class NativeMenus(SecretDetector detector)
{
    private readonly ConditionalWeakTable<AvaloniaObject, NativeMenuProxy> _proxies = [];

    /// <summary>Lists the application's menu and its tray icons.</summary>
    public IEnumerable<StyledElement> Roots()
    {
        if (Application.Current is not { } app)
            return [];
        var icons = (TrayIcon.GetIcons(app) ?? []).Union(IconsInFieldsOf(app)).Where(icon => icon.IsVisible);
        AvaloniaObject[] menus = NativeMenu.GetMenu(app) is { } menu ? [menu] : [];
        return menus.Concat(icons).Select(subject => ProxyOf(subject).Element);
    }

    /// <summary>Returns null if the window has no menu, or a bar in the window draws it.</summary>
    public StyledElement? MenuOf(Window window)
    {
        if (NativeMenu.GetMenu(window) is not { } menu
            || window.GetVisualDescendants().OfType<Menu>().Any(bar => IsBar(bar) && bar.IsEffectivelyVisible))
        {
            return null;
        }
        // Windows may share a menu, and each needs an element of its own.
        if (!_proxies.TryGetValue(window, out var proxy) || proxy.Subject != menu)
            _proxies.AddOrUpdate(window, proxy = new NativeMenuProxy(menu, null, detector) { Window = window });
        return proxy.Element;
    }

    /// <summary>Whether the element is the menu that a <see cref="NativeMenuBar"/> draws.</summary>
    public static bool IsBar(StyledElement element) => element is Menu { TemplatedParent: NativeMenuBar };

    public static Role? RoleOf(Type type) =>
        typeof(NativeMenuItem).IsAssignableFrom(type) ? Role.MenuItem
        : typeof(NativeMenu).IsAssignableFrom(type) || typeof(TrayIcon).IsAssignableFrom(type) ? Role.Menu
        : null;

    public static string? AliasOf(Type type) =>
        typeof(NativeMenuItem).IsAssignableFrom(type) ? nameof(MenuItem)
        : typeof(NativeMenu).IsAssignableFrom(type) ? nameof(Menu)
        : null;

    /// <summary>An icon that code makes shows without being in the application's list.</summary>
    private static IEnumerable<TrayIcon> IconsInFieldsOf(Application app) => app.GetType()
        .GetFields(BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic)
        .Where(field => field.FieldType == typeof(TrayIcon))
        .Select(field => field.GetValue(app))
        .OfType<TrayIcon>();

    private NativeMenuProxy ProxyOf(AvaloniaObject subject) =>
        _proxies.GetValue(subject, _ => new NativeMenuProxy(subject, null, detector));
}
