using System.Reflection;
using System.Runtime.CompilerServices;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>Any control. A subclass adds what is particular to one kind.</summary>
internal class ControlProxy(Forms.Control control) : FormsProxy
{
    private static readonly ConditionalWeakTable<Forms.Control, ControlProxy> Proxies = new();

    public override Type Type => control.GetType();

    public override object Subject => control;

    // Reading the handle would create the window.
    public override IntPtr Handle => control.IsHandleCreated ? control.Handle : IntPtr.Zero;

    public override Rect Area => IsTopLevel ? User32.ClientArea(Handle) : User32.WindowArea(Handle);

    public override Rect ShownArea =>
        IsTopLevel ? Area : Rect.Intersect(Area, User32.ShownArea(User32.ParentOf(Handle)));

    public override DependencyObject? Parent => control switch
    {
        { IsDisposed: true } => null,
        _ when GridProxy.CellEditedBy(control) is { } cell => cell.Element,
        { Parent: { } parent } => HostedContent.HostWith(Of(parent).Handle) ?? Of(parent).Element,
        _ => IsTopLevel ? null : HostedContent.ElementAround(User32.ParentOf(Handle)),
    };

    public override IEnumerable<DependencyObject> Children =>
        base.Children.Concat(InnerControls.Concat(OpenMenus).Select(inner => Of(inner).Element));

    public override DependencyObject? Owner => control.Parent is Forms.UpDownBase box ? Of(box).Element : null;

    public override string? Name => (HostItem?.Name ?? control.Name) is { Length: > 0 } name ? name : null;

    public override string? Text => control switch
    {
        Forms.Label { UseMnemonic: false } or Forms.ButtonBase { UseMnemonic: false } or Forms.Form => control.Text,
        Forms.Label or Forms.ButtonBase or Forms.GroupBox => WithoutMnemonic(control.Text),
        { HasChildren: false } when FormsRoles.Of(Type) == Role.Custom => control.Text,
        _ => null,
    };

    public override bool IsHidden => !Win32Windows.IsWindowVisible(Handle);

    public override bool IsEnabled => control.Enabled && !User32.IsInDisabledChild(Handle);

    public override bool IsModal => control is Forms.Form { Modal: true };

    public override bool HostsWindow => control is Forms.WebBrowserBase or Forms.AxHost || ShowsForeignWindow();

    public override bool RaisesClick => control is Forms.ButtonBase;

    public override ScrollState? Scroll =>
        control is Forms.ScrollableControl { AutoScroll: true, DisplayRectangle: var all, ClientSize: var shown }
        && (all.Width > shown.Width || all.Height > shown.Height)
            ? new()
            {
                Offset = new Wire.Point { X = Math.Max(0, -all.X), Y = Math.Max(0, -all.Y) },
                Viewport = new Wire.Size { Width = shown.Width, Height = shown.Height },
                Extent = new Wire.Size { Width = all.Width, Height = all.Height },
            }
            : null;

    protected override bool IsTabStop => control.TabStop;

    /// <summary>They are in reading order. A form's own order is that of stacking.</summary>
    protected virtual IEnumerable<Forms.Control> InnerControls =>
        control.Controls.Cast<Forms.Control>().OrderBy(inner => inner.Top).ThenBy(inner => inner.Left);

    private bool IsTopLevel => User32.ParentOf(Handle) == IntPtr.Zero;

    private IEnumerable<Forms.Control> OpenMenus =>
        FormsWindows.OpenMenus.OfType<Forms.ContextMenuStrip>().Where(menu => menu.SourceControl == control);

    private Forms.ToolStripControlHost? HostItem => (control.Parent as Forms.ToolStrip)?.Items
        .OfType<Forms.ToolStripControlHost>()
        .FirstOrDefault(item => item.Control == control);

    public static ControlProxy Of(Forms.Control control) => Proxies.GetValue(control, Create);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static FormsProxy? With(IntPtr window) =>
        Forms.Control.FromHandle(window) is { InvokeRequired: false } control ? Of(control) : null;

