using Xamine.Probe.Elements;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class ElementReader(
    IElementTree<StyledElement> tree,
    Surfaces surfaces,
    Secrets secrets,
    BindingReader bindings,
    Func<StyledElement, uint> idOf)
    : IElementReader<StyledElement>
{
    public WindowInfo DescribeWindow(StyledElement element)
    {
        var window = (Window)element;
        return new WindowInfo
        {
            Id = idOf(window),
            TypeName = TypeNames.Plain(window.GetType()),
            Name = window.Name,
            Title = new SecretDetector(secrets).Text(window, Window.TitleProperty) ?? "",
            Size = window.ClientSize.ToWire(),
            Position = new Wire.Point { X = window.Position.X, Y = window.Position.Y },
            ClientOrigin = window.PointToScreen(default).ToPoint(1).ToWire(),
            Scaling = window.RenderScaling,
            StretchedTo = Native.DpiStretch.AreaOf(window.TryGetPlatformHandle()?.Handle ?? default),
            State = window.WindowState.ToString(),
            Visible = window.IsVisible,
            Active = window.IsActive,
            AwaitsActivation = window == surfaces.AwaitingActivation,
            Main = window == Surfaces.MainWindow,
            Modal = Internals.IsDialog(window),
            Owner = window.Owner is { } owner ? idOf(owner) : null,
            BlockedBy = Surfaces.BlockingDialog(window) is { } dialog ? idOf(dialog) : null,
            Focus = RawInput.Focused is { } focused && tree.WindowOf(focused) == window ? idOf(focused) : null,
            Thread = (uint)Environment.CurrentManagedThreadId,
        };
    }

    public Geometry Measure(StyledElement element)
    {
        if (element is not Visual visual || TopLevel.GetTopLevel(visual) is not { } top)
            return new Geometry();
        var origin = (Vector)Surfaces.OriginOf(top);
        Rect InWindow(Visual owner, Rect rect) =>
            owner.TransformToLayer(top) is { } matrix ? rect.TransformToAABB(matrix).Translate(origin) : default;

        var bounds = InWindow(visual, new Rect(visual.Bounds.Size));
        var visible = tree.IsHidden(element) ? default : bounds.Intersect(new Rect(top.ClientSize).Translate(origin));
        for (var ancestor = visual; ancestor is not null && ancestor != top; ancestor = ancestor.GetVisualParent())
        {
            if (ancestor.ClipToBounds)
                visible = visible.Intersect(InWindow(ancestor, new Rect(ancestor.Bounds.Size)));
            if (ancestor.Clip is { } clip)
                visible = visible.Intersect(InWindow(ancestor, clip.Bounds));
        }
        return new Geometry
        {
            Bounds = bounds.ToWire(),
            VisibleBounds = visible.ToWire(),
            Scroll = Scrolling.StateOf(element),
            DesiredSize = (element is Control own ? own.DesiredSize.Deflate(own.Margin) : default).ToWire(),
            Cell = element is Control child && child.GetVisualParent() is Grid grid ? CellOf(child, grid) : null,
        };
    }

    public ICandidateReader<StyledElement>? Candidates(StyledElement element, string name) =>
        PropertyReader.Named(element).FirstOrDefault(pair => pair.Item1 == name).Item2 is { } found
            ? new CandidateReader(element, found, bindings)
            : null;

    public SourcePosition? OwnSource(StyledElement element) => Internals.RecordsSources
        ? Internals.Source((element as ProxyElement)?.Proxy.Subject ?? element) ?? ViewSource(element)
        : ViewFiles.PositionOf(element);

    public Type? DataContextType(StyledElement element) => element.DataContext?.GetType();

    public List<BindingFact> Bindings(StyledElement element) => bindings.Facts(element);

    public IEnumerable<BoundMember> BoundMembers(StyledElement element) => AvaloniaUi.BoundMembers.Of(element);

    public List<PropertyFact> Properties(StyledElement element, IReadOnlyCollection<string>? names, bool secret) =>
        element is ProxyElement own
            ? own.Proxy.ReadProperties(secrets, names, secret)
            : new PropertyReader(secrets, bindings).Read(element, names, secret);

    public IEnumerable<ProblemFact> BindingProblems(StyledElement element) => bindings.Problems(element);

    public IChecks<StyledElement> Checks() => new Checks(bindings);

    public ILookReader<StyledElement> Looks() => new LookReader();

    public ItemsReply Items(StyledElement list, ItemsCall request, bool secret) => list is ProxyElement own
        ? own.Proxy.ReadItems(request, secrets, secret, idOf)
        : new ItemReader(secrets, idOf, list, secret).Read(request);

    public Task<List<CapturedLayer>> Capture(StyledElement window, double scale) => window is Window own
        ? Screenshots.Capture(surfaces.LayersOf(own), scale, idOf)
        : throw new ProbeException(ErrorCode.ElementNotRenderable, "the system draws it, so it has no picture");

    /// <summary>A view that code created has no position, but its content has one in the view's file.</summary>
    private static SourcePosition? ViewSource(StyledElement element) =>
        element is ContentControl { Content: StyledElement content } and (Window or UserControl)
        && Internals.Source(content) is { File: var file }
        && Path.GetFileNameWithoutExtension(file) == element.GetType().Name
            ? new SourcePosition { File = file, Line = 1, Column = 1 }
            : null;

    private static GridCell CellOf(Control child, Grid grid) => new()
    {
        Row = GridTracks.Of(
            Internals.Definitions<RowDefinition>(grid, "RowDefinitions"),
            Grid.GetRow(child),
            Grid.GetRowSpan(child),
            grid.Bounds.Height,
            row => row.Height.ToString(),
            row => row.ActualHeight),
        Column = GridTracks.Of(
            Internals.Definitions<ColumnDefinition>(grid, "ColumnDefinitions"),
            Grid.GetColumn(child),
            Grid.GetColumnSpan(child),
            grid.Bounds.Width,
            column => column.Width.ToString(),
            column => column.ActualWidth),
    };
}
