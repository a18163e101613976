namespace Edits.Model;

public sealed record Item(string Name, int Price);
