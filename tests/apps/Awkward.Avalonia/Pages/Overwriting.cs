using Avalonia.Controls;
using Avalonia.Platform.Storage;

namespace Awkward.Pages;

/// <summary>A save dialog that opens with the name of a file in the working folder.</summary>
public sealed class Overwriting : StackPanel
{
    public Overwriting()
    {
        var button = new Button { Name = "saveAs", Content = "Save as" };
        button.Click += async (_, _) =>
        {
            var storage = TopLevel.GetTopLevel(this)!.StorageProvider;
            var file = await storage.SaveFilePickerAsync(new()
            {
                SuggestedFileName = "default.txt",
                SuggestedStartLocation = await storage.TryGetFolderFromPathAsync(Environment.CurrentDirectory),
                ShowOverwritePrompt = true,
            });
            ((Model)DataContext!).Status = Pad.OfPath(file?.TryGetLocalPath());
        };
        Children.Add(button);
    }
}
