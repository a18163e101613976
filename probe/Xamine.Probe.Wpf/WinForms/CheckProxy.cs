namespace Xamine.Probe.Wpf.WinForms;

/// <summary>The check box that a list or a tree draws before an item, or a grid in a cell.</summary>
internal sealed class CheckProxy(FormsProxy row, Func<bool?> isChecked, Func<Rect> area) : PartProxy(row)
{
    private readonly FormsProxy _row = row;

    public override Type Type => typeof(CheckBox);

    public override Rect Area => _row.Parent is null ? Rect.Empty : area();

    /// <summary>What must happen first for a click to switch it.</summary>
    public Action? Preparation { get; set; }

    /// <summary>Finds the box by asking the control about each pixel to the left of the item's label.</summary>
    public static Rect Before(IntPtr window, System.Drawing.Rectangle label, Func<int, int, bool> isBox)
    {
        const int FarthestFromLabel = 128;
        var columns = Enumerable.Range(label.Left - FarthestFromLabel, FarthestFromLabel)
            .Where(x => x >= 0 && isBox(x, label.Top + (label.Height / 2)))
            .ToList();
        return OnScreen(window, new(columns.FirstOrDefault(), label.Top, columns.Count, label.Height));
    }

    public override void PrepareForClick() => Preparation?.Invoke();

    public override void Operate(IStep step) => _row.Operate(step);

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        node.SetChecked(isChecked());
    }
}
