using System.Windows.Input;
using Xamine.Probe.Elements;
using Xamine.Probe.Wpf.Native;
using Xamine.Probe.Wpf.WinForms;

namespace Xamine.Probe.Wpf;

internal sealed class ElementReader(
    IElementTree<DependencyObject> tree, Secrets secrets, BindingReader bindings, Func<DependencyObject, uint> idOf)
    : IElementReader<DependencyObject>
{
    public WindowInfo DescribeWindow(DependencyObject window)
    {
        var handle = Surfaces.HandleOf(window);
        var ownerHandle = Win32Windows.OwnerOf(handle);
        var owner = ownerHandle == IntPtr.Zero
            ? null
            : tree.Windows().FirstOrDefault(other => Surfaces.HandleOf(other) == ownerHandle);
        return new WindowInfo
        {
            Id = idOf(window),
            TypeName = TypeNames.Plain(tree.TypeOf(window)),
            Name = tree.NameOf(window),
            Title = (window as NativeElement)?.Text ?? TitleOf(window as ProxyElement)
                ?? new SecretDetector(secrets).Text(window, Window.TitleProperty) ?? "",
            Size = Surfaces.ClientSize(window).ToWire(),
            Position = User32.ClientOrigin(handle).ToWire(),
            ClientOrigin = User32.ClientOrigin(handle).ToWire(),
            Scaling = Surfaces.ScalingOf(window),
            StretchedTo = DpiStretch.AreaOf(handle),
            State = (window as Window)?.WindowState.ToString() ?? StateOf(handle),
            Visible = !tree.IsHidden(window),
            Active = handle != IntPtr.Zero && handle == User32.GetActiveWindow(),
            Main = window == Surfaces.MainWindow,
            Modal = Surfaces.IsModal(window),
            Owner = owner is null ? null : idOf(owner),
            BlockedBy = Surfaces.BlockingDialog(window) is { } dialog ? idOf(dialog) : null,
            Focus = (HostedInput.FocusedControl?.Element ?? Keyboard.FocusedElement as DependencyObject) is { } focused
                && tree.WindowOf(focused) == window
                ? idOf(focused)
                : null,
            Thread = (uint)Environment.CurrentManagedThreadId,
        };
    }

    public Wire.Geometry Measure(DependencyObject element)
    {
        if (tree.WindowOf(element) is not { } window)
            return new Wire.Geometry();
        if (element is NativeElement)
        {
            var area = Surfaces.BoundsOf(element, window).ToWire();
            return new Wire.Geometry { Bounds = area, VisibleBounds = area };
        }

        if (element is ProxyElement)
            return FormsUi.ProxyOf(element) is { IsHidden: false } proxy ? Measure(proxy, window) : new();

        // A hyperlink is drawn by the text block around it.
        if (tree.SelfAndAncestors(element).OfType<Visual>().FirstOrDefault() is not { } visual
            || PresentationSource.FromVisual(visual)?.RootVisual is not { } layer)
        {
            return new Wire.Geometry();
        }
        var origin = Surfaces.OriginOf(layer, window);
        Rect InWindow(Visual owner, Rect rect) =>
            !rect.IsEmpty && owner.TransformToAncestor(layer)?.TransformBounds(rect) is { IsEmpty: false } moved
                ? Rect.Offset(moved, origin)
                : Rect.Empty;

        var bounds = InWindow(visual, element switch
        {
            Window => new Rect(Surfaces.ClientSize(element)),
            UIElement own => new Rect(own.RenderSize),
            ContentElement inline => (visual as IContentHost)?.GetRectangles(inline).FirstOrDefault() ?? Rect.Empty,
            _ => VisualTreeHelper.GetDescendantBounds(visual),
        });
        var visible = tree.IsHidden(element)
            ? Rect.Empty
            : Rect.Intersect(bounds, Surfaces.ShownBoundsOf(layer, window));
        foreach (var ancestor in tree.SelfAndAncestors(visual).TakeWhile(above => above != layer).OfType<Visual>())
        {
            if (VisualTreeHelper.GetClip(ancestor) is { } clip)
                visible.Intersect(InWindow(ancestor, clip.Bounds));
        }

        return new Wire.Geometry
        {
            Bounds = bounds.ToWire(),
            VisibleBounds = visible.ToWire(),
            Scroll = Scrolling.StateOf(element),
            DesiredSize = element is FrameworkElement sized ? WithoutMargin(sized.DesiredSize, sized.Margin) : new(),
            Cell = element is UIElement child && VisualTreeHelper.GetParent(child) is Grid grid
                ? CellOf(child, grid)
                : null,
        };
    }

    public ICandidateReader<DependencyObject>? Candidates(DependencyObject element, string name) =>
        PropertyReader.Find(element, name) is { } found ? new CandidateReader(element, found, bindings) : null;

    public SourcePosition? OwnSource(DependencyObject element) => Internals.Source(element);

    public Type? DataContextType(DependencyObject element) =>
        element.GetValue(FrameworkElement.DataContextProperty)?.GetType();

    public List<BindingFact> Bindings(DependencyObject element) => bindings.Facts(element);

    public IEnumerable<BoundMember> BoundMembers(DependencyObject element) => Wpf.BoundMembers.Of(element, bindings);

    /// <summary>A user control may give the text of a password box inside it as its own.</summary>
    public List<PropertyFact> Properties(DependencyObject element, IReadOnlyCollection<string>? names, bool secret) =>
        element is ProxyElement own
            ? own.Proxy.ReadProperties(secrets, names, secret || tree.Descendants([element]).Any(tree.HoldsSecret))
            : new PropertyReader(secrets, bindings).Read(element, names, secret);

    public IEnumerable<ProblemFact> BindingProblems(DependencyObject element) => bindings.Problems(element);

    public IChecks<DependencyObject> Checks() => new Checks(tree, bindings);

    public ILookReader<DependencyObject> Looks() => new LookReader(tree, this);

    public ItemsReply Items(DependencyObject list, ItemsCall request, bool secret) => list switch
    {
        ProxyElement own => own.Proxy.ReadItems(request, secrets, secret, idOf),
        ItemsControl control => new ItemReader(secrets, idOf, control, secret).Read(request),
        _ => throw new ProbeException(ErrorCode.UnsupportedAction, "it has no items"),
    };

    public Task<List<CapturedLayer>> Capture(DependencyObject window, double scale)
    {
        if (window is ProxyElement { Proxy: not FormsProxy })
            throw new ProbeException(ErrorCode.ElementNotRenderable, "the system draws it, so it has no picture");
        if (tree.IsHidden(window) || Surfaces.ClientSize(window) is { Width: < 1 } or { Height: < 1 })
            throw new ProbeException(ErrorCode.ElementNotRenderable, "the window is hidden, minimised or has no size");
        var layers = window is Visual visual
            ? [.. Surfaces.TopLayersOf(visual, tree)]
            : new List<DependencyObject> { window };
        var sized = layers.Where(layer => Surfaces.ClientSize(layer) is { Width: >= 1, Height: >= 1 });
        return Task.FromResult(sized.Select(layer => Screenshots.Capture(layer, window, scale, idOf(layer))).ToList());
    }

    private static string StateOf(IntPtr window) =>
        Win32Frames.IsIconic(window) ? nameof(WindowState.Minimized)
        : Win32Frames.IsZoomed(window) ? nameof(WindowState.Maximized)
        : nameof(WindowState.Normal);

    private string? TitleOf(ProxyElement? form) =>
        form?.Proxy.HoldsSecret(secrets) == true ? Protocol.Redacted : form?.Proxy.Text;

    private static Wire.Geometry Measure(FormsProxy proxy, DependencyObject window) => new()
    {
        Bounds = Surfaces.InWindow(proxy.Area, window).ToWire(),
        VisibleBounds = Surfaces.InWindow(proxy.ShownArea, window).ToWire(),
        Scroll = proxy.Scroll,
    };

    private static Wire.Size WithoutMargin(Size size, Thickness margin) =>
        new() { Width = size.Width - margin.Left - margin.Right, Height = size.Height - margin.Top - margin.Bottom };

    private static GridCell CellOf(UIElement child, Grid grid) => new()
    {
        Row = GridTracks.Of(
            Internals.Definitions<RowDefinition>(grid, "RowDefinitions"),
            Grid.GetRow(child),
            Grid.GetRowSpan(child),
            grid.ActualHeight,
            row => row.Height.ToString(),
            row => row.ActualHeight),
        Column = GridTracks.Of(
            Internals.Definitions<ColumnDefinition>(grid, "ColumnDefinitions"),
            Grid.GetColumn(child),
            Grid.GetColumnSpan(child),
            grid.ActualWidth,
            column => column.Width.ToString(),
            column => column.ActualWidth),
    };
}
