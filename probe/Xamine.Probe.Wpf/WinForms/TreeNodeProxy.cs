using Xamine.Probe.Proxies;

namespace Xamine.Probe.Wpf.WinForms;

internal sealed class TreeNodeProxy(TreeViewProxy tree, Forms.TreeNode branch) : PartProxy(tree)
{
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

    public override IEnumerable<FormsProxy> Parts =>
        branch.IsExpanded ? branch.Nodes.Cast<Forms.TreeNode>().Select(tree.ProxyOf) : [];

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        DescribeRow(node, branch.Index, branch.IsSelected);
        if (branch.Nodes.Count > 0)
            node.SetExpanded(branch.IsExpanded);
        if (branch.TreeView is { CheckBoxes: true })
            node.SetChecked(branch.Checked);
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
}
