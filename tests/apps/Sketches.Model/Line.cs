namespace Sketches;

public sealed record Line(string Name, int Amount);
