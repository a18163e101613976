using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>The text box of a combo box, which is a native window with no control.</summary>
internal sealed class ComboEditProxy(ComboBoxProxy combo, Forms.ComboBox box) : PartProxy(combo)
{
    public override Type Type => typeof(TextBox);

    public override DependencyObject Owner => combo.Element;

    public override IntPtr Handle => User32.ComboPartsOf(combo.Handle).Edit;

    public override Rect Area => User32.ClientArea(Handle);

    public override int SelectionLength => box.SelectionLength;

    public override bool OpensSystemMenu => box.ContextMenuStrip is null;

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        node.Extras().Value = Shown(box.Text, secret);
        node.Set(State.Focusable);
        node.Set(State.Focused, box.Focused);
    }

    public override void Operate(IStep step)
    {
        var takesFocus = step is OperateStep { Operation: Operation.Focus } && !box.Focused;
        if (step is OperateStep { Operation: Operation.SelectAll })
            box.SelectAll();
        else
            combo.Operate(step);
        if (takesFocus)
            box.Select(box.Text.Length, 0);
    }
}
