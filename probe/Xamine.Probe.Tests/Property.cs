namespace Xamine.Probe.Tests;

internal static class Property
{
    public static readonly Gen<string> AnyText =
        Gen.Select(Joined("\"", "\\", "\n", "\ud83d", "\ude00", "a"), Gen.String, string.Concat);

    public static Gen<string> Joined(params string[] pieces) =>
        Gen.Int[0, pieces.Length - 1].Select(index => pieces[index]).Array[0, 8].Select(string.Concat);

    /// <summary>Takes the same cases on every run, which CsCheck's own sampling does not.</summary>
    public static void Holds<T>(Gen<T> generator, Action<T> assert)
    {
        var random = new PCG(1, 1);
        for (var i = 0; i < 1000; i++)
            assert(generator.Generate(random, null, out _));
    }
}
