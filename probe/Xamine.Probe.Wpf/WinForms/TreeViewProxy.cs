using System.Runtime.CompilerServices;
using Xamine.Probe.Proxies;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

internal sealed class TreeViewProxy(Forms.TreeView tree) : ControlProxy(tree)
{
    private readonly ConditionalWeakTable<Forms.TreeNode, TreeNodeProxy> _nodes = new();

    public override IProxyItems<DependencyObject> Items => new TreeNodeItems(this, tree.Nodes);

    public override IEnumerable<FormsProxy> Parts => IsHidden ? [] : tree.Nodes.Cast<Forms.TreeNode>().Select(ProxyOf);

    public override ScrollState? Scroll => !IsHidden && OpenNodes() is var open && tree.TopNode is { } top
        ? RowScroll(open.IndexOf(top), tree.VisibleCount, open.Count)
        : null;

    public TreeNodeProxy ProxyOf(Forms.TreeNode node) => _nodes.GetValue(node, _ => new TreeNodeProxy(this, node));

    /// <summary>A node is not inside its parent's area, so the tree is asked.</summary>
    public override FormsProxy PartAt(IntPtr window, Point point)
    {
        var at = User32.ToClient(window, point);
        return tree.GetNodeAt((int)at.X, (int)at.Y) is { } node ? ProxyOf(node).PartAt(window, point) : this;
    }

    public override void Operate(IStep step)
    {
        if (step is RevealItemStep { Index: var index } && index < tree.Nodes.Count)
            tree.Nodes[(int)index].EnsureVisible();
        else if (step is ScrollToStep scroll && OpenNodes() is { Count: > 0 } open)
            tree.TopNode = open[RowOf(scroll, open.Count)];
        else
            base.Operate(step);
    }

    /// <summary>Lists the nodes that no closed node hides, from top to bottom.</summary>
    private List<Forms.TreeNode> OpenNodes()
    {
        var open = new List<Forms.TreeNode>();
        for (var node = tree.Nodes.Count > 0 ? tree.Nodes[0] : null; node is not null; node = node.NextVisibleNode)
            open.Add(node);
        return open;
    }
}
