namespace Xamine.Probe.Diagnostics;

internal static class ProblemKey
{
    /// <summary>Failures that one edit would fix, such as those of a row template, have equal keys.</summary>
    public static string Of(ProblemFact fact)
    {
        var place = fact.Source is { Line: > 0 } source
            ? $"{source.File}:{source.Line}:{source.Column}"
            : fact.Source?.File + fact.ElementName;
        return string.Join("|", fact.Kind, place, fact.ElementType, fact.Property, fact.Path ?? fact.Message);
    }
}
