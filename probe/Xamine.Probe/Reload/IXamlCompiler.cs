namespace Xamine.Probe.Reload;

/// <summary>Turns the text of documents and fragments into code that fills objects.</summary>
public interface IXamlCompiler
{
    /// <summary>Throws if the markup is wrong. None of the app's code runs.</summary>
    /// <returns>What fills an object from the unit's first document.</returns>
    Action<object> Compile(XamlUnit unit, string compiler);

    /// <summary>Makes later instances use <paramref name="fill"/>, or what was built if that is null.</summary>
    void Override(XamlDocument document, Action<object>? fill);

    CompiledFragments Compile(XamlPatch patch, List<XamlFragment> fragments, string compiler);

    /// <summary>Opens the names of a view for changes.</summary>
    IViewNames NamesOf(object root);

    /// <summary>Returns the position that one of the framework's exceptions has.</summary>
    SourcePosition? PositionOf(Exception exception);
}
