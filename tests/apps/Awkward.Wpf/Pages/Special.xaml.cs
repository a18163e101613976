using System.Windows.Documents;
using System.Windows.Media;
using System.Windows.Threading;

namespace Awkward.Pages;

public sealed partial class Special : UserControl
{
    private readonly Holder _holder = new();

    public Special()
    {
        InitializeComponent();
        curable.DataContext = _holder;
        eager.ItemsSource = Enumerable.Range(0, 60);
        new Window { Title = "Unseen", Visibility = Visibility.Hidden }.Hide();
        Loaded += (_, _) => AdornerLayer.GetAdornerLayer(adorned).Add(new Veil(adorned));
    }

    private void Confirm(object sender, RoutedEventArgs e) =>
        ((Model)DataContext).Status =
            $"{MessageBox.Show(Window.GetWindow(this), "Save the changes?", "Closing", MessageBoxButton.YesNoCancel)}";

    /// <summary>It raises no event, so only applying the binding again would show it.</summary>
    private void Mend(object sender, RoutedEventArgs e) => _holder.Inner = new Item(1);

    private void StartThread(object sender, RoutedEventArgs e)
    {
        var thread = new Thread(() =>
        {
            var block = new Button { Name = "block", Content = "Block", Command = new Model().BlockCommand };
            new Window { Title = "Worker", Left = 900, Top = 0, Width = 200, Height = 100, Content = block }.Show();
            Dispatcher.Run();
        })
        { IsBackground = true };
        thread.SetApartmentState(ApartmentState.STA);
        thread.Start();
    }

    private sealed class Holder
    {
        public object Inner { get; set; } = new();
    }

    private sealed class Veil(UIElement element) : Adorner(element)
    {
        protected override void OnRender(DrawingContext drawingContext) =>
            drawingContext.DrawRectangle(Brushes.Cyan, null, new Rect(AdornedElement.RenderSize));
    }
}
