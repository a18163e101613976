namespace Xamine.Probe.Tests;

internal static class Property
{
    public static readonly Gen<string> AnyText = Gen.OneOf(Gen.Char, Gen.Char["\"\\\n\ud83d\ude00a_"]).Array[0, 20].Select(units => new string(units));

    /// <summary>Takes the same cases on every run, which CsCheck's own sampling does not.</summary>
    public static void Holds<T>(Gen<T> generator, Action<T> assert)
    {
        var random = new PCG(1, 1);
        for (var i = 0; i < 1000; i++)
            assert(generator.Generate(random, null, out _));
    }
}
