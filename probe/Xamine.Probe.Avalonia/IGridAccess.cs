using System.Collections;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>What differs between the grid packages. A part is a row, a cell or a header.</summary>
internal interface IGridAccess
{
    /// <summary>Returns the items in display order, after sorting and filtering.</summary>
    IList Items(StyledElement grid);

    object? DataOf(object? item);

    uint? LevelOf(object? item);

    int IndexOf(Control row);

    Func<int, bool> Selection(StyledElement grid);

    /// <summary>Lists the visible columns from left to right.</summary>
    IEnumerable<object> Columns(StyledElement grid);

    (object Column, int Index)? ColumnOf(Control part);

    /// <summary>Returns null for a column whose template alone knows what it shows.</summary>
    ItemColumn? ValueOf(object column, string name, Secrets secrets);

    void Describe(Control part, Node node);

    /// <summary>Returns null for a part that has nothing to open.</summary>
    bool? IsExpanded(Control part);

    void SetExpanded(Control part, bool expanded);

    /// <summary>Returns false if the grid refuses the value, and goes on editing.</summary>
    bool CommitEdit(Control cell);

    void RevealItem(StyledElement grid, int index);

    void RevealColumn(StyledElement grid, object column);
}
