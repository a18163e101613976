using System.Runtime.InteropServices;
using System.Windows.Input;
using System.Windows.Interop;
using System.Windows.Media;
using System.Windows.Shell;

namespace Awkward.Pages;

/// <summary>
/// Docks a pane in the way of WPF's docking libraries. A torn-off pane is a window that the system moves, and its
/// indicator is found with the cursor's position.
/// </summary>
public sealed class Docking : DockPanel
{
    private const int TitleBarPress = 0xA1;
    private const int Moving = 0x216;
    private const int ExitSizeMove = 0x232;

    private readonly TextBlock _layout = new() { Name = "layout", Text = "left" };
    private readonly TextBlock _tab = new() { Name = "tab", Text = "Files", Background = Brushes.Gold, Width = 100 };
    private readonly Grid _page = new() { Name = "letterPage", Background = Brushes.Ivory };

    private readonly Border _indicator = new()
    {
        Name = "rightTarget",
        Width = 30,
        Height = 30,
        HorizontalAlignment = HorizontalAlignment.Right,
        Background = Brushes.Blue,
        IsHitTestVisible = false,
        Visibility = Visibility.Collapsed,
    };

    public Docking()
    {
        SetDock(_layout, Dock.Bottom);
        _page.Children.Add(_indicator);
        Array.ForEach<UIElement>([_layout, _tab, _page], part => Children.Add(part));
        _tab.MouseLeave += (_, e) =>
        {
            if (e.LeftButton == MouseButtonState.Pressed && _tab.IsVisible)
                TearOff();
        };
    }

    private static Point CursorPosition()
    {
        var point = new int[2];
        GetCursorPos(point);
        return new Point(point[0], point[1]);
    }

    private static bool IsUnderCursor(UIElement element) =>
        element.IsVisible && new Rect(element.RenderSize).Contains(element.PointFromScreen(CursorPosition()));

    private void TearOff()
    {
        _tab.Visibility = Visibility.Collapsed;
        _layout.Text = "floating";
        var pane = new Window
        {
            Title = "Files",
            Owner = Window.GetWindow(this),
            Left = CursorPosition().X - 20,
            Top = CursorPosition().Y - 10,
            Width = 200,
            Height = 150,
            Content = new TextBlock { Name = "caption", Text = "Files", VerticalAlignment = VerticalAlignment.Top },
        };
        WindowChrome.SetWindowChrome(pane, new WindowChrome { CaptionHeight = 24, GlassFrameThickness = default });
        pane.Show();
        var source = (HwndSource)PresentationSource.FromVisual(pane);
        source.AddHook((IntPtr _, int message, IntPtr _, IntPtr _, ref bool _) => Follow(pane, message));
        SendMessage(source.Handle, TitleBarPress, (IntPtr)2, IntPtr.Zero);
    }

    private IntPtr Follow(Window pane, int message)
    {
        if (message == Moving)
            _indicator.Visibility = IsUnderCursor(_page) ? Visibility.Visible : Visibility.Collapsed;
        if (message != ExitSizeMove)
            return IntPtr.Zero;
        if (IsUnderCursor(_indicator))
        {
            SetDock(_tab, Dock.Right);
            _tab.Visibility = Visibility.Visible;
            _layout.Text = "right";
            pane.Close();
        }
        _indicator.Visibility = Visibility.Collapsed;
        return IntPtr.Zero;
    }

    [DllImport("user32.dll")]
    private static extern bool GetCursorPos([Out] int[] point);

    [DllImport("user32.dll", CharSet = CharSet.Unicode)]
    private static extern IntPtr SendMessage(IntPtr window, int message, IntPtr wParam, IntPtr lParam);
}
