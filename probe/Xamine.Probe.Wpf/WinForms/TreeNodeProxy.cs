using Xamine.Probe.Proxies;

namespace Xamine.Probe.Wpf.WinForms;

internal sealed class TreeNodeProxy(TreeViewProxy tree, Forms.TreeNode branch) : PartProxy(tree)
{
    private CheckProxy? _check;

    public override Type Type => branch.GetType();

    public override object Subject => branch;

    public override DependencyObject? Parent => branch.TreeView != tree.Subject ? null
        : branch.Parent is { } above ? tree.ProxyOf(above).Element
        : tree.Element;

    public override string? Name => branch.Name is { Length: > 0 } name ? name : null;

    public override string Text => branch.Text;

    public override Rect Area => OnScreen(Handle, branch.Bounds);

    public override bool IsHidden => base.IsHidden || branch.Parent is { IsExpanded: false };

    public override IProxyItems<DependencyObject> Items => new TreeNodeItems(tree, branch.Nodes);

    public override IEnumerable<FormsProxy> Parts => Boxes.Concat(
        branch.IsExpanded ? branch.Nodes.Cast<Forms.TreeNode>().Select(tree.ProxyOf) : []);

    private IEnumerable<FormsProxy> Boxes => branch.TreeView is { CheckBoxes: true }
        ? [_check ??= new CheckProxy(this, () => branch.Checked, () => CheckProxy.Before(Handle, branch.Bounds, IsBox))]
        : [];

    public override FormsProxy PartAt(IntPtr window, Point point) =>
        Boxes.FirstOrDefault(box => box.Area.Contains(point)) ?? this;

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        DescribeRow(node, branch.Index, branch.IsSelected);
        if (branch.Nodes.Count > 0)
            node.SetExpanded(branch.IsExpanded);
    }

    public override void Operate(IStep step)
    {
        if (step is OperateStep { Operation: Operation.Expand })
            branch.Expand();
        else if (step is OperateStep { Operation: Operation.Collapse })
            branch.Collapse(ignoreChildren: true);
        else if (step is OperateStep { Operation: Operation.Reveal })
            branch.EnsureVisible();
        else if (step is RevealItemStep { Index: var index } && index < branch.Nodes.Count)
            branch.Nodes[(int)index].EnsureVisible();
        else
            base.Operate(step);
    }

    private bool IsBox(int x, int y) =>
        branch.TreeView?.HitTest(x, y).Location == Forms.TreeViewHitTestLocations.StateImage;
}
