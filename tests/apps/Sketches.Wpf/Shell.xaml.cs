using System.Windows;

namespace Sketches;

public sealed partial class Shell : Window
{
    public Shell(IStore store)
    {
        InitializeComponent();
        Loaded += async (_, _) => status.Text = $"{(await store.LoadAsync()).Count} lines";
        Closing += (_, e) => e.Cancel = true;
    }
}
