namespace Awkward;

public sealed record Folder(string Name, IReadOnlyList<Folder> Children);
