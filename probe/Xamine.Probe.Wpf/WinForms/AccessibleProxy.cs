namespace Xamine.Probe.Wpf.WinForms;

/// <summary>A part of a control, as its accessible object described it at the last read.</summary>
internal sealed class AccessibleProxy(FormsProxy holder, Forms.AccessibleObject source) : PartProxy(holder)
{
    private readonly AccessibleParts _parts = new();
    private Forms.AccessibleObject _source = source;
    private Rect _area = AreaOf(source.Bounds);
    private string? _value = source.Value;
    private int _states = (int)source.State;

    public override Type Type { get; } = source.Role switch
    {
        Forms.AccessibleRole.PushButton or Forms.AccessibleRole.Link => typeof(Button),
        Forms.AccessibleRole.CheckButton => typeof(CheckBox),
        Forms.AccessibleRole.RadioButton => typeof(RadioButton),
        Forms.AccessibleRole.PageTab => typeof(TabItem),
        _ => typeof(AccessibleItem),
    };

    public override string? Text { get; } = source.Name;

    public override Rect Area => _area;

    public override bool IsEnabled => base.IsEnabled && !Is(Forms.AccessibleStates.Unavailable);

    /// <summary>Two levels hold rows and their cells, and the limit ends any cycle.</summary>
    public override IEnumerable<FormsProxy> Parts => IsNested ? [] : _parts.Of(this, _source);

    private bool IsNested { get; } = holder is AccessibleProxy;

    /// <summary>Takes the facts of a later read, and returns false if that is of something else.</summary>
    public bool TakeOver(AccessibleProxy later)
    {
        if (later.Type != Type || later.Text != Text)
            return false;
        _source = later._source;
        _area = later._area;
        _value = later._value;
        _states = later._states;
        return true;
    }

    public override bool HoldsSecret(Secrets secrets) =>
        base.HoldsSecret(secrets)
        || (_value is { Length: > 0 } value
            && (Is(Forms.AccessibleStates.Protected) || secrets.IsSecret(Text) || secrets.IsTyped(value)));

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        // A row's name is no secret, unless the control gives the value in it.
        if (secret && _value is { Length: > 0 } value && Text?.Contains(value) == false)
            node.Text = Shown(Text, secret: false);
        node.Extras().Value = Shown(_value, secret);
        node.Set(State.Selected, Is(Forms.AccessibleStates.Selected));
        if (Type == typeof(CheckBox) || Type == typeof(RadioButton))
            node.SetChecked(Is(Forms.AccessibleStates.Mixed) ? null : Is(Forms.AccessibleStates.Checked));
    }

    private static Rect AreaOf(System.Drawing.Rectangle bounds) =>
        bounds is { Width: > 0, Height: > 0 } ? new(bounds.X, bounds.Y, bounds.Width, bounds.Height) : Rect.Empty;

    private bool Is(Forms.AccessibleStates state) => (_states & (int)state) != 0;
}
