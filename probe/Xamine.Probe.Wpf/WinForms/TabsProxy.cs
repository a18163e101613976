using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>Each tab is a row. The selected page follows them.</summary>
internal sealed class TabsProxy(Forms.TabControl tabs) : RowsProxy(tabs)
{
    public override int Count => tabs.TabCount;

    protected override IEnumerable<int> ShownIndexes => Enumerable.Range(0, Count);

    public override IEnumerable<string> TextsAt(int index) => [tabs.TabPages[index].Text];

    public override object? DataAt(int index) => tabs.TabPages[index];

    public override bool IsSelected(int index) => tabs.SelectedIndex == index;

    /// <summary>Only the keyboard's focus on a tab scrolls the strip, and that selects it too.</summary>
    public override void Reveal(int index)
    {
        const int SetFocusedTab = 0x1330;
        if (ContainerAt(index) is null)
            User32.SendMessage(Handle, SetFocusedTab, index, 0);
    }

    protected override FormsProxy CreateRow(int index) =>
        new RowProxy(this, this, index, typeof(TabItem), tab => OnScreen(Handle, tabs.GetTabRect(tab)));
}
