using System.Windows.Forms.Integration;

namespace Awkward.Pages;

/// <summary>A page whose controls are of Windows Forms.</summary>
public abstract class FormsPage : Border
{
    protected void Host(params Forms.Control[] controls)
    {
        var panel = new Forms.FlowLayoutPanel { Name = "panel", AutoScroll = true };
        panel.Controls.AddRange(controls);
        Child = new WindowsFormsHost { Name = "host", Margin = new(20), Child = panel };
    }

    /// <summary>A control may raise an event before the page has its model.</summary>
    protected void Say(string text)
    {
        if (DataContext is Model model)
            model.Status = text;
    }
}
