namespace Xamine.Probe.Reload;

/// <summary>Stops a patch, which is then undone.</summary>
internal sealed class PatchException(PatchFailure failure) : Exception(failure.Message)
{
    public PatchFailure Failure => failure;

    /// <param name="cause">The kind of failure.</param>
    /// <param name="thrown">What the framework or the app has thrown.</param>
    /// <param name="compiler">It knows where the framework's exceptions keep their position.</param>
    /// <param name="near">The position to give if the exception has none. Its file counts in any case.</param>
    public static PatchException Of(
        PatchFailureCause cause, Exception thrown, IXamlCompiler compiler, SourcePosition near)
    {
        var causes = Diagnostics.ExceptionFacts.Causes(thrown);
        var position = causes.Select(compiler.PositionOf).FirstOrDefault(each => each is not null) ?? near;
        var inCode = Diagnostics.ExceptionFacts.Describe(causes[^1]);
        // WPF's names are in lower case, and Avalonia may name an included file.
        var isOther = Elements.SourceMap.TagOf(position.File).Length > 0
            && causes.Exists(each => each is System.Xml.XmlException);
        position.File = Elements.SourceMap.WithoutTag(isOther ? position.File : near.File);
        var message = inCode.Source is null ? causes[^1].Message : inCode.Message;
        return new PatchException(new PatchFailure
        {
            Cause = cause,
            Message = Preview.LoadErrors.WithoutPosition(message, causes[^1]),
            Source = position,
        });
    }
}
