using System.Diagnostics;
using System.Reflection;
using Xamine.Probe.Values;

namespace Xamine.Probe.Diagnostics;

public static class ExceptionFacts
{
    /// <summary>The type and message of what the app's own code threw.</summary>
    public static string Summary(Exception exception)
    {
        var cause = Unwrap(exception);
        return ValueText.Cut($"{cause.GetType().Name}: {cause.Message}");
    }

    /// <summary>The exception and its inner ones, the outermost first.</summary>
    internal static List<Exception> Causes(Exception exception)
    {
        var causes = new List<Exception>();
        for (var cause = exception; cause is not null; cause = cause.InnerException)
            causes.Add(cause);
        return causes;
    }

    internal static ProblemFact Describe(Exception exception)
    {
        var frames = new StackTrace(Unwrap(exception), fNeedFileInfo: true).GetFrames() ?? [];
        return new ProblemFact
        {
            Kind = ProblemKind.Exception,
            Message = Summary(exception),
            Source = frames.Select(Deltas.StackLines.Of).FirstOrDefault(position => position is not null),
        };
    }

    private static Exception Unwrap(Exception exception) =>
        exception is TargetInvocationException { InnerException: { } inner } ? inner : exception;
}
