using Xamine.Probe.Adapters;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Input;

/// <summary>Finds where an element is and what the pointer would hit, and later checks that again.</summary>
internal sealed class Locator<T>(IAdapter<T> adapter, Refs<T> refs) where T : class
{
    private const int GridSide = 20;
    private const int MaxPartsSearched = 100;

    public Placement Locate(T window, T element, LocateCall call)
    {
        var geometry = adapter.Reader.Measure(element);
        var placement = new Placement
        {
            Window = refs.IdOf(window),
            BlockedBy = adapter.Input.BlockingDialog(window) is { } dialog ? refs.IdOf(dialog) : null,
            IsMinimized = adapter.Frames.StateOf(window) == FrameState.Minimized,
            Geometry = geometry,
        };
        if (call.Offset is { } offset)
            placement.Hits.Add(HitAt(window, element, geometry.Bounds.X + offset.X, geometry.Bounds.Y + offset.Y));
        var part = adapter.Input.ClickPart(element);
        var area = adapter.Reader.Measure(part).VisibleBounds;
        if (area.Width <= 0 || area.Height <= 0 || call.Fractions.Count == 0)
            return placement;
        foreach (var point in call.Fractions.Select(fraction => Within(area, fraction.X, fraction.Y)))
        {
            var hit = HitAt(window, element, point.X, point.Y);
            placement.Hits.Add(hit);
            if (call.Search && IsOwn(hit))
                return placement;
        }
        if (call.Search && placement.BlockedBy is null && Search(window, element, part, area) is { } found)
            placement.Hits.Add(found);
        return placement;
    }

    /// <summary>Returns how the element differs from what the client expects, or null.</summary>
    public Difference? Compare(T window, T element, Expectation expect)
    {
        if (expect.Enabled && !adapter.Input.IsEnabled(element))
            return Difference.Disabled;
        if (expect.Reachable && adapter.Tree.IsHidden(element))
            return Difference.Hidden;
        if (expect.Reachable && adapter.Input.BlockingDialog(window) is not null)
            return Difference.Blocked;
        if (expect.Bounds is { } bounds && !IsSame(bounds, adapter.Reader.Measure(element).Bounds))
            return Difference.Moved;
        if (expect.Hit is { } hit && HitAt(window, element, hit.Point.X, hit.Point.Y).Relation != hit.Relation)
            return Difference.Covered;
        return null;
    }

    private static bool IsSame(Rect a, Rect b) =>
        Math.Abs(a.X - b.X) + Math.Abs(a.Y - b.Y) + Math.Abs(a.Width - b.Width) + Math.Abs(a.Height - b.Height) < 0.01;

    private static bool IsOwn(Hit hit) => hit is { Relation: HitRelation.Itself, HasInnerHandler: false };

    private static Point Within(Rect area, double across, double down) =>
        new() { X = area.X + (area.Width * across), Y = area.Y + (area.Height * down) };

    /// <summary>Looks for a point of a hollow, thin or mostly covered element.</summary>
    private Hit? Search(T window, T element, T part, Rect area)
    {
        var parts = adapter.Tree.Descendants([part]).Take(MaxPartsSearched).ToList();
        var centres = parts.Select(each => adapter.Reader.Measure(each).VisibleBounds)
            .Where(bounds => bounds.Width > 0 && bounds.Height > 0)
            .Select(bounds => Within(bounds, 0.5, 0.5));
        var grid = Enumerable.Range(0, GridSide * GridSide).Select(
            cell => Within(area, ((cell % GridSide) + 0.5) / GridSide, ((cell / GridSide) + 0.5) / GridSide));
        var outlines = parts.SelectMany(each => adapter.Input.OutlinePoints(window, each));
        var hits = outlines.Concat(centres).Concat(grid)
            .Where(point => point.X >= area.X && point.X <= area.X + area.Width)
            .Where(point => point.Y >= area.Y && point.Y <= area.Y + area.Height)
            .Select(point => HitAt(window, element, point.X, point.Y));
        Hit? inner = null;
        foreach (var hit in hits)
        {
            if (IsOwn(hit))
                return hit;
            inner ??= hit.Relation == HitRelation.Itself ? hit : null;
        }
        return inner;
    }

    private Hit HitAt(T window, T element, double x, double y)
    {
        var point = new Point { X = x, Y = y };
        if (adapter.Input.HitTest(window, point) is not { } found)
            return new Hit { Point = point, Relation = HitRelation.Other };
        var relation = Relate(found, element);
        var between = adapter.Tree.SelfAndAncestors(found).TakeWhile(current => current != element);
        return new Hit
        {
            Point = point,
            Element = refs.IdOf(found),
            Relation = relation,
            HasInnerHandler = relation == HitRelation.Itself
                && between.Any(inner => !IsBuiltIn(inner, element) && adapter.Watcher.HasPressHandler(inner)),
        };
    }

    public HitRelation Relate(T found, T element)
    {
        var tree = adapter.Tree;
        var relation = HitRelation.Itself;
        foreach (var current in tree.SelfAndAncestors(found))
        {
            if (current == element)
                return relation;
            var role = tree.RoleOf(tree.TypeOf(current));

            // A popup is a child of its opener, but covers it like anything else.
            if (role == Role.Popup && element != tree.WindowOf(element))
                return HitRelation.Other;
            if (TakesClicks(role) && !IsBuiltIn(current, element))
                relation = HitRelation.InnerControl;
        }
        return IsBehind(found, element) ? HitRelation.Behind : HitRelation.Other;
    }

    private bool IsBehind(T found, T element)
    {
        var tree = adapter.Tree;
        List<T> theirs = [.. tree.SelfAndAncestors(found).Reverse()];
        List<T> own = [.. tree.SelfAndAncestors(element).Reverse()];
        var shared = theirs.Zip(own, ReferenceEquals).TakeWhile(same => same).Count();
        if (shared == theirs.Count || shared == 0)
            return shared > 0;
        var siblings = new List<T>();
        tree.AddChildren(own[shared - 1], TreeKind.Visual, siblings);
        return siblings.OrderBy(adapter.Input.ZIndexOf)
            .FirstOrDefault(each => each == theirs[shared] || each == own[shared]) == theirs[shared];
    }

    /// <summary>A template part acts for its control, except in a row, where it has an action of its own.</summary>
    private bool IsBuiltIn(T part, T element) =>
        adapter.Tree.TemplateOwner(part) == element && !adapter.Tree.IsRow(element, out _);

    private static bool TakesClicks(Role role) => role is Role.Button or Role.CheckBox or Role.RadioButton
        or Role.Hyperlink or Role.Edit or Role.ComboBox or Role.Slider or Role.Spinner or Role.Thumb;
}
