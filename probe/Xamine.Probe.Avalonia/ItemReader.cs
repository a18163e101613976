using System.Collections;
using System.Globalization;
using Avalonia.Controls.Documents;
using Avalonia.Controls.Presenters;
using Avalonia.Data;
using Avalonia.Data.Core;
using Avalonia.LogicalTree;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Reads the text of items that are not on screen, by the bindings of a row that is.</summary>
internal sealed class ItemReader(Secrets secrets, Func<StyledElement, uint> idOf, StyledElement list, bool secret)
    : RowReader(secrets, secret)
{
    private readonly SecretDetector _detector = new(secrets);
    private readonly IGridAccess? _grid = Grids.IsGrid(list) ? Grids.AccessTo(list) : null;
    private readonly Dictionary<int, Control> _rows = RealizedRows(list);

    protected override IList Items { get; } =
        list is ItemsControl control ? control.Items : Grids.AccessTo(list)!.Items(list);

    protected override object? DataOf(object? item) => _grid is null ? item : _grid.DataOf(item);

    protected override uint? LevelOf(object? item) => _grid?.LevelOf(item);

    protected override uint? ContainerOf(int index) => _rows.TryGetValue(index, out var row) ? idOf(row) : null;

    private static Dictionary<int, Control> RealizedRows(StyledElement list) => list switch
    {
        ItemsControl { ItemsPanelRoot: VirtualizingPanel } control => control.GetRealizedContainers()
            .Select(row => (Index: control.IndexFromContainer(row), Row: row)).Where(pair => pair.Index >= 0)
            .DistinctBy(pair => pair.Index).ToDictionary(pair => pair.Index, pair => pair.Row),
        ItemsControl control => control.GetRealizedContainers().Select((row, index) => (index, row)).ToDictionary(),
        _ when Grids.IsGrid(list) => Grids.Rows(list),
        _ => throw new ProbeException(ErrorCode.UnsupportedAction, "it has no items"),
    };

    protected override Func<int, bool> Selection() => list switch
    {
        ListBox box => box.Selection.IsSelected,
        MenuBase or MenuItem => _ => false,
        SelectingItemsControl selector => index => selector.SelectedIndex == index,
        ItemsControl => index => _rows.GetValueOrDefault(index) is { } row && IsSelected(row),
        _ => _grid!.Selection(list),
    };

    private static bool IsSelected(Control row) =>
        row.GetValue(CustomControls.TraitsOf(row.GetType())?.Selected ?? TreeViewItem.IsSelectedProperty) is true;

    protected override List<string>? DeclaredText(object data)
    {
        if (data is NativeMenuItem native)
            return [ValueText.WithoutAccessKey(_detector.Text(native, NativeMenuItem.HeaderProperty) ?? "")];
        if (data is not Control item)
            return null;
        if (IsInSecret || _detector.HoldsSecret(item))
            return [Protocol.Redacted];
        var shown = item.GetValue(HeaderedContentControl.HeaderProperty) ?? (item as ContentControl)?.Content ?? item;
        return shown switch
        {
            string text => [item is MenuItem or TabItem ? ValueText.WithoutAccessKey(text) : text],
            Control content => [.. content.GetSelfAndLogicalDescendants().OfType<TextBlock>()
                .Select(block => _detector.HoldsSecret(block) ? Protocol.Redacted : NodeFacts.TextOf(block))
                .OfType<string>()],
            var value => [ValueText.Describe(value)],
        };
    }

    protected override List<ItemColumn> ShownColumns(Type itemType)
    {
        var sample = _rows.Values.FirstOrDefault(row => row.DataContext?.GetType() == itemType);
        if (_grid is { } grid)
            return [.. grid.Columns(list).SelectMany((column, index) => GridColumn(grid, column, index, sample))];
        if (list is ItemsControl { DisplayMemberBinding: { } binding })
            return [Column(binding)];
        return sample is null ? [] : [.. TextBindings(sample, sample.DataContext).Select(binding => Column(binding))];
    }

    private IEnumerable<ItemColumn> GridColumn(IGridAccess grid, object column, int index, Control? sample)
    {
        var name = Grids.NameOf(column, index, _detector);
        if (grid.ValueOf(column, name, Secrets) is { } known)
            return [known];
        var cell = sample?.GetVisualDescendants().OfType<Control>()
            .FirstOrDefault(part => Roles.Of(part) == Role.Cell && grid.ColumnOf(part)?.Column == column);
        return cell is null ? [] : TextBindings(cell, sample!.DataContext).Select(binding => Column(binding, name));
    }

    /// <summary>Lists the bindings that give a row its text, in reading order. Null means the item itself.</summary>
    private static IEnumerable<object?> TextBindings(Control row, object? item)
    {
        var isCell = Roles.Of(row) == Role.Cell;
        var pending = new Stack<Visual>([row]);
        while (pending.TryPop(out var visual))
        {
            if (visual is ContentPresenter { Child: TextBlock text } presenter
                && Equals(presenter.Content, item)
                && presenter.ContentTemplate is null && !Bound(text, TextBlock.TextProperty).Any())
            {
                yield return null;
            }
            var bindings = !Equals(visual.DataContext, item) ? [] : visual switch
            {
                TextBlock block => Bound(block, TextBlock.TextProperty)
                    .Concat(block.Inlines?.SelectMany(run => Bound(run, Run.TextProperty)) ?? []),
                TextBox => Bound(visual, TextBox.TextProperty),
                ComboBox when isCell => Bound(visual, SelectingItemsControl.SelectedItemProperty),
                CheckBox { Content: null } when isCell => Bound(visual, ToggleButton.IsCheckedProperty),
                TemplatedControl => Bound(visual, HeaderedContentControl.HeaderProperty)
                    .Concat(Bound(visual, ContentControl.ContentProperty)),
                _ => [],
            };
            foreach (var binding in bindings)
                yield return binding;
            if (visual is ItemsPresenter)
                continue;
            foreach (var child in visual.GetVisualChildren().Reverse())
                pending.Push(child);
        }
    }

    /// <summary>Only paths that start at the data item can be read for another item.</summary>
    private static IEnumerable<UntypedBindingExpressionBase> Bound(AvaloniaObject element, AvaloniaProperty property) =>
        element is StyledElement { TemplatedParent: null }
        && BindingOperations.GetBindingExpressionBase(element, property) is UntypedBindingExpressionBase binding
            ? Internals.SelfOrChildren(binding)
                .Where(part => part.Description.All(c => char.IsLetterOrDigit(c) || c is '.' or '_' or '[' or ']'))
            : [];

    public static ItemColumn Column(object? binding, string? header = null)
    {
        var (path, converter, parameter, format) = binding is null ? ("", null, null, null) : Internals.Parts(binding);
        object? Convert(object? value, Type type) =>
            converter.Convert(value, type, parameter, CultureInfo.CurrentCulture);
        return ItemColumn.Bound(header, path, format, converter is null ? null : Convert);
    }
}
