namespace Xamine.Probe.Wpf.WinForms;

/// <summary>A text that a control draws, such as the value of a closed combo box.</summary>
internal sealed class TextProxy(FormsProxy holder, Func<string?> read, Func<Rect> area) : PartProxy(holder)
{
    public override Type Type => typeof(TextBlock);

    public override string? Text => read();

    public override Rect Area => area();
}
