using System.Windows.Interop;
using Xamine.Probe.Wpf.WinForms;

namespace Xamine.Probe.Wpf.Native;

/// <summary>Joins the content of child windows to the elements that host them, on the calling thread.</summary>
internal static class HostedContent
{
    [ThreadStatic]
    private static TurnCache<List<KeyValuePair<Visual, DependencyObject>>>? _hosts;

    /// <summary>The root of each hosted WPF tree, with its host.</summary>
    private static List<KeyValuePair<Visual, DependencyObject>> Hosts => (_hosts ??= new(FindHosts)).Value;

    public static IEnumerable<Visual> Roots =>
        Hosts.Select(pair => pair.Key).Where(root => PresentationSource.FromVisual(root) is not null);

    /// <summary>Adds the WPF trees and the controls of Windows Forms that are directly in this element.</summary>
    public static void AddContentOf(DependencyObject host, List<DependencyObject> children)
    {
        // A WindowsFormsHost's own window is a container that the app never sees.
        if (host is HwndHost own && FormsUi.ControlWith(own.Handle) is { } container)
            children.AddRange(container.Children);
        else if (host is HwndHost other)
            children.AddRange(ControlsOwnedBy(other));
        foreach (var pair in Hosts)
        {
            if (pair.Value == host && !children.Contains(pair.Key))
                children.Add(pair.Key);
        }
    }

    /// <summary>Returns null unless the visual is the root of a child window in one of the app's elements.</summary>
    public static DependencyObject? HostOf(Visual root)
    {
        if (root is Window || PresentationSource.FromVisual(root) is not HwndSource source || source.RootVisual != root
            || User32.ParentOf(source.Handle) == IntPtr.Zero)
        {
            return null;
        }
        return HostWith(source.Handle) ?? ElementAround(User32.ParentOf(source.Handle));
    }

    /// <summary>Finds the element that stands for this window, or for the nearest window around it.</summary>
    public static DependencyObject? ElementAround(IntPtr window) => User32.SelfAndParents(window)
        .Select(each => HostWith(each) ?? ContentOf(each))
        .FirstOrDefault(element => element is not null);

    /// <summary>Lists the controls in a window that are not inside another control.</summary>
    public static IEnumerable<FormsProxy> OutermostControlsIn(IntPtr window) =>
        from inner in window == IntPtr.Zero ? [] : Win32Windows.ChildrenOf(window)
        let control = FormsUi.ControlWith(inner)
        where control is not null && FormsUi.ControlWith(User32.ParentOf(inner)) is null
        select control;

    /// <summary>Whether the host shows a window that is drawn by something other than the app's elements.</summary>
    public static bool HasForeignContent(HwndHost host)
    {
        if (host.Handle == IntPtr.Zero || ContentOf(host.Handle) is not null)
            return false;
        var inner = Win32Windows.ChildrenOf(host.Handle).FindAll(Win32Windows.IsWindowVisible);
        bool IsKnown(IntPtr window) => User32.SelfAndParents(window)
            .TakeWhile(each => each != host.Handle)
            .Any(each => ContentOf(each) is not null);
        return inner.Count == 0 || !inner.TrueForAll(IsKnown);
    }

    /// <summary>WPF does not pass a host's disabled state on to the tree inside it.</summary>
    public static bool IsInDisabledHost(DependencyObject element) =>
        Hosts.Count > 0 && element is Visual visual && Hosts.Exists(pair =>
            User32.IsInDisabledChild(Surfaces.HandleOf(pair.Key))
            && (visual == pair.Key || visual.IsDescendantOf(pair.Key)));

    private static IEnumerable<DependencyObject> ControlsOwnedBy(HwndHost host) =>
        from control in OutermostControlsIn(host.Handle)
        where control.Parent == host && HostWith(control.Handle) is null
        select control.Element;

    private static List<KeyValuePair<Visual, DependencyObject>> FindHosts()
    {
        var hosts = new List<KeyValuePair<Visual, DependencyObject>>();
        foreach (var root in Surfaces.Sources().Select(source => source.RootVisual).OfType<Visual>())
        {
            if (HostOf(root) is { } host)
                hosts.Add(new(root, host));
        }
        return hosts;
    }

    public static HwndHost? HostWith(IntPtr window) => Surfaces.Sources()
        .SelectMany(source => source.ChildKeyboardInputSinks)
        .OfType<HwndHost>()
        .FirstOrDefault(host => host.Handle == window && window != IntPtr.Zero);

    private static DependencyObject? ContentOf(IntPtr window) =>
        Surfaces.Sources().FirstOrDefault(source => source.Handle == window)?.RootVisual
        ?? FormsUi.ControlWith(window)?.Element;
}
