using Xamine.Probe.Elements;

namespace Xamine.Probe.Reload;

/// <summary>A patch, whose fragments are compiled when an instance first needs them.</summary>
internal sealed class CompiledPatch
{
    private readonly IXamlCompiler _compiler;
    private readonly string _compilerFile;
    private readonly Lazy<Dictionary<uint, Action<FragmentTarget>>> _loaders;

    public CompiledPatch(XamlPatch patch, int generation, IXamlCompiler compiler, string compilerFile)
    {
        (Patch, Generation, _compiler, _compilerFile) = (patch, generation, compiler, compilerFile);
        RootClass = patch.RootClass is { } name ? XamlTypes.FindClass(name, patch.Document.Assembly) : null;
        _loaders = new(CompileNew);
    }

    public XamlPatch Patch { get; }

    public int Generation { get; }

    public Type? RootClass { get; }

    public bool HasUntypedBindings { get; private set; }

    public SourcePosition PositionAt(uint line) =>
        new() { File = SourceMap.WithoutTag(Patch.Document.File), Line = line };

    public void Load(uint fragment, FragmentTarget target)
    {
        var load = _loaders.Value[fragment];
        try
        {
            load(target);
        }
        catch (Exception thrown)
        {
            var near = PositionAt(Patch.Fragments[(int)fragment].Line);
            throw PatchException.Of(PatchFailureCause.Markup, thrown, _compiler, near);
        }
    }

    /// <summary>Loads a fragment of the earlier text, for an undo.</summary>
    public void LoadOld(uint fragment, FragmentTarget target) =>
        _compiler.Compile(Patch, [Patch.Fragments[(int)fragment]], _compilerFile).Loaders[0](target);

    /// <summary>The whole document has compiled, so a failure here is Xamine's limit and no markup error.</summary>
    private Dictionary<uint, Action<FragmentTarget>> CompileNew()
    {
        var old = Patch.Steps.OfType<AssignStep>().Select(step => step.Old.Fragment).OfType<uint>();
        var numbers = Enumerable.Range(0, Patch.Fragments.Count).Select(number => (uint)number).Except(old).ToList();
        try
        {
            var fragments = numbers.ConvertAll(number => Patch.Fragments[(int)number]);
            (var loaders, HasUntypedBindings) = _compiler.Compile(Patch, fragments, _compilerFile);
            return numbers.Zip(loaders).ToDictionary(pair => pair.First, pair => pair.Second);
        }
        catch (Exception thrown)
        {
            throw PatchException.Of(PatchFailureCause.Unsupported, thrown, _compiler, PositionAt(0));
        }
    }
}
