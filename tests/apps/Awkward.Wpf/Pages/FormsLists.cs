namespace Awkward.Pages;

public sealed class FormsLists : FormsPage
{
    private static readonly string[] Items = [.. Enumerable.Range(0, 50).Select(number => $"Item {number}")];

    public FormsLists()
    {
        var list = new Forms.ListBox { Name = "list" };
        list.Items.AddRange(Items);
        list.SelectedIndexChanged += (_, _) => Say($"list {list.SelectedItem}");
        var tabs = new Forms.TabControl { Name = "tabs", TabPages = { "One", "Two" } };
        tabs.TabPages[1].Controls.Add(new Forms.Label { Text = "Second page" });
        var tree = new Forms.TreeView { Name = "tree", CheckBoxes = true };
        tree.AfterCheck += (_, e) => Say($"checked {e.Node?.Text}");
        tree.Nodes.Add("Fruit").Nodes.Add("Pear");
        tree.AfterSelect += (_, e) => Say($"tree {e.Node?.Text}");
        var files = new Forms.ListView { Name = "files", View = Forms.View.Details, Columns = { "File", "Size" } };
        (files.Width, files.CheckBoxes) = (200, true);
        files.ItemCheck += (_, e) => Say($"file {e.Index} {e.NewValue}");
        Array.ForEach(Items, item => files.Items.Add(item).SubItems.Add("1 kB"));
        files.ItemActivate += (_, _) => Say($"opened {files.SelectedItems[0].Text}");
        var extras = new Forms.CheckedListBox { Name = "extras", Items = { "Milk", "Sugar" } };
        extras.ItemCheck += (_, e) => Say($"extra {e.Index} {e.NewValue}");
        var settings = new Forms.PropertyGrid { Name = "settings", Size = new(300, 200), HelpVisible = false };
        settings.SelectedObject = new { Host = "example", Password = "swordfish", Port = 80 };
        settings.SelectedGridItemChanged += (_, e) => Say($"setting {e.NewSelection?.Label}");
        var choice = Combo("choice", Forms.ComboBoxStyle.DropDownList);
        Host(choice, Combo("free", Forms.ComboBoxStyle.DropDown), list, tabs, tree, files, extras, Grid(), settings);
    }

    private Forms.ComboBox Combo(string name, Forms.ComboBoxStyle style)
    {
        var box = new Forms.ComboBox { Name = name, DropDownStyle = style };
        box.Items.AddRange(Items);
        box.SelectionChangeCommitted += (_, _) => Say($"{name} {box.SelectedItem}");
        box.Validated += (_, _) => Say($"left {box.Text}");
        return box;
    }

    private Forms.DataGridView Grid()
    {
        var grid = new Forms.DataGridView { Name = "grid", Size = new(400, 140), AllowUserToAddRows = false };
        grid.Columns.Add("product", "Product");
        grid.Columns.Add(new Forms.DataGridViewCheckBoxColumn { HeaderText = "Paid" });
        grid.Columns.Add("password", "Password");
        Array.ForEach(Items, item => grid.Rows.Add(item, false, "swordfish"));
        grid.CellValueChanged += (_, e) => Say($"cell {grid[e.ColumnIndex, e.RowIndex].Value}");
        return grid;
    }
}
