using System.Text.RegularExpressions;

namespace Xamine.Probe.Deltas;

/// <summary>The properties and converter classes that may give other values since an update.</summary>
public sealed class OutdatedNames(IEnumerable<string> names)
{
    private readonly HashSet<string> _names = [.. names];

    public bool AreUsedBy(string path, object? converter) =>
        Regex.Split(path, @"\W+").Any(_names.Contains)
        || (converter is not null && _names.Contains(converter.GetType().Name));
}
