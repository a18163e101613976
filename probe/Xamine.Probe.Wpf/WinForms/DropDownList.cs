using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>The list of a combo box, which is a native window with no control.</summary>
internal sealed class DropDownList(ComboBoxProxy combo) : PartProxy(combo)
{
    public override Type Type => typeof(DropDownList);

    public override IntPtr Handle => User32.ComboPartsOf(combo.Handle).List;

    public override Rect Area => User32.ClientArea(Handle);

    public override bool IsHidden => !Win32Windows.IsWindowVisible(Handle);

    public override IEnumerable<FormsProxy> Parts => combo.Rows;
}