    /// <summary>A library's password box is known by the same properties as the stock one.</summary>
    public override bool HoldsSecret(Secrets secrets) =>
        base.HoldsSecret(secrets)
        || (FormsRoles.Of(Type) is Role.Edit or Role.Custom && !secrets.IsRevealed(Name)
            && (Type.GetProperties().Any(HidesText) || (this is FieldProxy && secrets.IsSecret(Name))))
        || IsBoundToSecret(secrets);

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        node.Set(State.Empty, control.Width <= 0 || control.Height <= 0);
        node.Set(State.Clips);
        node.Set(State.Focusable, control.CanSelect && control is not Forms.Form);
        // An ElementHost calls itself focused while its content is.
        node.Set(State.Focused, control.Focused && User32.GetFocus() == Handle && control is not Forms.Form);
        node.Set(State.Modal, IsModal);
        node.Set(State.HostsWindow, HostsWindow);
        if (control is Forms.Form && IsTopLevel)
            node.Set(State.Blocked, Surfaces.BlockingDialog(Element) is not null);
        if (control.AccessibleName is { Length: > 0 } label)
            node.Extras().Label = ValueText.Whole(label);
        if (control is Forms.CheckBox box)
            node.SetChecked(box.CheckState == Forms.CheckState.Indeterminate ? null : box.Checked);
        else if (control is Forms.RadioButton radio)
            node.SetChecked(radio.Checked);
    }

    public override Action OnClick(Action clicked)
    {
        EventHandler handler = (_, _) => clicked();
        control.Click += handler;
        return () => control.Click -= handler;
    }

    public override void Operate(IStep step)
    {
        switch (step)
        {
            case OperateStep { Operation: Operation.Reveal }:
                for (var outer = control.Parent; outer is not null; outer = outer.Parent)
                    (outer as Forms.ScrollableControl)?.ScrollControlIntoView(control);
                break;
            case OperateStep { Operation: Operation.Focus }:
                if (!control.ContainsFocus && !control.Focus() && !control.ContainsFocus)
                    throw Refusal("it did not take the keyboard focus");
                break;
            case OperateStep { Operation: Operation.Commit }:
                Commit();
                break;
            case OperateStep { Operation: Operation.Invoke } when control is Forms.ButtonBase:
                Invoke(
                    control is Forms.Button button ? button.PerformClick : control.AccessibilityObject.DoDefaultAction);
                break;
            case ScrollToStep { Offset: var to } when control is Forms.ScrollableControl panel:
                panel.AutoScrollPosition = new System.Drawing.Point((int)to.X, (int)to.Y);
                break;
            case ResizeStep { Size: var size } when control is Forms.Form form:
                Resize(form, size);
                break;
            default:
                base.Operate(step);
                break;
        }
    }

    private static ControlProxy Create(Forms.Control control) => control switch
    {
        Forms.ComboBox box => new ComboBoxProxy(box),
        Forms.DataGridView grid => new GridProxy(grid),
        Forms.LinkLabel label => new LinkProxy(label),
        Forms.ListBox list => new ListBoxProxy(list),
        Forms.ListView list => new ListViewProxy(list),
        Forms.TabControl tabs => new TabsProxy(tabs),
        Forms.ToolStrip strip => new ToolStripProxy(strip),
        Forms.TreeView tree => new TreeViewProxy(tree),
        Forms.TextBoxBase or Forms.UpDownBase or Forms.TrackBar or Forms.ProgressBar or Forms.DateTimePicker
            or Forms.MonthCalendar => new FieldProxy(control),
        _ when FormsRoles.Of(control.GetType()) == Role.Custom => new PaintedControlProxy(control),
        _ => new ControlProxy(control),
    };

    private void Resize(Forms.Form form, Wire.Size size)
    {
        if (form.FormBorderStyle is not (Forms.FormBorderStyle.Sizable or Forms.FormBorderStyle.SizableToolWindow))
            throw Refusal($"the form cannot be resized (FormBorderStyle is {form.FormBorderStyle})");
        var scaling = Surfaces.ScalingOf(Element);
        form.WindowState = Forms.FormWindowState.Normal;
        form.ClientSize = new System.Drawing.Size((int)(size.Width * scaling), (int)(size.Height * scaling));
    }

    private bool HidesText(PropertyInfo property) =>
        property is { Name: "UseSystemPasswordChar" or "PasswordChar", CanRead: true }
        && property.GetValue(control) is true or char and not '\0';

    private bool IsBoundToSecret(Secrets secrets) =>
        control.DataBindings[nameof(control.Text)] is { } binding
        && secrets.IsSecret(binding.BindingMemberInfo.BindingMember);

    /// <summary>A browser control puts a window of its own process over itself.</summary>
    private bool ShowsForeignWindow() =>
        !control.HasChildren && FormsRoles.Of(Type) is Role.None or Role.Custom && !IsHidden
        && Win32Windows.ChildrenOf(Handle)
            .Exists(inner => Win32Windows.ThreadOf(inner) != Win32Windows.ThreadOf(Handle));

    /// <summary>Leaves the field and comes back, which raises Leave and validates it.</summary>
    private void Commit()
    {
        Forms.ContainerControl? outermost = null;
        for (var outer = control.Parent; outer is not null; outer = outer.Parent)
        {
            if (outer is Forms.DataGridView grid)
            {
                GridProxy.Commit(grid);
                return;
            }
            outermost = outer as Forms.ContainerControl ?? outermost;
        }
        if (outermost is null || !control.ContainsFocus)
            return;
        outermost.ActiveControl = null;
        var isValid = outermost.Validate();
        if (outermost.ActiveControl is null)
            control.Focus();
        if (!isValid)
            throw new ProbeException(ErrorCode.OutcomeNotReached, "the app's validation refused the value");
    }
}
