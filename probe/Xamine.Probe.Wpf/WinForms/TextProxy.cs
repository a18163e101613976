namespace Xamine.Probe.Wpf.WinForms;

/// <summary>The text that a closed combo box draws.</summary>
internal sealed class TextProxy(FormsProxy holder, Func<string?> read) : PartProxy(holder)
{
    private readonly FormsProxy _holder = holder;

    public override Type Type => typeof(TextBlock);

    public override string? Text => read();

    public override Rect Area => _holder.Area;
}
