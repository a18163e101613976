namespace Xamine.Probe.Wpf.Native;

/// <summary>A Win32 window that appears in the tree as an element. Selectors see the subclass's name.</summary>
internal class NativeElement(IntPtr handle, NativeDialog? dialog) : DependencyObject
{
    public IntPtr Handle => handle;

    public NativeDialog? Dialog => dialog;

    public virtual string Text => Win32Windows.TextOf(handle);

    public static NativeElement Of(IntPtr control, NativeDialog dialog) => Win32Windows.ClassOf(control) switch
    {
        "Button" => new Button(control, dialog),
        "Static" => new Static(control, dialog),
        _ => new Other(control, dialog),
    };

    internal sealed class Button(IntPtr handle, NativeDialog dialog) : NativeElement(handle, dialog)
    {
        public override string Text => WinForms.FormsProxy.WithoutMnemonic(base.Text);
    }

    internal sealed class Static(IntPtr handle, NativeDialog dialog) : NativeElement(handle, dialog);

    /// <summary>An unknown control may be a password box, so its text is not read.</summary>
    private sealed class Other(IntPtr handle, NativeDialog dialog) : NativeElement(handle, dialog)
    {
        public override string Text => "";
    }
}
