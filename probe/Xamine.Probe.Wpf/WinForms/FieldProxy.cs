using System.Globalization;
using System.Reflection;
using Xamine.Probe.Input;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>A control that holds a text, a number or a date.</summary>
internal sealed class FieldProxy(Forms.Control control) : ControlProxy(control)
{
    private readonly Forms.Control _control = control;

    public override int SelectionLength => (_control as Forms.TextBoxBase)?.SelectionLength ?? 0;

    public override bool OpensSystemMenu => _control is Forms.TextBoxBase { ContextMenuStrip: null };

    private string? Value => _control switch
    {
        Forms.TrackBar bar => ValueText.Describe(bar.Value),
        Forms.ProgressBar bar => bar.Style == Forms.ProgressBarStyle.Marquee ? null : ValueText.Describe(bar.Value),
        Forms.DateTimePicker { ShowCheckBox: true, Checked: false } => null,
        Forms.DateTimePicker { Format: Forms.DateTimePickerFormat.Time } picker =>
            picker.Value.ToString("HH:mm:ss", CultureInfo.InvariantCulture),
        Forms.DateTimePicker picker => ValueText.Describe(picker.Value.Date),
        Forms.MonthCalendar month => ValueText.Describe(month.SelectionStart.Date),
        _ => _control.Text.Replace("\r\n", "\n"),
    };

    public override bool HoldsSecret(Secrets secrets) =>
        base.HoldsSecret(secrets)
        || (_control is Forms.TextBoxBase && (secrets.IsTyped(_control.Text) || IsEditorOfSecret(secrets)));

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        node.Extras().Value = secret ? Protocol.Redacted : Shown(Value, secret);
        node.Set(
            State.ReadOnly, _control is Forms.TextBoxBase { ReadOnly: true } or Forms.UpDownBase { ReadOnly: true });
#if NET
        node.Extras().Placeholder = Shown((_control as Forms.TextBox)?.PlaceholderText, secret: false);
#endif
    }

    public override void Operate(IStep step)
    {
        switch (step)
        {
            case OperateStep { Operation: Operation.Focus } when _control is Forms.TextBoxBase { Focused: false } box:
                base.Operate(step);
                box.Select(box.TextLength, 0);
                break;
            case OperateStep { Operation: Operation.SelectAll } when _control is Forms.TextBoxBase box:
                box.SelectAll();
                break;
            case SetNumberStep number when _control is Forms.TrackBar bar:
                bar.Value = (int)ValueLimits.Number(number, bar.Minimum, bar.Maximum, 1, []);
                // Apps listen for Scroll, which only the control's own notification raises.
                FormsInternals.Raise(bar, "OnScroll", EventArgs.Empty);
                break;
            case SetDateStep date when _control is Forms.DateTimePicker picker:
                SetDate(picker, date.Text);
                break;
            case SetDateStep date when _control is Forms.MonthCalendar month:
                month.SetDate(DateWithin(date.Text, month.MinDate, month.MaxDate));
                break;
            default:
                base.Operate(step);
                break;
        }
    }

    // A number box commits the text that is being typed when its value is read.
    protected override object? ValueOf(PropertyInfo property, object subject) =>
        subject is Forms.NumericUpDown && property.Name == "Value" ? Value : base.ValueOf(property, subject);

    private static void SetDate(Forms.DateTimePicker picker, string text)
    {
        if (text.Length == 0 && picker.ShowCheckBox)
            picker.Checked = false;
        else if (picker.Format == Forms.DateTimePickerFormat.Time)
            picker.Value = picker.Value.Date + (ValueText.ParseTime(text) ?? throw Refusal("it cannot be empty"));
        else
            picker.Value = DateWithin(text, picker.MinDate, picker.MaxDate) + picker.Value.TimeOfDay;
        picker.DataBindings[nameof(picker.Value)]?.WriteValue();
    }

    private static DateTime DateWithin(string text, DateTime first, DateTime last)
    {
        var date = ValueText.ParseDate(text) ?? throw Refusal("it cannot be empty");
        ValueLimits.CheckDate(date, first, last, _ => false);
        return date;
    }

    /// <summary>A property grid lays one text box over whichever row is being edited, and keeps its text.</summary>
    private bool IsEditorOfSecret(Secrets secrets) =>
        _control.Parent is { } parent && Of(parent) is PaintedControlProxy painted
        && painted.Parts.SelectMany(part => part.Parts.Concat([part]))
            .Any(part => part.HoldsSecret(secrets) && (IsHidden || Rect.Intersect(part.Area, Area).Height > 2));
}
