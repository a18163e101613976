using System.Reflection;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>Holds all reflection on Windows Forms. A missing member disables one feature.</summary>
internal static class FormsInternals
{
    private const BindingFlags Hidden = BindingFlags.Instance | BindingFlags.NonPublic;

    /// <summary>Returns the icon whose messages this window takes.</summary>
    public static Forms.NotifyIcon? IconWith(IntPtr window) =>
        Forms.NativeWindow.FromHandle(window) is { } own && own.GetType().DeclaringType == typeof(Forms.NotifyIcon)
            ? own.GetType().GetFields(Hidden).Select(field => field.GetValue(own)).OfType<Forms.NotifyIcon>()
                .FirstOrDefault()
            : null;

    /// <summary>Calls the protected method that raises an event.</summary>
    public static void Raise(Forms.Control control, string method, EventArgs arguments)
    {
        var raise = control.GetType().GetMethod(method, Hidden, null, [typeof(EventArgs)], null);
        (raise?.CreateDelegate(typeof(Action<EventArgs>), control) as Action<EventArgs>)?.Invoke(arguments);
    }

    /// <summary>Returns a test of whether a point of the label is in a link.</summary>
    public static Func<int, int, bool> LinkTest(Forms.LinkLabel label)
    {
        var find = typeof(Forms.LinkLabel).GetMethod("PointInLink", Hidden);
        return (x, y) => find?.Invoke(label, [x, y]) is not null;
    }
}
