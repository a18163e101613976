using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

internal sealed class ListBoxProxy(Forms.ListBox list) : RowsProxy(list)
{
    public override int Count => list.Items.Count;

    public override bool HasCheckBoxes => list is Forms.CheckedListBox;

    public override ScrollState? Scroll =>
        IsHidden ? null : RowScroll(list.TopIndex, list.ClientSize.Height / Math.Max(1, list.ItemHeight), Count);

    protected override IEnumerable<int> ShownIndexes => ShownIn(Handle, list.TopIndex, Count);

    /// <summary>Lists the rows that are in view in a native list window.</summary>
    public static IEnumerable<int> ShownIn(IntPtr window, int first, int count) =>
        Enumerable.Range(first, Math.Max(0, count - first))
            .TakeWhile(index => Rect.Intersect(RowArea(window, index), User32.ClientArea(window)).Height > 0);

    public static Rect RowArea(IntPtr window, int index)
    {
        const int GetItemRect = 0x198;
        var edges = new int[4];
        User32.SendMessage(window, GetItemRect, (IntPtr)index, edges);
        return OnScreen(window, System.Drawing.Rectangle.FromLTRB(edges[0], edges[1], edges[2], edges[3]));
    }

    public override IEnumerable<string> TextsAt(int index) => [list.GetItemText(list.Items[index]) ?? ""];

    public override object? DataAt(int index) => list.Items[index];

    public override bool IsSelected(int index) =>
        list.SelectionMode != Forms.SelectionMode.None && list.GetSelected(index);

    public override bool HoldsSecret(Secrets secrets) =>
        base.HoldsSecret(secrets) || secrets.IsSecret(list.DisplayMember);

    public override void Reveal(int index) => list.TopIndex = index;

    public override CheckProxy CreateCheck(RowProxy row)
    {
        var boxes = (Forms.CheckedListBox)list;
        Rect Square() => row.Area is { IsEmpty: false } all ? new(all.X, all.Y, all.Height, all.Height) : Rect.Empty;
        // A click switches only the item that is already selected.
        return new(row, () => boxes.GetItemChecked(row.Index), Square)
        {
            Preparation = () => list.SelectedIndex = row.Index,
        };
    }

    protected override FormsProxy CreateRow(int index) =>
        new RowProxy(this, this, index, typeof(ListBoxItem), row => RowArea(Handle, row));
}
