namespace Xamine.Probe.Reload;

/// <param name="Loaders">For each fragment, what applies it to a live object.</param>
/// <param name="AreUntyped">Whether their bindings have lost their compiled types.</param>
public sealed record CompiledFragments(List<Action<FragmentTarget>> Loaders, bool AreUntyped = false);
