using System.Windows;

namespace Sketches;

/// <summary>It throws at the point that <see cref="Fault"/> chooses.</summary>
public sealed partial class Fragile : FragileBase
{
    private readonly string _text = Fault.At("field");

    public Fragile()
    {
        Fault.At("before");
        InitializeComponent();
        Fault.At("after");
        message.Text = _text;
        Loaded += (_, _) => Fault.At("loaded");
        Loaded += async (_, _) =>
        {
            await Task.Yield();
            Fault.At("async");
        };
    }

    public string Caption { get; set; } = "";

    protected override void OnVisualParentChanged(DependencyObject oldParent)
    {
        if (oldParent is null)
            Fault.At("attached");
        base.OnVisualParentChanged(oldParent);
    }

    private void Save(object sender, RoutedEventArgs e) => message.Text = "saved";
}
