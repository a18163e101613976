namespace Xamine.Probe.Wpf;

internal sealed class RuntimeFacts : IRuntimeFacts
{
    public FrameworkMethods Landmarks => new()
    {
        Loops =
        [
            "System.Windows.Threading.Dispatcher.PushFrameImpl",
            "System.Windows.Forms.Application+ThreadContext.RunMessageLoopInner",
            .. SystemDialogs,
        ],
        Idle =
        [
            "MS.Win32.UnsafeNativeMethods.GetMessageW",
            "MS.Win32.UnsafeNativeMethods+ITfMessagePump",
            "System.Windows.Threading.Dispatcher.GetMessage",
            "Windows.Win32.PInvoke.WaitMessage",
            "Interop+User32.WaitMessage",
            .. SystemDialogs,
        ],
        Layout =
        [
            "System.Windows.ContextLayoutManager",
            "System.Windows.UIElement.Measure",
            "System.Windows.UIElement.Arrange",
        ],
        Rendering = ["System.Windows.Media.MediaContext"],
    };

    public Type WindowType => typeof(Window);

    /// <summary>Windows runs a message loop of its own in each of these.</summary>
    private static string[] SystemDialogs =>
    [
        "System.Windows.MessageBox",
        "System.Windows.Forms.MessageBox",
        "Microsoft.Win32.CommonDialog.ShowDialog",
        "System.Windows.Forms.CommonDialog.ShowDialog",
        "System.Windows.DragDrop.OleDoDragDrop",
    ];

    public bool IsView(Type type) => typeof(UserControl).IsAssignableFrom(type) || typeof(Page).IsAssignableFrom(type);

    public bool IsClosedWindow(object candidate) => candidate is Window window && Internals.IsClosed(window);

    public IDisposable? TimeLayout(LayoutLog log) => null;

    public StyleTime DescribeStyle(object style) => new();
}
