using Avalonia.Automation;
using Avalonia.Automation.Peers;
using Avalonia.LogicalTree;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class ElementTree(Surfaces surfaces, SecretDetector detector, NodeFacts facts)
    : IElementTree<StyledElement>
{
    private readonly NativeMenus _menus = new(detector);

    public IReadOnlyList<StyledElement> Windows() => surfaces.Windows();

    public IEnumerable<StyledElement> SystemMenus() => _menus.Roots();

    public bool IsOpenWindow(StyledElement element) => element is Window window
        ? surfaces.IsOpen(window)
        : element is ProxyElement && SystemMenus().Contains(element);

    public StyledElement? Parent(StyledElement element) => element switch
    {
        Window => null,
        ProxyElement own => own.Proxy.Parent,
        PopupRoot or OverlayPopupHost => element.Parent is Popup popup ? Surfaces.OpenerOf(popup) : null,
        _ => (element as Visual)?.GetVisualParent() ?? element.Parent,
    };

    public void AddChildren(StyledElement element, TreeKind kind, List<StyledElement> children)
    {
        if (element is ProxyElement own)
            children.AddRange(own.Proxy.Children);
        else if (element is Window window && _menus.MenuOf(window) is { } menu)
            children.Add(menu);
        switch (kind)
        {
            case TreeKind.Visual when element is Visual visual:
                var drawn = (IReadOnlyList<Visual>)visual.GetVisualChildren();
                for (var i = 0; i < drawn.Count; i++)
                {
                    if (drawn[i] is not OverlayPopupHost)
                        children.Add(drawn[i]);
                }
                surfaces.AddPopupsOf(element, children);
                break;
            case TreeKind.Logical:
                // Content can be listed by two parents, such as a tab and its tab control.
                children.AddRange(
                    element.GetLogicalChildren().OfType<StyledElement>().Where(child => child.Parent == element));
                if (element is not Popup)
                    AddLooseContent(element, children);
                break;
            case TreeKind.Automation when element is Control control:
                AddAutomationChildren(control, children);
                break;
        }
    }

    public Type TypeOf(StyledElement element) => (element as ProxyElement)?.Proxy.Type ?? element.GetType();

    public string? AliasOf(Type type) => NativeMenus.AliasOf(type);

    public Role RoleOf(Type type) => NativeMenus.RoleOf(type) ?? Roles.Of(type);

    public StyledElement? TemplateOwner(StyledElement element) => element.TemplatedParent as StyledElement;

    public bool IsRow(StyledElement element, out object? item)
    {
        item = null;
        if (element is not Control control)
            return false;
        if (NodeFacts.ListOf(control) is { } list)
        {
            // A hidden container of a virtualising panel is waiting to be reused.
            var isSpare = !control.IsVisible && list.ItemsPanelRoot is VirtualizingPanel;
            item = !isSpare && control.IsSet(StyledElement.DataContextProperty) ? control.DataContext : null;
            return true;
        }
        // A grid reuses a cell for another column as it scrolls sideways.
        if (control is TemplatedControl && Roles.Of(control) == Role.Cell)
        {
            item = Internals.Get<int>(control, "ColumnIndex");
            return true;
        }
        if (control is not TemplatedControl || Roles.Of(control) != Role.DataItem)
            return false;
        item = control.IsVisible ? control.DataContext : null;
        return true;
    }

    public bool IsHidden(StyledElement element) =>
        (element as ProxyElement)?.Proxy.IsHidden ?? NodeFacts.IsHidden(element);

    public string? NameOf(StyledElement element) => element.Name;

    public bool HasName(StyledElement element, string name) =>
        element.Name == name || AutomationProperties.GetAutomationId(element) == name;

    public bool HostsWindow(StyledElement element) => element is NativeControlHost;

    public bool HoldsSecret(StyledElement element) => detector.HoldsSecret(element);

    public IReadOnlyList<string> SecretTexts(StyledElement element) => detector.TextsOf(element);

    public int PlacementOf(StyledElement element) =>
        element is Visual visual ? HashCode.Combine(visual.Bounds, visual.RenderTransform?.Value) : 0;

    public Wire.Point OffsetOf(StyledElement element) => (element as Visual)?.Bounds.Position.ToWire() ?? new();

    public void Describe(StyledElement element, Node node, TreeKind kind, bool secret)
    {
        if (element is ProxyElement own)
            own.Proxy.Describe(node, secret);
        else
            facts.Describe(element, node, secret);
        if (kind != TreeKind.Automation || element is not Control control)
            return;
        var peer = ControlAutomationPeer.CreatePeerForElement(control);
        node.Extras().AutomationType = peer.GetAutomationControlType().ToString();
        if (!secret
            && node.Text is null
            && !control.GetVisualDescendants().Take(20).Any(detector.HoldsSecret)
            && peer.GetName() is { Length: > 0 } name)
        {
            node.Extras().Label ??=
                SecretText.IsIn(name, SecretTexts(control)) ? Protocol.Redacted : ValueText.Cut(name);
        }
    }

    /// <summary>An open flyout, menu or tooltip has a logical parent that does not list it.</summary>
    private void AddLooseContent(StyledElement element, List<StyledElement> children)
    {
        var hosts = new List<StyledElement>();
        surfaces.AddPopupsOf(element, hosts);
        children.AddRange(hosts.Select(host => host.Parent).OfType<Popup>().Except(children).ToList());
    }

    /// <summary>Follows the control view, which replaces skipped peers with their children.</summary>
    private static void AddAutomationChildren(Control control, List<StyledElement> children)
    {
        var pending =
            new Stack<AutomationPeer>(ControlAutomationPeer.CreatePeerForElement(control).GetChildren().Reverse());
        while (pending.TryPop(out var peer))
        {
            if (peer is ControlAutomationPeer { Owner: var owner } && owner != control && peer.IsControlElement())
            {
                children.Add(owner);
                continue;
            }
            foreach (var child in peer.GetChildren().Reverse())
                pending.Push(child);
        }
    }
}
