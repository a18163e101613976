namespace Sketches;

/// <summary>It takes its state by a property, and wants a service.</summary>
public sealed class Stateful(IStore store)
{
    public string StateVariant { get; set; } = "none";

    public string Title => $"{StateVariant} of {store.LoadAsync().Result.Count}";
}
