using Microsoft.Win32;

namespace Awkward.Pages;

/// <summary>A save dialog that opens with the name of a file in the working folder.</summary>
public sealed class Overwriting : StackPanel
{
    public Overwriting()
    {
        var button = new Button { Name = "saveAs", Content = "Save as" };
        button.Click += (_, _) =>
        {
            var dialog = new SaveFileDialog
            {
                FileName = "default.txt",
                DefaultExt = "txt",
                InitialDirectory = Environment.CurrentDirectory,
            };
            ((Model)DataContext).Status = Pad.OfPath(dialog.ShowDialog() == true ? dialog.FileName : null);
        };
        Children.Add(button);
    }
}
