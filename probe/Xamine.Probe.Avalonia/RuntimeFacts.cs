using System.Diagnostics;
using Avalonia.Styling;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class RuntimeFacts : IRuntimeFacts
{
    private const string Measuring = "Avalonia.MeasuringLayoutable";
    private const string Arranging = "Avalonia.ArrangingLayoutable";
    private const string Styling = "Avalonia.AttachingStyle";

    public FrameworkMethods Landmarks => new()
    {
        Loops = ["Avalonia.Threading.DispatcherFrame.Run", "Avalonia.Threading.Dispatcher.PushFrame"],
        Idle =
        [
            "Avalonia.X11.X11PlatformThreading.RunLoop",
            "Avalonia.X11.Dispatching.GlibDispatcherImpl.RunLoop",
            "Avalonia.X11.Dispatching.GlibDispatcherImpl+ManagedLoopFrame.Run",
            "Avalonia.X11.Interop.Glib.g_main_loop_run",
            "Avalonia.Win32.Win32DispatcherImpl.RunLoop",
            "Avalonia.Win32.Interop.UnmanagedMethods.GetMessage",
            "Avalonia.Native.Interop.Impl.__MicroComIAvnPlatformThreadingInterfaceProxy.RunLoop",
            "Avalonia.Controls.Platform.ManagedDispatcherImpl.RunLoop",
        ],
        Layout =
        [
            "Avalonia.Layout.LayoutManager",
            "Avalonia.Layout.Layoutable.Measure",
            "Avalonia.Layout.Layoutable.Arrange",
        ],
        Rendering = ["Avalonia.Rendering"],
    };

    public Type WindowType => typeof(Window);

    public bool IsView(Type type)
    {
        // Avalonia 11 has no Page.
        for (var current = type; current is not null; current = current.BaseType)
        {
            if (current == typeof(UserControl) || current.FullName == "Avalonia.Controls.Page")
                return true;
        }
        return false;
    }

    public bool IsClosedWindow(object candidate) => candidate is Window { PlatformImpl: null };

    public IDisposable? TimeLayout(LayoutLog log)
    {
        if (!Internals.StartActivities())
            return null;
        var listener = new ActivityListener
        {
            ShouldListenTo = source => source.Name == "Avalonia.Diagnostic.Source",
            Sample = (ref ActivityCreationOptions<ActivityContext> options) =>
                IsTimed(options.Name) ? ActivitySamplingResult.AllData : ActivitySamplingResult.None,
            ActivityStarted = activity =>
            {
                if (IsTimed(activity.OperationName))
                    log.Begin();
            },
            ActivityStopped = activity => End(activity, log),
        };
        ActivitySource.AddActivityListener(listener);
        return listener;
    }

    public StyleTime DescribeStyle(object style) => style is StyleBase own
        ? new() { Selector = StyleReader.SelectorOf(own), Source = Internals.Source(own) ?? ViewFiles.Around(own) }
        : new();

    /// <summary>Another listener may ask for more activities, and the log is for one thread.</summary>
    private static bool IsTimed(string name) =>
        name is Measuring or Arranging or Styling && Avalonia.Threading.Dispatcher.UIThread.CheckAccess();

    private static void End(Activity activity, LayoutLog log)
    {
        if (!IsTimed(activity.OperationName))
            return;
        if (activity.OperationName == Styling)
            log.EndStyling(activity.GetTagItem("Style"));
        else
            log.EndLayout(activity.GetTagItem("Control"));
    }
}
