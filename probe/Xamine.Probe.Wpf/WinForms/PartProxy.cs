namespace Xamine.Probe.Wpf.WinForms;

/// <summary>Something that a control draws in its own window, such as a row.</summary>
internal abstract class PartProxy(FormsProxy holder) : FormsProxy
{
    public override IntPtr Handle => holder.Handle;

    public override DependencyObject? Parent => Exists ? holder.Element : null;

    public override bool IsHidden => holder.IsHidden;

    public override bool IsEnabled => holder.IsEnabled;

    /// <summary>A part's getters may throw once it is gone.</summary>
    protected virtual bool Exists => true;

    protected static void DescribeRow(Node node, int index, bool isSelected)
    {
        node.Extras().Row = (uint)index;
        node.SetSelected(isSelected);
    }
}
