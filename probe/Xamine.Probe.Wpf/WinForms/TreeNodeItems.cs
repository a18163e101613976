using Xamine.Probe.Proxies;

namespace Xamine.Probe.Wpf.WinForms;

internal sealed class TreeNodeItems(TreeViewProxy tree, Forms.TreeNodeCollection nodes) : IProxyItems<DependencyObject>
{
    public int Count => nodes.Count;

    public List<string> Headers => [];

    public IEnumerable<string> TextsAt(int index) => [nodes[index].Text];

    public object? DataAt(int index) => nodes[index].Tag ?? nodes[index];

    public bool IsSelected(int index) => nodes[index].IsSelected;

    public DependencyObject? ContainerAt(int index) => tree.ProxyOf(nodes[index]).Element;
}
