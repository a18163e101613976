using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using System.Windows.Threading;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>Finds the top-level windows of Windows Forms. Each entry is kept from inlining into its caller.</summary>
internal static class FormsWindows
{
    private static readonly ConcurrentDictionary<uint, Dispatcher?> Threads = new();

    [ThreadStatic]
    private static TurnCache<List<Forms.ToolStripDropDown>>? _menus;

    /// <summary>The calling thread's open menus, from bottom to top.</summary>
    public static List<Forms.ToolStripDropDown> OpenMenus => (_menus ??= new(
        () => [.. TopLevels().OfType<Forms.ToolStripDropDown>().Where(menu => menu.Visible).Reverse()])).Value;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static List<FormsProxy> Roots()
    {
        var opened = Forms.Application.OpenForms.Cast<Forms.Form>().ToList();
        var forms = TopLevels().OfType<Forms.Form>().OrderBy(form => (uint)opened.IndexOf(form));
        var menus = OpenMenus.Where(menu => !TrayIconProxy.Shows(menu)).Select(ControlProxy.Of);
        return [.. forms.Select(ControlProxy.Of), .. menus.Where(menu => menu is { Parent: null, IsHidden: false })];
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static List<FormsProxy> Popups()
    {
        List<FormsProxy> popups = [.. OpenMenus.Select(ControlProxy.Of)];
        if (Forms.Control.FromChildHandle(User32.GetFocus()) is Forms.ComboBox box)
            popups.Add(((ComboBoxProxy)ControlProxy.Of(box)).DropDown);
        return popups.FindAll(popup => popup is { Parent: not null, IsHidden: false });
    }

    /// <summary>A thread that has shown no WPF content has no dispatcher, and only it can make one.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static List<Dispatcher> Dispatchers()
    {
        var dispatchers = new List<Dispatcher>();
        foreach (var window in Win32Windows.OfProcess().FindAll(Win32Windows.IsWindowVisible))
        {
            if (Forms.Control.FromHandle(window) is not Forms.Form form)
                continue;
            var thread = Win32Windows.ThreadOf(window);
            if (Threads.TryGetValue(thread, out var known) && known is not { Thread.IsAlive: false })
                dispatchers.AddRange(known is null ? [] : [known]);
            else
                AskForDispatcher(form, thread);
        }
        return dispatchers;
    }

    private static void AskForDispatcher(Forms.Form form, uint thread)
    {
        Threads[thread] = null;
        try
        {
            form.BeginInvoke(new Action(() => Threads[thread] = Dispatcher.CurrentDispatcher));
        }
        catch (InvalidOperationException)
        {
            // The form has just closed.
            Threads.TryRemove(thread, out _);
        }
    }

    private static IEnumerable<Forms.Control?> TopLevels() => Win32Windows.OfThread().Select(Forms.Control.FromHandle);
}
