using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

internal sealed class ComboBoxProxy : RowsProxy
{
    private const int GetTopIndex = 0x18E;
    private const int SetTopIndex = 0x197;
    private readonly Forms.ComboBox _box;
    private readonly TextProxy _text;
    private readonly ComboEditProxy _edit;

    public ComboBoxProxy(Forms.ComboBox box)
        : base(box)
    {
        _box = box;
        _text = new TextProxy(this, () => box.Text, () => Area);
        _edit = new ComboEditProxy(this, box);
        DropDown = new DropDownList(this);
    }

    public DropDownList DropDown { get; }

    public override int Count => _box.Items.Count;

    public override IEnumerable<FormsProxy> Parts =>
        [_box.DropDownStyle == Forms.ComboBoxStyle.DropDownList ? _text : _edit, DropDown];

    protected override IEnumerable<int> ShownIndexes => DropDown.IsHidden
        ? []
        : ListBoxProxy.ShownIn(DropDown.Handle, (int)User32.SendMessage(DropDown.Handle, GetTopIndex, 0, 0), Count);

    public override IEnumerable<string> TextsAt(int index) => [_box.GetItemText(_box.Items[index]) ?? ""];

    public override object? DataAt(int index) => _box.Items[index];

    public override bool IsSelected(int index) => _box.SelectedIndex == index;

    public override bool HoldsSecret(Secrets secrets) =>
        base.HoldsSecret(secrets) || secrets.IsSecret(_box.DisplayMember)
        || (_box.DropDownStyle != Forms.ComboBoxStyle.DropDownList && secrets.IsSecret(Name));

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        if (_box.DropDownStyle != Forms.ComboBoxStyle.Simple)
            node.SetExpanded(_box.DroppedDown);
    }

    public override void Operate(IStep step)
    {
        if (step is OperateStep { Operation: Operation.Expand })
            Operate(new OperateStep { Operation = Operation.Focus });
        if (step is OperateStep { Operation: (Operation.Expand or Operation.Collapse) and var operation })
            _box.DroppedDown = operation == Operation.Expand;
        else
            base.Operate(step);
    }

    public override void Reveal(int index) => User32.SendMessage(DropDown.Handle, SetTopIndex, index, 0);

    protected override FormsProxy CreateRow(int index) =>
        new RowProxy(DropDown, this, index, typeof(ComboBoxItem), row => ListBoxProxy.RowArea(DropDown.Handle, row));
}
