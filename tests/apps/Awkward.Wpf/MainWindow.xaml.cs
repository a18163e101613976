namespace Awkward;

public sealed partial class MainWindow : Window
{
    public MainWindow()
    {
        InitializeComponent();
        // The client area is to have the size, as in Avalonia.
        Loaded += (_, _) =>
        {
            var content = (FrameworkElement)Content;
            (Width, Height) = (Width + 800 - content.ActualWidth, Height + 600 - content.ActualHeight);
        };
    }
}
