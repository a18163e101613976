namespace Xamine.Probe.Adapters;

/// <summary>The facts that are read for a few elements at a time.</summary>
public interface IElementReader<T> where T : class
{
    WindowInfo DescribeWindow(T window);

    Geometry Measure(T element);

    SourcePosition? OwnSource(T element);

    Type? DataContextType(T element);

    List<BindingFact> Bindings(T element);

    /// <summary>Lists the bindings that go to one member each. No getter is run.</summary>
    IEnumerable<Values.BoundMember> BoundMembers(T element);

    /// <summary>The named properties, or all of them when <paramref name="names"/> is null.</summary>
    List<PropertyFact> Properties(T element, IReadOnlyCollection<string>? names, bool secret);

    /// <summary>Returns null for a property that the framework does not manage.</summary>
    ICandidateReader<T>? Candidates(T element, string name);

    /// <summary>Lists the current problems of the element's bindings, without evaluating them again.</summary>
    IEnumerable<ProblemFact> BindingProblems(T element);

    IChecks<T> Checks();

    ILookReader<T> Looks();

    ItemsReply Items(T list, ItemsCall request, bool secret);

    /// <summary>Renders the window and then its popups. The task may finish on a later turn.</summary>
    Task<List<CapturedLayer>> Capture(T window, double scale);
}
