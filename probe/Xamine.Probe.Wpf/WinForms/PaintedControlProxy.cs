namespace Xamine.Probe.Wpf.WinForms;

/// <summary>A control that paints itself, such as a library's grid. It shows what it tells a screen reader.</summary>
internal sealed class PaintedControlProxy(Forms.Control control) : ControlProxy(control)
{
    private readonly AccessibleParts _parts = new();
    private readonly Forms.Control _control = control;

    public override IEnumerable<FormsProxy> Parts => IsHidden ? [] : _parts.Of(this, _control.AccessibilityObject);
}
