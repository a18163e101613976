using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

internal sealed class ListViewProxy(Forms.ListView list) : RowsProxy(list)
{
    private const int MaxSearched = 2000;

    public override int Count => list.Items.Count;

    public override List<string> Headers =>
        HasColumns ? [.. list.Columns.Cast<Forms.ColumnHeader>().Select(column => column.Text)] : [];

    public override bool HasCheckBoxes => list.CheckBoxes;

    public override ScrollState? Scroll => HasColumns && !IsHidden && Count > 0
        ? RowScroll(First, ShownIndexes.Count(index => AreaOf(index).Bottom <= User32.ClientArea(Handle).Bottom), Count)
        : null;

    // Icons and groups are in no order on the screen, so each item is asked.
    protected override IEnumerable<int> ShownIndexes => IsInOrder
        ? Enumerable.Range(First, Count - First).TakeWhile(IsInView)
        : Enumerable.Range(0, Math.Min(Count, MaxSearched)).Where(IsInView);

    private bool HasColumns => list.View == Forms.View.Details;

    private bool IsInOrder => list.View is Forms.View.Details or Forms.View.List && list.Groups.Count == 0;

    private int First => IsInOrder && Count > 0 ? list.TopItem?.Index ?? 0 : 0;

    public override IEnumerable<string> TextsAt(int index) => list.Items[index].SubItems
        .Cast<Forms.ListViewItem.ListViewSubItem>()
        .Take(HasColumns ? list.Columns.Count : 1)
        .Select(cell => cell.Text);

    // A virtual list makes a new item for each read.
    public override object? DataAt(int index) => list.VirtualMode ? null : list.Items[index].Tag ?? list.Items[index];

    public override bool IsSelected(int index) => list.SelectedIndices.Contains(index);

    public override bool HoldsSecret(Secrets secrets) => base.HoldsSecret(secrets) || Headers.Exists(secrets.IsSecret);

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        node.Extras().Columns = Headers;
    }

    /// <summary>A list with no focused item focuses its first one at a click, and may scroll there.</summary>
    public override void PrepareForClick(int index) => list.FocusedItem ??= list.Items[index];

    public override CheckProxy CreateCheck(RowProxy row)
    {
        bool IsBox(int x, int y) => list.HitTest(x, y).Location == Forms.ListViewHitTestLocations.StateImage;
        Rect Box() => CheckProxy.Before(Handle, list.GetItemRect(row.Index, Forms.ItemBoundsPortion.Label), IsBox);
        return new(row, () => list.Items[row.Index].Checked, Box) { Preparation = row.PrepareForClick };
    }

    public override void Reveal(int index) => list.EnsureVisible(index);

    protected override void ScrollTo(int index)
    {
        list.EnsureVisible(Count - 1);
        list.EnsureVisible(index);
    }

    protected override FormsProxy CreateRow(int index) =>
        new RowProxy(this, this, index, typeof(Forms.ListViewItem), AreaOf);

    private bool IsInView(int index) => Rect.Intersect(AreaOf(index), User32.ClientArea(Handle)).Height > 0;

    /// <summary>Unless the whole row selects, only its label takes a click.</summary>
    private Rect AreaOf(int index)
    {
        var portion = list.FullRowSelect ? Forms.ItemBoundsPortion.Entire : Forms.ItemBoundsPortion.Label;
        return OnScreen(Handle, list.GetItemRect(index, portion));
    }
}
