using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>Sends mouse messages to a native window, without moving the real mouse. Points are on the screen.</summary>
internal static class FormsMouse
{
    private const int Move = 0x200;
    private const int Turn = 0x20A;
    private const int TurnSideways = 0x20E;
    private const int Notch = 120;

    /// <summary>Every second press is a double click.</summary>
    public static int PressMessage(PointerButton button, int earlierPresses) =>
        ReleaseMessage(button) + (earlierPresses % 2 == 0 ? -1 : 1);

    public static int ReleaseMessage(PointerButton button) =>
        button switch { PointerButton.Right => 0x205, PointerButton.Middle => 0x208, _ => 0x202 };

    public static void Hover(IntPtr window, Point point) =>
        FormsMessages.Deliver(window, Move, 0, Packed(User32.ToClient(window, point)));

    public static void Wheel(IntPtr window, Point point, Wire.Point notches)
    {
        if (notches.Y != 0)
            FormsMessages.Deliver(window, Turn, (int)(notches.Y * -Notch) << 16, Packed(point));
        if (notches.X != 0)
            FormsMessages.Deliver(window, TurnSideways, (int)(notches.X * Notch) << 16, Packed(point));
    }

    /// <summary>A control raises no click while another window is over the point, so its own is raised first.</summary>
    public static void Uncover(IntPtr window, Point point)
    {
        var top = User32.SelfAndParents(window).Last();
        bool IsCovered() => !User32.SelfAndParents(User32.WindowAt(point)).Contains(top);
        if (IsCovered())
            User32.Raise(top);
        if (IsCovered())
        {
            throw new ProbeException(
                ErrorCode.UnsupportedAction,
                "another window or the edge of the screen hides it, so it would raise no click");
        }
    }

    public static void Click(IntPtr window, Point point, ClickStep click) => RawInput.WithModifiers(
        click.Modifiers,
        held =>
        {
            var at = Packed(User32.ToClient(window, point));
            var keys = (click.Modifiers.Shift ? 4 : 0) | (click.Modifiers.Control ? 8 : 0);
            var key = click.Button switch { PointerButton.Right => 2, PointerButton.Middle => 4, _ => 1 };
            var flag = click.Button == PointerButton.Middle ? 0x10 : key;
            var release = ReleaseMessage(click.Button);
            FormsMessages.Deliver(window, Move, keys, at);
            for (var done = 0; done < click.Count && User32.SelfAndParents(window).All(User32.IsWindowEnabled); done++)
            {
                var press = PressMessage(click.Button, User32.TakesDoubleClicks(window) ? done : 0);
                User32.SetPressed([.. held, key]);
                var isDown = FormsMessages.WhileQueued(
                    window, release, keys, at, () => FormsMessages.Deliver(window, press, keys | flag, at));
                User32.SetPressed(held);
                if (isDown)
                    FormsMessages.Deliver(window, release, keys, at);
            }
        });

    private static int Packed(Point point) => ((int)point.Y << 16) | ((int)point.X & 0xFFFF);
}
