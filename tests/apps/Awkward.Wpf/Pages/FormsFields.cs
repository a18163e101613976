using System.Globalization;

namespace Awkward.Pages;

public sealed class FormsFields : FormsPage
{
    public FormsFields()
    {
        var name = new Forms.TextBox { Name = "name", MaxLength = 8 };
        name.Validated += (_, _) => Say($"name {name.Text}");
        name.KeyDown += (_, e) => e.SuppressKeyPress = e.KeyCode == Forms.Keys.X;
        var pin = new Forms.TextBox { Name = "pin", UseSystemPasswordChar = true, Text = "swordfish" };
        pin.Leave += (_, _) => Say($"length {pin.TextLength}");
        var code = new Forms.TextBox { Name = "code" };
        code.Validating += (_, e) => e.Cancel = code.Text == "bad";
        var send = new Forms.Button { Name = "send", Text = "&Send", BackColor = System.Drawing.Color.Lime };
        send.Click += (_, _) => Say($"sent {name.Text}");
        send.ContextMenuStrip = new() { Items = { { "Recall", null, (_, _) => Say("recalled") } } };
        var urgent = new Forms.CheckBox { Name = "urgent", Text = "Urgent" };
        urgent.CheckedChanged += (_, _) => Say($"urgent {urgent.Checked}");
        var amount = new Forms.NumericUpDown { Name = "amount" };
        amount.ValueChanged += (_, _) => Say($"amount {amount.Value}");
        var level = new Forms.TrackBar { Name = "level" };
        level.Scroll += (_, _) => Say($"level {level.Value}");
        var due = new Forms.DateTimePicker { Name = "due" };
        due.ValueChanged += (_, _) => Say(due.Value.ToString("'due' MM-dd", CultureInfo.InvariantCulture));
        var far = new Forms.Button { Name = "far", Text = "Far" };
        far.Click += (_, _) => Say("far");
        var link = new Forms.LinkLabel { Name = "link", Text = "Help", Width = 200 };
        link.LinkClicked += (_, _) => Say("helped");
        var rich = new Forms.RichTextBox { Name = "rich" };
        rich.Validated += (_, _) => Say($"lines {rich.Lines.Length}");
        var cover = new Forms.Button { Name = "cover", Text = "Cover" };
        cover.Click += (_, _) => ShowCover();
        Host(
            name,
            pin,
            code,
            send,
            urgent,
            amount,
            level,
            due,
            link,
            rich,
            cover,
            new Forms.Button { Name = "off", Text = "Off", Enabled = false },
            new Forms.Label { Text = "Terms && more", Size = new(700, 900) },
            far);
    }

    private void ShowCover()
    {
        var form = new Forms.Form { Text = "Cover", Size = new(900, 700) };
        form.StartPosition = Forms.FormStartPosition.Manual;
        Window.GetWindow(this).Closed += (_, _) => form.Close();
        form.Show();
    }
}
