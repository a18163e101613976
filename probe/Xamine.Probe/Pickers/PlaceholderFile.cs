namespace Xamine.Probe.Pickers;

/// <summary>An empty file, and its missing folders, for a dialog that accepts only what exists.</summary>
internal sealed class PlaceholderFile : IDisposable
{
    private readonly List<string> _folders = [];
    private string? _file;

    public PlaceholderFile(string path, bool isFolder)
    {
        var folder = isFolder ? path : Path.GetDirectoryName(path);
        for (; folder is not null && !Directory.Exists(folder); folder = Path.GetDirectoryName(folder))
            _folders.Add(folder);
        if (_folders.Count > 0)
            Directory.CreateDirectory(_folders[0]);
        if (isFolder)
            return;
        new FileStream(path, FileMode.CreateNew).Dispose();
        _file = path;
    }

    /// <summary>Removes what it created, except for anything that has been written to since.</summary>
    public void Dispose()
    {
        lock (_folders)
        {
            try
            {
                if (_file is not null && new FileInfo(_file) is { Exists: true, Length: 0 } empty)
                    empty.Delete();
                _folders.ForEach(Directory.Delete);
            }
            catch (Exception kept) when (kept is IOException or UnauthorizedAccessException)
            {
                // Something else is using the file or folder now.
            }
            _file = null;
            _folders.Clear();
        }
    }
}
