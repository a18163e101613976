#if NET
using System.Reflection;
using System.Runtime.Loader;

namespace Xamine.Probe.Hosting;

/// <summary>Binds an adapter to the app's copy of the framework, even one older than it was built against.</summary>
internal sealed class AdapterLoadContext(Assembly framework) : AssemblyLoadContext("Xamine")
{
    private readonly AssemblyLoadContext _app = GetLoadContext(framework) ?? Default;

    protected override Assembly? Load(AssemblyName assemblyName)
    {
        var core = typeof(AdapterLoadContext).Assembly;
        if (assemblyName.Name is not { } name)
            return null;
        return name == core.GetName().Name ? core : _app.LoadFromAssemblyName(new AssemblyName(name));
    }
}
#endif
