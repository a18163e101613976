using System.Collections.Concurrent;
using System.IO;
using System.Reflection;
#if NET
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
#endif

namespace Xamine.Probe.Wpf;

/// <summary>Maps WPF's lower-case pack URIs to files, using the project folder from the assembly's symbols.</summary>
internal static class SourceFiles
{
    private const string Marker = ";component/";
    private static readonly ConcurrentDictionary<string, string> ProjectFolders = new();

    /// <summary>Xamine later restores the letter case, and resolves a relative path in the project.</summary>
    public static string PathOf(Uri uri)
    {
        if (uri is { IsAbsoluteUri: true, IsFile: true })
            return uri.LocalPath;
        var text = Uri.UnescapeDataString(uri.OriginalString).Replace("pack://application:,,,", "").TrimStart('/');
        var marker = text.IndexOf(Marker, StringComparison.OrdinalIgnoreCase);
        var assembly = marker < 0 ? Assembly.GetEntryAssembly()?.GetName().Name ?? "" : text.Split(';')[0];
        var inProject = marker < 0 ? text : text.Remove(0, marker + Marker.Length);
        return ProjectFolders.GetOrAdd(assembly, FindProjectFolder) + inProject;
    }

    /// <summary>The symbols have full paths of XAML files, and the resources have their project paths.</summary>
    private static string FindProjectFolder(string name)
    {
        try
        {
            var assembly = AppDomain.CurrentDomain.GetAssemblies()
                .First(loaded => string.Equals(loaded.GetName().Name, name, StringComparison.OrdinalIgnoreCase));
            using var stream = assembly.GetManifestResourceStream($"{assembly.GetName().Name}.g.resources")
                ?? throw new FileNotFoundException();
            using var resources = new System.Resources.ResourceReader(stream);
            var pages = new List<string>();
            for (var entry = resources.GetEnumerator(); entry.MoveNext();)
                pages.Add("/" + Path.ChangeExtension(Uri.UnescapeDataString((string)entry.Key), ".xaml"));
            var folders = from page in pages.OrderByDescending(page => page.Length)
                          from document in Documents(assembly)
                          where document.Replace('\\', '/').EndsWith(page, StringComparison.OrdinalIgnoreCase)
                          select document.Remove(document.Length - page.Length + 1);
            return folders.FirstOrDefault() ?? "";
        }
        catch (Exception exception) when (exception is IOException or InvalidOperationException
            or BadImageFormatException or ArgumentException or UnauthorizedAccessException)
        {
            return "";
        }
    }

    private static List<string> Documents(Assembly assembly)
    {
#if NET
        using var image = new PEReader(File.OpenRead(assembly.Location));
        static Stream? Open(string path) => File.Exists(path) ? File.OpenRead(path) : null;
        if (image.TryOpenAssociatedPortablePdb(assembly.Location, Open, out var provider, out _))
        {
            using var symbols = provider;
            var reader = symbols!.GetMetadataReader();
            return [.. reader.Documents.Select(document => reader.GetString(reader.GetDocument(document).Name))];
        }
#endif
        return [];
    }
}
