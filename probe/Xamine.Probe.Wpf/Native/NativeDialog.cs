using System.Windows.Input;

namespace Xamine.Probe.Wpf.Native;

/// <summary>A message box, or another of the system's dialogs, on a UI thread of the app.</summary>
internal sealed class NativeDialog(IntPtr handle) : NativeElement(handle, null)
{
    private const int KeyDown = 0x100;
    private const int Command = 0x111;

    [ThreadStatic]
    private static List<NativeDialog>? _open;

    private List<NativeElement> _controls = [];

    /// <summary>Lists the open dialogs. Each keeps its object while it is open, so its ref stays valid.</summary>
    public static List<NativeDialog> Open() => _open =
    [
        .. Win32Windows.OfThread()
            .Where(window => Win32Windows.IsWindowVisible(window) && Win32Windows.ClassOf(window) == "#32770")
            .Select(window => _open?.Find(known => known.Handle == window) ?? new NativeDialog(window)),
    ];

    public List<NativeElement> Controls() => _controls =
    [
        .. Win32Windows.ChildrenOf(Handle).Where(Win32Windows.IsWindowVisible)
            .Select(child => _controls.Find(known => known.Handle == child) ?? Of(child, this))
            .OrderBy(control => User32.ClientOrigin(control.Handle).Y)
            .ThenBy(control => User32.ClientOrigin(control.Handle).X),
    ];

    public NativeElement ControlAt(Point point) =>
        Controls().LastOrDefault(control => Surfaces.BoundsOf(control, this).Contains(point)) ?? this;

    public Action? Perform(NativeElement element, IStep step) => step switch
    {
        ClickStep { Button: PointerButton.Left } click => Push(ControlAt(click.Point.ToWpf())),
        OperateStep { Operation: Operation.Invoke } => Push(element),
        KeyStep { Phase: KeyPhase.Press, Modifiers: { Control: false, Shift: false, Alt: false } } press
            when Enum.TryParse<Key>(press.Key, out var key) => () => Press(key),
        HoverStep or OperateStep { Operation: Operation.Reveal } => null,
        _ => throw Unsupported(),
    };

    /// <summary>Sends the button's command. A mouse message would work only while the app is in front.</summary>
    private Action Push(NativeElement control)
    {
        if (control is not Button { Handle: var button })
            throw Unsupported();
        return () => Win32Windows.PostMessage(Handle, Command, (IntPtr)Win32Windows.GetDlgCtrlID(button), button);
    }

    private void Press(Key key)
    {
        var focus = User32.GetFocus();
        var target = Win32Windows.ChildrenOf(Handle).Contains(focus) ? focus : Handle;
        Win32Windows.PostMessage(target, KeyDown, (IntPtr)KeyInterop.VirtualKeyFromKey(key), IntPtr.Zero);
    }

    private static ProbeException Unsupported() =>
        new(ErrorCode.UnsupportedAction, "a system dialog takes only clicks on its buttons, and keys with no modifier");
}
