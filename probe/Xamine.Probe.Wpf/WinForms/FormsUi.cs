using System.Reflection;
using System.Windows.Threading;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>
/// The way in to Windows Forms. Compiling a method that names one of its types loads it, so only this class is
/// called before a proxy exists, and it names none.
/// </summary>
internal static class FormsUi
{
    private static volatile bool _isLoaded;

    static FormsUi()
    {
        static void Note(Assembly assembly)
        {
            if (assembly.FullName?.StartsWith("System.Windows.Forms,", StringComparison.Ordinal) == true)
                _isLoaded = true;
        }
        AppDomain.CurrentDomain.AssemblyLoad += (_, e) => Note(e.LoadedAssembly);
        Array.ForEach(AppDomain.CurrentDomain.GetAssemblies(), Note);
    }

    /// <summary>The calling thread's forms, and the menus that it shows for no control.</summary>
    public static List<FormsProxy> Windows() => _isLoaded ? FormsWindows.Roots() : [];

    /// <summary>The calling thread's open menus and drop-down lists, from bottom to top.</summary>
    public static List<FormsProxy> Popups() => _isLoaded ? FormsWindows.Popups() : [];

    public static List<DependencyObject> TrayIcons() => _isLoaded ? TrayIconProxy.OfThread() : [];

    /// <summary>Returns the control that has this window, if there is one.</summary>
    public static FormsProxy? ControlWith(IntPtr window) => _isLoaded ? ControlProxy.With(window) : null;

    public static FormsProxy? ProxyOf(DependencyObject? element) => (element as ProxyElement)?.Proxy as FormsProxy;

    /// <summary>Lists the dispatchers of threads that show forms. A new thread is in a later answer.</summary>
    public static List<Dispatcher> Dispatchers() => _isLoaded ? FormsWindows.Dispatchers() : [];
}
