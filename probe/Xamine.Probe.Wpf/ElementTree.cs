using System.Windows.Automation;
using System.Windows.Automation.Peers;
using System.Windows.Documents;
using System.Windows.Interop;
using System.Windows.Media.Media3D;
using Xamine.Probe.Wpf.Native;
using Xamine.Probe.Wpf.WinForms;

namespace Xamine.Probe.Wpf;

internal sealed class ElementTree(Secrets secrets, SecretDetector detector, NodeFacts facts)
    : IElementTree<DependencyObject>
{
    public IReadOnlyList<DependencyObject> Windows() => Surfaces.Windows();

    public IEnumerable<DependencyObject> SystemMenus() => FormsUi.TrayIcons();

    public bool IsOpenWindow(DependencyObject element) => Surfaces.IsWindow(element);

    public DependencyObject? Parent(DependencyObject element) => element switch
    {
        Window => null,
        NativeElement native => native.Dialog,
        ProxyElement own => own.Proxy.Parent,
        Visual or Visual3D when VisualTreeHelper.GetParent(element) is { } parent => parent,
        FrameworkElement root when Roles.Of(root) == Role.Popup => Surfaces.OpenerOf(root),
        Visual root when HostedContent.HostOf(root) is { } host => host,
        _ => LogicalTreeHelper.GetParent(element),
    };

    public void AddChildren(DependencyObject element, TreeKind kind, List<DependencyObject> children)
    {
        if (element is NativeDialog dialog)
            children.AddRange(dialog.Controls());
        else if (kind == TreeKind.Visual || element is ProxyElement)
            AddDrawn(element, children);
        else if (kind == TreeKind.Logical)
            AddDeclared(element, children);
        else
            AddAutomationChildren(element, children);
    }

    public Type TypeOf(DependencyObject element) => (element as ProxyElement)?.Proxy.Type ?? element.GetType();

    public string? AliasOf(Type type) => FormsRoles.AliasOf(type);

    public Role RoleOf(Type type) => FormsRoles.Of(type) ?? Roles.Of(type);

    /// <summary>What a data template makes is the app's content, though WPF gives it a templated parent.</summary>
    public DependencyObject? TemplateOwner(DependencyObject element)
    {
        if (element is ProxyElement own)
            return own.Proxy.Owner;
        var parent = (element as FrameworkElement)?.TemplatedParent;
        return parent is ItemsPresenter presenter ? presenter.TemplatedParent : parent as Control;
    }

    public bool IsRow(DependencyObject element, out object? item)
    {
        if (element is ProxyElement own)
            return (item = own.Proxy.RowItem) is not null;
        var list = NodeFacts.ListOf(element);
        item = list?.ItemContainerGenerator.ItemFromContainer(element) is { } shown && shown != element ? shown : null;
        return list is not null;
    }

    public bool IsHidden(DependencyObject element) =>
        (element as ProxyElement)?.Proxy.IsHidden ?? NodeFacts.IsHidden(element);

    public string? NameOf(DependencyObject element) =>
        element is ProxyElement own ? own.Proxy.Name : NodeFacts.NameOf(element);

    public bool HasName(DependencyObject element, string name) =>
        NameOf(element) == name || AutomationProperties.GetAutomationId(element) == name;

    public bool HostsWindow(DependencyObject element) => element is HwndHost host
        ? HostedContent.HasForeignContent(host)
        : FormsUi.ProxyOf(element) is { HostsWindow: true };

    public bool HoldsSecret(DependencyObject element) =>
        (element as ProxyElement)?.Proxy.HoldsSecret(secrets) ?? detector.HoldsSecret(element);

    public IReadOnlyList<string> SecretTexts(DependencyObject element) => detector.TextsOf(element);

    public int PlacementOf(DependencyObject element)
    {
        if (FormsUi.ProxyOf(element) is { } proxy)
            return Tuple.Create(OffsetOf(element).X, OffsetOf(element).Y, proxy.Area.Size).GetHashCode();
        if (element is not UIElement visual)
            return 0;
        var at = VisualTreeHelper.GetOffset(visual);
        var size = visual.RenderSize;
        var transform = VisualTreeHelper.GetTransform(visual)?.Value ?? Matrix.Identity;
        // The structs' own hashes are the same for swapped numbers.
        static int Mix(int hash, double number) => unchecked((hash * 31) + number.GetHashCode());
        var box = Mix(Mix(Mix(Mix(0, at.X), at.Y), size.Width), size.Height);
        return transform.IsIdentity
            ? box
            : Mix(Mix(Mix(Mix(Mix(box, transform.OffsetX), transform.OffsetY), transform.M11), transform.M12),
                transform.M22);
    }

    public Wire.Point OffsetOf(DependencyObject element)
    {
        if (FormsUi.ProxyOf(element) is { Area: { IsEmpty: false } area } proxy)
            return ((Point)(area.TopLeft - User32.ClientOrigin(User32.SelfAndParents(proxy.Handle).Last()))).ToWire();
        return element is Visual visual ? ((Point)VisualTreeHelper.GetOffset(visual)).ToWire() : new();
    }

    public void Describe(DependencyObject element, Node node, TreeKind kind, bool secret)
    {
        if (element is ProxyElement own)
            own.Proxy.Describe(node, secret);
        else
            facts.Describe(element, node, secret);
        if (node.Depth == 0 && Surfaces.IsWindow(element) && Surfaces.HandleOf(element) != IntPtr.Zero)
            node.Extras().Size ??= Surfaces.ClientSize(element).ToWire();
        if (element is HwndHost && !HostsWindow(element))
            node.Clear(State.HostsWindow);
        node.Set(State.Disabled, HostedContent.IsInDisabledHost(element));
        if (kind == TreeKind.Automation && PeerOf(element) is { } peer)
            node.Extras().AutomationType = peer.GetAutomationControlType().ToString();
    }

    private static void AddDrawn(DependencyObject element, List<DependencyObject> children)
    {
        // An AccessText's only child is a text block that draws the same text.
        if (element is Panel panel && VisualTreeHelper.GetChildrenCount(panel) is > 1 and var drawn
            && panel.Children.Count == drawn)
        {
            // The declared order is used, because the visual order follows ZIndex and moves a selected tab.
            children.AddRange(panel.Children.OfType<DependencyObject>());
        }
        else if (element is ProxyElement own)
        {
            children.AddRange(own.Proxy.Children);
        }
        else if (element is GridViewHeaderRowPresenter)
        {
            children.AddRange(TemplateParts.Children(element).Reverse());
        }
        else if (element is Visual or Visual3D && element is not AccessText)
        {
            for (int index = 0, count = VisualTreeHelper.GetChildrenCount(element); index < count; index++)
            {
                if (VisualTreeHelper.GetChild(element, index) is { } child)
                    children.Add(child);
            }
        }

        if (element is TextBlock text && !Internals.HasPlainText(text))
            children.AddRange(Inlines.Of(text).OfType<Hyperlink>());
        HostedContent.AddContentOf(element, children);
        foreach (var root in Surfaces.OpenPopups())
        {
            if (Surfaces.OpenerOf(root) == element)
                children.Add(root);
        }
    }

    private static void AddDeclared(DependencyObject element, List<DependencyObject> children)
    {
        var declared = LogicalTreeHelper.GetChildren(element).OfType<DependencyObject>();
        children.AddRange(declared.Where(child => child is Visual or TextElement or FlowDocument));
        HostedContent.AddContentOf(element, children);
        // An open context menu or tooltip has no logical parent.
        var loose = Surfaces.OpenPopups()
            .Where(root => root.Parent is Popup { Parent: null } && Surfaces.OpenerOf(root) == element);
        children.AddRange(loose.Select(root => ((Popup)root.Parent).Child));
    }

    /// <summary>Follows the control view, which replaces skipped elements with their children.</summary>
    private static void AddAutomationChildren(DependencyObject element, List<DependencyObject> children)
    {
        var pending = new Stack<DependencyObject>([element]);
        while (pending.Count > 0)
        {
            var next = pending.Pop();
            if (next != element && (next is ProxyElement || PeerOf(next)?.IsControlElement() == true))
            {
                children.Add(next);
                continue;
            }

            var drawn = new List<DependencyObject>();
            AddDrawn(next, drawn);
            drawn.Reverse();
            drawn.ForEach(pending.Push);
        }
    }

    public static AutomationPeer? PeerOf(DependencyObject element) => element switch
    {
        UIElement visual => UIElementAutomationPeer.CreatePeerForElement(visual),
        ContentElement content => ContentElementAutomationPeer.CreatePeerForElement(content),
        _ => null,
    };
}
